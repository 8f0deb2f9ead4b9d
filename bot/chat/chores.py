"""Scheduled jobs: erasing expired lines, clearing erased text from the file, and making backups."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence

from .. import consent
from ..admin import backups
from ..admin.brains import store_retentions
from ..config.settings import Network
from ..consent.snapshot import Directives
from ..directives import Directive, Joined, Left, PendingErasure
from ..errors import StoreError
from ..policy import Policy
from ..store.forgetting import Cause, ErasureKind, Selection, find_lines, scrub
from .services import Services

SCRUB_SECONDS = 30 * 60  # Rewriting the file is costly, so it is done at most this often.
_EXPIRY_SECONDS = 12 * 3600  # the longest gap between checks for expired lines; each erasure forces a file rewrite
_RETRY_SECONDS = 60

# When expired lines were last erased, keyed by brain, channel (None for all) and retention.
Done = dict[tuple[str, tuple[str, str] | None, int], float]

log = logging.getLogger("blether.chat")


async def keep_expiring(services: Services, networks: Callable[[], Sequence[Network]]) -> None:
    """Erase lines as they become due, until cancelled. `networks` returns the current settings."""
    expiry = Expiry(services)
    while True:
        await expiry.run(networks())
        await asyncio.sleep(1)


class Expiry:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._done: Done = {}
        self._channels: list[tuple[Network, list[Directive]]] = []  # each network, with channels joined from chat

    async def run(self, networks: Sequence[Network]) -> None:
        services, done = self._services, self._done
        self._follow(networks)
        try:
            left = await services.slow.run(store_retentions, services.database, self._retentions)
            for key in (*self._periods, *((place.brain, place[1:], seconds) for place, seconds in left)):
                # Use the wall clock, which runs while the machine sleeps, and `abs` in case it went back.
                if abs(services.clock() - done.get(key, 0)) >= min(key[2] / 50, _EXPIRY_SECONDS):
                    await _expire(services, *key)
                    done[key] = services.clock()
            for erasure in services.directives.of(PendingErasure):
                if erasure.due <= services.clock():
                    lines = await services.slow.run(consent.lines_to_erase, services.database, erasure)
                    cause = Cause(ErasureKind.OWN, erasure.nick, erasure.network)
                    await services.erase(lines, cause)
                    services.buffer.change(remove=[erasure])
        except StoreError as error:
            if not services.buffer.fault:  # The buffer has logged its own fault.
                log.error("could not erase the lines that are due, and will try again: %s", error)
            await asyncio.sleep(_RETRY_SECONDS)

    def _follow(self, networks: Sequence[Network]) -> None:
        """Recompute each channel's retention, but only if the channels have changed, since doing so is slow."""
        before, self._channels = self._channels, [(each, self._visited(each)) for each in networks]
        if self._channels == before:
            return
        policies = [
            Policy(network, channel, Directives())
            for network, visited in self._channels
            for channel in (*network.channels, *(network.channel(each.channel) for each in visited))
        ]
        self._retentions = {p.place: p.retention for p in policies}
        self._periods = {(p.place.brain, None, p.retention) for p in policies if p.retention}

    def _visited(self, network: Network) -> list[Directive]:
        directives = self._services.directives[network.name]
        return [*directives.of(Joined), *directives.of(Left)]


async def _expire(services: Services, brain: str, channel: tuple[str, str] | None, seconds: int) -> None:
    selection = Selection(brain, channel, before=services.clock() - seconds)
    old = await services.slow.run(find_lines, services.database, selection)
    if erased := await services.erase(old, Cause(ErasureKind.RETENTION)):
        log.info("%s: erased %d lines that were past their retention", brain, erased)


async def keep_scrubbing(services: Services) -> None:
    while True:
        await asyncio.sleep(SCRUB_SECONDS)
        await try_scrubbing(services)


async def try_scrubbing(services: Services) -> None:
    try:
        if await services.slow.run(scrub, services.database):
            log.info("rewrote the database file to clear erased text from it")
    except StoreError as error:
        log.error("could not clear erased text from the database file, and will try again: %s", error)


_LOOK_SECONDS = 60
_BACKUP_RETRY_SECONDS = 15 * 60  # an attempt may write the whole database before it fails


async def keep_backing_up(services: Services) -> None:
    settings, due = None, 0.0
    while True:
        if services.backups and (services.backups != settings or time.monotonic() >= due):
            settings, pause = services.backups, _LOOK_SECONDS
            try:
                if path := await asyncio.to_thread(backups.rotate, services.database, settings, services.clock()):
                    log.info("backed up to %s", path)
            except StoreError as error:
                log.error("could not back up, and will try again: %s", error)
                pause = _BACKUP_RETRY_SECONDS
            due = time.monotonic() + min(pause, settings.interval.total_seconds() / 4)
        await asyncio.sleep(1)

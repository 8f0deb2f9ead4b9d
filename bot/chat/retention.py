"""What the bot does by the clock: erasing lines that are due, and clearing erased text from the file."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from ..brain import Brain, Selection, maintenance, pending_erasures
from ..brain.directives import Directive, Directives, Kind
from ..brain.erasures import Cause, ErasureKind
from ..brain.policy import Policy
from ..brain.retention import promised
from ..config.settings import Network
from ..errors import StoreError
from .services import Services

SCRUB_SECONDS = 30 * 60  # rewriting the file is costly, so nobody can have it done more often than this
_EXPIRY_SECONDS = 12 * 3600  # at most; each expiry leads to a rewrite
_RETRY_SECONDS = 60

# When some lines were last seen to, by their brain, their channel if not all, and their retention.
Done = dict[tuple[str, tuple[str, str] | None, int], float]

log = logging.getLogger("blether.chat")


async def keep_expiring(services: Services, networks: Callable[[], Sequence[Network]]) -> None:
    """`networks` gives the settings as they are now."""
    expiry = Expiry(services)
    while True:
        await expiry.run(networks())
        await asyncio.sleep(1)


class Expiry:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._done: Done = {}
        self._channels: list[tuple[Network, list[Directive]]] = []  # the config's, and those visited from chat

    async def run(self, networks: Sequence[Network]) -> None:
        services, done = self._services, self._done
        self._follow(networks)
        try:
            left = await services.slow.run(promised, services.database, self._retentions)
            for key in (*self._periods, *((place.brain, place[1:], seconds) for place, seconds in left)):
                # By the clock, which runs on while the machine sleeps, and which may have been set back.
                if abs(services.clock() - done.get(key, 0)) >= min(key[2] / 50, _EXPIRY_SECONDS):
                    await _expire(services, self._anywhere, *key)
                    done[key] = services.clock()
            for erasure in services.directives.of(Kind.ERASURE):
                if pending_erasures.due(erasure) <= services.clock():
                    lines = await services.slow.run(pending_erasures.lines_of, self._anywhere, erasure)
                    cause = Cause(ErasureKind.OWN, erasure.subject, erasure.network)
                    await services.erase(self._anywhere, lines, cause)
                    services.buffer.change(remove=[erasure])
        except StoreError as error:
            if not services.buffer.fault:  # which is in the log already
                log.error("could not erase the lines that are due, and will try again: %s", error)
            await asyncio.sleep(_RETRY_SECONDS)

    def _follow(self, networks: Sequence[Network]) -> None:
        """Policies are too costly to make each second on the event loop, so that waits for a change."""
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
        self._anywhere = Brain(self._services.database, Policy(networks[0], networks[0].channel(""), Directives()))

    def _visited(self, network: Network) -> list[Directive]:
        directives = self._services.directives[network.name]
        return [*directives.of(Kind.JOINED), *directives.of(Kind.LEFT)]


async def _expire(services: Services, via: Brain, brain: str, channel: tuple[str, str] | None, seconds: int) -> None:
    selection = Selection(brain, channel, before=services.clock() - seconds)
    old = await services.slow.run(via.select, selection, all_brains=True)
    if erased := await services.erase(via, old, Cause(ErasureKind.RETENTION)):
        log.info("%s: erased %d lines that were past their retention", brain, erased)


async def keep_scrubbing(services: Services) -> None:
    while True:
        await asyncio.sleep(SCRUB_SECONDS)
        await scrub(services)


async def scrub(services: Services) -> None:
    try:
        if await services.slow.run(maintenance.scrub, services.database):
            log.info("rewrote the database file to clear erased text from it")
    except StoreError as error:
        log.error("could not clear erased text from the database file, and will try again: %s", error)

"""What the bot does by the clock: erasing lines past their retention, and clearing erased text from the file."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta

from ..brain import Brain, Selection, maintenance
from ..brain.directives import Directives, Kind
from ..brain.erasures import Cause, ErasureKind
from ..brain.policy import Policy
from ..config.settings import Network
from ..errors import StoreError
from .services import Services

SCRUB_SECONDS = 30 * 60  # rewriting the file is costly, so nobody can have it done more often than this
_EXPIRY_SECONDS = 12 * 3600  # at most; each expiry leads to a rewrite

log = logging.getLogger("blether.chat")


async def keep_expiring(services: Services, networks: Callable[[], Iterable[Network]]) -> None:
    """`networks` gives the settings as they are now."""
    done: dict[tuple[str, float], float] = {}
    while True:
        await expire(services, networks(), done)
        await asyncio.sleep(1)


async def expire(services: Services, networks: Iterable[Network], done: dict[tuple[str, float], float]) -> None:
    """`done` has when each brain was last seen to, with its retention then."""
    for policy in _policies(services, networks):
        key = _, seconds = policy.place.brain, (policy.settings.retention or timedelta()).total_seconds()
        # By the clock, which runs on while the machine sleeps, and which may have been set back.
        if seconds and abs(services.clock() - done.get(key, 0)) >= min(seconds / 50, _EXPIRY_SECONDS):
            done[key] = services.clock()
            await _expire(services, Brain(services.database, policy), services.clock() - seconds)


def _policies(services: Services, networks: Iterable[Network]) -> Iterator[Policy]:
    for network in networks:
        visited = [each for kind in (Kind.JOINED, Kind.LEFT) for each in services.directives[network.name].of(kind)]
        for channel in (*network.channels, *(network.channel(each.channel) for each in visited)):
            yield Policy(network, channel, Directives())


async def _expire(services: Services, brain: Brain, before: float) -> None:
    try:
        old = await services.slow.run(brain.select, Selection(before=before))
        if erased := await services.erase(brain, old, Cause(ErasureKind.RETENTION)):
            log.info("%s: erased %d lines that were past their retention", brain.name, erased)
    except StoreError as error:
        log.error("%s: could not erase the lines past their retention, and will try again: %s", brain.name, error)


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

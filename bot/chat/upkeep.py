"""What the bot does by the clock: erasing lines past their retention, and clearing erased text from the file."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial

from ..errors import StoreError
from ..store.forgetting import Selection, choose
from .memory import Memory

SCRUB_SECONDS = 30 * 60  # rewriting the file is costly, so nobody can have it done more often than this
_EXPIRY_SECONDS = 12 * 3600  # at most; each expiry leads to a rewrite

log = logging.getLogger("blether.chat")


async def keep_expiring(
    memory: Memory, retentions: Callable[[], Mapping[str, timedelta]], clock: Callable[[], float]
) -> None:
    """`retentions` gives each brain's period as it is set now."""
    done: dict[tuple[str, timedelta], float] = {}
    while True:
        for brain, retention in retentions().items():
            seconds = retention.total_seconds()
            if clock() - done.get((brain, retention), 0) >= min(seconds / 50, _EXPIRY_SECONDS):
                done[brain, retention] = clock()
                await _expire(memory, brain, clock() - seconds)
        await asyncio.sleep(1)


async def _expire(memory: Memory, brain: str, before: float) -> None:
    try:
        old = await memory.read(partial(choose, selection=Selection(brain, before=before)), slow=True)
        if erased := await memory.erase(old):
            log.info("%s: erased %d lines that were past their retention", brain, erased)
    except StoreError as error:
        log.error("%s: could not erase the lines that are past their retention, and will try again: %s", brain, error)


async def keep_scrubbing(memory: Memory) -> None:
    while True:
        await asyncio.sleep(SCRUB_SECONDS)
        await scrub(memory)


async def scrub(memory: Memory) -> None:
    try:
        if await memory.scrub():
            log.info("rewrote the database file to clear erased text from it")
    except StoreError as error:
        log.error("could not clear erased text from the database file, and will try again: %s", error)

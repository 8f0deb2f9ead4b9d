"""What all of a running bot's networks and channels share."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import ParamSpec, TypeVar

from ..brain import Brain, Database
from ..brain.erasures import Cause, ErasureKind
from ..config.settings import Backups
from .write_buffer import PATIENCE_SECONDS, WriteBuffer

P = ParamSpec("P")
Result = TypeVar("Result")


class Workers(ThreadPoolExecutor):
    """Threads that keep `Brain` off the event loop."""

    def run(self, work: Callable[P, Result], *arguments: P.args, **options: P.kwargs) -> asyncio.Future[Result]:
        return asyncio.wrap_future(self.submit(work, *arguments, **options))


class Services:
    def __init__(
        self,
        database: Database,
        rng: Random,
        clock: Callable[[], float] = time.time,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        """`clock` gives dates. It can be set back, so every wait is timed by `monotonic`."""
        self.database, self.rng, self.clock, self.monotonic = database, rng, clock, monotonic
        self.buffer = WriteBuffer(database, clock)
        self.directives = self.buffer.directives
        self.quick = Workers(1, "quick")  # replies and small look-ups
        self.slow = Workers(3, "slow")  # counting and erasing, which must hold up no reply
        self.backups: Backups | None = None  # as the config has it now
        self.on_reply: Callable[[float], None] = lambda _: None  # given the seconds that it took

    async def erase(self, brain: Brain, lines: Sequence[int], cause: Cause) -> int:
        if not lines and cause.kind is not ErasureKind.OWN:  # which also bars the restoring of earlier ones
            return 0
        try:
            return await self.slow.run(brain.erase, lines, cause)
        finally:
            # The flush finds out which brains lost lines, and has their channels drop the text that they hold.
            self.buffer.on_erasure([brain.name] if lines else [])
            await self.buffer.flush(PATIENCE_SECONDS)

    def close(self) -> None:
        for workers in (self.buffer.writer, self.quick, self.slow):
            workers.shutdown(cancel_futures=True)

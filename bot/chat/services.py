"""The database, write buffer, clocks and worker threads that all of a running bot's networks and channels share."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from random import Random
from typing import Any, ParamSpec, TypeVar

from ..config.settings import Backups
from ..errors import TooMuchWork
from ..store import forgetting
from ..store.database import Database
from ..store.forgetting import Cause, ErasureKind
from .write_buffer import PATIENCE_SECONDS, WriteBuffer

COUNTING_SECONDS = 5

P = ParamSpec("P")
Result = TypeVar("Result")


class Workers(ThreadPoolExecutor):
    """Threads that keep `Brain` off the event loop. Work is refused while `max_jobs` are running or waiting."""

    def __init__(self, threads: int, name: str, max_jobs: float = inf) -> None:
        super().__init__(threads, name)
        self._max_jobs = max_jobs
        self._jobs: set[asyncio.Future[Any]] = set()

    def run(self, work: Callable[P, Result], *arguments: P.args, **options: P.kwargs) -> asyncio.Future[Result]:
        if len(self._jobs) >= self._max_jobs:
            raise TooMuchWork("I am busy with others like it")
        job = asyncio.wrap_future(self.submit(work, *arguments, **options))
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        return job


class Services:
    def __init__(
        self,
        database: Database,
        rng: Random,
        clock: Callable[[], float] = time.time,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        """`clock` is the wall clock, for dates. It can be set back, so every wait is timed by `monotonic`."""
        self.database, self.rng, self.clock, self.monotonic = database, rng, clock, monotonic
        self.buffer = WriteBuffer(database, clock)
        self.directives = self.buffer.directives
        self.quick = Workers(1, "quick")  # replies and small look-ups
        self.steered = Workers(4, "steered")  # replies that use a language model, which serves one thread at a time
        self.slow = Workers(2, "slow", max_jobs=16)  # operators' erasures and scheduled jobs, kept apart from replies
        self.privacy = Workers(3, "privacy")  # only privacy commands such as `!forgetme`, so that no job delays them
        self._counting = Workers(1, "counting", max_jobs=4)
        self.backups: Backups | None = None  # the current config's backup settings
        self.on_reply: Callable[[float], None] = lambda _: None  # called with the seconds that a reply took

    async def count(self, work: Callable[P, Result], *arguments: P.args, **options: P.kwargs) -> Result:
        """Run a counting query such as `!next` under a time limit, since anybody can ask and it may be costly."""

        def within_limit() -> Result:
            with self.database.time_limit(COUNTING_SECONDS):
                return work(*arguments, **options)

        return await self._counting.run(within_limit)

    async def erase(self, lines: Sequence[int], cause: Cause, brains: Collection[str] = ()) -> int:
        """Erase lines for `!forgetme` or a scheduled job, which are not tied to one channel's `Brain`."""
        workers = self.privacy if cause.kind is ErasureKind.OWN else self.slow
        return await self.erasing(workers.run(forgetting.erase, self.database, lines, cause), brains if lines else [])

    async def erasing(self, job: Awaitable[int], brains: Collection[str]) -> int:
        """Await an erasure. Channels that use `brains` drop the text in their memory at once, others at the flush."""
        try:
            return await job
        finally:
            self.buffer.on_erasure(brains)
            await self.buffer.flush(PATIENCE_SECONDS)

    def close(self) -> None:
        for workers in (self.buffer.writer, self.quick, self.steered, self.slow, self.privacy, self._counting):
            workers.shutdown(cancel_futures=True)

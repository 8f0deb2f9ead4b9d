"""Queues lines and directives for the database. No method blocks, and an outage only delays the writes."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..brain.buffer import Batch, Buffer, FlushResult, flush
from ..directives import Directive
from ..errors import DatabaseGone, StoreError
from ..message import Deletion, Message
from ..policy import Policy
from ..store.database import Database

MAX_BACKLOG = 50_000  # lines held while the database is down
BACKLOG_FULL = "backlog full"
PATIENCE_SECONDS = 0.3  # how long a reply waits for recent lines to be stored
SAVE_SECONDS = 15  # how long to wait for a write that a command or a deletion depends on

_BEHIND = 4000  # With this many lines waiting, the networks are read no faster than lines are stored.
_GATHER_SECONDS = 0.25
_RETRY_SECONDS = 1
_STUCK_SECONDS = 2  # Once a write has taken this long, replies and network reads stop waiting for it.

log = logging.getLogger("blether.chat")


class WriteBuffer(Buffer):
    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        super().__init__(database, clock)
        self._writing = Batch()
        self._next: asyncio.Future[bool] | None = None  # the outcome of the next flush, once somebody waits for it
        self._hurry = asyncio.Event()
        self._began, self._stopping, self._overflowing = 0.0, False, False

        self.writer = ThreadPoolExecutor(1, "writer")
        self.fault: str | None = None  # why the database cannot be written now
        self.gone = False  # true if the database file was deleted or replaced, so that no write can succeed
        self.on_gone: Callable[[], None] = lambda: None
        self.on_erasure: Callable[[Collection[str]], None] = lambda _: None  # called with the affected brains' names
        self.on_deletion: Callable[[Set[int]], None] = lambda _: None  # called with the deleted lines' ids

    @property
    def backlog(self) -> int:
        return self._waiting.size + self._writing.size

    @property
    def unsaved_directives(self) -> int:
        return sum(len(batch.directives) + len(batch.deletions) for batch in (self._waiting, self._writing))

    def learn(self, policy: Policy, message: Message) -> None:
        if self.backlog < MAX_BACKLOG:
            super().learn(policy, message)
            return
        if not self._overflowing:
            self._overflowing = True
            log.error("%d lines are waiting for the database; no more are kept until it can be written", MAX_BACKLOG)
        self.skipped[BACKLOG_FULL] += 1

    def delete(self, policy: Policy, deletion: Deletion) -> None:
        if len(self._waiting.deletions) < MAX_BACKLOG:
            self._waiting.delete(policy.place, deletion)
        self._hurry.set()

    def is_deleting(self, policy: Policy) -> bool:
        return any(
            place.brain == policy.place.brain for place, _ in (*self._writing.deletions, *self._waiting.deletions)
        )

    def change(self, add: Iterable[Directive] = (), remove: Iterable[Directive] = ()) -> None:
        changes = dict.fromkeys(remove, False) | dict.fromkeys(add, True)
        self._waiting.directives.update(changes)
        self.directives.update(changes)

    def remove_if_unused(self, directive: Directive, nick: str) -> None:
        """Remove a directive at the next flush, unless lines are stored under `nick`."""
        self._waiting.spare[directive] = nick

    async def flush(self, patience: float | None = None) -> bool:
        """Store everything that is waiting now. Return False if that fails, or takes over `patience` seconds."""
        done = self._next = self._next or asyncio.get_running_loop().create_future()
        self._hurry.set()
        await asyncio.wait([done], timeout=patience)
        return done.done() and done.result()

    async def save(self) -> None:
        """Flush, and raise StoreError if that fails."""
        if not await self.flush(SAVE_SECONDS):
            raise StoreError(self.fault or "the database is busy")

    async def catch_up(self) -> None:
        """Briefly wait for recent lines to be stored, so that a reply can use them."""
        if self.backlog and not self._is_stuck():
            await self.flush(PATIENCE_SECONDS)

    async def keep_up(self) -> None:
        """Wait while the backlog is large, so that a flood stays in the socket and not in memory."""
        while self._waiting.size >= _BEHIND and not self._is_stuck():
            self._hurry.set()
            await asyncio.sleep(0.005)

    async def run(self) -> None:
        """Write batches until `stop` is called. Do not cancel this task, or a write's outcome may be unknown."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), _GATHER_SECONDS)
            last = self._stopping
            await self._write()
            if last:
                return
            if self.fault and not (self._stopping or self.gone):
                await asyncio.sleep(_RETRY_SECONDS)

    def stop(self) -> None:
        self._stopping = True
        self._hurry.set()

    def _is_stuck(self) -> bool:
        return bool(self.fault or (self._writing and time.monotonic() - self._began > _STUCK_SECONDS))

    async def _write(self) -> None:
        self._hurry.clear()
        self._writing, self._waiting = self._waiting, Batch()
        done, self._next, self._began = self._next, None, time.monotonic()
        job = (self.database, self._writing, self._position, self._run, int(self.clock()))
        try:
            self._take_in(await asyncio.wrap_future(self.writer.submit(flush, *job)))
        except StoreError as error:
            self._put_back(error)
        self._writing = Batch()
        if done:
            done.set_result(not self.fault)

    def _take_in(self, result: FlushResult) -> None:
        if self.fault:
            log.info("the database can be written again; %d lines that had waited are stored", result.learned)
        self.fault, self._overflowing = None, False
        super()._take_in(result)
        if result.deleted:
            self.on_deletion(result.deleted)
        if result.erased_from:
            self.own_lines.drop_recent()
            self.on_erasure(result.erased_from)

    def _put_back(self, error: StoreError) -> None:
        if isinstance(error, DatabaseGone):
            self.gone = True
            self.on_gone()
        elif not self.fault:
            log.error("%s. Lines are held, and will be stored as soon as the database allows", error)
        self.fault = str(error)
        self._writing.extend(self._waiting)
        self._waiting = self._writing
        # The commit may have succeeded despite the error. Lines are checked for duplicates only against other runs,
        # so a new run id keeps the retry from storing them twice.
        self._run = secrets.token_hex(8)

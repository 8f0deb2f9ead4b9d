"""The database as the event loop sees it. No call here blocks, and a database that is down only delays things."""

import asyncio
import logging
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from ..errors import StoreError
from ..message import Message
from ..store import forgetting
from ..store.database import Connection, Database
from ..store.marks import Mark
from ..store.sources import Place
from .echoes import Echoes
from .ledger import Backlog, News, Position, exchange
from .policy import Register

MAX_BACKLOG = 50_000  # lines held while the database is down
BACKLOG_FULL = "backlog full"

_BEHIND = 4000  # lines waiting, from which the networks are read no faster than they are stored
_GATHER_SECONDS = 0.25
_RETRY_SECONDS = 1
_PATIENCE_SECONDS = 0.3  # of a reply or a network, for a write
_STUCK_SECONDS = 2  # a write that has taken this long is not waited for

log = logging.getLogger("blether.chat")
Result = TypeVar("Result")


class Memory:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database, self._clock = database, clock
        self._scribe = ThreadPoolExecutor(1, "scribe")
        self._quick = ThreadPoolExecutor(1, "quick")
        self._slow = ThreadPoolExecutor(3, "slow")  # apart, so that a long job holds up no reply
        self._waiting, self._writing = Backlog(), Backlog()
        self._hurry, self._taken = asyncio.Event(), asyncio.Event()
        self._syncs: list[asyncio.Future[bool]] = []
        self._began, self._stopping, self._overflowing = 0.0, False, False
        self._position, self._run = Position(), secrets.token_hex(8)
        self._marks: set[Mark] = set()
        self._registers: dict[str, Register] = {}

        self.echoes = Echoes()
        self.fault: str | None = None  # why the database cannot be written now
        self.learned = 0
        self.skipped: Counter[str] = Counter()
        self.erasures = 0  # rises whenever text held elsewhere may have been forgotten
        self.on_marks: Callable[[], None] = lambda: None
        self.on_erasure: Callable[[], None] = lambda: None

    @property
    def backlog(self) -> int:
        return self._waiting.size + self._writing.size

    @property
    def unsaved_marks(self) -> int:
        return len(self._waiting.marks) + len(self._writing.marks)

    def register(self, network: str) -> Register:
        """A network's marks: the same object until one of them changes."""
        if network not in self._registers:
            self._registers[network] = Register(mark for mark in self._marks if mark.network == network)
        return self._registers[network]

    def learn(self, place: Place, message: Message) -> None:
        if self.backlog < MAX_BACKLOG:
            self._waiting.lines[place].append(message)
            self._waiting.size += 1
            return
        if not self._overflowing:
            self._overflowing = True
            log.error("%d lines are waiting for the database; no more are kept until it can be written", MAX_BACKLOG)
        self.skipped[BACKLOG_FULL] += 1

    def note_said(self, text: str, *, quote: bool = False) -> None:
        checksums = self.echoes.said(text, quote=quote)
        if len(self._waiting.said) < MAX_BACKLOG:
            self._waiting.said += checksums

    def mark(self, add: Iterable[Mark] = (), remove: Iterable[Mark] = ()) -> None:
        """Change marks. They hold from the next line on, and are stored with the backlog."""
        changes = dict.fromkeys(remove, False) | dict.fromkeys(add, True)
        self._waiting.marks.update(changes)
        self._adopt_marks(self._marks, changes)

    async def read(self, work: Callable[[Connection], Result], *, slow: bool = False) -> Result:
        def in_snapshot() -> Result:
            with self._database.reading() as connection:
                return work(connection)

        return await asyncio.wrap_future((self._slow if slow else self._quick).submit(in_snapshot))

    async def erase(self, line_ids: Sequence[int], *, for_good: bool = False) -> int:
        if not line_ids:
            return 0
        try:
            return await asyncio.wrap_future(
                self._slow.submit(forgetting.erase, self._database, line_ids, for_good=for_good)
            )
        finally:
            self._forgotten()
            await self.sync(_PATIENCE_SECONDS)  # or its own erasure would later be taken for news

    async def scrub(self) -> bool:
        return await asyncio.wrap_future(self._slow.submit(forgetting.scrub, self._database))

    async def sync(self, patience: float | None = None) -> bool:
        """Have all that is waiting stored now. False if the database would not take it, or not in that many seconds."""
        done = asyncio.get_running_loop().create_future()
        self._syncs.append(done)
        self._hurry.set()
        await asyncio.wait([done], timeout=patience)
        return done.done() and bool(done.result())

    async def catch_up(self) -> None:
        """Before a reply, so that it knows the lines that were just said."""
        if self.backlog and not self._is_stuck():
            await self.sync(_PATIENCE_SECONDS)

    async def keep_up(self) -> None:
        """Before more is read from a network, so that a flood waits in the socket and not in memory."""
        while self._waiting.size >= _BEHIND and not self._is_stuck():
            self._hurry.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._taken.wait(), _PATIENCE_SECONDS)

    async def run(self) -> None:
        """Keep in step with the database. This is stopped, not cancelled, so that no write is left in doubt."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), _GATHER_SECONDS)
            last = self._stopping
            await self._exchange()
            if last:
                return
            if self.fault and not self._stopping:
                await asyncio.sleep(_RETRY_SECONDS)

    def stop(self) -> None:
        self._stopping = True
        self._hurry.set()

    def close(self) -> None:
        for pool in (self._scribe, self._quick, self._slow):
            pool.shutdown(cancel_futures=True)

    def _is_stuck(self) -> bool:
        return bool(self.fault or (self._writing and time.monotonic() - self._began > _STUCK_SECONDS))

    async def _exchange(self) -> None:
        self._hurry.clear()
        self._taken.set()
        self._taken.clear()  # those who were waiting are let go all the same
        self._writing, self._waiting = self._waiting, Backlog()
        syncs, self._syncs, self._began = self._syncs, [], time.monotonic()
        job = (self._database, self._writing, self._position, self._run, int(self._clock()))
        try:
            self._take_in(await asyncio.wrap_future(self._scribe.submit(exchange, *job)))
        except StoreError as error:
            self._put_back(error)
        self._writing = Backlog()
        for done in syncs:
            done.set_result(not self.fault)

    def _take_in(self, news: News) -> None:
        if self.fault:
            log.info("the database can be written again; %d lines that had waited are stored", news.learned)
        self.fault, self._overflowing = None, False
        self._position = news.position
        self.learned += news.learned
        self.skipped += news.skipped
        self.echoes.update(news.said)
        if news.marks is not None:
            self._adopt_marks(set(news.marks), self._waiting.marks)
        if news.disturbed:
            self._forgotten()

    def _put_back(self, error: StoreError) -> None:
        if not self.fault:
            log.error("%s. Lines are held, and will be stored as soon as the database allows", error)
        self.fault = str(error)
        self._writing.extend(self._waiting)
        self._waiting = self._writing
        # The commit may have gone through all the same. As another run's, its lines are known again and not doubled.
        self._run = secrets.token_hex(8)

    def _adopt_marks(self, base: set[Mark], changes: dict[Mark, bool]) -> None:
        marks = {mark for mark in base.union(changes) if changes.get(mark, True)}
        if changed := marks ^ self._marks:
            self._marks = marks
            for mark in changed:
                self._registers.pop(mark.network, None)
            self.on_marks()

    def _forgotten(self) -> None:
        self.erasures += 1
        self.echoes.drop_recent()
        self.on_erasure()

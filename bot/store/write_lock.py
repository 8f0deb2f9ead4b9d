"""Taking turns at an SQLite file's write lock.

SQLite has no queue: one that waits tries ten times a second, and seldom hits the gap between another's transactions.
So here a writer rests briefly after each transaction, and one that waits tries often enough to notice. One that waits
also holds a shared lock on the folder, so that a long job can see when to give way.

Up to SQLite 3.51.2, a checkpoint beside another connection's commit can corrupt the file: see
sqlite.org/wal.html#walresetbug. A commit's own checkpoint runs after SQLite has let go of its lock, and an explicit one
goes ahead without that lock if it is taken. So every write and checkpoint also holds a lock of ours.
"""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

_ATTEMPT_MS = 8  # SQLite tries four times in these
_PAUSE = 0.002
_REST = 0.1  # as a share of the transaction's time
_LONGEST_REST = 0.05


class WriteLock:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.log: Path | None = None  # once there is a write-ahead log
        self._rested = 0.0

    @contextmanager
    def take(self, connection: Connection) -> Iterator[None]:
        """A write transaction."""
        if (rest := self._rested - time.monotonic()) > 0:
            time.sleep(rest)
        with self._insisting(connection, "BEGIN IMMEDIATE"):
            began = time.monotonic()
            try:
                with connection.begin():
                    yield
            finally:
                ended = time.monotonic()
                self._rested = ended + min((ended - began) * _REST, _LONGEST_REST)

    def is_awaited(self) -> bool:
        """Whether another writer may be waiting for its turn."""
        with self._folder() as folder:
            return folder is None or not _try_lock(folder, fcntl.LOCK_EX)

    def insist(self, connection: Connection, statement: str) -> None:
        """Run a statement that needs the write lock."""
        with self._insisting(connection, statement):
            pass

    def empty_log(self, connection: Connection) -> bool:
        """Empty the write-ahead log, or say that a reader held on to it for too long."""
        deadline = time.monotonic() + self._patience
        # One long attempt would shut writers out for as long as the reader takes.
        while True:
            with self._alone(deadline):
                if not self._attempt(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                    return True
            time.sleep(_LONGEST_REST)
            if time.monotonic() > deadline:
                return False

    @contextmanager
    def _insisting(self, connection: Connection, statement: str) -> Iterator[None]:
        deadline = time.monotonic() + self._patience
        with self._alone(deadline):
            while True:
                try:
                    self._attempt(connection, statement)
                    break
                except sqlite3.OperationalError as error:
                    if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                        raise
                time.sleep(_PAUSE)
            yield

    @contextmanager
    def _alone(self, deadline: float) -> Iterator[None]:
        """The lock is on the log, where SQLite has none: closing a file drops all the process's `fcntl` locks on it."""
        with ExitStack() as stack:
            if self.log:
                try:
                    file = stack.enter_context(self.log.open("rb"))
                except OSError as error:
                    raise sqlite3.OperationalError(f"cannot open its log: {error.strerror}") from None
                self._wait_for(file.fileno(), deadline)
                stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # closing would not, if the process has forked
            yield

    def _wait_for(self, log: int, deadline: float) -> None:
        with self._folder() as folder:
            while not _try_lock(log, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise sqlite3.OperationalError("database is locked")
                if folder is not None:
                    _try_lock(folder, fcntl.LOCK_SH)
                time.sleep(_PAUSE)

    @contextmanager
    def _folder(self) -> Iterator[int | None]:
        """The log's, if it can be opened."""
        with ExitStack() as stack:
            folder = None
            if self.log:
                with suppress(OSError):
                    folder = os.open(self.log.parent, os.O_RDONLY)
                    stack.callback(os.close, folder)
            yield folder

    def _attempt(self, connection: Connection, statement: str) -> list[Any]:
        with closing(connection.connection.cursor()) as cursor:
            cursor.execute(f"PRAGMA busy_timeout = {_ATTEMPT_MS}")
            try:
                cursor.execute(statement)
                return list(cursor.fetchall())
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {self._patience * 1000:.0f}")


def _try_lock(descriptor: int, kind: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        return True
    return False

"""Guards for an SQLite file: noticing that it was replaced, and taking turns to write to it.

SQLite goes on writing to a file that has been deleted or replaced, and reports success. `Files` detects that.

SQLite has no queue for writers: a waiting writer retries ten times a second, and seldom hits the gap between another
writer's transactions. With `WriteLock`, a writer rests briefly after each transaction, and a waiting writer retries
often enough to notice. A waiting writer also takes a shared lock on the folder, which tells a long job to give way.

Up to SQLite 3.51.2, a checkpoint during another connection's commit can corrupt the file: see
sqlite.org/wal.html#walresetbug. SQLite's lock does not prevent that, so writes and checkpoints also hold our `flock`.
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

from ..errors import DatabaseGone

_ADVICE = "nothing more can be stored. To restore a backup, stop blether first"


class Files:
    def __init__(self, path: Path) -> None:
        self._database = path.absolute()
        self.log, self._index = (Path(f"{path.resolve()}{suffix}") for suffix in ("-wal", "-shm"))
        self._opened = {self._database: _identity(self._database)}
        self.note_write()

    @contextmanager
    def watching_side_files(self) -> Iterator[None]:
        """Also watch the -wal and -shm files. Keep a connection open meanwhile, or SQLite will remove them."""
        database = self._opened
        self._opened = database | {each: _identity(each) for each in (self.log, self._index)}
        self.note_write()
        try:
            yield
        finally:
            self._opened = database

    def require_in_place(self) -> None:
        for path, opened in self._opened.items():
            if (found := _identity(path)) != opened:
                raise DatabaseGone(f"{path} was {'replaced' if found else 'deleted'} while in use; {_ADVICE}")

    def has_stray_log(self) -> bool:
        """Whether our -wal file outlived our database file. SQLite would replay it into any new file of that name."""
        database, log = (_identity(each) == self._opened.get(each) for each in (self._database, self.log))
        return log and not database

    def note_write(self) -> None:
        self._written = self._times()

    def was_touched(self) -> bool:
        """Whether the database file has changed since our last write while the -wal file has not, as after a `cp`."""
        database, log = self._times()
        return database != self._written[0] and log == self._written[1]

    def overwritten(self) -> DatabaseGone:
        return DatabaseGone(f"{self._database} was overwritten while in use, and is damaged; {_ADVICE}")

    def _times(self) -> list[int | None]:
        return [found.st_mtime_ns if (found := _status(each)) else None for each in (self._database, self.log)]


def _identity(path: Path) -> tuple[int, int] | None:
    return (found.st_dev, found.st_ino) if (found := _status(path)) else None


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


_ATTEMPT_MS = 8  # SQLite retries four times within this timeout.
_PAUSE = 0.002
_REST = 0.1  # after a transaction, a writer pauses for this fraction of the time that it took
_LONGEST_REST = 0.05


class WriteLock:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.log: Path | None = None  # the write-ahead log's path, once that file exists
        self._rested = 0.0

    @contextmanager
    def take(self, connection: Connection) -> Iterator[None]:
        """Hold the write lock and run the block as one transaction, after any pause that the last one requires."""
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
        """Run a statement that needs the write lock, and retry while the database is busy."""
        with self._insisting(connection, statement):
            pass

    def empty_log(self, connection: Connection) -> bool:
        """Empty the write-ahead log. Return False if a reader held on to it for too long."""
        deadline = time.monotonic() + self._patience
        # Make many short attempts, because one long attempt would block writers until the reader finishes.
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
        """Hold an `flock` on the -wal file. Opening and closing the database file would drop SQLite's own locks."""
        with ExitStack() as stack:
            if self.log:
                try:
                    file = stack.enter_context(self.log.open("rb"))
                except OSError as error:
                    raise sqlite3.OperationalError(f"cannot open its log: {error.strerror}") from None
                self._wait_for(file.fileno(), deadline)
                stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # closing does not unlock if a forked child has it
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
        """Yield a descriptor of the log's folder, or None if that cannot be opened."""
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

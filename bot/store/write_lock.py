"""Taking turns at an SQLite file's write lock.

SQLite has no queue: one that waits tries ten times a second, and seldom hits the gap between another's transactions.
So here a writer rests briefly after each transaction, and one that waits tries often enough to notice.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from sqlalchemy import Connection

_ATTEMPT_MS = 8  # SQLite tries four times in these
_PAUSE = 0.002
_REST = 0.1  # as a share of the transaction's time
_LONGEST_REST = 0.05


class WriteLock:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._rested = 0.0

    @contextmanager
    def take(self, connection: Connection) -> Iterator[None]:
        """A write transaction."""
        if (rest := self._rested - time.monotonic()) > 0:
            time.sleep(rest)
        self.insist(connection, "BEGIN IMMEDIATE")
        began = time.monotonic()
        try:
            with connection.begin():
                yield
        finally:
            ended = time.monotonic()
            self._rested = ended + min((ended - began) * _REST, _LONGEST_REST)

    def insist(self, connection: Connection, statement: str) -> None:
        """Run a statement that needs the write lock."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                self._attempt(connection, statement)
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
            time.sleep(_PAUSE)

    def empty_log(self, connection: Connection) -> bool:
        """Empty the write-ahead log, or say that a reader held on to it for too long."""
        deadline = time.monotonic() + self._patience
        # One long attempt would shut writers out for as long as the reader takes.
        while self._attempt(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(_LONGEST_REST)
        return True

    def _attempt(self, connection: Connection, statement: str) -> list[Any]:
        with closing(connection.connection.cursor()) as cursor:
            cursor.execute(f"PRAGMA busy_timeout = {_ATTEMPT_MS}")
            try:
                cursor.execute(statement)
                return list(cursor.fetchall())
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {self._patience * 1000:.0f}")

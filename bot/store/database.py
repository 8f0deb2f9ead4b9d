"""Opening a database, and its transactions. Any database error in a transaction is raised as a StoreError."""

import math
import os
import random
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import DatabaseLost, StoreError, TooMuchWork
from . import upgrade
from .scratch import sweep
from .sqlite import Files, WriteLock

__all__ = ["Connection", "Database", "create_private", "require_sqlite", "sqlite_path"]

OLDEST_SQLITE = (3, 33, 0)  # for UPDATE … FROM

# Writers queue for this lock, which PostgreSQL grants in order. Its number spells "blether", to avoid clashes.
_TAKE_TURN = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({int.from_bytes(b'blether')})"

_LEAVING_SECONDS = 2  # An upgrade waits this long for other programs to close the database.
_STEPS = 100_000  # SQLite checks the time limit after this many steps, which take a few milliseconds.

# The drivers' words for a damaged file, and for a database or a server that is not there.
_LOST = re.compile(
    "not a database|image is malformed|malformed database|"
    "database .* does not exist|Connection refused|No route|timeout expired|failed to resolve"
)

_ADVICE = {
    "file is not a database": "it was left untouched; set `database` to another file",
    "database disk image is malformed": "restore a backup",
    "database is locked": "another program is writing to it",
    "canceling statement due to lock timeout": "another program is writing to it",
}


class Database:
    """One SQLite file or PostgreSQL database, brought to the current format. Safe to share between threads."""

    def __init__(self, location: str, patience: float = 60, *, create: bool = True, as_is: bool = False) -> None:
        """`location` is a path or a URL; `patience` is how many seconds a write waits for its turn.

        With `as_is`, opening changes nothing. If the database then `is_older`, it can only be copied.
        """
        url = _url(location)
        self.path = sqlite_path(location)
        self.name = str(self.path or url.set(drivername="postgresql", query={}).render_as_string(hide_password=True))
        self._engine = _sqlite(url, patience) if self.path else _postgresql(url, patience)
        self._lock, self._thread = WriteLock(patience), threading.local()
        self._files: Files | None = None
        self._held: ExitStack | None = None
        self._opening = threading.Lock()
        try:
            self._prepare(create and not as_is, as_is)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. Any later use opens the database again."""
        held, self._held = self._held, None
        if held:
            held.close()
        self._engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Yield a connection outside any transaction, for statements such as VACUUM that cannot run inside one."""
        if self._files:
            self._files.require_in_place()
            with self._opening:
                self._held = self._held or self._open_log(self._files)
        with self._translated(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            # Keep only the first line of the driver's message, because the rest may quote chat text.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            advice = f"; {_ADVICE[cause]}" if cause in _ADVICE else ""
            raise (DatabaseLost if _LOST.search(cause) else StoreError)(f"{self.name}: {cause}{advice}") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Open a read transaction, which sees a snapshot of the database and never waits for a writer."""
        with self._transaction("BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ") as connection:
            if (deadline := getattr(self._thread, "deadline", None)) is None:
                yield connection
            else:
                with _interrupted(connection, deadline):
                    yield connection

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """Within the block, this thread's reads raise TooMuchWork once `seconds` have passed."""
        self._thread.deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._thread.deadline = None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Open a write transaction. Only one runs at a time, across all processes."""
        with self._turn() as connection:
            upgrade.require_current(connection, self.name)
            yield connection

    def is_awaited(self) -> bool:
        """Whether another writer may be waiting for the write lock. On PostgreSQL, this is always True."""
        return self._lock.is_awaited()

    def rewrite(self) -> None:
        """Rebuild an SQLite file with VACUUM. The new pages stay in the write-ahead log until a checkpoint."""
        sweep(self.path and self.path.resolve().parent)
        try:
            with self.connect() as connection:
                self._lock.insist(connection, "VACUUM")
        except StoreError as error:
            if not str(error).endswith("is full"):
                raise
            folder = os.environ.get("SQLITE_TMPDIR") or os.environ.get("TMPDIR") or "/var/tmp"
            raise StoreError(f"{error}; rewriting it needs room both beside it and in {folder}") from None

    def empty_log(self) -> bool:
        """Checkpoint and empty SQLite's write-ahead log. Return False if another reader prevented that."""
        with self.connect() as connection:
            return self._lock.empty_log(connection)

    @contextmanager
    def _turn(self) -> Iterator[Connection]:
        if files := self._files:
            with self.connect() as connection, self._lock.take(connection):
                if files.was_touched() and not _is_sound(connection):
                    raise files.overwritten()
                yield connection
            files.require_in_place()
            files.note_write()
        else:
            with self._transaction("BEGIN IMMEDIATE" if self.path else _TAKE_TURN) as connection:
                yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # Send BEGIN ourselves, since the sqlite3 module starts no transaction for reads or schema changes.
        with self.connect() as connection, connection.begin():
            connection.exec_driver_sql(begin)
            yield connection

    def _prepare(self, create: bool, as_is: bool) -> None:
        if not as_is:
            sweep(self.path and self.path.resolve().parent)
        found, deadline = self._format(create), time.monotonic() + _LEAVING_SECONDS
        while found in upgrade.FORMATS[:-1] and not as_is:
            with self.connect() as connection, connection.begin():
                if not (others := upgrade.lock_alone(connection, _TAKE_TURN)):
                    upgrade.migrate(connection)
            self._engine.dispose()
            if others:
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"{self.name} needs an upgrade, but is in use by {others}, and was left untouched; "
                        "stop every bot of the older release, and try again"
                    )
                time.sleep(random.uniform(0, 0.2))  # Two bots that start together must not keep meeting each other.
            found = self._format(create)
        self.is_older = found in upgrade.FORMATS[:-1]
        if self.path and not (as_is and self._journal_mode() != "wal"):
            self._files = Files(self.path)
            self._held = self._open_log(self._files)
        if not found:
            with self._turn() as connection:
                upgrade.migrate(connection)

    def _format(self, create: bool) -> str | None:
        missing = DatabaseLost(f"there is no blether database at {self.name}")
        if self.path and not os.path.exists(self.path):  # noqa: PTH110  # Path.exists can raise PermissionError
            if not create:
                raise missing
            create_private(self.path, exist_ok=True)
        with self.reading() as connection:
            found = upgrade.format_of(connection, self.name)
            if not (found or create):
                raise missing
            if not (found or self.path) and connection.exec_driver_sql("SHOW server_encoding").scalar() != "UTF8":
                raise StoreError(f"{self.name} cannot hold all text; create it with ENCODING 'UTF8'")
            return found

    def _journal_mode(self) -> str | None:
        with self.connect() as connection:
            return connection.exec_driver_sql("PRAGMA journal_mode").scalar()

    def _open_log(self, files: Files) -> ExitStack:
        """Hold a connection open, so that SQLite keeps its -wal and -shm files and we can reach them if they move."""

        def empty_stray_log() -> None:
            if files.has_stray_log():
                with suppress(sqlite3.Error):
                    self._lock.empty_log(anchor)

        with self._translated(), ExitStack() as held:
            anchor, self._lock.log = held.enter_context(self._engine.connect()), None
            self._lock.insist(anchor, "PRAGMA journal_mode = WAL")
            self._lock.insist(anchor, "PRAGMA schema_version")  # the first read creates the -wal and -shm files
            self._lock.log = files.log
            held.enter_context(files.watching_side_files())
            held.callback(empty_stray_log)
            return held.pop_all()


def sqlite_path(location: str) -> Path | None:
    """Return the SQLite file that a path or a URL names, or None for PostgreSQL."""
    url = _url(location)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def require_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            has_json = bool(connection.execute("SELECT json('1')"))
        except sqlite3.OperationalError:
            has_json = False
    if sqlite3.sqlite_version_info < OLDEST_SQLITE or not has_json:
        raise StoreError(
            f"blether needs SQLite {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or later with its JSON functions, and this "
            f"Python has {sqlite3.sqlite_version}{'' if has_json else ' without them'}; "
            "use a newer Python or system, the Docker image, or PostgreSQL"
        )


def create_private(path: Path, *, exist_ok: bool = False) -> None:
    """Make an empty file that only its owner can read. SQLite gives its -wal and -shm files the same mode."""
    try:
        path.touch(0o600, exist_ok)
    except OSError as error:
        raise StoreError(f"cannot create {path}: {error.strerror}") from None


@contextmanager
def _interrupted(connection: Connection, deadline: float) -> Iterator[None]:
    driver: Any = connection.connection.driver_connection
    if is_sqlite := connection.dialect.name == "sqlite":
        driver.set_progress_handler(lambda: time.monotonic() >= deadline, _STEPS)
    else:
        driver.execute(f"SET LOCAL statement_timeout = {max(1, math.ceil((deadline - time.monotonic()) * 1000))}")
    try:
        yield
    except DBAPIError:
        if time.monotonic() < deadline:
            raise
        raise TooMuchWork("it would take too long") from None
    finally:
        if is_sqlite:
            driver.set_progress_handler(None, 0)


def _is_sound(connection: Connection) -> bool:
    connection.exec_driver_sql("PRAGMA shrink_memory")  # empty the cache, so that the check reads the file on disk
    try:
        return bool(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok")
    except DBAPIError:
        return False


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise StoreError("the database URL is malformed; write postgresql://user:password@host/name") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        if "@" in f"{url.host}{url.database}":  # the rest of the password would be shown as the host
            raise StoreError("the database URL is malformed; write an @ in its password as %40")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StoreError("the database must be an SQLite file or a postgresql:// URL")
    return url


def _sqlite(url: URL, patience: float) -> Engine:
    require_sqlite()
    engine = create_engine(url, connect_args={"timeout": patience, "isolation_level": None}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in ("page_size = 8192", "synchronous = FULL", "journal_size_limit = 33554432"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL, patience: float) -> Engine:
    options = {"autocommit": True, "connect_timeout": 5, "tcp_user_timeout": 30_000, "client_encoding": "utf8"}
    try:
        engine = create_engine(url, connect_args=options, pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise StoreError("PostgreSQL needs an extra: install blether with `pip install '.[postgresql]'`") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # Our queries are a few index look-ups each, so JIT compilation would cost more than it saves.
        connection.execute("SET jit = off; SET random_page_cost = 1.1")
        # With TCP keep-alives, a client that vanishes while it holds the write lock does not block others for hours.
        connection.execute(f"SET lock_timeout = {max(1, int(patience * 1000))}; SET tcp_keepalives_idle = 30")
        connection.execute("SET tcp_keepalives_interval = 5")

    return engine

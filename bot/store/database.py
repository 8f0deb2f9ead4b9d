"""Opening a database, and its transactions. Whatever goes wrong in one comes out as a StoreError."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, update
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.errors import StoreError
from bot.store import upgrade
from bot.store.tables import state

__all__ = ["Connection", "Database", "create_private"]

_TAKE_TURN = update(state).values(last_line=state.c.last_line)


class Database:
    """One SQLite file or PostgreSQL database, brought to the current format. Safe to share between threads."""

    def __init__(self, location: str, patience: float = 60) -> None:
        """`location` is a path or a URL; `patience` is how many seconds a write waits for its turn."""
        url = _url(location)
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or url.set(query={}).render_as_string(hide_password=True))
        self._engine = _sqlite(url, patience) if self.path else _postgresql(url, patience)
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection outside any transaction, for the statements that cannot run in one."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            # The driver's first line only: the statement and its details may hold chat text.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(f"{self.name}: {cause}") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot. It never waits for a writer."""
        with self._transaction("BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that no other writer, in any process, runs beside."""
        with self._transaction("BEGIN IMMEDIATE" if self.path else "BEGIN") as connection:
            connection.execute(_TAKE_TURN)
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # Begun by hand, since sqlite3 would begin none for reads or for changes to tables.
        with self.connect() as connection, connection.begin():
            connection.exec_driver_sql(begin)
            yield connection

    def _prepare(self) -> None:
        if self.path and not self.path.exists():
            create_private(self.path, exist_ok=True)
        with self.reading() as connection:
            current = upgrade.is_current(connection, self.name)
        if self.path:
            with self.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        if not current:
            with self._transaction("BEGIN IMMEDIATE" if self.path else "BEGIN; SELECT pg_advisory_xact_lock(1)") as c:
                upgrade.migrate(c)


def create_private(path: Path, *, exist_ok: bool = False) -> None:
    """Make an empty file that only its owner can read. SQLite gives its side files the same mode."""
    try:
        path.touch(0o600, exist_ok)
    except OSError as error:
        raise StoreError(f"cannot create {path}: {error.strerror}") from None


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise StoreError("the database URL is malformed; write postgresql://user:password@host/name") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StoreError("the database must be an SQLite file or a postgresql:// URL")
    return url


def _sqlite(url: URL, patience: float) -> Engine:
    engine = create_engine(url, connect_args={"timeout": patience, "isolation_level": None}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in ("synchronous = FULL", "cache_size = -6000", "journal_size_limit = 33554432"):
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
        # Every query here is a few index look-ups: compiling one costs more than running it.
        connection.execute(f"SET lock_timeout = {int(patience * 1000)}; SET jit = off; SET random_page_cost = 1.1")

    return engine

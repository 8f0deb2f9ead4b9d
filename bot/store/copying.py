"""Copying a whole database, to a backup or another database. Only rows are copied, so no erased text goes along."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, delete, func, select, update

from ..directives import Configured
from ..errors import StoreError
from .bulk import append, pages
from .database import Database, create_private
from .restoring import Newer, apply_newer
from .tables import directives, lines, metadata, state

_CHANGES = select(state.c.last_line, state.c.revision)


def back_up(database: Database, path: Path) -> None:
    """Write a snapshot to a new SQLite file, which appears at `path` only once it is complete."""
    if os.path.lexists(path):
        raise StoreError(f"{path} exists already, and a backup never overwrites; choose another name")
    try:
        with suppress(FileExistsError):
            path.parent.mkdir(mode=0o700, parents=True)
        with TemporaryDirectory(prefix="backup-", suffix=".partial", dir=path.parent) as folder:
            partial = Path(folder, "partial").absolute()
            _snapshot(database, partial)
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            create_private(path)  # fails if the name has been taken meanwhile
            partial.replace(path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def open_backup(location: str) -> Iterator[Database]:
    """Open a database. An SQLite file of an older format is left as it is, and a temporary copy is upgraded."""
    with ExitStack() as stack:
        database = stack.enter_context(Database(location, as_is=True))
        if database.is_older:
            name = database.name
            if database.path:
                location = f"{stack.enter_context(TemporaryDirectory())}/copy.db"
                _snapshot(database, Path(location))
            database.close()
            database = stack.enter_context(Database(location))
            database.name = name
        yield database


def move(origin: Database, destination: Database, newer: Newer | None = None) -> int:
    """Copy everything into an empty database, in one transaction, and return the number of lines.

    With `newer`, the origin is a backup, and the directives and erasures in `newer` are applied to the copy.
    """
    with destination.writing() as target:
        target.execute(delete(directives).filter_by(kind=Configured.kind))  # Merely starting a bot stores such rows.
        if any(
            target.execute(select(table).limit(1)).first() for table in metadata.sorted_tables if table is not state
        ):
            raise StoreError(f"{destination.name} is not empty, and was left untouched")
        with origin.reading() as source:
            copied = source.execute(_CHANGES).one()
            _copy(source, target)
        with origin.reading() as source:
            if source.execute(_CHANGES).one() != copied:  # the copy could be missing a new opt-out
                raise StoreError(f"{origin.name} changed meanwhile, so nothing was moved; stop the bot and try again")
        if newer:
            apply_newer(target, newer)
        return target.execute(select(func.count()).select_from(lines)).scalar_one()


def _snapshot(database: Database, path: Path) -> None:
    if database.path:
        create_private(path)
        with database.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))
    else:
        with Database(str(path)) as copy:
            with copy.writing() as target, database.reading() as source:
                _copy(source, target)
            copy.empty_log()


def _copy(source: Connection, target: Connection) -> None:
    target.execute(delete(state))
    for table in metadata.sorted_tables:
        for page in pages(source, select(table).order_by(*table.primary_key)):
            append(target, table, page)
    target.execute(update(state).values(unscrubbed=False))

"""Copying a whole database, to a backup or another database. Only rows are copied, so no erased text goes along."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from sqlalchemy import Connection, delete, func, select, update

from ..directives import Configured
from ..errors import DatabaseLost, StoreError
from .bulk import append, pages
from .database import Database, create_private
from .restoring import Replaced, carry_over
from .scratch import scratch_file
from .tables import directives, lines, metadata, state

_CHANGES = select(state.c.last_line, state.c.revision)


def back_up(database: Database, path: Path) -> None:
    """Write a snapshot to a new SQLite file, which appears at `path` only once it is complete."""
    if os.path.lexists(path):
        raise StoreError(f"{path} exists already, and a backup never overwrites; choose another name")
    try:
        with suppress(FileExistsError):
            path.parent.mkdir(mode=0o700, parents=True)
        with scratch_file("backup", path.parent) as partial:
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
    with Database(location, as_is=True) as original, ExitStack() as stack:
        if not original.is_older:
            yield original
        elif not original.path:
            original.close()
            yield stack.enter_context(Database(location))
        else:
            try:
                _snapshot(original, path := stack.enter_context(scratch_file("blether")))
                copy = stack.enter_context(Database(str(path)))
            except DatabaseLost:
                raise
            except (StoreError, OSError) as error:
                where = f"a copy of {original.name} in {gettempdir()}, which TMPDIR can change"
                raise StoreError(f"cannot upgrade {where}: {str(error).removeprefix(f'{original.name}: ')}") from None
            copy.name = original.name
            yield copy


def move(origin: Database, destination: Database, replaced: Replaced | None = None) -> int:
    """Copy everything into an empty database, in one transaction, and return the number of lines.

    With `replaced`, the origin is a backup, and that database's directives and erasures are added to the copy.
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
        if replaced:
            carry_over(target, replaced)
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

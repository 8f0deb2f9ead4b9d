"""Reading other programs' SQLite databases. A file is opened read-only, and its tables show which program wrote it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ...errors import LogError
from ...message import Message
from ..options import Options
from . import brains, clients

# For each format: some columns that its tables must have, and its reader.
_PROGRAMS = {
    "thelounge database": ({"messages": {"network", "channel", "time", "type", "msg"}}, clients.thelounge),
    "quassel database": ({"backlog": {"bufferid"}, "buffer": {"buffertype"}, "sender": {"sender"}}, clients.quassel),
    "cobe brain": ({"tokens": {"text"}, "nodes": {"token0_id"}, "edges": {"has_space"}}, brains.cobe),
    "hailo brain": ({"token": {"spacing"}, "expr": {"token0_id"}, "next_token": {"count"}}, brains.hailo),
}
_COLUMNS = "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?"


def read(path: Path, options: Options) -> tuple[str, Iterator[Message | str]]:
    """Return the name of the format, and for each row its message or the reason for skipping it."""
    with _opened(path) as connection:
        name = _program(connection)

    def messages() -> Iterator[Message | str]:
        with _opened(path) as connection:
            yield from _PROGRAMS[name][1](connection, options)

    return name, messages()


def brain_kind(path: Path) -> str | None:
    """Return "cobe brain" or "hailo brain" if the file is the database of one of those Markov bots, or else None."""
    with suppress(LogError), _opened(path) as connection:
        return name if (name := _program(connection)).endswith("brain") else None
    return None


def _program(connection: sqlite3.Connection) -> str:
    def columns(table: str) -> set[str]:
        return {name for (name,) in connection.execute(_COLUMNS, [table])}

    for name, (tables, _) in _PROGRAMS.items():
        if all(needed <= columns(table) for table, needed in tables.items()):
            return name
    if columns("bigrams") and columns("lines"):
        raise LogError("this is blether's own database; import what `blether export` prints from it")
    raise LogError("this is an SQLite database, but not one of The Lounge, Quassel, cobe or Hailo")


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.text_factory = lambda text: text.decode(errors="surrogateescape")
            yield connection
    except sqlite3.Error as error:
        raise LogError(f"the database cannot be read: {error}. If its program is running, import a copy") from None

"""Checksums of what the bot has said lately, shared by every process that uses the database."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select

from .bulk import append, next_id
from .tables import said

KEPT = 20_000

_SINCE = select(said).where(said.c.id > bindparam("after")).order_by(said.c.id)
_EXPIRE = delete(said).where(said.c.id < bindparam("first"))


def add(connection: Connection, checksums: Sequence[int]) -> None:
    first = next_id(connection, said)
    append(connection, said, list(enumerate(checksums, first)))
    connection.execute(_EXPIRE, {"first": first + len(checksums) - KEPT})


def since(connection: Connection, after: int = 0) -> dict[int, int]:
    """The checksums that are newer than one of them, by their numbers, oldest first."""
    return dict(connection.execute(_SINCE, {"after": after}).all())

"""Checksums of what the bot has said lately, shared by every process that uses the database."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select

from .bulk import append, next_id
from .tables import reply_checksums

KEPT = 20_000

_SINCE = select(reply_checksums).where(reply_checksums.c.id > bindparam("after")).order_by(reply_checksums.c.id)
_EXPIRE = delete(reply_checksums).where(reply_checksums.c.id < bindparam("first"))


def add(connection: Connection, checksums: Sequence[int]) -> None:
    first = next_id(connection, reply_checksums)
    append(connection, reply_checksums, list(enumerate(checksums, first)))
    connection.execute(_EXPIRE, {"first": first + len(checksums) - KEPT})


def since(connection: Connection, after: int = 0) -> dict[int, int]:
    """The checksums that are newer than one of them, by their numbers, oldest first."""
    return dict(connection.execute(_SINCE, {"after": after}).all())

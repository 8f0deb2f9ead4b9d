"""The lines that may never come back, by their checksums, so that another database can be cleared of them."""

from collections.abc import Set

from sqlalchemy import Connection, select

from .bulk import among
from .duplicates import nick_digest
from .tables import erased, lines, speakers

Checksums = tuple[int, int, int | None, int | None]  # of the nick and the text, with the time and the clock


def final_erasures(connection: Connection) -> set[Checksums]:
    query = select(*erased.c["nick_digest", "digest", "time", "clock"]).where(erased.c.erasure.is_(None))
    return {(row.nick_digest, row.digest, row.time, row.clock) for row in connection.execute(query)}


def matching_lines(connection: Connection, gone: Set[Checksums]) -> list[int]:
    query = select(speakers.c.nick, *lines.c["id", "digest", "time", "clock"]).where(
        speakers.c.id == lines.c.speaker, among(lines.c.digest, "digests")
    )
    rows = connection.execute(query, {"digests": list({each[1] for each in gone})})
    return [row.id for row in rows if (nick_digest(row.nick), row.digest, row.time, row.clock) in gone]

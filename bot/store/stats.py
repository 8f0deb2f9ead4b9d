"""Figures about a brain, or about some of its lines."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from .bulk import among
from .sources import find_brain
from .tables import brains, lines, sources, speakers, words


class Origin(NamedTuple):
    network: str
    channel: str
    live: bool
    lines: int


class Stats(NamedTuple):
    lines: int
    words: int  # distinct
    bigrams: int  # occurrences, with those that open and close a line
    speakers: int
    seen_once: float  # the share of the distinct words
    origins: list[Origin]


class Provenance(NamedTuple):
    lines: int
    people: int
    years: list[int]  # of the lines that have a date
    brains: list[str]


# An account is one person under any nick, and prose is nobody's.
_person = func.coalesce(func.nullif(speakers.c.account, ""), func.nullif(speakers.c.folded, ""))


def describe(connection: Connection, name: str) -> Stats:
    brain = find_brain(connection, name)
    counts = select(lines.c.source, func.count().label("lines")).filter_by(brain=brain).group_by(lines.c.source)
    counted = counts.subquery()
    origin = sources.c["network", "channel", "live"]
    query = select(*origin, func.sum(counted.c.lines)).join_from(counted, sources, sources.c.id == counted.c.source)
    origins = [Origin(*row[:3], int(row[3])) for row in connection.execute(query.group_by(*origin).order_by(*origin))]
    total = sum(origin.lines for origin in origins)

    count = words.c["count"]
    vocabulary = select(func.count(), func.count().filter(count == 1), func.coalesce(func.sum(count), 0))
    distinct, once, spoken = connection.execute(vocabulary.where(words.c.brain == brain, words.c.word > "")).one()
    spoke_here = select(lines.c.id).where(lines.c.speaker == speakers.c.id, lines.c.brain == brain).exists()
    people = connection.execute(select(func.count(_person.distinct())).where(spoke_here)).scalar_one()
    return Stats(total, distinct, spoken + total, people, once / max(distinct, 1), origins)


def size(connection: Connection) -> int:
    """The bytes that the whole database takes, with all its brains."""
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        query = "SELECT pg_database_size(current_database())"
    return int(connection.exec_driver_sql(query).scalar_one())


def trace(connection: Connection, line_ids: Collection[int]) -> Provenance:
    query = select(_person, lines.c.time, brains.c.name).join_from(lines, speakers, speakers.c.id == lines.c.speaker)
    query = query.join(brains, brains.c.id == lines.c.brain)
    rows = connection.execute(query.where(among(lines.c.id, "ids")), {"ids": list(line_ids)}).all()
    years = {datetime.fromtimestamp(time, UTC).year for _, time, _ in rows if time is not None}
    people = {person for person, _, _ in rows if person}
    return Provenance(len(rows), len(people), sorted(years), sorted({brain for _, _, brain in rows}))

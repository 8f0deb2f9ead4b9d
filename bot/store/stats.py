"""Figures about a brain, or about some of its lines."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from . import totals
from .bulk import among
from .sources import find_brain
from .tables import brains, lines, sources, speakers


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


def describe(connection: Connection, name: str) -> Stats:
    brain = find_brain(connection, name)
    by_source = totals.of_kind(connection, brain, totals.SOURCE)
    by_origin: Counter[tuple[str, str, bool]] = Counter()
    for source in connection.execute(select(sources).filter_by(brain=brain)):
        by_origin[source.network, source.channel, source.live] += by_source[str(source.id)]
    origins = [Origin(*origin, count) for origin, count in sorted((+by_origin).items())]
    whole, total = totals.of_kind(connection, brain, totals.WHOLE), by_source.total()
    words, once = whole[totals.WORDS], whole[totals.ONCE]
    return Stats(total, words, whole[totals.USES] + total, whole[totals.PEOPLE], once / max(words, 1), origins)


def size(connection: Connection) -> int:
    """The bytes that the whole database takes, with all its brains."""
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        query = "SELECT pg_database_size(current_database())"
    return int(connection.exec_driver_sql(query).scalar_one())


def trace(connection: Connection, line_ids: Collection[int]) -> Provenance:
    query = select(totals.person, lines.c.time, brains.c.name).join_from(
        lines, speakers, speakers.c.id == lines.c.speaker
    )
    query = query.join(brains, brains.c.id == lines.c.brain)
    rows = connection.execute(query.where(among(lines.c.id, "ids")), {"ids": list(line_ids)}).all()
    years = {datetime.fromtimestamp(time, UTC).year for _, time, _ in rows if time is not None}
    people = {person for person, _, _ in rows if person}
    return Provenance(len(rows), len(people), sorted(years), sorted({brain for _, _, brain in rows}))

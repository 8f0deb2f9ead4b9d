"""Reading a brain's lines, and statistics about them."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from ..markov.reply.privacy import headcount
from ..markov.reply.values import Author
from ..message import Message, Speaker
from . import counts
from .bulk import among, stream
from .counts import totals_of
from .sources import find_brain
from .speakers import AUTHOR
from .tables import bigrams, brains, lines, sources, speakers, state, words


def messages(
    connection: Connection, brain: str, only: Collection[int] | None = None, after: int = 0, most: int | None = None
) -> Iterator[tuple[Message, dict[str, str]]]:
    """Yield each line with its network, channel and source. `only` limits the speaker ids, `after` the line ids."""
    query = (
        select(lines.c.id, speakers.c.nick, speakers.c.account, *lines.c["text", "action", "time", "clock", "source"])
        .add_columns(lines.c.reply_to, lines.c.to_bot)
        .join(speakers, speakers.c.id == lines.c.speaker)
        .where(lines.c.brain == find_brain(connection, brain), lines.c.id > after)
        .limit(most)
    )
    if only is not None:
        query = query.where(among(lines.c.speaker, "only")).params(only=list(only))
    origins = {
        row.id: {"network": row.network, "channel": row.channel, "source": "live" if row.live else f"import {row.id}"}
        for row in connection.execute(select(sources))
    }
    for number, nick, account, text, action, time, clock, source, reply_to, to_bot in stream(
        connection, query, lines.c.id
    ):
        speaker = Speaker(nick, account or None)
        yield (
            Message(speaker, text, action=action, time=time, clock=clock, id=number, reply_to=reply_to, to_bot=to_bot),
            origins[source],
        )


class Origin(NamedTuple):
    network: str
    channel: str
    live: bool
    lines: int


class Stats(NamedTuple):
    lines: int
    words: int  # distinct
    bigrams: int  # all occurrences, including the bigrams that mark the start and end of each line
    speakers: int
    seen_once: float  # the fraction of the distinct words that occur only once
    origins: list[Origin]


class Provenance(NamedTuple):
    lines: int
    people: int
    years: list[int]  # of the lines that have a date
    brains: list[str]


def describe(connection: Connection, name: str) -> Stats:
    brain = find_brain(connection, name)
    by_source = totals_of(connection, brain, counts.SOURCE)
    by_origin: Counter[tuple[str, str, bool]] = Counter()
    for source in connection.execute(select(sources).filter_by(brain=brain)):
        by_origin[source.network, source.channel, source.live] += by_source[str(source.id)]
    origins = [Origin(*origin, count) for origin, count in sorted((+by_origin).items())]
    whole, total = totals_of(connection, brain, counts.WHOLE), by_source.total()
    words, once = whole[counts.WORDS], whole[counts.ONCE]
    return Stats(total, words, whole[counts.USES] + total, whole[counts.PEOPLE], once / max(words, 1), origins)


def database_size(connection: Connection) -> int:
    """The bytes that the whole database takes, with all its brains."""
    if connection.dialect.name == "sqlite":
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    else:
        query = "SELECT pg_database_size(current_database())"
    return int(connection.exec_driver_sql(query).scalar_one())


def trace(connection: Connection, line_ids: Collection[int]) -> Provenance:
    query = select(*AUTHOR, lines.c.time, brains.c.name).select_from(lines)
    query = query.join(speakers, speakers.c.id == lines.c.speaker).join(brains, brains.c.id == lines.c.brain)
    rows = connection.execute(query.where(among(lines.c.id, "ids")), {"ids": list(line_ids)}).all()
    years = {datetime.fromtimestamp(row.time, UTC).year for row in rows if row.time is not None}
    people = headcount({Author(*row[:3]) for row in rows})
    return Provenance(len(rows), people, sorted(years), sorted({row.name for row in rows}))


MAX_COUNTED = 1000

_FOUND = select(*words.c["id", "word", "count"]).where(
    words.c.brain == bindparam("brain"), among(words.c.word, "words")
)
_word = words.alias()
_AFTER = select(bigrams.c.line).where(among(bigrams.c.first, "before"), bigrams.c.second == _word.c.id)
_COUNTED = select(
    _word.c.id,
    select(func.count()).select_from(_AFTER.correlate(_word).limit(MAX_COUNTED).subquery()).scalar_subquery(),
).where(among(_word.c.id, "ids"))


def last_line(connection: Connection) -> int:
    return int(connection.execute(select(state.c.last_line)).scalar_one())


def word_uses(
    connection: Connection, brain: str, wanted: Collection[str], before: Collection[str]
) -> dict[str, tuple[int, int]]:
    """Map each known word in `wanted` to its count, and its count (up to `MAX_COUNTED`) after a word in `before`."""
    rows = connection.execute(_FOUND, {"brain": find_brain(connection, brain), "words": [*wanted, *before]}).all()
    known = {number: (word, count) for number, word, count in rows if word in wanted}
    openers = [number for number, word, _ in rows if word in before]
    after = dict(connection.execute(_COUNTED, {"ids": list(known), "before": openers}).all()) if known else {}
    return {word: (count, after[number]) for number, (word, count) in known.items()}

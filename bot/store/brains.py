"""Jobs on whole brains: listing, merging, emptying, verifying and rebuilding them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, cast, delete, func, select, update

from ..errors import StoreError
from ..markov.corpus import Corpus
from . import counts, speakers
from . import tables as t
from .bulk import among, append, pages
from .counts import recount_totals, totals_are_right
from .database import Database
from .forgetting import note_erasure
from .learning import relink, unlink
from .sources import find_brain

_COPIES_A_STEP = 10_000
_IS_SHARED = t.lines.c.id.in_(select(t.other_sources.c.line))


class Summary(NamedTuple):
    lines: int = 0
    words: int = 0  # distinct
    first: int | None = None  # the times of the earliest and latest dated lines
    last: int | None = None


def summaries(connection: Connection) -> dict[str, Summary]:
    """Summarise each brain that has lines, keyed by its name."""
    vocabulary = select(t.words.c.brain, func.count()).where(t.words.c.word > "").group_by(t.words.c.brain)
    words = dict(connection.execute(vocabulary).all())
    names = dict(connection.execute(select(t.brains.c.id, t.brains.c.name)).all())
    query = select(t.lines.c.brain, func.count(), func.min(t.lines.c.time), func.max(t.lines.c.time))
    return {
        names[brain]: Summary(lines, words.get(brain, 0), first, last)
        for brain, lines, first, last in connection.execute(query.group_by(t.lines.c.brain))
    }


def merge(connection: Connection, origin: str, destination: str) -> int:
    """Move a brain's lines into another brain, which need not exist yet. Return how many lines were in both.

    Lines keep their ids, so the `reply_to` links between them stay valid.
    """
    old, new, copies = find_brain(connection, origin), find_brain(connection, destination), 0
    if not new:
        connection.execute(update(t.brains).filter_by(id=old).values(name=destination))
    elif old:
        _drop_model(connection, old)
        copies = _drop_copies(connection, old, new)
        for page in pages(connection, select(*t.lines.c["id", "brain", "text"]).filter_by(brain=old)):
            for _, line_ids, corpus in counts.by_brain(page):
                counts.add_bigrams(connection, new, line_ids, corpus)
        for table in (t.lines, t.sources, t.erased):
            connection.execute(update(table).filter_by(brain=old).values(brain=new))
        connection.execute(delete(t.brains).filter_by(id=old))
        recount_totals(connection)
        note_erasure(connection, [new])  # Duplicates were deleted, so running bots must drop their cached lines.
    return copies


def empty(connection: Connection, name: str) -> int:
    """Erase all of a brain's lines. Its row stays, so that imports still skip the lines that were erased earlier."""
    brain = find_brain(connection, name)
    spoke = _speakers(connection, brain)
    _drop_model(connection, brain)
    its_sources = select(t.sources.c.id).filter_by(brain=brain)
    connection.execute(delete(t.other_sources).where(t.other_sources.c.source.in_(its_sources)))
    count = connection.execute(delete(t.lines).filter_by(brain=brain)).rowcount
    connection.execute(delete(t.sources).filter_by(brain=brain))
    connection.execute(delete(t.totals).filter_by(brain=brain))
    speakers.drop_silent(connection, spoke)
    note_erasure(connection, [brain])
    return count


def _speakers(connection: Connection, brain: int) -> Sequence[int]:
    return connection.scalars(select(t.lines.c.speaker).filter_by(brain=brain).distinct()).all()


def _drop_model(connection: Connection, brain: int) -> None:
    connection.execute(delete(t.bigrams).where(t.bigrams.c.first.in_(select(t.words.c.id).filter_by(brain=brain))))
    connection.execute(delete(t.words).filter_by(brain=brain))


def _drop_copies(connection: Connection, old: int, new: int) -> int:
    """Delete the old brain's lines that the new brain has too, and count them. Repeats are paired off one to one."""
    same = [*t.speakers.c["network", "folded"], *t.lines.c["time", "clock", "action", "text"]]
    repeat = func.row_number().over(partition_by=[t.lines.c.brain, *same], order_by=t.lines.c.id).label("repeat")
    both = (
        select(*t.lines.c["id", "brain"], repeat, *same)
        .join_from(t.lines, t.speakers, t.speakers.c.id == t.lines.c.speaker)
        .where(t.lines.c.brain.in_([old, new]))
        .subquery()
    )
    of_old, of_new = both.c.brain == old, both.c.brain == new
    query = select(func.max(both.c.id).filter(of_old), func.max(both.c.id).filter(of_new))
    query = query.group_by(both.c.repeat, *(both.c[column.name] for column in same)).having(func.count() == 2)
    kept = {copy: line for page in pages(connection, query) for copy, line in page}
    copies, spoke = list(kept), _speakers(connection, old)
    for start in range(0, len(copies), _COPIES_A_STEP):
        some = copies[start : start + _COPIES_A_STEP]
        _hand_over_links(connection, some, kept)
        _hand_over_sources(connection, some, kept)
        connection.execute(delete(t.lines).where(among(t.lines.c.id, "ids")), {"ids": some})
    speakers.drop_silent(connection, spoke)
    return len(kept)


def _hand_over_links(connection: Connection, copies: Sequence[int], kept: Mapping[int, int]) -> None:
    """Move reply links from each duplicate to the line that is kept, unless an answer would precede its question."""
    linked = among(t.lines.c.id, "ids") | among(t.lines.c.reply_to, "ids")
    rows = connection.execute(select(*t.lines.c["id", "reply_to", "to_bot"]).where(linked), {"ids": copies}).all()
    moved = [(kept.get(line, line), kept.get(answered, answered), to_bot) for line, answered, to_bot in rows]
    unlink(connection, copies)
    relink(connection, [link for link in moved if link[1] and link[1] < link[0]])
    said_to_bot = {"ids": [line for line, _, to_bot in moved if to_bot]}
    connection.execute(update(t.lines).where(among(t.lines.c.id, "ids")).values(to_bot=True), said_to_bot)


def _hand_over_sources(connection: Connection, copies: Sequence[int], kept: Mapping[int, int]) -> None:
    """Add each duplicate's sources to the line that is kept, so that undoing just one import does not erase it."""
    own = select(*t.lines.c["id", "source"]).where(among(t.lines.c.id, "ids"))
    of_copies = among(t.other_sources.c.line, "ids")
    rows = connection.execute(own.union(select(t.other_sources).where(of_copies)), {"ids": copies}).all()
    connection.execute(delete(t.other_sources).where(of_copies), {"ids": copies})
    append(connection, t.other_sources, [(kept[line], source) for line, source in rows])


def shared_lines(connection: Connection, source: int) -> set[int]:
    """Return the ids of a source's lines that also came from another source, such as a second import."""
    return set(connection.scalars(select(t.lines.c.id).where(t.lines.c.source == source, _IS_SHARED)))


def give_up_shared_lines(connection: Connection, source: int) -> None:
    """Reassign each of a source's lines that also came from another source to that other source."""
    other = t.other_sources.c
    heir = select(func.min(other.source)).where(other.line == t.lines.c.id).scalar_subquery()
    if connection.execute(update(t.lines).where(t.lines.c.source == source, _IS_SHARED).values(source=heir)).rowcount:
        recount_totals(connection)
    owner = select(t.lines.c.source).where(t.lines.c.id == other.line).scalar_subquery()
    connection.execute(delete(t.other_sources).where((other.source == source) | (other.source == owner)))


_PRIME = 2**31 - 1
_FACTORS = (433_494_437, 87_178_291, 297_121_507, 179_424_673)  # small enough that no sum overflows 64 bits


class Report(NamedTuple):
    lines: int
    words: int
    bigrams: int
    faults: list[str]  # the inconsistencies found, all of which `rebuild` repairs


def verify(database: Database) -> Report:
    with database.reading() as connection:
        _check_file(database, connection)
        lines = due = row_sum = word_sum = 0
        for brain, line_ids, corpus in _batches(connection):
            rows = counts.rows_of(corpus, counts.word_ids(connection, brain, corpus.words), line_ids).astype("int64")
            lines += len(line_ids)
            due += len(rows)
            row_sum += int(_checksum(*rows.T).sum())
            word_sum += int(_checksum(rows[:, 0]).sum())

        stored, stored_row_sum = connection.execute(
            select(func.count(), func.sum(_checksum(*(cast(column, BigInteger) for column in t.bigrams.c))))
        ).one()
        count = t.words.c["count"]
        words, unused, stored_word_sum = connection.execute(
            select(
                func.count(),
                func.count().filter(count <= 0),
                func.sum(_checksum(cast(t.words.c.id, BigInteger)) * count),
            )
        ).one()
        totals_agree = totals_are_right(connection)

    faults = []
    if unused or word_sum != (stored_word_sum or 0):
        faults.append("the words do not agree with the lines")
    if (due, row_sum) != (stored, stored_row_sum or 0):
        faults.append(f"the bigrams do not agree with the lines ({stored:,} stored, {due:,} due)")
    if not (faults or totals_agree):  # wrong words would make the totals look wrong too
        faults.append("the totals do not agree with the lines and words")
    return Report(lines, words, stored, faults)


def rebuild(database: Database) -> None:
    """Rebuild the derived tables in one transaction, so that replies use the old rows until it ends."""
    with database.reading() as connection:
        _check_file(database, connection)
    with database.writing() as connection:
        connection.execute(delete(t.bigrams))
        connection.execute(delete(t.words))
        for brain, line_ids, corpus in _batches(connection):
            counts.add_bigrams(connection, brain, line_ids, corpus)
        recount_totals(connection)
        # A deleted row of `words` may have come from an erased line, so mark the file to be rewritten.
        note_erasure(connection)


def _checksum(*numbers: Any) -> Any:
    """Hash a row given as NumPy arrays or SQL columns. Squaring makes a sum of hashes change if rows swap a value."""
    mixed = sum((number + 1) * factor for number, factor in zip(numbers, _FACTORS, strict=False)) % _PRIME
    return mixed * mixed % _PRIME


def _batches(connection: Connection) -> Iterator[tuple[int, list[int], Corpus]]:
    for page in pages(connection, select(*t.lines.c["id", "brain", "text"])):
        yield from counts.by_brain(page)


def _check_file(database: Database, connection: Connection) -> None:
    if database.path and connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
        raise StoreError(f"{database.name} is damaged; restore a backup")

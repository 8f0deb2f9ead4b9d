"""Whole brains: listing them, merging one into another, and emptying one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, update

from . import bigrams, links, speakers, totals
from . import tables as t
from .bulk import among, pages
from .forgetting import note_erasure
from .sources import find_brain

_COPIES_A_STEP = 10_000


class Summary(NamedTuple):
    lines: int = 0
    words: int = 0  # distinct
    first: int | None = None  # times, of the lines that have one
    last: int | None = None


def summaries(connection: Connection) -> dict[str, Summary]:
    """Of each brain that holds a line, by name."""
    vocabulary = select(t.words.c.brain, func.count()).where(t.words.c.word > "").group_by(t.words.c.brain)
    words = dict(connection.execute(vocabulary).all())
    names = dict(connection.execute(select(t.brains.c.id, t.brains.c.name)).all())
    query = select(t.lines.c.brain, func.count(), func.min(t.lines.c.time), func.max(t.lines.c.time))
    return {
        names[brain]: Summary(lines, words.get(brain, 0), first, last)
        for brain, lines, first, last in connection.execute(query.group_by(t.lines.c.brain))
    }


def merge(connection: Connection, origin: str, destination: str) -> int:
    """Move a brain's lines into another, which need not exist yet, and say how many both had.

    Lines keep their ids, and so their links.
    """
    old, new, copies = find_brain(connection, origin), find_brain(connection, destination), 0
    if not new:
        connection.execute(update(t.brains).filter_by(id=old).values(name=destination))
    elif old:
        _drop_model(connection, old)
        copies = _drop_copies(connection, old, new)
        for page in pages(connection, select(*t.lines.c["id", "brain", "text"]).filter_by(brain=old)):
            for _, line_ids, corpus in bigrams.by_brain(page):
                bigrams.add(connection, new, line_ids, corpus)
        for table in (t.lines, t.sources, t.erased):
            connection.execute(update(table).filter_by(brain=old).values(brain=new))
        connection.execute(delete(t.brains).filter_by(id=old))
        totals.recount(connection)
        note_erasure(connection, [new])  # copies are gone, and running bots must take a fresh look
    return copies


def empty(connection: Connection, name: str) -> int:
    """Erase all of a brain's lines. Its name stays, and with it the checksums of lines that must not come back."""
    brain = find_brain(connection, name)
    spoke = _speakers(connection, brain)
    _drop_model(connection, brain)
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
    """Where both brains have a line, as from one log, keep the new one's. The nth repeat is paired with the nth."""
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
        connection.execute(delete(t.lines).where(among(t.lines.c.id, "ids")), {"ids": some})
    speakers.drop_silent(connection, spoke)
    return len(kept)


def _hand_over_links(connection: Connection, copies: Sequence[int], kept: Mapping[int, int]) -> None:
    """From each copy to the line that is kept in its place, where a line then still answers an earlier one."""
    linked = among(t.lines.c.id, "ids") | among(t.lines.c.reply_to, "ids")
    rows = connection.execute(select(*t.lines.c["id", "reply_to", "to_bot"]).where(linked), {"ids": copies}).all()
    moved = [(kept.get(line, line), kept.get(answered, answered), to_bot) for line, answered, to_bot in rows]
    links.unlink(connection, copies)
    links.relink(connection, [link for link in moved if link[1] and link[1] < link[0]])
    said_to_bot = {"ids": [line for line, _, to_bot in moved if to_bot]}
    connection.execute(update(t.lines).where(among(t.lines.c.id, "ids")).values(to_bot=True), said_to_bot)

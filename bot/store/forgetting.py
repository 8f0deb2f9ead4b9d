"""Choosing lines, erasing them, and clearing what they leave in the file."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, update

from ..errors import StoreError
from ..markov.phrases import Phrases
from . import bigrams, erasures, links, speakers, totals
from . import tables as t
from .bulk import among, append, stream
from .database import Database
from .duplicates import nick_digest
from .erasures import Cause, ErasureKind
from .sources import find_brain

_LINES_A_TRANSACTION = 2000  # so that other writers get their turns


class Selection(NamedTuple):
    """The lines that meet every condition given."""

    brain: str | None = None
    channel: tuple[str, str] | None = None  # network and folded name
    speakers: Collection[int] | None = None
    lines: Collection[int] | None = None
    source: int | None = None
    live: bool | None = None  # heard in chat, or imported
    phrase: str | None = None
    texts: Collection[str] | None = None  # whole lines, exactly as stored
    since: float | None = None  # a line with no date is never recent
    before: float | None = None  # and is as old as its import


def choose(connection: Connection, selection: Selection) -> list[int]:
    query = select(t.lines.c.id).join(t.sources, t.sources.c.id == t.lines.c.source)
    if selection.brain is not None:
        query = query.where(t.lines.c.brain == find_brain(connection, selection.brain))
    if selection.channel is not None:
        query = query.filter_by(network=selection.channel[0], channel=selection.channel[1])
    if selection.speakers is not None:
        query = query.where(among(t.lines.c.speaker, "speakers")).params(speakers=list(selection.speakers))
    if selection.lines is not None:
        query = query.where(among(t.lines.c.id, "lines")).params(lines=list(selection.lines))
    if selection.source is not None:
        query = query.where(t.lines.c.source == selection.source)
    if selection.live is not None:
        query = query.where(t.sources.c.live == selection.live)
    if selection.texts is not None:
        query = query.where(t.lines.c.text.in_(selection.texts))
    if selection.since is not None:
        query = query.where(t.lines.c.time >= int(selection.since))
    if selection.before is not None:
        query = query.where(func.coalesce(t.lines.c.time, t.sources.c.started) < int(selection.before))
    if selection.phrase is None:
        return sorted(connection.scalars(query))

    # Every line is read, because a phrase may sit inside a longer piece: `password=hunter2`.
    holds = Phrases([selection.phrase]).found_in
    return sorted(
        number for number, text in stream(connection, query.add_columns(t.lines.c.text), t.lines.c.id) if holds(text)
    )


def erase(database: Database, line_ids: Sequence[int], cause: Cause) -> int:
    """Erase lines and all that came of them, and record that."""
    count = number = 0
    if cause.kind is ErasureKind.OWN:
        with database.writing() as connection:
            erasures.make_final(connection, [cause.name, cause.account or "", *_nicks(connection, line_ids)])
    for start in range(0, len(line_ids), _LINES_A_TRANSACTION):
        with database.writing() as connection:
            erased, number = _erase(connection, list(line_ids[start : start + _LINES_A_TRANSACTION]), cause, number)
        count += erased
    return count


def erase_within(connection: Connection, line_ids: Sequence[int], cause: Cause) -> None:
    """The same, as part of the caller's transaction."""
    number = 0
    for start in range(0, len(line_ids), _LINES_A_TRANSACTION):
        _, number = _erase(connection, list(line_ids[start : start + _LINES_A_TRANSACTION]), cause, number)


def _erase(connection: Connection, line_ids: Sequence[int], cause: Cause, number: int) -> tuple[int, int]:
    """Gives how many were still there, and the erasure's number, which is 0 until it has taken a line."""
    chosen = among(t.lines.c.id, "ids")
    query = select(t.lines, t.speakers.c.nick).join(t.speakers, t.speakers.c.id == t.lines.c.speaker).where(chosen)
    rows = connection.execute(query, {"ids": line_ids}).all()
    if not rows:
        return 0, number
    for brain, ids, corpus in bigrams.by_brain((row.id, row.brain, row.text) for row in rows):
        bigrams.remove(connection, brain, ids, corpus)
    connection.execute(delete(t.lines).where(chosen), {"ids": line_ids})
    links.unlink(connection, line_ids)
    totals.count_lines(connection, [(row.brain, row.speaker, row.source) for row in rows], -1)
    speakers.drop_silent(connection, {row.speaker for row in rows})
    brains, kind = {row.brain for row in rows}, cause.kind
    number = erasures.record(connection, cause, brains, len(rows), number)
    if kind.is_restorable or kind.is_final:
        owner = number if kind.is_restorable else None
        append(connection, t.erased, [(r.brain, nick_digest(r.nick), r.digest, r.time, r.clock, owner) for r in rows])
    note_erasure(connection, brains)
    return len(rows), number


def _nicks(connection: Connection, line_ids: Sequence[int]) -> Sequence[str]:
    authors = select(t.lines.c.speaker).where(among(t.lines.c.id, "ids"))
    return connection.scalars(select(t.speakers.c.nick).where(t.speakers.c.id.in_(authors)), {"ids": [*line_ids]}).all()


def note_erasure(connection: Connection, brains: Collection[int] = ()) -> None:
    """Have running bots drop the text that they hold from these brains, and the file scrubbed."""
    connection.execute(update(t.state).values(revision=t.state.c.revision + 1, unscrubbed=True))
    revision = select(t.state.c.revision).scalar_subquery()
    connection.execute(update(t.brains).where(t.brains.c.id.in_(brains)).values(last_erasure=revision))


def erased_since(connection: Connection, revision: int) -> list[str]:
    """The names of the brains that have lost lines since a revision."""
    return list(connection.scalars(select(t.brains.c.name).where(t.brains.c.last_erasure > revision)))


def scrub(database: Database) -> bool:
    """Rewrite an SQLite file if erased text may lie in it, and say whether it was rewritten.

    Deleting is not enough, even with `secure_delete`: copies stay where pages were split, and in the log.
    """
    with database.reading() as connection:
        due, revision = connection.execute(select(t.state.c.unscrubbed, t.state.c.revision)).one()
    if not due or not database.path:
        return False
    database.rewrite()
    if not database.empty_log():
        raise StoreError(f"{database.name}: erased text is still in the file, because another program is reading it")
    with database.writing() as connection:
        connection.execute(update(t.state).filter_by(revision=revision).values(unscrubbed=False))
    return True

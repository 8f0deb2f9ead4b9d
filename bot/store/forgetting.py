"""Choosing and erasing lines, recording each erasure without its text, and clearing erased text from the file."""

import time
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from ..errors import StoreError
from ..markov.phrases import Phrases
from ..message import text_checksum
from . import counts, speakers
from . import tables as t
from .bulk import among, append, next_id, stream
from .database import Database
from .duplicates import nick_digest
from .learning import unlink
from .sources import find_brain

_LINES_A_TRANSACTION = 2000  # erase in batches, so that other writers are not blocked for long
_DAY = 86400


class ErasureKind(StrEnum):
    NICK = "forget nick"
    PHRASE = "forget phrase"
    LAST = "forget last"
    REPLY = "forget that"
    OWN = "forgetme"
    DELETION = "moderation"
    RETENTION = "retention"
    UNDO = "undo import"
    DROP = "drop brain"

    @property
    def is_restorable(self) -> bool:
        """Whether imports skip the erased lines until the operator restores them with `import --restore`."""
        return self in (self.NICK, self.PHRASE, self.LAST, self.REPLY)

    @property
    def is_final(self) -> bool:
        """Whether the erased lines can never be restored, or imported into any brain."""
        return self in (self.OWN, self.DELETION)


class Cause(NamedTuple):
    kind: ErasureKind
    name: str = ""  # who asked: a nick or a system user name; empty if the bot acted by itself
    via: str = ""  # where they asked: a network's name, "command line" or "library"
    account: str | None = None


class Erasure(NamedTuple):
    number: int
    time: int
    kind: str
    who: str
    via: str
    brains: str  # the names that the affected brains had at the time, separated by newlines
    lines: int


class Selection(NamedTuple):
    """The lines that meet every condition given."""

    brain: str | None = None
    channel: tuple[str, str] | None = None  # network and folded name
    speakers: Collection[int] | None = None
    lines: Collection[int] | None = None
    source: int | None = None
    live: bool | None = None  # True selects lines heard in chat, and False selects imported lines
    phrase: str | None = None
    texts: Collection[str] | None = None  # whole lines, exactly as stored
    checksums: Collection[int] | None = None  # the `text_checksum` of each line to select
    since: float | None = None  # A line with no date never matches.
    before: float | None = None  # For a line with no date, the time of its import is used.


class Chosen(NamedTuple):
    """Lines that are about to be erased, and the kind of erasure that it will be."""

    lines: Sequence[int] = ()
    kind: ErasureKind = ErasureKind.OWN


def find_lines(database: Database, selection: Selection) -> list[int]:
    """Return the ids of the selected lines, in a transaction of its own."""
    with database.reading() as connection:
        return choose(connection, selection)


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
    if selection.checksums is not None:
        rows = connection.execute(query.add_columns(t.lines.c.text)).all()
        query = query.where(t.lines.c.id.in_([n for n, text in rows if text_checksum(text) in selection.checksums]))
    if selection.phrase is None:
        return sorted(connection.scalars(query))

    # Scan every line instead of using the word index, because a phrase may be part of a token: `password=hunter2`.
    holds = Phrases([selection.phrase]).found_in
    return sorted(
        number for number, text in stream(connection, query.add_columns(t.lines.c.text), t.lines.c.id) if holds(text)
    )


def erase(database: Database, line_ids: Sequence[int], cause: Cause) -> int:
    """Erase lines with their words and bigrams, record the erasure, and return how many there were."""
    count = number = 0
    if cause.kind is ErasureKind.OWN:
        with database.writing() as connection:
            make_final(connection, [cause.name, cause.account or "", *_nicks(connection, line_ids)])
            number = record_erasure(connection, cause, [], 0)  # A backup may hold their lines, even if none is here.
    for start in range(0, len(line_ids), _LINES_A_TRANSACTION):
        with database.writing() as connection:
            erased, number = _erase(connection, list(line_ids[start : start + _LINES_A_TRANSACTION]), cause, number)
        count += erased
    return count


def erase_within(connection: Connection, line_ids: Sequence[int], cause: Cause | None) -> None:
    """Like `erase`, but in the caller's transaction. Pass no `cause` if the erasure has been recorded already."""
    number = 0
    for start in range(0, len(line_ids), _LINES_A_TRANSACTION):
        _, number = _erase(connection, list(line_ids[start : start + _LINES_A_TRANSACTION]), cause, number)


def _erase(connection: Connection, line_ids: Sequence[int], cause: Cause | None, number: int) -> tuple[int, int]:
    """Erase one batch. Return its line count and the erasure's `number`, which is 0 until a line has been erased."""
    chosen = among(t.lines.c.id, "ids")
    query = select(t.lines, t.speakers.c.nick).join(t.speakers, t.speakers.c.id == t.lines.c.speaker).where(chosen)
    rows = connection.execute(query, {"ids": line_ids}).all()
    if not rows:
        return 0, number
    for brain, ids, corpus in counts.by_brain((row.id, row.brain, row.text) for row in rows):
        counts.remove_bigrams(connection, brain, ids, corpus)
    connection.execute(delete(t.lines).where(chosen), {"ids": line_ids})
    connection.execute(delete(t.other_sources).where(among(t.other_sources.c.line, "ids")), {"ids": line_ids})
    unlink(connection, line_ids)
    counts.count_lines(connection, [(row.brain, row.speaker, row.source) for row in rows], -1)
    speakers.drop_silent(connection, {row.speaker for row in rows})
    brains = {row.brain for row in rows}
    number = record_erasure(connection, cause, brains, len(rows), number) if cause else 0
    if cause and (cause.kind.is_restorable or cause.kind.is_final):
        owner = number if cause.kind.is_restorable else None
        append(connection, t.erased, [(r.brain, nick_digest(r.nick), r.digest, r.time, r.clock, owner) for r in rows])
    note_erasure(connection, brains)
    return len(rows), number


def _nicks(connection: Connection, line_ids: Sequence[int]) -> Sequence[str]:
    authors = select(t.lines.c.speaker).where(among(t.lines.c.id, "ids"))
    return connection.scalars(select(t.speakers.c.nick).where(t.speakers.c.id.in_(authors)), {"ids": [*line_ids]}).all()


def note_erasure(connection: Connection, brains: Collection[int] = ()) -> None:
    """Signal running bots to drop their cached lines from these brains, and mark the file for `scrub` to rewrite."""
    connection.execute(update(t.state).values(revision=t.state.c.revision + 1, unscrubbed=True))
    revision = select(t.state.c.revision).scalar_subquery()
    connection.execute(update(t.brains).where(t.brains.c.id.in_(brains)).values(last_erasure=revision))


def erased_since(connection: Connection, revision: int) -> list[str]:
    """Return the brains that have had lines erased or hidden since the state's change counter was at `revision`."""
    return list(connection.scalars(select(t.brains.c.name).where(t.brains.c.last_erasure > revision)))


def scrub(database: Database) -> bool:
    """Rewrite an SQLite file if erased text may lie in it, and say whether it was rewritten.

    Deleting is not enough, even with `secure_delete`: copies stay where pages were split, and in the write-ahead log.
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


def record_erasure(
    connection: Connection, cause: Cause, brain_ids: Collection[int], count: int, number: int = 0
) -> int:
    """Record erased lines, and return the erasure's number. With `number`, add them to that erasure."""
    names, now = set(connection.scalars(select(t.brains.c.name).where(t.brains.c.id.in_(brain_ids)))), int(time.time())
    if not number and cause.kind in (ErasureKind.RETENTION, ErasureKind.DELETION):  # these kinds share one row a day
        same = select(t.erasures.c.id).filter_by(kind=cause.kind, via=cause.via, brains=_listed(names))
        number = connection.scalar(same.where(t.erasures.c.time.between(now - now % _DAY, now))) or 0
    if number:
        names.update(connection.execute(select(t.erasures.c.brains).filter_by(id=number)).scalar_one().splitlines())
        more = update(t.erasures).filter_by(id=number).values(brains=_listed(names), lines=t.erasures.c.lines + count)
        connection.execute(more)
        return number
    who = cause.name if cause.account in (None, cause.name) else f"{cause.name} (account:{cause.account})"
    row = Erasure(next_id(connection, t.erasures), now, cause.kind, who, cause.via, _listed(names), count)
    connection.execute(insert(t.erasures).values(tuple(row)))
    return row.number


def make_final(connection: Connection, nicks: Iterable[str]) -> None:
    """Stop an operator from restoring these nicks' erased lines, because their author now wants them erased too."""
    theirs = update(t.erased).where(among(t.erased.c.nick_digest, "nicks"), t.erased.c.erasure.is_not(None))
    connection.execute(theirs.values(erasure=None), {"nicks": [nick_digest(nick) for nick in nicks if nick]})


def list_erasures(connection: Connection) -> list[Erasure]:
    return [Erasure(*row) for row in connection.execute(select(t.erasures).order_by(t.erasures.c.id))]


def restorable_from(connection: Connection, number: int) -> list[str]:
    """Return the names of the brains to which an erasure's lines can be restored."""
    lost_lines = t.brains.c.id.in_(select(t.erased.c.brain).filter_by(erasure=number))
    return list(connection.scalars(select(t.brains.c.name).where(lost_lines).order_by(t.brains.c.name)))


def _listed(names: Iterable[str]) -> str:
    return "\n".join(sorted(names))

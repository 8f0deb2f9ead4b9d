"""The record of erasures: who, when, which kind and how many lines, and never their text."""

import time
from collections.abc import Collection, Iterable, Set
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from .bulk import among, append, next_id
from .duplicates import nick_digest
from .tables import brains, erased, erasures, lines, speakers

_DAY = 86400
_NO_BRAIN = 0  # a final erasure holds in all of them

Checksums = tuple[int, int, int | None, int | None]  # of the nick and the text, with the time and the clock


class ErasureKind(StrEnum):
    NICK = "forget nick"
    PHRASE = "forget phrase"
    LAST = "forget last"
    REPLY = "forget that"
    EARLY = "forget"  # before a record was kept
    OWN = "forgetme"
    DELETION = "moderation"
    AGAIN = "erased again"  # either of those two, in a restored backup
    RETENTION = "retention"
    UNDO = "undo import"
    DROP = "drop brain"

    @property
    def is_restorable(self) -> bool:
        """Whether its lines stay out of imports until the operator asks for them."""
        return self in (self.NICK, self.PHRASE, self.LAST, self.REPLY, self.EARLY)

    @property
    def is_final(self) -> bool:
        """Whether they stay out of every brain, whoever asks."""
        return self in (self.OWN, self.DELETION, self.AGAIN)


class Cause(NamedTuple):
    kind: ErasureKind
    name: str = ""  # a nick, or a user of the system; empty where the bot acts by itself
    via: str = ""  # a network, the command line or the library
    account: str | None = None


class Erasure(NamedTuple):
    number: int
    time: int
    kind: str
    who: str
    via: str
    brains: str  # as they were named then
    lines: int


def record(connection: Connection, cause: Cause, brain_ids: Collection[int], count: int, number: int = 0) -> int:
    """Note some erased lines, and give the erasure's number. With a `number`, they are a further part of that one."""
    names, now = set(connection.scalars(select(brains.c.name).where(brains.c.id.in_(brain_ids)))), int(time.time())
    if not number and cause.kind in (ErasureKind.RETENTION, ErasureKind.DELETION):  # too frequent for a row each
        same = select(erasures.c.id).filter_by(kind=cause.kind, via=cause.via, brains=_listed(names))
        number = connection.scalar(same.where(erasures.c.time.between(now - now % _DAY, now))) or 0
    if number:
        names.update(connection.execute(select(erasures.c.brains).filter_by(id=number)).scalar_one().splitlines())
        more = update(erasures).filter_by(id=number).values(brains=_listed(names), lines=erasures.c.lines + count)
        connection.execute(more)
        return number
    who = cause.name if cause.account in (None, cause.name) else f"{cause.name} (account:{cause.account})"
    row = Erasure(next_id(connection, erasures), now, cause.kind, who, cause.via, _listed(names), count)
    connection.execute(insert(erasures).values(tuple(row)))
    return row.number


def make_final(connection: Connection, nicks: Iterable[str]) -> None:
    """Somebody who erases their lines means those too that an operator had erased before."""
    theirs = update(erased).where(among(erased.c.nick_digest, "nicks"), erased.c.erasure.is_not(None))
    connection.execute(theirs.values(erasure=None), {"nicks": [nick_digest(nick) for nick in nicks if nick]})


def final_erasures(connection: Connection) -> set[Checksums]:
    """The lines that may never come back, so that another database can be cleared of them."""
    query = select(*erased.c["nick_digest", "digest", "time", "clock"]).where(erased.c.erasure.is_(None))
    return {(row.nick_digest, row.digest, row.time, row.clock) for row in connection.execute(query)}


def add_final(connection: Connection, gone: Set[Checksums]) -> None:
    """Keep another database's final erasures out of every import, even one that mends an operator's erasure."""
    append(connection, erased, [(_NO_BRAIN, *each, None) for each in gone - final_erasures(connection)])


def matching_lines(connection: Connection, gone: Set[Checksums]) -> list[int]:
    query = select(speakers.c.nick, *lines.c["id", "digest", "time", "clock"]).where(
        speakers.c.id == lines.c.speaker, among(lines.c.digest, "digests")
    )
    rows = connection.execute(query, {"digests": list({each[1] for each in gone})})
    return [row.id for row in rows if (nick_digest(row.nick), row.digest, row.time, row.clock) in gone]


def load(connection: Connection) -> list[Erasure]:
    return [Erasure(*row) for row in connection.execute(select(erasures).order_by(erasures.c.id))]


def restorable_from(connection: Connection, number: int) -> list[str]:
    """The brains that may have lines of an erasure back."""
    lost_lines = brains.c.id.in_(select(erased.c.brain).filter_by(erasure=number))
    return list(connection.scalars(select(brains.c.name).where(lost_lines).order_by(brains.c.name)))


def _listed(names: Iterable[str]) -> str:
    return "\n".join(sorted(names))

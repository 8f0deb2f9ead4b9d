"""What people and operators have asked for in chat, kept across restarts."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from .tables import directives, state

ERASURE_DELAY = 7 * 24 * 3600


class Kind(StrEnum):
    OPT_OUT = "opt-out"  # subject: a nick; value: the account that owns the directive, if any
    OPERATOR_OPT_OUT = "opt-out-by-operator"  # the same, but only that account or the operator can lift it
    ALIAS = "alias"  # subject: a nick that somebody was seen changing to; value: the opted-out nick that they had
    SPOKE = "spoke"  # subject: an opted-out nick; value: how many lines it had then, which tells a name from a word
    HIDDEN = "hidden"  # subject: a nick that opted in with no proof; value: when. Its earlier lines stay hidden
    FORGOTTEN = "forgotten"  # the same, for lines that were erased without checksums. Nobody can lift it
    ERASURE = "erasure"  # subject: a nick as stored, whose lines wait to be erased; value: when that was asked for
    IMITABLE = "imitable"  # subject: a nick; value: the account that allows it, or the one stay that it holds for
    IGNORE = "ignore"  # subject: a nick, mask or account; value: the name that it was asked for by
    BLOCK = "block"  # subject: a word or phrase
    QUIET = "quiet"  # subject: since when; value: until when
    NOT_LEARNING = "not-learning"
    SETTING = "setting"  # subject: its name
    JOINED = "joined"  # subject: the channel's name as typed; value: its key
    PARTED = "parted"  # a channel of the config
    KICKED = "kicked"  # subject: the bot's nick in its config, since bots may share a database
    LEFT = "left"  # one that was joined from chat, whose lines still expire
    CONFIG = "config"  # subject: a config file; value: what that last said of the network, as JSON
    HELD = "held"  # subject: what this network or channel may have been called before; value: how to settle that
    RENAMED = "renamed"  # left under a network's or channel's old name; value: the new one


class Directive(NamedTuple):
    network: str
    channel: str  # folded, or empty for the whole network
    kind: str
    subject: str = ""
    value: str = ""


_DELETE = delete(directives).filter_by(**{name: bindparam(name) for name in Directive._fields})


def load(connection: Connection, **where: str) -> list[Directive]:
    return [Directive(*row) for row in connection.execute(select(directives).filter_by(**where)).all()]


def change(connection: Connection, add: Iterable[Directive] = (), remove: Iterable[Directive] = ()) -> None:
    add = set(add)
    for statement, some in ((_DELETE, add.union(remove)), (insert(directives), add)):
        if some:
            connection.execute(statement, [each._asdict() for each in some])
    connection.execute(update(state).values(revision=state.c.revision + 1))


def revision(connection: Connection) -> int:
    """A number that rises whenever any process changes a directive or erases a line."""
    return int(connection.execute(select(state.c.revision)).scalar_one())

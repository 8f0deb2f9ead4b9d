"""What people and operators have asked for in chat, kept across restarts."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from ..message import fold_name
from .tables import directives, state


class Kind(StrEnum):
    OPT_OUT = "opt-out"  # subject: a nick; value: the account that owns the directive, if any
    IMITABLE = "imitable"  # the same
    IGNORE = "ignore"  # subject: a nick, mask or account; value: the name that it was asked for by
    BLOCK = "block"  # subject: a word or phrase
    QUIET = "quiet"  # subject: since when; value: until when
    NOT_LEARNING = "not-learning"
    JOINED = "joined"  # subject: the channel's name as typed; value: its key
    PARTED = "parted"  # a channel of the config
    KICKED = "kicked"  # subject: the bot's nick in its config, since bots may share a database
    LEFT = "left"  # one that was joined from chat, whose lines still expire
    RENAMED = "renamed"  # left under a network's or channel's old name; value: the new one


class Directive(NamedTuple):
    network: str
    channel: str  # folded, or empty for the whole network
    kind: str
    subject: str = ""
    value: str = ""


class OptOuts:
    """Who on one network must not be learned from."""

    def __init__(self, of_network: Iterable[Directive]) -> None:
        opted_out = [directive for directive in of_network if directive.kind == Kind.OPT_OUT]
        self.names = {fold_name(directive.subject) for directive in opted_out}
        self._accounts = {directive.value for directive in opted_out if directive.value}
        self._plain_nicks = {fold_name(directive.subject) for directive in opted_out if not directive.value}

    def covers(self, nick: str, account: str | None) -> bool:
        if not account:
            return fold_name(nick) in self.names
        # A nick that some other account once used is no reason to leave this one out.
        return fold_name(account) in self._accounts or fold_name(nick) in self._plain_nicks


def load(connection: Connection, **where: str) -> list[Directive]:
    return [Directive(*row) for row in connection.execute(select(directives).filter_by(**where)).all()]


def change(connection: Connection, add: Iterable[Directive] = (), remove: Iterable[Directive] = ()) -> None:
    add = set(add)
    for directive in add.union(remove):
        connection.execute(delete(directives).filter_by(**directive._asdict()))
    for directive in add:
        connection.execute(insert(directives).values(directive._asdict()))
    connection.execute(update(state).values(revision=state.c.revision + 1))


def revision(connection: Connection) -> int:
    """A number that rises whenever any process changes a directive or erases a line."""
    return int(connection.execute(select(state.c.revision)).scalar_one())

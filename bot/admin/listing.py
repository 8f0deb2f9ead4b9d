"""Listing directives and erasures for an operator, and lifting the directives that an operator may lift."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..consent.people import ACCOUNT, plain_name
from ..directives import (
    Block,
    Directive,
    Hidden,
    Ignore,
    Imitable,
    Joined,
    Kicked,
    NotLearning,
    OptOut,
    Parted,
    PendingErasure,
    Quiet,
    Redirect,
    Setting,
)
from ..errors import BletherError
from ..markov.phrases import normalise_phrase
from ..message import fold_name
from ..store import directives
from ..store.database import Database
from ..store.forgetting import Erasure, list_erasures
from ..wording import timestamp

_OWN, _IMPOSED = "their own", "by the operator"


class Entry(NamedTuple):
    """One request in the operator's list. It may be stored as several directives, one for each of a person's names."""

    kind: str
    network: str
    channel: str
    name: str
    note: str


def entries(
    database: Database, kind: str | None, name: str | None, network: str | None, channel: str | None
) -> dict[Entry, list[Directive]]:
    """Return the entries that meet every condition given, each with its directives."""
    grouped = defaultdict(list)
    with database.reading() as connection:
        for directive in directives.load(connection):
            if entry := _entry(directive):
                grouped[entry].append(directive)
    return {
        entry: stored
        for entry, stored in sorted(grouped.items())
        if kind in (None, entry.kind)
        and network in (None, entry.network)
        and (channel is None or entry.channel in ("", fold_name(channel)))
        and (name is None or _is_named(entry, stored, name))
    }


def lift(database: Database, found: dict[Entry, list[Directive]]) -> list[Entry]:
    """Remove the entries' directives. Opt-outs that people made themselves are kept, and their entries returned."""
    places = sorted({"/".join(filter(None, (entry.network, entry.channel))) for entry in found})
    if len(places) > 1:
        raise BletherError(f"that holds in several places; give --network or --channel: {', '.join(places)}")
    if any(entry.kind == Joined.kind for entry in found):
        raise BletherError("to leave a channel, use the `part` command in chat")
    staying = [entry for entry in found if (entry.kind, entry.note) == (OptOut.kind, _OWN)]
    if not (lifted := [each for entry in found if entry not in staying for each in found[entry]]):
        raise BletherError("they opted out themselves, so only they can opt in again")
    with database.writing() as connection:
        directives.lift(connection, lifted)
    return staying


def _entry(directive: Directive) -> Entry | None:
    """Return how a directive is listed, or None if it is only the bot's own bookkeeping."""
    name = note = ""
    match directive:
        case OptOut():
            name = ACCOUNT + directive.account if directive.account else directive.nick
            note = _IMPOSED if directive.by_operator else _OWN
        case PendingErasure():
            name, note = directive.nick, f"due {timestamp(directive.due)}"
        case Hidden(permanent=False):
            name, note = directive.nick, f"lines before {timestamp(directive.before)}"
        case Quiet():
            note = f"until {timestamp(int(directive.until))}"
        case Setting():
            name, note = directive.name, f"{directive.value:g}"
        case Redirect():
            note = f"to {directive.new_name}"
        case Ignore(name=name) | Block(phrase=name) | Imitable(nick=name) | Kicked(nick=name):
            pass
        case Joined() | NotLearning() | Parted():  # A channel's key is not shown.
            pass
        case _:
            return None
    return Entry(directive.kind, directive.network, directive.channel, name, note)


def _is_named(entry: Entry, stored: Sequence[Directive], typed: str) -> bool:
    if entry.kind == Block.kind:
        return entry.name == normalise_phrase(typed)
    names = [entry.name, *(each.nick for each in stored if isinstance(each, OptOut))]
    names += [each.pattern for each in stored if isinstance(each, Ignore)]
    return fold_name(plain_name(typed)) in map(fold_name, names)


def history(database: Database) -> list[Erasure]:
    with database.reading() as connection:
        return list_erasures(connection)

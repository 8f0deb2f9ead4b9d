"""The directives as an operator sees them, and lifting those that are the operator's to lift."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import BletherError
from ..message import fold_name
from ..store import directives, opt_outs
from ..store.database import Database
from ..wording import timestamp
from .directives import Directive, Kind, block_subject
from .pending_erasures import due
from .people import ACCOUNT, plain_name

_OWN, _IMPOSED = "their own", "by the operator"


class Entry(NamedTuple):
    """One thing that was asked for. It may be stored as several directives, one for each of a person's names."""

    kind: str
    network: str
    channel: str
    name: str
    note: str


def entries(
    database: Database, kind: str | None, name: str | None, network: str | None, channel: str | None
) -> dict[Entry, list[Directive]]:
    """Those that meet every condition given."""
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
    """Lift what these entries, of one kind and name, stand for. Gives those that stay."""
    places = sorted({"/".join(filter(None, (entry.network, entry.channel))) for entry in found})
    if len(places) > 1:
        raise BletherError(f"that holds in several places; give --network or --channel: {', '.join(places)}")
    if any(entry.kind == Kind.JOINED for entry in found):
        raise BletherError("to leave a channel, use the `part` command in chat")
    for entry in found:
        if entry.kind == Kind.HELD:
            raise BletherError(entry.note)  # which names the commands that settle it
    staying = [entry for entry in found if (entry.kind, entry.note) == (Kind.OPT_OUT, _OWN)]
    if not (lifted := [each for entry in found if entry not in staying for each in found[entry]]):
        raise BletherError("they opted out themselves, so only they can opt in again")
    with database.writing() as connection:
        opt_outs.remove(connection, lifted)
    return staying


def _entry(directive: Directive) -> Entry | None:
    network, channel, kind, subject, value = directive
    name, note = subject, ""
    match kind:
        case Kind.OPT_OUT | Kind.OPERATOR_OPT_OUT:
            name, note = ACCOUNT + value if value else subject, _OWN if kind == Kind.OPT_OUT else _IMPOSED
            kind = Kind.OPT_OUT
        case Kind.IGNORE:
            name = value
        case Kind.ERASURE:
            note = f"due {timestamp(int(due(directive)))}"
        case Kind.HIDDEN:
            note = f"lines before {timestamp(int(value))}"
        case Kind.QUIET:
            name, note = "", f"until {timestamp(int(float(value)))}"
        case Kind.SETTING | Kind.HELD:
            note = value
        case Kind.RENAMED:
            note = f"to {value}"
        case Kind.JOINED | Kind.KICKED:  # a key is not shown
            name = subject if kind == Kind.KICKED else ""
        case Kind.BLOCK | Kind.IMITABLE | Kind.NOT_LEARNING | Kind.PARTED:
            pass
        case _:  # the bot's own bookkeeping
            return None
    return Entry(kind, network, channel, name, note)


def _is_named(entry: Entry, stored: Sequence[Directive], typed: str) -> bool:
    if entry.kind == Kind.BLOCK:
        return entry.name == block_subject(typed)
    return fold_name(plain_name(typed)) in map(fold_name, (entry.name, *(each.subject for each in stored)))

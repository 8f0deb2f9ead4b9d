"""Opt-outs in an export. They are attached to the first messages, so that each line of the file is still a message."""

import re

from ..brain.brain import Brain
from ..directives import Alias, Directive, Hidden, OptOut, PendingErasure
from ..errors import LogError
from ..message import fold_name
from ..store import directives, sources
from ..store.database import Database

_A_LINE = 200


class ExportedOptOuts:
    def __init__(self, brain: Brain, network: str | None, *, whole: bool) -> None:
        """If `whole` is false, the export holds only one person's lines, and includes no opt-outs."""
        with brain.database.reading() as connection:
            fed = {place.network for place in sources.places(connection) if place.brain == brain.name}
            self._left = {
                name: sorted(filter(None, map(_dump, directives.load(connection, network=name)))) if whole else []
                for name in ({network} if network else fed or {brain.policy.place.network})
            }

    def take(self, network: str) -> dict[str, object]:
        """Return the opt-outs to add to the next line from a network."""
        if not (left := self._left.get(network)):
            return {}
        self._left[network] = left[_A_LINE:]
        return {"opt_outs": left[:_A_LINE]}

    def left_out(self) -> int:
        return sum(map(len, self._left.values()))


def take_over(database: Database, network: str, carried: object) -> int:
    """Store the opt-outs that are attached to an exported line, and return how many were new.

    An opt-out is stored even if the person has opted in here, because nothing shows which of the two came last.
    """
    new = {_parse(network, entry) for entry in (carried if isinstance(carried, list) else [None])}
    with database.writing() as connection:
        new = new.difference(directives.load(connection, network=network, channel=""))
        directives.impose(connection, new, count_lines=False)
    return sum(isinstance(each, OptOut) for each in new)


def _dump(directive: Directive) -> tuple[str, str, str] | None:
    """Return a directive as an export writes it, or None if exports leave it out."""
    match directive:
        case OptOut():
            return "opt-out-by-operator" if directive.by_operator else "opt-out", directive.nick, directive.account
        case Alias():
            return "alias", directive.nick, directive.original
        case Hidden(permanent=True):
            return "forgotten", directive.nick, str(directive.before)
        case Hidden() | PendingErasure():
            return directive.kind, directive.nick, str(directive.before)
    return None


def _parse(network: str, entry: object) -> Directive:
    match entry:
        case [kind, str(nick), str(value)] if nick and (nick + value).isprintable():
            if kind in ("opt-out", "opt-out-by-operator"):
                return OptOut(network, fold_name(nick), fold_name(value), by_operator=kind != "opt-out")
            if kind == "alias":
                return Alias(network, fold_name(nick), fold_name(value))
            # Importing a file must never erase lines, so a pending erasure in it only hides them.
            if kind in ("hidden", "forgotten", "erasure") and re.fullmatch("[0-9]{1,11}", value):
                return Hidden(network, fold_name(nick), int(value), permanent=kind == "forgotten")
    raise LogError("its `opt_outs` are damaged; export again")

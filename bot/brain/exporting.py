"""Opt-outs in an export. They ride on its first lines, so that each line of the file is still a message."""

from collections.abc import Iterable

from ..errors import LogError
from ..message import fold_name, nick_stem
from ..store import directives, opt_outs, sources
from ..store.database import Database
from .brain import Brain
from .directives import Directive, Kind

_A_LINE = 200
_KINDS = (*opt_outs.OPT_OUTS, Kind.ALIAS, *opt_outs.BOUNDARIES)


class ExportedOptOuts:
    def __init__(self, brain: Brain, network: str | None, *, whole: bool) -> None:
        """One person's export is for them, and names nobody else."""
        with brain.database.reading() as connection:
            fed = {place.network for place in sources.places(connection) if place.brain == brain.name}
            self._left = {
                name: sorted(d[2:] for d in directives.load(connection, network=name) if whole and d.kind in _KINDS)
                for name in ({network} if network else fed or {brain.policy.place.network})
            }

    def take(self, network: str) -> dict[str, object]:
        """What the next line from a network is to carry."""
        if not (left := self._left.get(network)):
            return {}
        self._left[network] = left[_A_LINE:]
        return {"opt_outs": left[:_A_LINE]}

    def left_out(self) -> int:
        return sum(map(len, self._left.values()))


def take_over(database: Database, network: str, carried: object) -> int:
    """Store the opt-outs of an exported line, and say how many were new.

    An opt-in that is stored here does not stop one: nothing shows which of the two came last.
    """
    with database.writing() as connection:
        new = set(_parse(network, carried)).difference(directives.load(connection, network=network, channel=""))
        opt_outs.add(connection, new, count_lines=False)
    return sum(each.kind in opt_outs.OPT_OUTS for each in new)


def _parse(network: str, carried: object) -> Iterable[Directive]:
    for entry in carried if isinstance(carried, list) else [None]:
        match entry:
            case [kind, str(nick), str(value)] if kind in _KINDS and nick and (nick + value).isprintable():
                if kind not in opt_outs.BOUNDARIES:
                    yield Directive(network, "", kind, fold_name(nick), fold_name(value))
                    continue
                if value.isascii() and value.isdigit() and len(value) < 12:  # a file hides lines, and erases none
                    yield Directive(network, "", Kind.HIDDEN if kind == Kind.ERASURE else kind, nick_stem(nick), value)
                    continue
        raise LogError("its `opt_outs` are damaged; export again")

"""What people and operators have asked for on one network: opt-outs, blocks and the like."""

from collections.abc import Iterable, Mapping, Sequence

from ..markov.tokens import skeleton, words
from ..message import fold_name
from ..store import directives as stored
from ..store import speakers
from ..store.database import Connection
from ..store.directives import Directive, Kind
from ..store.opt_outs import KINDS, OptOuts, by_network

__all__ = ["Directive", "Directives", "Kind", "block_subject"]


def block_subject(phrase: str) -> str:
    """A phrase as its block is stored, the same however it was typed."""
    return " ".join(words(skeleton(phrase)))


class Directives:
    """As they stood at one moment."""

    def __init__(self, of_network: Iterable[Directive] = ()) -> None:
        self._by_kind: dict[str, dict[Directive, bool]] = {}
        for directive in of_network:
            self._by_kind.setdefault(directive.kind, {})[directive] = True
        self.opt_outs = OptOuts(each for group in self._by_kind.values() for each in group)
        self._hidden: tuple[object, frozenset[int]] = None, frozenset()

    def changed(self, changes: Mapping[Directive, bool]) -> "Directives":
        """A copy with some set or lifted. It shares the other kinds, so that a run of changes stays cheap."""
        copy = Directives()
        copy.opt_outs = self.opt_outs.changed(changes)
        copy._by_kind = self._by_kind | {kind: self._by_kind.get(kind, {}).copy() for kind in {d.kind for d in changes}}
        for directive, is_set in changes.items():
            if is_set:
                copy._by_kind[directive.kind][directive] = True
            else:
                copy._by_kind[directive.kind].pop(directive, None)
        return copy

    def differs_only_in_consent(self, old: "Directives") -> bool:
        kinds = (self._by_kind.keys() | old._by_kind.keys()) - {*KINDS, Kind.IMITABLE}
        return all(self._by_kind.get(kind) is old._by_kind.get(kind) for kind in kinds)

    def hidden_speakers(self, connection: Connection, network: str) -> frozenset[int]:
        """Those whose lines an opt-out hides, here or on any other network, since brains may be shared."""
        state, hidden = self._hidden
        if state != (state := (stored.revision(connection), speakers.newest(connection))):
            everywhere = by_network(stored.load(connection, channel="")) | {network: self.opt_outs}
            hidden = frozenset(s.id for name, each in everywhere.items() for s in each.hidden(connection, name))
            self._hidden = state, hidden
        return hidden

    def of(self, kind: Kind, channel: str | None = None) -> Sequence[Directive]:
        found, folded = self._by_kind.get(kind, ()), channel and fold_name(channel)
        return list(found) if channel is None else [each for each in found if each.channel == folded]

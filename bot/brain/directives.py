"""What people and operators have asked for on one network: opt-outs, blocks and the like."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..message import fold_name
from ..store import directives as stored
from ..store import speakers
from ..store.database import Connection
from ..store.directives import Directive, Kind
from ..store.opt_outs import OptOuts, by_network

__all__ = ["Directive", "Directives", "Kind"]


class Directives:
    """As they stood at one moment."""

    def __init__(self, of_network: Iterable[Directive] = ()) -> None:
        self._by_kind: dict[str, list[Directive]] = defaultdict(list)
        for directive in of_network:
            self._by_kind[directive.kind].append(directive)
        self.opt_outs = OptOuts(each for group in self._by_kind.values() for each in group)
        self._hidden: tuple[object, frozenset[int]] = None, frozenset()

    def hidden_speakers(self, connection: Connection, network: str) -> frozenset[int]:
        """Those whose lines an opt-out hides, here or on any other network, since brains may be shared."""
        state, hidden = self._hidden
        if state != (state := (stored.revision(connection), speakers.newest(connection))):
            everywhere = by_network(stored.load(connection, channel="")) | {network: self.opt_outs}
            hidden = frozenset(s.id for name, each in everywhere.items() for s in each.hidden(connection, name))
            self._hidden = state, hidden
        return hidden

    def of(self, kind: Kind, channel: str | None = None) -> Sequence[Directive]:
        found = self._by_kind.get(kind, [])
        return found if channel is None else [each for each in found if each.channel == fold_name(channel)]

"""An in-memory copy of the directives (lasting requests, such as opt-outs and blocks) as they stood at one moment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..directives import Directive, Imitable, Privacy
from ..message import fold_name
from ..store import directives, speakers
from ..store.database import Connection
from ..store.directives import AnyDirective, OptOuts, opt_outs_by_network


class Directives:
    """One network's directives. The object never changes, so worker threads can read it."""

    def __init__(self, of_network: Iterable[Directive] = ()) -> None:
        self._by_kind: dict[type[Directive], dict[Any, None]] = {}  # The inner dicts are ordered sets.
        for directive in of_network:
            self._by_kind.setdefault(type(directive), {})[directive] = None
        self.opt_outs = OptOuts(self)
        self._hidden: tuple[object, frozenset[int]] = None, frozenset()

    def __iter__(self) -> Iterator[Directive]:
        return (each for group in self._by_kind.values() for each in group)

    def __contains__(self, directive: Directive) -> bool:
        return directive in self._by_kind.get(type(directive), ())

    def of(self, kind: type[AnyDirective], channel: str | None = None) -> Sequence[AnyDirective]:
        found, folded = self._by_kind.get(kind, ()), channel and fold_name(channel)
        return list(found) if channel is None else [each for each in found if each.channel == folded]

    def changed(self, changes: Mapping[Directive, bool]) -> "Directives":
        """Return a copy with directives added (True) or removed (False). Unchanged kinds are shared, for speed."""
        copy = Directives()
        copy.opt_outs = self.opt_outs.changed(changes)
        copy._by_kind = self._by_kind | {kind: self._by_kind.get(kind, {}).copy() for kind in set(map(type, changes))}
        for directive, is_set in changes.items():
            if is_set:
                copy._by_kind[type(directive)][directive] = None
            else:
                copy._by_kind[type(directive)].pop(directive, None)
        return copy

    def differs_only_in_consent(self, old: "Directives") -> bool:
        kinds = (kind for kind in self._by_kind | old._by_kind if not issubclass(kind, Privacy | Imitable))
        return all(self._by_kind.get(kind) is old._by_kind.get(kind) for kind in kinds)

    def hidden_speakers(self, connection: Connection, network: str) -> frozenset[int]:
        """Return the ids of the speakers hidden by opt-outs on any network, since networks may share a brain."""
        state, hidden = self._hidden
        if state != (state := (directives.revision(connection), speakers.newest(connection))):
            everywhere = opt_outs_by_network(directives.load(connection, channel="")) | {network: self.opt_outs}
            hidden = frozenset(s.id for name, each in everywhere.items() for s in each.hidden(connection, name))
            self._hidden = state, hidden
        return hidden


class DirectiveCache:
    """Every network's current `Directives`. A change takes effect here at once, before it is stored."""

    def __init__(self) -> None:
        self._by_network: dict[str, Directives] = defaultdict(Directives)
        self.on_change: Callable[[], None] = lambda: None

    def __getitem__(self, network: str) -> Directives:
        """Return the same object until one of the network's directives changes."""
        return self._by_network[network]

    def of(self, kind: type[AnyDirective]) -> list[AnyDirective]:
        return [each for network in self._by_network.values() for each in network.of(kind)]

    def update(self, changes: Mapping[Directive, bool], stored: Iterable[Directive] | None = None) -> None:
        """Apply changes (True adds, False removes). `stored`, if given, first replaces the cached directives."""
        if stored is not None:
            stored, cached = set(stored), {each for network in self._by_network.values() for each in network}
            changes = {**{each: each in stored for each in stored ^ cached}, **changes}
        new = {each: is_set for each, is_set in changes.items() if is_set != (each in self[each.network])}
        for network in {each.network for each in new}:
            self._by_network[network] = self[network].changed({d: new[d] for d in new if d.network == network})
        if new:
            self.on_change()

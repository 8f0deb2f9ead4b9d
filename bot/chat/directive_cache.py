"""The directives as the event loop sees them. A change holds from the next line on, before it is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from ..brain.directives import Directive, Directives, Kind


class DirectiveCache:
    def __init__(self) -> None:
        self._all: set[Directive] = set()
        self._by_network: dict[str, Directives] = defaultdict(Directives)
        self.on_change: Callable[[], None] = lambda: None

    def __getitem__(self, network: str) -> Directives:
        """The same object until one of the network's directives changes."""
        return self._by_network[network]

    def of(self, kind: Kind) -> list[Directive]:
        """On every network."""
        return [each for each in self._all if each.kind == kind]

    def update(self, changes: Mapping[Directive, bool], stored: Iterable[Directive] | None = None) -> None:
        """Lay changes over what is held, or over what has just been read from the database."""
        if stored is not None:
            stored = set(stored)
            changes = {**{each: each in stored for each in stored ^ self._all}, **changes}
        new = {each: is_set for each, is_set in changes.items() if is_set != (each in self._all)}
        self._all.symmetric_difference_update(new)
        for network in {each.network for each in new}:
            self._by_network[network] = self[network].changed({d: new[d] for d in new if d.network == network})
        if new:
            self.on_change()

"""The directives as the event loop sees them. A change holds from the next line on, before it is stored."""

from collections.abc import Callable, Iterable, Mapping

from ..brain.directives import Directive, Directives, Kind


class DirectiveCache:
    def __init__(self) -> None:
        self._all: set[Directive] = set()
        self._by_network: dict[str, Directives] = {}
        self.on_change: Callable[[], None] = lambda: None

    def __getitem__(self, network: str) -> Directives:
        """The same object until one of the network's directives changes."""
        if network not in self._by_network:
            self._by_network[network] = Directives(each for each in self._all if each.network == network)
        return self._by_network[network]

    def of(self, kind: Kind) -> list[Directive]:
        """On every network."""
        return [each for each in self._all if each.kind == kind]

    def update(self, changes: Mapping[Directive, bool], stored: Iterable[Directive] | None = None) -> None:
        """Lay changes over what is held, or over what has just been read from the database."""
        current = {each for each in {*(self._all if stored is None else stored), *changes} if changes.get(each, True)}
        if changed := current ^ self._all:
            self._all = current
            for directive in changed:
                self._by_network.pop(directive.network, None)
            self.on_change()

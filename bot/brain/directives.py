"""What people and operators have asked for on one network: opt-outs, blocks and the like."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..message import fold_name
from ..store.directives import Directive, Kind, OptOuts

__all__ = ["Directive", "Directives", "Kind"]


class Directives:
    """As they stood at one moment."""

    def __init__(self, of_network: Iterable[Directive] = ()) -> None:
        self._by_kind: dict[str, list[Directive]] = defaultdict(list)
        for directive in of_network:
            self._by_kind[directive.kind].append(directive)
        self.opt_outs = OptOuts(self.of(Kind.OPT_OUT))

    def of(self, kind: Kind, channel: str | None = None) -> Sequence[Directive]:
        found = self._by_kind.get(kind, [])
        return found if channel is None else [each for each in found if each.channel == fold_name(channel)]

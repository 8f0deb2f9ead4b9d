"""What holds in one channel: its settings, with what people have asked for in chat laid over them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

from ..config.settings import Channel, Network
from ..markov.tokens import phrase_pattern, skeleton
from ..message import fold_name
from ..store import marks, speakers
from ..store.database import Connection
from ..store.marks import Kind, Mark, OptOuts
from ..store.sources import Place
from .people import People


class Register:
    """One network's marks, as they stood at one moment."""

    def __init__(self, of_network: Iterable[Mark]) -> None:
        self._marks: dict[str, list[Mark]] = defaultdict(list)
        for mark in of_network:
            self._marks[mark.kind].append(mark)
        self.opt_outs = OptOuts(self.of(Kind.OPT_OUT))

    @classmethod
    def load(cls, connection: Connection, network: str) -> Self:
        return cls(marks.load(connection, network=network))

    def of(self, kind: Kind, channel: str | None = None) -> Sequence[Mark]:
        found = self._marks.get(kind, [])
        return found if channel is None else [mark for mark in found if mark.channel == fold_name(channel)]


class Policy:
    def __init__(self, network: Network, channel: Channel, register: Register) -> None:
        self.network, self.settings, self.register = network, channel, register
        self.place = Place(channel.brain, network.name, fold_name(channel.name))
        self.ignored = People([*channel.ignore, *(mark.subject for mark in self.marks(Kind.IGNORE))])
        self.bridges = People(channel.bridges)
        blocked = [*channel.block, *(mark.subject for mark in self.marks(Kind.BLOCK))]
        self._blocked = phrase_pattern(blocked) if blocked else None
        self.quiet_until = max((float(mark.value) for mark in self.marks(Kind.QUIET)), default=0.0)
        self.learning = channel.learn and not self.marks(Kind.NOT_LEARNING)

    @classmethod
    def load(cls, connection: Connection, network: Network, channel: Channel) -> Self:
        return cls(network, channel, Register.load(connection, network.name))

    def marks(self, kind: Kind) -> Sequence[Mark]:
        return self.register.of(kind, self.place.channel)

    def mark(self, kind: Kind, subject: str = "", value: str = "") -> Mark:
        return Mark(self.place.network, self.place.channel, kind, subject, value)

    def blocks(self, text: str) -> bool:
        return self._blocked is not None and self._blocked.search(skeleton(text)) is not None

    def hidden_speakers(self, connection: Connection) -> set[int]:
        """Those whose stored lines are not used, because they are ignored now."""
        patterns = self.ignored.patterns
        return (
            {known.id for known in speakers.matching(connection, self.place.network, patterns)} if patterns else set()
        )

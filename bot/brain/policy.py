"""What holds in one channel: its settings, with the directives from chat laid over them."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

from ..config.settings import Channel, Network
from ..errors import BletherError
from ..markov.phrases import Phrases
from ..message import fold_name
from ..store import directives as stored
from ..store.database import Connection, Database
from ..store.sources import Place
from .directives import Directive, Directives, Kind
from .people import People
from .tuning import tuned


class Policy:
    """It never changes, so worker threads can read it."""

    def __init__(self, network: Network, channel: Channel, directives: Directives) -> None:
        self.network, self.configured, self.directives = network, channel, directives
        self.place = Place(channel.brain, network.name, fold_name(channel.name))
        self.settings = tuned(channel, self.of(Kind.SETTING))
        weights = {each.brain: each.weight for each in channel.speaks_from} | {channel.brain: 1.0}
        self.weights = {brain: weight for brain, weight in weights.items() if weight}  # of those that it speaks from
        self.ignored = People([*channel.ignore, *(each.subject for each in self.of(Kind.IGNORE))], fallbacks=True)
        self.retention = int(channel.retention.total_seconds()) if channel.retention else None
        self.bridges = People(channel.bridges)
        self.blocked = [*channel.block, *(each.subject for each in self.of(Kind.BLOCK))]
        self._blocked = Phrases(self.blocked)
        self.quiet_until = max((float(each.value) for each in self.of(Kind.QUIET)), default=0.0)
        self.renamed = [*directives.of(Kind.RENAMED, ""), *self.of(Kind.RENAMED)]
        self.held = next((each.value for each in (*directives.of(Kind.HELD, ""), *self.of(Kind.HELD))), None)
        self.learning = channel.learn and not self.of(Kind.NOT_LEARNING) and not (self.renamed or self.held)

    @classmethod
    def load(cls, database: Database, network: Network, channel: Channel) -> Self:
        with database.reading() as connection:
            policy = cls(network, channel, Directives(stored.load(connection, network=network.name)))
        for notice in policy.renamed:
            raise BletherError(f"{notice.channel or notice.network} was renamed to {notice.value}; use that name")
        if policy.held:
            raise BletherError(policy.held)
        return policy

    def under(self, directives: Iterable[Directive]) -> "Policy":
        ours = Directives(each for each in directives if each.network == self.network.name)
        return Policy(self.network, self.configured, ours)

    def with_consent(self, directives: Directives) -> "Policy":
        """A quick copy, under directives that differ in nothing else."""
        policy = copy(self)
        policy.directives = directives
        return policy

    def of(self, kind: Kind) -> Sequence[Directive]:
        return self.directives.of(kind, self.place.channel)

    def directive(self, kind: Kind, subject: str = "", value: str = "") -> Directive:
        return Directive(self.place.network, self.place.channel, kind, subject, value)

    def quiet_for(self, now: float) -> float:
        """The seconds of quiet that are left: never more than were asked for, though the clock be set back."""
        return max([0, *(float(each.value) - max(now, float(each.subject or 0)) for each in self.of(Kind.QUIET))])

    def blocks(self, text: str) -> bool:
        return self._blocked.found_in(text)

    def is_stricter_than(self, old: "Policy") -> bool:
        """Whether something that could be said under the old policy may not be said now."""
        return (
            self.quiet_until > old.quiet_until
            or not self.weights.keys() >= old.weights.keys()
            or not set(self.blocked) <= set(old.blocked)
            or not set(self.ignored.of_stored) <= set(old.ignored.of_stored)
        )

    def hidden_speakers(self, connection: Connection) -> set[int]:
        """Those whose stored lines are not spoken from: the ignored, and those who have opted out."""
        return self.ignored_speakers(connection) | self.directives.hidden_speakers(connection, self.place.network)

    def ignored_speakers(self, connection: Connection) -> set[int]:
        return self.ignored.stored(connection, self.place.network)

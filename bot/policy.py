"""A channel's policy: its settings from the config, with the changes that were made by chat commands applied."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Self

from pydantic import ValidationError

from .config.settings import MAX_TEMPERATURE, Channel, Network
from .consent.people import People
from .consent.snapshot import Directives
from .directives import Block, Ignore, NotLearning, Quiet, Redirect, Setting
from .errors import BletherError, ConfigError
from .markov.phrases import Blocks
from .message import fold_name
from .store import directives as stored
from .store import sources
from .store.database import Connection, Database
from .store.directives import AnyDirective
from .store.sources import Place

TUNABLE = ("chattiness", "max_words", "min_words", "temperature")  # what `!set` can change
_FIRST = "local/#chat"  # the channel that `Brain` uses if none is given and the database is empty


class Policy:
    """A policy never changes, so worker threads can read it."""

    def __init__(self, network: Network, channel: Channel, directives: Directives) -> None:
        self.network, self.configured, self.directives = network, channel, directives
        self.place = Place(channel.brain, network.name, fold_name(channel.name))
        self.settings = tuned(channel, self.of(Setting))
        weights = {each.brain: each.weight for each in channel.speaks_from} | {channel.brain: 1.0}
        self.weights = {brain: weight for brain, weight in weights.items() if weight}  # the brains that replies use
        self.ignored = People([*channel.ignore, *(each.pattern for each in self.of(Ignore))], variants=True)
        self.retention = int(channel.retention.total_seconds()) if channel.retention else None
        self.bridges = People(channel.bridges)
        self.blocked = [*channel.block, *(each.phrase for each in self.of(Block))]
        self._blocked = Blocks(self.blocked)
        self.quiet_until = max((each.until for each in self.of(Quiet)), default=0.0)
        self.redirects = [*directives.of(Redirect, ""), *self.of(Redirect)]
        self.learning = channel.learn and not self.of(NotLearning) and not self.redirects

    @classmethod
    def load(cls, database: Database, network: Network, channel: Channel) -> Self:
        with database.reading() as connection:
            policy = cls(network, channel, Directives(stored.load(connection, network=network.name)))
        for redirect in policy.redirects:
            raise BletherError(f"{redirect.old_name} was renamed to {redirect.new_name}; use that name")
        return policy

    def with_consent(self, directives: Directives) -> "Policy":
        """Return a cheap copy with new directives, which may differ only in opt-outs and other consent records."""
        policy = copy(self)
        policy.directives = directives
        return policy

    def of(self, kind: type[AnyDirective]) -> Sequence[AnyDirective]:
        return self.directives.of(kind, self.place.channel)

    def quiet_for(self, now: float) -> float:
        """Return the seconds of `!quiet` that are left: at most its full length, even if the clock went back."""
        return max([0, *(each.until - max(now, each.since) for each in self.of(Quiet))])

    def blocks(self, text: str) -> bool:
        return self._blocked.found_in(text)

    def is_stricter_than(self, old: "Policy") -> bool:
        """Whether something that could be said under the old policy may not be said now."""
        return (
            self.quiet_until > old.quiet_until
            or (old.settings.profanity and not self.settings.profanity)
            or (self.settings.careful and not old.settings.careful)
            or not self.weights.keys() >= old.weights.keys()
            or not set(self.blocked) <= set(old.blocked)
            or not set(self.ignored.of_stored) <= set(old.ignored.of_stored)
        )

    def hidden_speakers(self, connection: Connection) -> set[int]:
        """Return the ids of the speakers whose lines replies must not use: they are ignored or have opted out."""
        return self.ignored_speakers(connection) | self.directives.hidden_speakers(connection, self.place.network)

    def ignored_speakers(self, connection: Connection) -> set[int]:
        return self.ignored.stored(connection, self.place.network)


def limits(configured: Channel, name: str) -> tuple[float, float]:
    if name == "chattiness":
        return 0, max(configured.chattiness, configured.max_chattiness)
    if name == "temperature":
        return 0, MAX_TEMPERATURE
    return configured.min_words, configured.max_words


def tuned(configured: Channel, settings: Iterable[Setting]) -> Channel:
    """Apply the settings made from chat, clamped to the config's limits, which may have tightened since."""
    values: dict[str, float] = {}
    for each in settings:
        least, most = limits(configured, each.name)
        value = min(max(each.value, least), most)
        values[each.name] = int(value) if each.name.endswith("_words") else value
    if "min_words" in values:
        values["min_words"] = min(values["min_words"], values.get("max_words", configured.max_words))
    if values.get("chattiness") == 0:
        values["unasked_minutes"] = 0  # Otherwise the bot would still speak unprompted at this interval.
    return configured.model_copy(update=values) if values else configured


def default_policy(database: Database, wanted: str | None, settings: Mapping[str, object]) -> Policy:
    """Build a policy without a config file, for `wanted` (`NETWORK/#NAME`) or else the database's only channel."""
    with database.reading() as connection:
        places = {f"{place.network}/{place.channel or place.brain}": place for place in sources.places(connection)}
    if wanted is None and len(places) > 1:
        raise BletherError(f"there are several brains; give `channel` as one of: {', '.join(places)}")
    name, _, channel = (wanted or next(iter(places), _FIRST)).partition("/")
    if not channel:
        raise BletherError(f"give `channel` as NETWORK/#NAME, such as {next(iter(places), _FIRST)}")
    place = places.get(f"{name}/{channel}") or places.get(f"{name}/{fold_name(channel)}")
    has_channel = not place or place.channel  # A brain that was imported only for `speaks_from` has no channel.
    listed = {"name": channel if has_channel else "#", **({"brain": place.brain} if place else {})}
    try:
        network = Network.model_validate({**settings, "name": name, "host": "localhost", "channels": [listed]})
    except ValidationError as error:
        raise ConfigError("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())) from None
    if network.min_words > network.max_words:
        raise ConfigError(f"min_words ({network.min_words}) is above max_words ({network.max_words})")
    return Policy.load(database, network, network.channels[0].model_copy(update={} if has_channel else {"name": ""}))

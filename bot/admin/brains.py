"""The brains and channels that a database holds, whether or not a config names them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..config.settings import Channel, Config, Network
from ..directives import Joined
from ..errors import BletherError
from ..message import fold_name
from ..store import brains, directives, forgetting, sources
from ..store.brains import Summary
from ..store.chain import StoredChain
from ..store.database import Connection, Database
from ..store.forgetting import Cause, record_erasure
from ..store.reading import database_size
from ..store.sources import Place


class Listed(NamedTuple):
    summary: Summary
    channels: list[str]  # each NETWORK/#NAME that the brain learns from, or once did
    readers: list[str]  # the channels that use the brain for replies through their `speaks_from` setting
    in_use: bool  # whether a configured channel, or a channel that was joined from chat, uses the brain


def overview(database: Database, config: Config) -> dict[str, Listed]:
    channels, readers = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    with database.reading() as connection:
        summaries = brains.summaries(connection)
        for place in sources.places(connection):
            if place.channel:
                channels[place.brain].append(f"{place.network}/{place.channel}")
        current = _current_channels(connection, config)
    for name, channel in current.items():
        channels[channel.brain].append(name)
        for other in channel.speaks_from:
            readers[other.brain].append(name)
    in_use = {channel.brain for channel in current.values()} | readers.keys()
    return {
        name: Listed(
            summaries.get(name, Summary()), sorted({*channels[name]}), sorted({*readers[name]}), name in in_use
        )
        for name in sorted(summaries.keys() | in_use)
    }


def empty_speaks_from(database: Database, config: Config) -> list[str]:
    """Return the brains that a `speaks_from` setting names but that have no lines, since the names may be typos."""
    named = {each.brain for network in config.networks for c in (network, *network.channels) for each in c.speaks_from}
    with database.reading() as connection:
        return [name for name in sorted(named) if not StoredChain(connection, name).size]


def size(database: Database, name: str) -> int:
    """Return how many lines a brain has. An empty or unknown brain is an error."""
    with database.reading() as connection:
        found = brains.summaries(connection)
    if name not in found:
        raise BletherError(f"no brain {name} holds a line; there are: {', '.join(sorted(found)) or 'none'}")
    return found[name].lines


def past_retention(database: Database, config: Config, origin: str, destination: str, now: float) -> int:
    """Count the lines of brain `origin` that are older than the `retention` setting of `destination` allows."""
    with database.reading() as connection:
        for channel in _current_channels(connection, config).values():
            if channel.brain == destination and channel.retention:
                old = forgetting.Selection(brain=origin, before=now - channel.retention.total_seconds())
                return len(forgetting.choose(connection, old))
    return 0


def merge(database: Database, origin: str, destination: str) -> int:
    """Merge two brains, and return the number of lines that both had."""
    with database.writing() as connection:
        return brains.merge(connection, origin, destination)


def drop(database: Database, name: str, cause: Cause) -> int:
    with database.writing() as connection:
        lines = brains.empty(connection, name)
        record_erasure(connection, cause, [sources.find_brain(connection, name)], lines)
    forgetting.scrub(database)
    return lines


def lines_of_import(database: Database, number: int, brain: str | None) -> list[int]:
    """Return the ids of the lines that came from this import alone. Raise an error if the brain has no such import."""
    with database.reading() as connection:
        if not (lines := forgetting.choose(connection, forgetting.Selection(brain, source=number, live=False))):
            raise BletherError(f"{brain or 'the database'} holds no import {number}; `blether imports` lists them")
        return sorted(set(lines) - brains.shared_lines(connection, number))


def undo_import(database: Database, number: int, lines: Sequence[int], cause: Cause) -> int:
    with database.writing() as connection:
        brains.give_up_shared_lines(connection, number)
    erased = forgetting.erase(database, lines, cause)
    forgetting.scrub(database)
    return erased


def bytes_taken(database: Database) -> int:
    with database.reading() as connection:
        return database_size(connection)


def _current_channels(connection: Connection, config: Config) -> dict[str, Channel]:
    found = {}
    for network in config.networks:
        joined = directives.load_kind(connection, Joined, network=network.name)
        for channel in (*network.channels, *(network.channel(each.name) for each in joined)):
            found[f"{network.name}/{fold_name(channel.name)}"] = channel
    return found


def is_stored(database: Database, network: Network, channel: Channel) -> bool:
    """Whether the database has any directive for a channel, such as a join from chat, or has the channel's brain."""
    with database.reading() as connection:
        joined = directives.load(connection, network=network.name, channel=fold_name(channel.name))
        return bool(joined or sources.find_brain(connection, channel.brain))


def by_brain(database: Database, config: Config, name: str) -> list[tuple[Network, Channel]]:
    """Find a brain that has no configured channel, by `NAME` or `NETWORK/NAME`, and make up channel settings for it."""
    with database.reading() as connection:
        homes = {(place.network, place.brain) for place in sources.places(connection)}
    for network in config.networks:
        homes |= {(network.name, other.brain) for each in (network, *network.channels) for other in each.speaks_from}
    named, found = {network.name: network for network in config.networks}, []
    for home, brain in sorted(homes):
        if name in (brain, f"{home}/{brain}"):
            network = named.get(home) or config.networks[0].model_copy(update={"name": home})
            # The brain has no channel to take a `retention` limit from, so lines of any age can be imported.
            apart = {"brain": brain, "retention": None, "speaks_from": ()}
            found.append((network, network.channel("").model_copy(update=apart)))
    return found


def store_retentions(database: Database, configured: Mapping[Place, int | None]) -> list[tuple[Place, int]]:
    """Store how many seconds each configured channel keeps lines. Return the stored limits of all other channels."""
    with database.reading() as connection:
        stored = sources.retentions(connection)
    if changed := {place for place, seconds in stored if configured.get(place, seconds) != seconds}:
        with database.writing() as connection:
            for place in changed:
                sources.set_retention(connection, place, configured[place])
    return [(place, seconds) for place, seconds in stored if seconds and place not in configured]

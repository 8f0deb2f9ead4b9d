"""The networks and channels that a database knows, whether or not a config names them."""

from collections.abc import Mapping

from pydantic import ValidationError

from ..config.settings import Channel, Config, Network
from ..errors import BletherError, ConfigError
from ..message import fold_name
from ..store import directives, sources
from ..store.database import Database
from .policy import Policy

_FIRST = "local/#chat"


def is_stored(database: Database, network: Network, channel: Channel) -> bool:
    """Whether a channel was joined from chat, or has left a brain behind."""
    with database.reading() as connection:
        joined = directives.load(connection, network=network.name, channel=fold_name(channel.name))
        return bool(joined or sources.find_brain(connection, channel.brain))


def by_brain(database: Database, config: Config, name: str) -> list[tuple[Network, Channel]]:
    """For a brain that is only spoken from, or that the config has dropped. A network's name may stand before it."""
    with database.reading() as connection:
        homes = {(place.network, place.brain) for place in sources.places(connection)}
    for network in config.networks:
        homes |= {(network.name, other.brain) for each in (network, *network.channels) for other in each.speaks_from}
    named, found = {network.name: network for network in config.networks}, []
    for home, brain in sorted(homes):
        if name in (brain, f"{home}/{brain}"):
            network = named.get(home) or config.networks[0].model_copy(update={"name": home})
            # No channel's retention reaches it, so lines of any age can be imported.
            apart = {"brain": brain, "retention": None, "speaks_from": ()}
            found.append((network, network.channel("").model_copy(update=apart)))
    return found


def default_policy(database: Database, wanted: str | None, settings: Mapping[str, object]) -> Policy:
    """The policy for `NETWORK/#NAME`, or for the only brain, where there is no config."""
    with database.reading() as connection:
        places = {f"{place.network}/{place.channel or place.brain}": place for place in sources.places(connection)}
    if wanted is None and len(places) > 1:
        raise BletherError(f"there are several brains; give `channel` as one of: {', '.join(places)}")
    name, _, channel = (wanted or next(iter(places), _FIRST)).partition("/")
    if not channel:
        raise BletherError(f"give `channel` as NETWORK/#NAME, such as {next(iter(places), _FIRST)}")
    place = places.get(f"{name}/{channel}") or places.get(f"{name}/{fold_name(channel)}")
    has_channel = not place or place.channel  # a brain that is only spoken from has none
    listed = {"name": channel if has_channel else "#", **({"brain": place.brain} if place else {})}
    try:
        network = Network.model_validate({**settings, "name": name, "host": "localhost", "channels": [listed]})
    except ValidationError as error:
        raise ConfigError("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())) from None
    if network.min_words > network.max_words:
        raise ConfigError(f"min_words ({network.min_words}) is above max_words ({network.max_words})")
    return Policy.load(database, network, network.channels[0].model_copy(update={} if has_channel else {"name": ""}))

"""Giving a network or a channel a new name, in one transaction, before or after the config is edited."""

from collections.abc import Iterable

from ..config.settings import Config
from ..directives import Redirect
from ..errors import BletherError
from ..message import fold_name
from ..store import directives, renaming, sources
from ..store.database import Connection, Database


def rename_network(database: Database, config: Config, old: str, new: str) -> dict[str, str]:
    """Rename a network, and return the new names of the brains that were named after it."""
    if old == new or {old, new} <= {network.name for network in config.networks}:
        raise _both(old, new)
    with database.writing() as connection:
        if old not in (known := sources.networks(connection)):
            if Redirect(old, new) in directives.load_kind(connection, Redirect):
                return {}  # It has been renamed already, perhaps automatically.
            raise _unknown(f"a network {old}", known)
        return carry(connection, config, old, "", new)


def rename_channel(database: Database, config: Config, network: str | None, old: str, new: str) -> dict[str, str]:
    """Rename a channel. `network` may be None if only one network has a channel of that name."""
    with database.writing() as connection:
        known = {place[1:] for place in sources.places(connection)}
        known |= {(d.network, d.channel) for d in directives.load(connection) if not isinstance(d, Redirect)}
        homes = sorted(home for home, channel in known if channel == fold_name(old) and network in (None, home))
        if not homes:
            done = directives.load_kind(connection, Redirect, channel=fold_name(old))
            if any(fold_name(each.new_name) == fold_name(new) for each in done):
                return {}
            raise _unknown(f"a channel {old}", (f"{home}/{channel}" for home, channel in known if channel))
        if len(homes) > 1:
            raise BletherError(f"{old} is on several networks; give one of: {', '.join(f'{h}/{old}' for h in homes)}")
        listed = any(each.name == homes[0] and each.listed(old) and each.listed(new) for each in config.networks)
        if listed or fold_name(old) == fold_name(new):
            raise _both(old, new)
        return carry(connection, config, homes[0], fold_name(old), new)


def carry(connection: Connection, config: Config, network: str, channel: str, new: str) -> dict[str, str]:
    """Rename a channel, or the network if `channel` is empty. A brain named by a `brain` setting keeps its name."""
    named = {c.brain for each in config.networks for c in each.channels if "brain" in c.model_fields_set}
    return renaming.rename(connection, Redirect(network, new, channel=channel), named)


def _both(old: str, new: str) -> BletherError:
    return BletherError(f"{old} and {new} are the same name, or the config lists both; nothing was renamed")


def _unknown(what: str, known: Iterable[str]) -> BletherError:
    return BletherError(f"nothing is stored from {what}; there are: {', '.join(sorted(known)) or 'none'}")

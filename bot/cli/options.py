"""The options that commands share, and what they lead to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from ..errors import BletherError
from ..message import fold_name

if TYPE_CHECKING:
    from ..config.settings import Channel, Config, Network
    from ..store.database import Database

config_option = click.option("-c", "--config", metavar="FILE", help="The settings.  [default: ./config.yaml]")
channel_option = click.option("--channel", metavar="[NETWORK/]#NAME", help="Whose brain; needed if there are several.")
network_option = click.option("--network", metavar="NAME", help="Only the lines said on this network.")
seed_option = click.option("--seed", type=int, help="Makes the output repeatable.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class Target(NamedTuple):
    database: Database
    network: Network
    channel: Channel


def config_path(option: str | None) -> Path:
    """`-c` may stand before the command or after it."""
    return Path(option or click.get_current_context().find_root().params.get("config") or "config.yaml")


def load_config(option: str | None) -> Config:
    """The settings for a command that does not connect, and so needs no IRC password."""
    from ..config.loader import load

    return load(config_path(option), offline=True)


@contextmanager
def open_brain(config: str | None, channel: str | None) -> Iterator[Target]:
    from ..store.database import Database

    settings = load_config(config)
    with Database(settings.database) as database:
        yield pick_brain(database, settings, channel)


def pick_brain(database: Database, config: Config, wanted: str | None, *, one_network: bool = False) -> Target:
    """The one that `--channel` names: by a channel, with or without its network, or by its own name.

    Opt-outs belong to a network, so whoever brings lines in has to ask for `one_network`.
    """
    listed = {f"{n.name}/{c.name}": Target(database, n, c) for n in config.networks for c in n.channels}
    found = [
        target
        for name, target in listed.items()
        if wanted is None or fold_name(wanted) in map(fold_name, (name, target.channel.name, target.channel.brain))
    ]
    if wanted and not found:
        found = list(_unlisted(database, config, wanted))
    brains, networks = {target.channel.brain for target in found}, {target.network.name for target in found}
    if len(brains) == 1 and (len(networks) == 1 or not one_network):
        return found[0]
    if not listed and not found:
        raise BletherError("the config lists no channels; add one, or name one that the bot has joined with --channel")
    problem = (
        f"there are several {'brains' if len(brains) > 1 else 'networks'}"
        if found
        else f"no channel {wanted} is set up"
    )
    raise BletherError(f"{problem}; give --channel as one of: {', '.join(listed) or 'NETWORK/#NAME'}")


def _unlisted(database: Database, config: Config, wanted: str) -> Iterator[Target]:
    """Channels that were joined from chat, or that are gone from the config but have left a brain of their own."""
    from ..store import marks, sources

    with database.reading() as connection:
        for network in config.networks:
            channel = network.channel(wanted.removeprefix(f"{network.name}/"))
            joined = marks.load(connection, network=network.name, channel=fold_name(channel.name))
            if joined or sources.find_brain(connection, channel.brain):
                yield Target(database, network, channel)

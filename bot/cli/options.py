"""The options that commands share, and what they lead to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from bot.errors import BletherError
from bot.message import fold_name

if TYPE_CHECKING:
    from bot.config.settings import Channel, Config, Network
    from bot.store.database import Database

config_option = click.option("-c", "--config", metavar="FILE", help="The settings.  [default: ./config.yaml]")
channel_option = click.option("--channel", metavar="[NETWORK/]#NAME", help="Whose brain; needed if there are several.")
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
    from bot.config.loader import load

    return load(config_path(option), offline=True)


def pick_channel(config: Config, wanted: str | None) -> tuple[Network, Channel]:
    """The channel that `--channel` names: by itself, with its network, or by its brain."""
    listed = {f"{n.name}/{c.name}": (n, c) for n in config.networks for c in n.channels}
    found = [
        (network, channel)
        for name, (network, channel) in listed.items()
        if wanted is None or fold_name(wanted) in map(fold_name, (name, channel.name, channel.brain))
    ]
    if not found and wanted:  # a channel that was joined from chat is named in full
        network_name, _, name = wanted.partition("/")
        found = [(n, n.channel(name)) for n in config.networks if n.name == network_name and name]
    if len({channel.brain for _, channel in found}) != 1:
        problem = (
            "there are several brains"
            if found
            else f"no channel {wanted} is set up"
            if wanted
            else "no channel is set up"
        )
        raise BletherError(f"{problem}; give --channel as one of: {', '.join(listed) or 'NETWORK/#NAME'}")
    return found[0]


@contextmanager
def open_brain(config: str | None, channel: str | None) -> Iterator[Target]:
    from bot.store.database import Database

    settings = load_config(config)
    picked = pick_channel(settings, channel)
    with Database(settings.database) as database:
        yield Target(database, *picked)

"""The options that commands share, and opening the config, database and brain that they name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import BletherError, StoreError
from ..message import fold_name

if TYPE_CHECKING:
    from ..brain import Brain
    from ..config.settings import Config
    from ..policy import Policy
    from ..store.database import Database

config_option = click.option("-c", "--config", metavar="FILE", help="The settings.  [default: ./config.yaml]")
channel_option = click.option(
    "--channel",
    "--brain",
    "channel",
    metavar="[NETWORK/]#NAME",
    help="A channel's brain, or a brain by name; needed if there are several.",
)
network_option = click.option("--network", metavar="NAME", help="Only the lines said on this network.")
seed_option = click.option("--seed", type=int, help="Makes the output repeatable.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def config_path(option: str | None) -> Path:
    """`-c` may stand before the command or after it."""
    return Path(option or click.get_current_context().find_root().params.get("config") or "config.yaml")


def load_config(option: str | None) -> Config:
    """The settings for a command that does not connect, and so needs no IRC password."""
    from ..config.loader import load

    return load(config_path(option), offline=True)


def open_database(settings: Config) -> Database:
    """Open the database, and do not create it if it is missing."""
    from ..store.database import Database

    return Database(settings.database, create=False)


@contextmanager
def open_brain(
    config: str | None, channel: str | None, seed: int | None = None, location: str | None = None
) -> Iterator[Brain]:
    from ..admin.renaming import may_be_renamed
    from ..brain import Brain
    from ..store.copying import open_backup
    from ..store.database import Database

    settings = load_config(config)
    with open_backup(location) if location else Database(settings.database) as database:
        if not location and may_be_renamed(database, settings):
            with suppress(StoreError):  # a read-only database can still be read
                follow_renames(database, settings, config)
        with Brain(database, pick(database, settings, channel), seed=seed) as brain:
            yield brain


def follow_renames(database: Database, settings: Config, config: str | None) -> None:
    from ..admin.renaming import reconcile

    for note in reconcile(database, settings, config_path(config)):
        click.echo(f"blether: {note}", err=True)


def pick(database: Database, config: Config, wanted: str | None, *, one_network: bool = False) -> Policy:
    """The policy of the channel that `--channel` names, as `#NAME`, as `NETWORK/#NAME` or by its brain's name.

    `one_network` refuses a name that matches several networks. An import needs this, since opt-outs are per network.
    """
    from ..admin.brains import by_brain, is_stored
    from ..policy import Policy

    listed = {f"{n.name}/{c.name}": (n, c) for n in config.networks for c in n.channels}
    found = [
        (network, channel)
        for name, (network, channel) in listed.items()
        if wanted is None or fold_name(wanted) in map(fold_name, (name, channel.name, channel.brain))
    ]
    if wanted and not found:
        unlisted = ((n, n.channel(wanted.removeprefix(f"{n.name}/"))) for n in config.networks)
        found = [each for each in unlisted if is_stored(database, *each)]
        if not found and (found := by_brain(database, config, wanted)):
            listed = {f"{n.name}/{c.brain}": (n, c) for n, c in found}
    brains, networks = {channel.brain for _, channel in found}, {network.name for network, _ in found}
    if len(brains) == 1 and (len(networks) == 1 or not one_network):
        return Policy.load(database, *found[0])
    if not listed and not found:
        raise BletherError("the config lists no channels; add one, or name one that the bot has joined with --channel")
    problem = (
        f"there are several {'brains' if len(brains) > 1 else 'networks'}"
        if found
        else f"no channel {wanted} is set up"
    )
    is_brain = wanted and not found and "#" not in wanted
    hint = "; for a new brain, first name it under `speaks_from`" if is_brain else ""
    raise BletherError(f"{problem}; give --channel as one of: {', '.join(listed) or 'NETWORK/#NAME'}{hint}")


def as_setting(kind: Any, argument: str, hint: str) -> str:
    """Validate an argument as a config setting of type `kind`. A relative path starts from the working directory."""
    from pydantic import TypeAdapter, ValidationError

    from ..config.paths import Origin

    try:
        return TypeAdapter[str](kind).validate_python(argument, context=Origin(Path.cwd()))
    except ValidationError as error:
        raise click.BadParameter(error.errors()[0]["msg"].removeprefix("Value error, "), param_hint=hint) from None


def split_channel(channel: str) -> tuple[str | None, str]:
    """Split `[NETWORK/]#NAME` into the network, or None, and the channel."""
    network, slash, name = channel.partition("/")
    return (network, name) if slash and not channel.startswith(tuple("#&+!")) else (None, channel)

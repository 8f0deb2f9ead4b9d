"""Whole brains, and the names that they are filed under."""

from typing import Any

import click

from .options import config_option, load_config


@click.command()
@click.option("--network", nargs=2, metavar="OLD NEW", help="A network's `name`, or its host if it has none.")
@click.option("--channel", nargs=2, metavar="[NETWORK/]#OLD #NEW", help="A channel, within its network.")
@config_option
def rename(network: tuple[str, str] | None, channel: tuple[str, str] | None, config: str | None) -> None:
    """Carry lines, people, opt-outs, blocks and ignores over to a new name.

    It works before or after the config is edited, and the bot may be running.
    """
    from ..brain import Database, renaming
    from ..config.values import ChannelName, Name

    if bool(network) == bool(channel):
        raise click.UsageError("give either --network OLD NEW or --channel '#OLD' '#NEW', with the quotes")
    settings = load_config(config)
    with Database(settings.database, create=False) as database:
        if network:
            old, new = network[0], _checked(Name, network[1])
            moved = renaming.rename_network(database, settings, old, new)
            outdated = any(each.name == old for each in settings.networks)
        elif channel:
            (home, old), (new_home, new) = map(_split, channel)
            if new_home not in (None, home):
                raise click.UsageError("a channel stays on its network; give the new name alone")
            moved = renaming.rename_channel(database, settings, home, old, _checked(ChannelName, new))
            outdated = any(each.listed(old) for each in settings.networks if home in (None, each.name))
    click.echo(f"Renamed {old} to {new}.")
    for origin, destination in moved.items():
        click.echo(f"The brain {origin} is now {destination}.")
    if outdated:
        click.echo(f"Now put {new} in the config, and reload the bot. Until then it stays away from {old}.")


def _split(channel: str) -> tuple[str | None, str]:
    network, slash, name = channel.partition("/")
    return (network, name) if slash and not channel.startswith(tuple("#&+!")) else (None, channel)


def _checked(kind: Any, name: str) -> str:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter[str](kind).validate_python(name)
    except ValidationError as error:
        raise click.BadParameter(error.errors()[0]["msg"].removeprefix("Value error, "), param_hint="NEW") from None

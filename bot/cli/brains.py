"""The commands that look after brains, their names and their directives."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from ..errors import BletherError
from ..wording import counted, timestamp
from .forget import by_this_user, confirm, yes_option
from .options import (
    as_setting,
    config_option,
    config_path,
    json_option,
    load_config,
    open_database,
    pick,
    split_channel,
)
from .terminal import print_records

if TYPE_CHECKING:
    from ..config.settings import Config
    from ..store.database import Database


@click.command()
@click.option("--merge", nargs=2, metavar="FROM INTO", help="Move all of a brain's lines into another, or a new one.")
@click.option("--drop", metavar="NAME", help="Erase all of a brain's lines. Opt-outs and blocks stay.")
@yes_option
@json_option
@config_option
def brains(merge: tuple[str, str] | None, drop: str | None, yes: bool, as_json: bool, config: str | None) -> None:
    """List every brain, merge two, or drop one. The bot may be running."""
    from ..store.database import Database

    if merge and drop is not None:
        raise click.UsageError("give either --merge or --drop")
    settings = load_config(config)
    with Database(settings.database) as database:
        if merge:
            _merge(
                database,
                settings,
                _full_name(database, settings, merge[0]),
                _full_name(database, settings, merge[1]),
                yes,
            )
        elif drop is not None:
            _drop(database, _full_name(database, settings, drop), yes)
        else:
            _list(database, settings, as_json)


def _full_name(database: Database, config: Config, name: str) -> str:
    """Resolve a name to a brain as `--channel` does. Keep an unknown name without a `#`: it may be a new brain."""
    from ..admin.brains import overview

    if name in overview(database, config):
        return name
    try:
        return pick(database, config, name).place.brain
    except BletherError as error:
        if name.startswith("#"):
            raise BletherError(str(error).replace("--channel", "the name")) from None
        return name


def _list(database: Database, config: Config, as_json: bool) -> None:
    from ..admin.brains import overview

    rows = []
    for name, ((lines, words, *times), channels, readers, in_use) in overview(database, config).items():
        first, last = (None if moment is None else timestamp(moment)[:10] for moment in times)
        rows.append((name, lines, words, first, last, in_use, channels, readers))
    print_records(("brain", "lines", "words", "first", "last", "in_use", "channels", "also_spoken_in"), rows, as_json)


def _merge(database: Database, config: Config, origin: str, destination: str, yes: bool) -> None:
    from ..admin.brains import merge, overview, past_retention, size
    from ..config.values import Name

    if origin == as_setting(Name, destination, "the new name"):
        raise click.UsageError("give two different brains")
    lines, before = size(database, origin), overview(database, config)
    into = destination if destination in before else f"a new brain named {destination}"
    # Refuse even with --yes: the user asked to move these lines, and the destination's retention would erase them.
    if old := past_retention(database, config, origin, destination, time.time()):
        raise BletherError(
            f"the retention of {destination} would erase {counted(old, 'line')} of {origin}; "
            "raise it, or leave the brains apart and use `speaks_from`"
        )
    confirm(f"Move the {counted(lines, 'line')} of {origin} into {into}? Brains cannot be taken apart again.", yes)
    copies = merge(database, origin, destination)
    doubles = f" It had the other {copies:,} already." if copies else ""
    click.echo(f"Moved {counted(lines - copies, 'line')} into {destination}.{doubles}")
    if before[origin].in_use:
        click.echo(f"{origin} is empty now, and still in use: name {destination} under `brain` or `speaks_from`.")


def _drop(database: Database, name: str, yes: bool) -> None:
    from ..admin.brains import drop, size
    from ..store.forgetting import ErasureKind

    confirm(f"Erase {name}, with its {counted(size(database, name), 'line')}?", yes)
    click.echo(f"Erased {counted(drop(database, name, by_this_user(ErasureKind.DROP)), 'line')}: all of {name}.")


@click.command()
@click.option("--network", nargs=2, metavar="OLD NEW", help="A network's `name`, or its host if it has none.")
@click.option("--channel", nargs=2, metavar="[NETWORK/]#OLD #NEW", help="A channel, within its network.")
@config_option
def rename(network: tuple[str, str] | None, channel: tuple[str, str] | None, config: str | None) -> None:
    """Give a network or a channel a new name.

    Lines, people, opt-outs, blocks and ignores go along. It works before or after the config is edited, and the bot
    may be running.
    """
    from ..admin import renaming
    from ..config.values import ChannelName, Name

    if bool(network) == bool(channel):
        raise click.UsageError("give either --network OLD NEW or --channel '#OLD' '#NEW', with the quotes")
    settings = load_config(config)
    with open_database(settings) as database:
        if network:
            old, new = network[0], as_setting(Name, network[1], "the new name")
            moved = renaming.rename_network(database, settings, old, new)
            outdated = any(each.name == old for each in settings.networks)
        elif channel:
            (home, old), (new_home, new) = map(split_channel, channel)
            if new_home not in (None, home):
                raise click.UsageError("a channel stays on its network; give the new name alone")
            moved = renaming.rename_channel(database, settings, home, old, as_setting(ChannelName, new, "the new name"))
            outdated = any(each.listed(old) for each in settings.networks if home in (None, each.name))
    click.echo(f"Renamed {old} to {new}.")
    for origin, destination in moved.items():
        click.echo(f"The brain {origin} is now {destination}.")
    if outdated:
        click.echo(f"Now put {new} in the config, and reload the bot. Until then it stays away from {old}.")


@click.command()
@click.argument("name", metavar="NETWORK[/#CHANNEL]")
@config_option
def unrelated(name: str, config: str | None) -> None:
    """Say that a network or channel is new, when the config is refused because it may be a renamed one."""
    from ..admin.renaming import declare_unrelated

    settings = load_config(config)
    with open_database(settings) as database:
        declare_unrelated(database, settings, config_path(config), name)
    click.echo(f"{name} starts with no lines, opt-outs or blocks of any other.")


_WITH_A_NAME = ("block", "ignore", "opt-out", "erasure", "hidden", "imitable", "setting")
_KINDS = (*_WITH_A_NAME, "quiet", "not-learning", "joined", "parted", "kicked", "renamed")


@click.command(epilog=f"KIND is one of: {', '.join(_KINDS)}.")
@click.argument("kind", type=click.Choice(_KINDS), metavar="[KIND]", required=False)
@click.argument("name", nargs=-1)
@click.option("--lift", is_flag=True, help="Lift the one that KIND and NAME pick. For an erasure, that cancels it.")
@click.option("--network", metavar="NAME", help="Only those on this network.")
@click.option("--channel", metavar="[NETWORK/]#NAME", help="Only those that hold in this channel.")
@json_option
@config_option
def directives(
    kind: str | None,
    name: tuple[str, ...],
    lift: bool,
    network: str | None,
    channel: str | None,
    as_json: bool,
    config: str | None,
) -> None:
    """List blocks, ignores, opt-outs and the like, or lift one.

    Pending erasures are among them, and what the config sets is not. The bot may be running.
    """
    from ..admin import listing

    if lift and (not kind or (kind in _WITH_A_NAME and not name)):
        raise click.UsageError("say what to lift, such as: --lift block WORDS, or --lift opt-out NICK")
    home, channel = split_channel(channel) if channel else (None, None)
    with open_database(load_config(config)) as database:
        found = listing.entries(database, kind, " ".join(name) or None, home or network, channel)
        if not lift:
            print_records(listing.Entry._fields, list(found), as_json)
            if not found and not as_json:
                click.echo("There are none.")
        elif not found:
            raise BletherError(f"there is no such {kind} directive; `blether directives` lists them")
        elif listing.lift(database, found):
            click.echo("Lifted the operator's opt-out. Their own still holds, and is theirs alone to lift.")
        else:
            click.echo("Cancelled. The nick's opt-out still holds." if kind == "erasure" else "Lifted.")

"""What people and operators have asked for: blocks, ignores, opt-outs and the like."""

import click

from ..errors import BletherError
from .display import print_records
from .options import config_option, json_option, load_config, open_database, split_channel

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

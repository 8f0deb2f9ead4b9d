"""The commands `forget` and `erasures`, and helpers for every command that erases."""

from __future__ import annotations

import os
import sys
import time
from typing import TYPE_CHECKING

import click

from ..errors import BletherError
from ..wording import counted, timestamp
from .options import (
    channel_option,
    config_option,
    follow_renames,
    json_option,
    load_config,
    network_option,
    open_database,
    pick,
)
from .terminal import print_records

if TYPE_CHECKING:
    from ..store.forgetting import Cause, Chosen, ErasureKind

yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.command()
@click.option("--nick", help="A person's lines: that nick's, and those of the account of that name.")
@network_option
@click.option("--phrase", metavar="WORDS", help="The lines that hold these words.")
@click.option("--last", metavar="SPAN", help="The lines of the latest span of time, such as 30m or 2d.")
@click.option("--opt-out", is_flag=True, help="With --nick: also learn nothing more from them.")
@click.option("--all-brains", is_flag=True, help="Look in every brain, not just in the channel's.")
@click.option("--dry-run", is_flag=True, help="Show what would be erased, and erase nothing.")
@yes_option
@channel_option
@config_option
def forget(
    nick: str | None,
    network: str | None,
    phrase: str | None,
    last: str | None,
    opt_out: bool,
    all_brains: bool,
    dry_run: bool,
    yes: bool,
    channel: str | None,
    config: str | None,
) -> None:
    """Erase the lines that meet every condition given. The bot may be running."""
    from ..brain import Brain
    from ..config.values import parse_duration
    from ..consent import opt_out_by_name
    from ..consent.people import locate
    from ..store.forgetting import Selection

    if "" in (nick, phrase, last) or not (nick or phrase or last) or (opt_out and not nick):
        raise click.UsageError("say what to forget with --nick, --phrase or --last; --opt-out goes with --nick")
    if all_brains and channel:
        raise click.UsageError("give either --channel or --all-brains")
    try:
        since = time.time() - parse_duration(last).total_seconds() if last else None
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--last") from None

    settings = load_config(config)
    with open_database(settings) as database:
        follow_renames(database, settings, config)
        # Any channel will do for --all-brains, since its settings play no part in choosing the lines.
        brain = Brain(database, "all-brains/#any" if all_brains else pick(database, settings, channel))
        where = "all brains" if all_brains else brain.name

        def find() -> tuple[str | None, Chosen]:
            home, speakers = locate(database, nick, None if all_brains else brain.name, network)
            selection = Selection(speakers=speakers, phrase=phrase, since=since)
            return home, brain.select(selection, nick, all_brains=all_brains)

        home, (lines, kind) = find()
        if dry_run:
            click.echo(f"Would erase {counted(len(lines), 'line')} from {where}.")
            return
        confirm(f"Erase {counted(len(lines), 'line')} from {where}?", yes)
        if nick and opt_out:
            homes = [home] if home else [n.name for n in (settings.networks if all_brains else [brain.policy.network])]
            for each in homes:
                opt_out_by_name(database, each, nick)
            click.echo(f"Opted out on {', '.join(homes)}.")
            _, (lines, _) = find()  # A running bot may have learned more lines before the opt-out took effect.
        erased = brain.erase(lines, by_this_user(kind))
    click.echo(f"Erased {counted(erased, 'line')} from {where}.")


@click.command()
@json_option
@config_option
def erasures(as_json: bool, config: str | None) -> None:
    """List who erased how many lines, and when.

    To mend a wrong `forget`, give its number to `import --restore`.
    """
    from ..admin.listing import history

    with open_database(load_config(config)) as database:
        found = history(database)
    rows = [
        (e.number, timestamp(e.time), e.kind, e.who or None, e.via or None, e.brains.splitlines(), e.lines)
        for e in found
    ]
    print_records(("number", "time", "kind", "who", "via", "brains", "lines"), rows, as_json)
    if not rows and not as_json:
        click.echo("Nothing has been erased.")


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise BletherError(f"{question} Nothing was changed; give --yes to go ahead")
    click.confirm(question, abort=True, err=True)


def by_this_user(kind: ErasureKind) -> Cause:
    import getpass

    from ..store.forgetting import Cause

    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = f"uid {os.getuid()}"
    return Cause(kind, user, "command line")

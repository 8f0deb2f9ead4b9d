"""Erasing lines from the command line."""

import time

import click

from ..wording import counted
from .erasures import by_this_user, confirm, yes_option
from .options import channel_option, config_option, follow_renames, load_config, network_option, open_database, pick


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
    from ..brain import Brain, Selection
    from ..brain.consent import opt_out_by_name
    from ..brain.erasures import ErasureKind
    from ..brain.people import locate
    from ..brain.policy import Policy
    from ..config.durations import parse_duration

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
        first = settings.networks[0]
        policy = Policy.load(database, first, first.channel("")) if all_brains else pick(database, settings, channel)
        brain = Brain(database, policy)
        where = "all brains" if all_brains else brain.name

        def find() -> tuple[str | None, list[int]]:
            home, speakers = locate(database, nick, None if all_brains else brain.name, network)
            return home, brain.select(Selection(speakers=speakers, phrase=phrase, since=since), all_brains=all_brains)

        home, lines = find()
        if dry_run:
            click.echo(f"Would erase {counted(len(lines), 'line')} from {where}.")
            return
        confirm(f"Erase {counted(len(lines), 'line')} from {where}?", yes)
        if nick and opt_out:
            homes = [home] if home else [n.name for n in (settings.networks if all_brains else [policy.network])]
            for each in homes:
                opt_out_by_name(database, each, nick)
            click.echo(f"Opted out on {', '.join(homes)}.")
            _, lines = find()  # a running bot may have learned more until now
        kind = ErasureKind.PHRASE if phrase else ErasureKind.NICK if nick else ErasureKind.LAST
        erased = brain.erase(lines, by_this_user(kind), scrub=True)
    click.echo(f"Erased {counted(erased, 'line')} from {where}.")

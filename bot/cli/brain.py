"""Talking to a brain, describing it and making it forget, with no network."""

from __future__ import annotations

import sys
import time

import click

from bot.cli.display import print_json, print_table
from bot.cli.options import channel_option, config_option, json_option, open_brain, seed_option
from bot.errors import BletherError
from bot.wording import counted


@click.command()
@click.argument("words", nargs=-1)
@click.option("--batch", is_flag=True, help="Answer each line of standard input.")
@seed_option
@channel_option
@config_option
def say(words: tuple[str, ...], batch: bool, seed: int | None, channel: str | None, config: str | None) -> None:
    """Print a reply, with WORDS in it where the brain knows them."""
    from random import Random

    from bot.chat.solo import Solo

    if batch and words:
        raise click.UsageError("give either WORDS or --batch")
    with open_brain(config, channel) as target, Solo(*target, Random(seed)) as solo:
        for prompt in sys.stdin if batch else [" ".join(words)]:
            click.echo(solo.reply(prompt, insist=not batch))


@click.command()
@seed_option
@channel_option
@config_option
def chat(seed: int | None, channel: str | None, config: str | None) -> None:
    """Talk to a brain in the terminal. It learns nothing from this."""
    from random import Random

    from bot.chat.solo import Solo
    from bot.cli.terminal import typed_lines

    with open_brain(config, channel) as target, Solo(*target, Random(seed)) as solo:
        click.echo(f"Talking to {target.channel.brain}, which learns nothing from this. Ctrl-D ends.", err=True)
        for line in typed_lines("> "):
            click.echo(solo.reply(line))
            solo.thread.topic.append(line)


@click.command()
@click.option("--nick", help="A person's lines: that nick's, and those of the account of that name.")
@click.option("--phrase", metavar="WORDS", help="The lines that hold these words.")
@click.option("--last", metavar="SPAN", help="The lines of the latest span of time, such as 30m or 2d.")
@click.option("--opt-out", is_flag=True, help="With --nick: also learn nothing more from them.")
@click.option("--all-brains", is_flag=True, help="Look in every brain, not just in the channel's.")
@click.option("--dry-run", is_flag=True, help="Show what would be erased, and erase nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@channel_option
@config_option
def forget(
    nick: str | None,
    phrase: str | None,
    last: str | None,
    opt_out: bool,
    all_brains: bool,
    dry_run: bool,
    yes: bool,
    channel: str | None,
    config: str | None,
) -> None:
    """Erase the lines that meet every condition given, for good. The bot may be running."""
    from bot.chat.consent import opt_out_by_name
    from bot.chat.people import find_person
    from bot.config.durations import parse_duration
    from bot.store.forgetting import Selection, choose, erase, scrub

    if "" in (nick, phrase, last) or not (nick or phrase or last) or (opt_out and not nick):
        raise click.UsageError("say what to forget with --nick, --phrase or --last; --opt-out goes with --nick")
    try:
        since = time.time() - parse_duration(last).total_seconds() if last else None
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--last") from None

    with open_brain(config, channel) as (database, network, target):
        brain = None if all_brains else target.brain

        def find() -> list[int]:
            with database.reading() as connection:
                people = find_person(connection, network.name, nick) if nick else None
                return choose(connection, Selection(brain, speakers=people, phrase=phrase, since=since))

        where = brain or "all brains"
        if dry_run:
            click.echo(f"Would erase {counted(len(find()), 'line')} from {where}.")
            return
        if not yes:
            question = f"Erase {counted(len(find()), 'line')} from {where}, for good?"
            if not sys.stdin.isatty():
                raise BletherError(f"{question} Nothing was erased; give --yes to go ahead")
            click.confirm(question, abort=True, err=True)
        if nick and opt_out:
            with database.writing() as connection:
                opt_out_by_name(connection, network.name, nick)
        erased = erase(database, find(), for_good=True)
        scrub(database)
    click.echo(
        f"Erased {counted(erased, 'line')} from {where}." + (f" They are opted out on {network.name}." * opt_out)
    )


@click.command()
@json_option
@channel_option
@config_option
def stats(as_json: bool, channel: str | None, config: str | None) -> None:
    """Describe a brain: its size, and where its lines came from."""
    from bot.store.stats import describe, size

    with open_brain(config, channel) as (database, _, target), database.reading() as connection:
        found, taken = describe(connection, target.brain), size(connection)
    sources = [(f"{o.network}/{o.channel}", "live" if o.live else "import", o.lines) for o in found.origins]
    headers = ("channel", "source", "lines")
    if as_json:
        figures = {key: value for key, value in found._asdict().items() if key != "origins"}
        listed = [dict(zip(headers, source, strict=True)) for source in sources]
        print_json({"brain": target.brain, **figures, "database_bytes": taken, "sources": listed})
        return
    rows = [
        ("lines", found.lines),
        ("distinct words", found.words),
        ("words seen once", f"{found.seen_once:.1%}"),
        ("bigrams", found.bigrams),
        ("speakers", found.speakers),
        ("whole database", f"{taken / 1e6:,.1f} MB"),
    ]
    print_table(("brain", target.brain), rows)
    if sources:
        click.echo()
        print_table(headers, sources)

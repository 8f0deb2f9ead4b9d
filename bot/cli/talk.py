"""Talking to a brain and describing it, with no network."""

import click

from ..errors import BletherError
from .options import channel_option, config_option, json_option, open_brain, seed_option
from .terminal import piped_lines, print_json, print_table, typed_lines


@click.command()
@click.argument("words", nargs=-1)
@click.option("--batch", is_flag=True, help="Answer each line of standard input.")
@seed_option
@channel_option
@config_option
def say(words: tuple[str, ...], batch: bool, seed: int | None, channel: str | None, config: str | None) -> None:
    """Print a reply, with WORDS in it where the brain knows them."""
    from ..brain.replying import UNHEARD
    from ..filters.grave import fixed_reply

    if batch and words:
        raise click.UsageError("give either WORDS or --batch")
    with open_brain(config, channel, seed) as brain:
        for prompt in piped_lines() if batch else [" ".join(words)]:
            reply = brain.reply(prompt, insist=not batch)
            if reply and words and not fixed_reply(prompt, brain.policy.settings) and brain.leaves_out(prompt, reply):
                click.echo(f"blether: {UNHEARD}", err=True)
            click.echo(reply or brain.excuse())


@click.command()
@click.option("--learn", is_flag=True, help="Learn what is typed, as text with no author: anyone may hear it back.")
@seed_option
@channel_option
@config_option
def chat(learn: bool, seed: int | None, channel: str | None, config: str | None) -> None:
    """Talk to a brain in the terminal. Without --learn, it learns nothing from this."""
    from ..chat.addressing import without_name
    from ..message import fold_name

    with open_brain(config, channel, seed) as brain:
        if learn and not brain.policy.learning:
            raise BletherError(f"learning is off for {brain.name}, by the `learn` setting or by !learning off")
        learns = "what you type" if learn else "nothing from this"
        click.echo(f"Talking to {brain.name}, which learns {learns}. Ctrl-D ends.", err=True)
        for line in typed_lines("> "):
            prompt = without_name(line, brain.policy.network.nick, fold_name)
            text = line if prompt is None else prompt
            click.echo(brain.reply(text, nick="") or brain.excuse())
            # The line is learned afterwards, or it could be its own answer.
            if learn and not brain.input_filter.is_for_a_bot(text):
                brain.learn(text)


@click.command()
@json_option
@channel_option
@config_option
def stats(as_json: bool, channel: str | None, config: str | None) -> None:
    """Describe a brain: its size, and where its lines came from."""
    from ..admin.brains import bytes_taken

    with open_brain(config, channel) as brain:
        found, taken = brain.stats(), bytes_taken(brain.database)
    sources = [
        (f"{o.network}/{o.channel}".removesuffix("/"), "live" if o.live else "import", o.lines) for o in found.origins
    ]
    headers = ("channel", "source", "lines")
    if as_json:
        figures = {key: value for key, value in found._asdict().items() if key != "origins"}
        listed = [dict(zip(headers, source, strict=True)) for source in sources]
        print_json({"brain": brain.name, **figures, "database_bytes": taken, "sources": listed})
        return
    rows = [
        ("lines", found.lines),
        ("distinct words", found.words),
        ("words seen once", f"{found.seen_once:.1%}"),
        ("bigrams", found.bigrams),
        ("speakers", found.speakers),
        ("whole database", f"{taken / 1e6:,.1f} MB"),
    ]
    print_table(("brain", brain.name), rows)
    if sources:
        click.echo()
        print_table(headers, sources)

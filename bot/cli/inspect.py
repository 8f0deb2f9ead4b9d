"""Looking inside the chain. None of these commands changes a brain."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import BletherError
from ..markov.tokens import EDGE, END, START, fold, join, split
from ..message import strip_formatting
from .options import channel_option, config_option, json_option, open_brain, seed_option
from .terminal import print_json, print_json_strings, print_records, print_table

if TYPE_CHECKING:
    from numpy.random import Generator

    from ..brain import Brain
    from ..markov.evaluation import Split

_MOST_TYPED = 200  # words on the command line
_MOST_HELD = 2_500_000  # the most words that are loaded into memory, unless --lines asks for more
_LONGEST_HELD = 8  # the longest --context for the commands that build an n-gram model in memory
_WORDS_A_ROUND = 10_000_000  # the most words that one round of walks may produce
_TABLE_ROWS = 20
_PICTURES = (".png", ".svg", ".pdf")


def _typed(_context: click.Context, _parameter: click.Parameter, words: Sequence[str]) -> list[str]:
    text = os.fsencode(" ".join(words)).decode(errors="replace")
    pieces = split(" ".join(map(strip_formatting, text.splitlines())))
    if len(pieces) > _MOST_TYPED:
        raise click.BadParameter(f"give at most {_MOST_TYPED} words")
    return pieces


def _picture(_context: click.Context, _parameter: click.Parameter, path: Path | None) -> Path | None:
    """Check that a plot can be drawn, before the slow work starts."""
    if path and path.suffix.lower() not in _PICTURES:
        raise click.BadParameter(f"the name must end in one of {', '.join(_PICTURES)}")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if path and not find_spec("matplotlib"):
        raise BletherError("--plot needs an extra: install blether with `pip install '.[plot]'`")
    return path


def _share(_context: click.Context, _parameter: click.Parameter, share: float) -> float:
    if not 0 <= share <= 1:  # click's own range lets nan through
        raise click.BadParameter("give a share from 0 to 1, such as 0.1")
    return share


def _context_option(most: int | None = None) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    kind = click.IntRange(0, most)
    return click.option("--context", type=kind, default=1, show_default=True, help="Words that the chain looks back.")


_words_argument = click.argument("words", nargs=-1, callback=_typed)
_start_option = click.option("--start", is_flag=True, help="WORDS open a line; without this they may stand anywhere.")
_lines_option = click.option(
    "--lines", type=click.IntRange(2), help=f"Use this many of the newest lines.  [default: up to {_MOST_HELD:,} words]"
)
_split_seed_option = click.option(
    "--seed", default=0, show_default=True, help="Picks the held-out lines and the walks."
)
_plot_option = click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), callback=_picture, help="Also draw a PNG, SVG or PDF."
)


@click.command("next")
@_words_argument
@click.option("--context", type=click.IntRange(0), help="Words that the chain looks back.  [default: all of WORDS]")
@_start_option
@click.option("--top", type=click.IntRange(1), help=f"Rows to show.  [default: {_TABLE_ROWS}, or all as JSON]")
@json_option
@channel_option
@config_option
def next_words(
    words: list[str],
    context: int | None,
    start: bool,
    top: int | None,
    as_json: bool,
    channel: str | None,
    config: str | None,
) -> None:
    """Show what follows WORDS, with counts and probabilities.

    With no WORDS, show how lines start.
    """
    opening = _opening(words, start)
    wanted = _context(opening, len(opening) if context is None else context)
    with open_brain(config, channel) as brain:
        counts = brain.transitions(wanted)
        if not counts:
            _note(_why_nothing(brain, wanted))
    total = sum(count for _, count in counts)
    rows = [(word or END, count, count / total) for word, count in counts[: top or (None if as_json else _TABLE_ROWS)]]
    print_records(("word", "count", "probability"), rows, as_json)
    if len(rows) < len(counts):
        _note(f"showing {len(rows):,} of {len(counts):,}; --top shows more")


@click.command()
@_words_argument
@_context_option()
@_start_option
@click.option("--count", type=click.IntRange(0), default=1, show_default=True, help="Walks to print.")
@click.option("--max-words", type=click.IntRange(1, 2000), default=200, show_default=True, help="Cut a walk off here.")
@json_option
@seed_option
@channel_option
@config_option
def sample(
    words: list[str],
    context: int,
    start: bool,
    count: int,
    max_words: int,
    as_json: bool,
    seed: int | None,
    channel: str | None,
    config: str | None,
) -> None:
    """Print plain, unfiltered walks that continue WORDS."""
    with open_brain(config, channel) as brain:
        walks = _walks(brain, _opening(words, start), context, count, max_words, seed)
        if as_json:
            print_json_strings(walks)
        else:
            for walk in walks:
                click.echo(walk)


def _walks(
    brain: Brain, opening: list[str], context: int, count: int, max_words: int, seed: int | None
) -> Iterator[str]:
    """Yield walks in batches, with no transaction open meanwhile, or a stalled pipe would make SQLite's WAL grow."""
    from random import Random

    from ..markov.walks import TOGETHER, Walker

    rng, size = Random(seed), TOGETHER * max(1, _WORDS_A_ROUND // TOGETHER // max_words)
    for done in range(0, count or 1, size):
        with brain.walk_index() as index:
            walker = Walker(index, rng)
            if not walker.knows(wanted := _context(opening, context)):
                raise BletherError(_why_nothing(brain, wanted))
            walks = list(walker.walks(opening, context, min(size, count - done), max_words))
        yield from walks


@click.command()
@click.argument("text", nargs=-1, required=True, callback=_typed)
@_context_option(_LONGEST_HELD)
@_lines_option
@json_option
@channel_option
@config_option
def score(
    text: list[str], context: int, lines: int | None, as_json: bool, channel: str | None, config: str | None
) -> None:
    """Show the probability of TEXT as a whole line, word by word."""
    from ..markov import evaluation

    if not text:
        raise click.BadParameter("it holds no words", param_hint="TEXT")
    steps = evaluation.score(_newest(config, channel, lines), join(text), context)
    steps = [step._replace(word=step.word or END) for step in steps]
    totals = {name: _product([getattr(step, name) for step in steps]) for name in ("maximum_likelihood", "kneser_ney")}
    if as_json:
        print_json({"context": context, "words": [step._asdict() for step in steps], **totals})
        return
    print_records(evaluation.Step._fields, steps, as_json)
    click.echo()
    rows = [(name.replace("_", " "), *total.values()) for name, total in totals.items()]
    print_table(("whole line", "probability", "bits", "perplexity"), rows)


@click.command()
@_lines_option
@_split_seed_option
@_plot_option
@json_option
@channel_option
@config_option
def evaluate(
    lines: int | None, seed: int, plot: Path | None, as_json: bool, channel: str | None, config: str | None
) -> None:
    """Measure what each context length from 0 to 4 buys and costs."""
    from ..markov import evaluation

    rows = list(evaluation.evaluate(*_held_out(_newest(config, channel, lines), seed)))
    print_records(evaluation.Evaluation._fields, rows, as_json)
    if plot:
        from .plots import plot_evaluation

        plot_evaluation(rows, plot)


@click.command()
@click.option("--generations", type=click.IntRange(1, 1000), default=10, show_default=True, help="Rounds of training.")
@click.option("--keep", default=0.1, show_default=True, callback=_share, help="Human lines' share in the second run.")
@_context_option(_LONGEST_HELD)
@click.option("--lines", type=click.IntRange(2), default=20_000, show_default=True, help="Use the newest lines.")
@_split_seed_option
@_plot_option
@json_option
@channel_option
@config_option
def collapse(
    generations: int,
    keep: float,
    context: int,
    lines: int,
    seed: int,
    plot: Path | None,
    as_json: bool,
    channel: str | None,
    config: str | None,
) -> None:
    """Show what a chain loses by learning its own output.

    It runs twice, with no human lines kept and with a share kept. The brain is not changed.
    """
    from ..markov import evaluation

    split, rng = _held_out(_newest(config, channel, lines), seed)
    rows = [row for kept in sorted({0.0, keep}) for row in evaluation.collapse(split, context, generations, kept, rng)]
    print_records(evaluation.Generation._fields, rows, as_json)
    if plot:
        from .plots import plot_collapse

        plot_collapse(rows, plot)


def _opening(pieces: list[str], start: bool) -> list[str]:
    return [EDGE, *pieces] if start or not pieces else pieces


def _context(opening: Sequence[str], length: int) -> tuple[str, ...]:
    from ..markov.walks import context_of

    return context_of([fold(piece) for piece in opening], length)


def _why_nothing(brain: Brain, context: Sequence[str]) -> str:
    if next(brain.newest_first(), None) is None:
        return _empty(brain)
    hint = "; a shorter --context may find more" if len(context) > 1 else ""
    return f'{brain.name} has never learned "{" ".join(word or START for word in context)}"{hint}'


def _empty(brain: Brain) -> str:
    return f"{brain.name} has no lines to draw on; `blether import` brings some"


def _newest(config: str | None, channel: str | None, lines: int | None) -> list[str]:
    texts: list[str] = []
    room = lines or _MOST_HELD
    with open_brain(config, channel) as brain:
        for text in brain.newest_first():
            room -= 1 if lines else len(split(text))
            if room < 0:
                _note(f"using only the newest {len(texts):,} lines; --lines takes more")
                break
            texts.append(text)
    if not texts:
        raise BletherError(_empty(brain))
    return texts


def _held_out(texts: Sequence[str], seed: int) -> tuple[Split, Generator]:
    from numpy.random import default_rng

    from ..markov.evaluation import hold_out

    if len(texts) < 2:
        raise BletherError("the brain has only one line; this needs one to learn from and one to hold out")
    rng = default_rng(abs(seed))
    split = hold_out(texts, rng)
    held = int((split.held_out[1:] == 0).sum())
    _note(f"lines: {len(texts) - held:,} to learn from, {held:,} held out")
    return split, rng


def _product(chances: Sequence[float]) -> dict[str, float | None]:
    """Multiply probabilities. The bits stay exact even if the product is too small for a float."""
    if 0 in chances:
        return {"probability": 0.0, "bits": None, "perplexity": None}
    bits = sum(math.log2(1 / chance) for chance in chances)
    return {"probability": math.prod(chances), "bits": bits, "perplexity": 2 ** (bits / len(chances))}


def _note(text: str) -> None:
    click.echo(f"blether: {text}", err=True)

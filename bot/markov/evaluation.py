"""How well the chain predicts text, and what it loses by learning its own output.

`collapse` follows Shumailov et al., Nature 631 (2024): each generation learns what the last generation wrote.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .corpus import Numbers, encode
from .ngrams import Model, perplexity

LENGTHS = range(5)
_SAMPLES = 5000  # how many walks are generated to measure the share that repeat a training line


class Split(NamedTuple):
    """Training tokens and held-out tokens. Words numbered `vocabulary` and up occur only in `held_out`."""

    training: Numbers
    held_out: Numbers
    vocabulary: int
    words: list[str]


class Step(NamedTuple):
    word: str
    times: int  # how often the word followed its context
    out_of: int
    maximum_likelihood: float
    kneser_ney: float


class Evaluation(NamedTuple):
    context: int
    perplexity: float
    unknown_rate: float
    ngrams: int
    quote_rate: float


def split_of(training: Sequence[str], held_out: Sequence[str]) -> Split:
    words, tokens = encode([*training, *held_out])
    edge = np.flatnonzero(tokens == 0)[len(training)]
    return Split(tokens[: edge + 1], tokens[edge:], int(tokens[: edge + 1].max()) + 1, words)


def hold_out(texts: Sequence[str], rng: np.random.Generator) -> Split:
    """Hold out a random tenth of the lines, and at least one line. `texts` must have two lines or more."""
    shuffled = [texts[index] for index in rng.permutation(len(texts)).tolist()]
    tenth = max(1, len(texts) // 10)
    return split_of(shuffled[tenth:], shuffled[:tenth])


def score(texts: Sequence[str], sentence: str, length: int) -> list[Step]:
    """The factors of a sentence's probability by the chain rule. The last is for the end of the line."""
    training, tokens, vocabulary, words = split_of(texts, [sentence])
    model = Model(training, length, vocabulary)
    columns = (tokens[1:], *model.counts(tokens), model.likelihood(tokens), model.smoothed(tokens))
    return [Step(words[word], *rest) for word, *rest in zip(*(column.tolist() for column in columns), strict=True)]


def evaluate(split: Split, rng: np.random.Generator) -> Iterator[Evaluation]:
    held_words = split.held_out[split.held_out != 0]
    unknown = float(np.mean(held_words >= split.vocabulary))
    learned = set(_lines(split.training))
    for length in LENGTHS:
        model = Model(split.training, length, split.vocabulary)
        quotes = sum(line in learned for line in _lines(model.generate(_SAMPLES, rng)))
        yield Evaluation(
            length, perplexity(model.smoothed(split.held_out)), unknown, model.distinct(), quotes / _SAMPLES
        )
        del model  # Free it before the next model is built.


def _lines(tokens: Numbers) -> Iterator[bytes]:
    return (tokens[start:end].tobytes() for start, end in pairwise(np.flatnonzero(tokens == 0).tolist()))


class Generation(NamedTuple):
    kept: float
    generation: int
    vocabulary: int
    rare_words: int  # how many of the words that people said only once are still in the vocabulary
    entropy: float
    perplexity: float


def collapse(
    split: Split, length: int, generations: int, kept: float, rng: np.random.Generator
) -> Iterator[Generation]:
    """Generation 0 learns the human lines. Later ones learn the previous one's output, with a share `kept` human."""
    human = tokens = split.training
    lines = int(np.count_nonzero(human[1:] == 0))
    originals = round(kept * lines)
    rare = np.bincount(human) == 1
    for number in range(generations + 1):
        # Smoothing spans the human vocabulary throughout, so perplexities can be compared.
        model = Model(tokens, length, split.vocabulary)
        alive = np.bincount(tokens, minlength=split.vocabulary) > 0
        surprise = perplexity(model.smoothed(split.held_out))
        yield Generation(kept, number, int(alive[1:].sum()), int(alive[rare].sum()), model.entropy(), surprise)
        if number < generations:
            chosen = rng.permutation(lines) < originals
            tokens = np.concatenate([model.generate(lines - originals, rng), _only(human, chosen)])


def _only(tokens: Numbers, chosen: NDArray[np.bool]) -> Numbers:
    """The tokens of the chosen lines, with a line boundary (0) after each line."""
    return tokens[1:].compress(chosen[np.cumsum(tokens[:-1] == 0) - 1])

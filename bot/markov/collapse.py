"""Recursive training, after Shumailov et al., Nature 631 (2024): each generation learns what the last one wrote."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .corpus import Numbers
from .evaluation import Split
from .ngrams import Model, perplexity


class Generation(NamedTuple):
    kept: float
    generation: int
    vocabulary: int
    rare_words: int  # of those that people said once
    entropy: float
    perplexity: float


def collapse(
    split: Split, length: int, generations: int, kept: float, rng: np.random.Generator
) -> Iterator[Generation]:
    """Generation 0 learns the human lines. In each later one, the share `kept` is a fresh draw from those."""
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
    """The chosen lines, each with the edge that ends it."""
    return tokens[1:].compress(chosen[np.cumsum(tokens[:-1] == 0) - 1])

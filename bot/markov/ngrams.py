"""An n-gram model in memory: counts, two estimates of probability, and lines drawn in bulk.

Text is an array of word numbers, as in a `Corpus`. Every token but the first is predicted, so the end of a line counts
as a word. A context that reaches back past the start of its line is padded with line starts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .corpus import Numbers

Reals = NDArray[np.float64]

DISCOUNT = 0.75
_UNSEEN = -1


class _Table(NamedTuple):
    """The distinct n-grams of one length. A key packs a context's number, as `_contexts` gives it, with a word."""

    keys: Numbers
    counts: Numbers
    tails: Numbers  # for each n-gram, the row of its last n-1 words in the table of the next shorter n-grams


class _Found(NamedTuple):
    """For each token of some text, its context's number and its n-gram's row in one table, or `_UNSEEN`."""

    table: _Table
    contexts: Numbers
    rows: Numbers

    def own(self, weights: Numbers) -> Numbers:
        """The weight of each token's n-gram."""
        return np.where(self.rows == _UNSEEN, 0, weights[self.rows])

    def total(self, weights: Numbers) -> Numbers:
        """The weight of all n-grams that share each token's context."""
        totals = np.bincount(self.table.keys >> 32, weights, minlength=self.contexts.max() + 1).astype(np.int64)
        return np.where(self.contexts == _UNSEEN, 0, totals[self.contexts])


class Model:
    """An n-gram model that is trained on `tokens`, with contexts of `length` words.

    Smoothing covers `vocabulary` words, which include the line boundary, and one more that stands for any unknown word.
    """

    def __init__(self, tokens: Numbers, length: int, vocabulary: int) -> None:
        self._words, self._vocabulary = tokens[1:], vocabulary
        self._tables: list[_Table] = []
        rows = None
        for _ in range(length + 1):
            self._contexts, shorter = _contexts(tokens, rows), rows
            keys, rows, counts = np.unique(self._contexts << 32 | self._words, return_inverse=True, return_counts=True)
            tails = np.zeros_like(keys)
            tails[rows] = 0 if shorter is None else shorter
            self._tables.append(_Table(keys, counts, tails))

    def distinct(self) -> int:
        """How many different n-grams of full length there are."""
        return len(self._tables[-1].keys)

    def counts(self, tokens: Numbers) -> tuple[Numbers, Numbers]:
        """For each predicted token, how often it followed its context, and how often that context was seen."""
        *_, found = self._find(tokens)
        return found.own(found.table.counts), found.total(found.table.counts)

    def likelihood(self, tokens: Numbers) -> Reals:
        """Each predicted token's probability by maximum likelihood: 0 after a context that was never seen."""
        times, total = self.counts(tokens)
        return times / np.maximum(total, 1)

    def smoothed(self, tokens: Numbers) -> Reals:
        """Each predicted token's probability by interpolated Kneser-Ney."""
        # Below the full length, an n-gram weighs as much as the number of different words that came before it.
        weights = [*(np.bincount(table.tails) for table in self._tables[1:]), self._tables[-1].counts]
        chances = np.full(len(tokens) - 1, 1 / (self._vocabulary + 1))
        for found, weight in zip(self._find(tokens), weights, strict=True):
            total, followers = found.total(weight), found.total(np.ones_like(weight))
            mixed = np.maximum(found.own(weight) - DISCOUNT, 0) + DISCOUNT * followers * chances
            np.divide(mixed, total, out=chances, where=total > 0)
        return chances

    def entropy(self) -> float:
        """The conditional entropy of the next word given its context, in bits."""
        keys, counts, _ = self._tables[-1]
        totals = np.bincount(keys >> 32, counts)[keys >> 32]
        return float(np.average(np.log2(totals / counts), weights=counts))

    def generate(self, count: int, rng: np.random.Generator) -> Numbers:
        """The tokens of `count` plain walks, each to the end of its line."""
        places, sizes = np.argsort(self._contexts, kind="stable"), np.bincount(self._contexts)
        starts = np.cumsum(sizes) - sizes
        walks, contexts = np.arange(count), np.zeros(count, np.int64)
        owners, words = [np.array([-1])], [np.array([0])]
        while len(walks):
            drawn = places[starts[contexts] + rng.integers(sizes[contexts])]
            owners.append(walks)
            words.append(self._words[drawn])
            going = words[-1] != 0
            walks, contexts = walks[going], self._contexts[drawn[going] + 1]
        return np.concatenate(words)[np.argsort(np.concatenate(owners), kind="stable")]

    def _find(self, tokens: Numbers) -> Iterator[_Found]:
        rows = None
        for table in self._tables:
            contexts = _contexts(tokens, rows)
            keys = contexts << 32 | tokens[1:]
            rows = table.keys.searchsorted(keys)
            rows[table.keys.take(rows, mode="clip") != keys] = _UNSEEN
            yield _Found(table, contexts, rows)


def _contexts(tokens: Numbers, shorter: Numbers | None) -> Numbers:
    """Number each predicted token's context: 1 + the preceding n-gram's row in `shorter`, or 0 if there is none."""
    contexts = np.zeros(len(tokens) - 1, np.int64)
    if shorter is not None:
        contexts[1:] = np.where(shorter[:-1] == _UNSEEN, _UNSEEN, shorter[:-1] + 1)
        contexts[tokens[:-1] == 0] = 0
    return contexts


def perplexity(chances: Reals) -> float:
    return float(np.exp2(-np.log2(chances).mean()))

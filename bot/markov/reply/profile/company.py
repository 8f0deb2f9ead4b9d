"""A word's *company* is a unit vector of the common words that stand beside it. All nouns keep like company."""

import numpy as np

from ...corpus import Numbers
from ..texts import Flags, Texts, Values, distinct
from .vocabulary import Vocabulary

_ANCHORS = 64  # common words that are told apart; one more stands for the rest
_SIDE = _ANCHORS + 1
_SHARED = 0.8  # of what all topical words have in common, which says nothing about any slot


class Company:
    def __init__(self, texts: Texts, numbers: Numbers, topical: Flags, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._anchors = np.full(vocabulary.size, _ANCHORS)
        commonest = np.argsort(-np.bincount(numbers, ~topical), kind="stable")[:_ANCHORS]
        self._anchors[commonest] = np.arange(len(commonest))
        recurs = np.bincount(numbers, minlength=vocabulary.size) > 1
        self._rows = np.where(recurs, np.cumsum(recurs), 0)  # row 0 is empty, for the words that were seen once

        counts = self._count(texts, numbers, self._rows[numbers], self._rows.max() + 1)
        counts[0] = 0
        self._scale = 1 / np.sqrt(1 + counts.sum(axis=0))
        vectors, subjects = unit(np.sqrt(counts * self._scale)), distinct(self._rows[numbers[topical]])
        beside = unit(np.sqrt(counts[subjects]).T @ vectors[subjects])
        self._expected: Values = unit(beside - _SHARED * unit(vectors[subjects].sum(axis=0)))
        self._vectors = vectors.astype(np.float16)

    def __getitem__(self, keys: Numbers) -> Values:
        return self._vectors[self._rows[self._vocabulary.numbers(keys)]].astype(np.float32)

    def within(self, texts: Texts, groups: Numbers, size: int) -> Values:
        """That of each group of places in other texts, which may show more of a rare word than the sample does."""
        return unit(np.sqrt(self._count(texts, self._vocabulary.numbers_in(texts), groups, size) * self._scale))

    def after(self, keys: Numbers) -> Values:
        """The mean company of the topical words that follow each word."""
        return self._expected.take(self._anchors[self._vocabulary.numbers(keys)], axis=0)

    def before(self, keys: Numbers) -> Values:
        return self._expected[_SIDE:].take(self._anchors[self._vocabulary.numbers(keys)], axis=0)

    def _count(self, texts: Texts, numbers: Numbers, groups: Numbers, size: int) -> Values:
        """How often each anchor stands before and after the places of each group. A pause counts as the edge."""
        anchors = self._anchors[numbers]
        before = np.where(texts.before, np.roll(anchors, 1), anchors[0])
        after = np.where(texts.after, np.roll(anchors, -1), anchors[0]) + _SIDE
        cells = (groups * 2 * _SIDE + np.stack([before, after])).ravel()
        return np.bincount(cells, minlength=size * 2 * _SIDE).reshape(size, -1).astype(np.float32)


def unit(vectors: Values) -> Values:
    return np.divide(vectors, np.sqrt(alike(vectors, vectors))[..., None] + 1e-6)


def alike(these: Values, those: Values) -> Values:
    """The dot product of each pair of rows."""
    return np.asarray(np.vecdot(these, those))

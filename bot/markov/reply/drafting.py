"""Scoring splices, and writing out the best as drafts."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from .keywords import Keyword
from .pool import Places, Pool, Values
from .splicing import Measures, Sheet, Splices, splice
from .values import Style

# A text that holds every keyword gains 1, and more for each that is required.
_REQUIRED = 2.5
# Against that stand:
_SEAM = 0.9  # divided by its overlap, so a seam of one word costs far more than one of two
_STRANGE = 1.5  # the mean strangeness of its words
_LOPSIDED = 1.0  # the share of its words that come from one line, above _MOST_FROM_ONE
_DOUBLED = 0.15  # the keywords that it has twice
_MISMATCHED = 0.08  # starting as a question and ending as a statement, or the reverse
_RUN_ON = 0.15  # as in "i have a new card is broken"
_LENGTH = 0.15  # missing the length aimed at by that whole length
_RULED_OUT = 100.0  # an unwanted word, a length out of bounds, an echo, a piece of one line
_LUCK = 1.5  # the most that a sentence is handicapped, over the root of their number: few need more to vary

_MOST_FROM_ONE = 0.75
_USUAL_LENGTH = 0.3  # of the way from the least to the most: chat is mostly short
ECHO = 0.65  # the share of words from the prompt at which a text is the prompt again

_KEPT = 200
_REGROWN = 30
_ROUNDS = 3


class Draft(NamedTuple):
    places: Places
    score: float
    keywords: int  # as bits
    costs: float  # of its seams, and the handicaps of its sentences


class _Stock(NamedTuple):
    """Drafts laid out to be spliced."""

    sheet: Sheet
    costs: Values


class Drafter:
    def __init__(self, pool: Pool, keywords: Sequence[Keyword], style: Style, rng: Random) -> None:
        self._pool, self._style = pool, style
        self._luck = np.random.default_rng(rng.getrandbits(64))
        least, most = style.min_words, style.max_words
        self._aim = rng.triangular(least, most, least + _USUAL_LENGTH * (most - least))
        self._required = sum(keyword.required << bit for bit, keyword in enumerate(keywords))
        self._weights = np.zeros(1)  # of each set of keywords
        for keyword in keywords:
            self._weights = np.concatenate([self._weights, self._weights + keyword.weight])

    def learned(self) -> list[Draft]:
        """The pool's sentences as they are."""
        starts = [sentence[0] for sentence in self._pool.sentences]
        bits = np.bitwise_or.reduceat(self._pool.keywords, starts)
        scores = self._score(Measures(bits, *np.add.reduceat(self._pool.amounts, starts, axis=1)))
        # Luck falls on sentences and not on seams, so replies vary in what they say and not in how well.
        handicaps = self._luck.uniform(0, _LUCK / len(starts) ** 0.5, len(starts))
        columns = (scores - handicaps, bits, handicaps)
        return list(map(Draft, self._pool.sentences, *(column.tolist() for column in columns)))

    def spliced(self, learned: Sequence[Draft]) -> list[Draft]:
        """New texts, best first. The best are spliced again, at either end, while the very best will not do."""
        sentences = self._stock(learned)
        drafts = self._splice(sentences, sentences)
        for _ in range(_ROUNDS):
            if not drafts or self._will_do(drafts[0]):
                break
            best = self._stock(drafts[:_REGROWN])
            drafts = best_first([*drafts, *self._splice(best, sentences), *self._splice(sentences, best)])[:_KEPT]
        return drafts

    def _will_do(self, draft: Draft) -> bool:
        return draft.score > -_RULED_OUT / 2 and draft.keywords & self._required == self._required

    def _stock(self, drafts: Sequence[Draft]) -> _Stock:
        return _Stock(Sheet(self._pool, [draft.places for draft in drafts]), np.array([d.costs for d in drafts]))

    def _splice(self, heads: _Stock, tails: _Stock) -> list[Draft]:
        left, right = heads.sheet, tails.sheet
        splices = splice(left, right, self._luck)
        costs = (
            self._seam_costs(splices) + heads.costs[left.rows(splices.left)] + tails.costs[right.rows(splices.right)]
        )
        scores = self._score(splices.measures) - costs
        best = np.argsort(-scores)[:_KEPT]
        columns = (splices.left, splices.right, scores, splices.measures.keywords, costs)
        # The shared word is taken from the text that goes on, so that its punctuation fits what follows.
        return [
            Draft(left.cut(here)[0] + right.cut(there)[1], score, bits, cost)
            for here, there, score, bits, cost in zip(*(column[best].tolist() for column in columns), strict=True)
        ]

    def _seam_costs(self, splices: Splices) -> Values:
        costs: Values = (
            _SEAM * np.maximum(0, 1 / splices.overlap - 1 / self._style.context)
            + _LOPSIDED * np.maximum(0, 1 - splices.lesser / splices.measures.size - _MOST_FROM_ONE)
            + _DOUBLED * self._weights[splices.doubled]
            + _MISMATCHED * splices.mismatched
            + _RUN_ON * splices.run_on
            + _RULED_OUT * (splices.lesser == 0)
        )
        return costs

    def _score(self, texts: Measures) -> Values:
        words_out = np.abs(texts.size - texts.size.clip(self._style.min_words, self._style.max_words))
        echo = texts.echoes >= (1 if self._required else ECHO) * texts.size
        scores: Values = (
            self._weights[texts.keywords]
            + _REQUIRED * np.bitwise_count(texts.keywords & self._required)
            - _STRANGE * texts.strangeness / texts.size
            - _LENGTH * np.abs(texts.size / self._aim - 1)
            - _RULED_OUT * (texts.unwanted + echo + (words_out > 0))
            - words_out
        )
        return scores


def best_first(drafts: Sequence[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: -draft.score)

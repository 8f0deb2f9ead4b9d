"""Scoring splices, and writing out the best as drafts."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from bot.markov.reply.keywords import Keyword
from bot.markov.reply.pool import Places, Pool, Values
from bot.markov.reply.splicing import Measures, Sheet, splice
from bot.markov.reply.values import Style

# A text that holds every keyword gains 1. Against that stand:
STRANGE = 1.2  # the mean strangeness of its words
SEAM = 0.3  # a seam with no overlap; nothing at the preferred overlap
LOPSIDED = 1.0  # the share of its words in one line, above MOST_FROM_ONE
LENGTH = 0.25  # missing the length aimed at by that whole length
LUCK = 0.02
RULED_OUT = 10.0  # an unwanted word, a length out of bounds, an echo; and what a required keyword gains

MOST_FROM_ONE = 0.65
ECHO = 0.65  # the share of words from the prompt at which a text is the prompt again

_KEPT = 200
_REGROWN = 30
_ROUNDS = 3


class Draft(NamedTuple):
    places: Places
    score: float
    keywords: int  # as bits
    seams: float  # what they cost


class Drafter:
    def __init__(self, pool: Pool, keywords: Sequence[Keyword], style: Style, rng: Random) -> None:
        self._pool, self._style = pool, style
        self._luck = np.random.default_rng(rng.getrandbits(64))
        self._aim = rng.triangular(style.min_words, style.max_words)
        self._required = sum(keyword.required << bit for bit, keyword in enumerate(keywords))
        self._gains = np.zeros(1)  # for each set of keywords
        for keyword in keywords:
            gain = keyword.weight + keyword.required * RULED_OUT / 4
            self._gains = np.concatenate([self._gains, self._gains + gain])

    def learned(self) -> list[Draft]:
        """The pool's sentences as they are."""
        starts = [sentence[0] for sentence in self._pool.sentences]
        bits = np.bitwise_or.reduceat(self._pool.keywords, starts)
        scores = self._score(Measures(bits, *np.add.reduceat(self._pool.amounts, starts, axis=1)))
        return [Draft(*row, 0) for row in zip(self._pool.sentences, scores.tolist(), bits.tolist(), strict=True)]

    def spliced(self, learned: Sequence[Draft]) -> list[Draft]:
        """The best new texts, best first. They grow forward and backward for as long as they lack required words."""
        drafts = self._splice(learned, learned)
        for _ in range(_ROUNDS):
            if not drafts or drafts[0].keywords & self._required == self._required:
                break
            best = drafts[:_REGROWN]
            drafts = best_first([*drafts, *self._splice(best, learned), *self._splice(learned, best)])
        return drafts

    def _splice(self, heads: Sequence[Draft], tails: Sequence[Draft]) -> list[Draft]:
        left = Sheet(self._pool, [draft.places for draft in heads])
        right = left if tails is heads else Sheet(self._pool, [draft.places for draft in tails])
        splices = splice(left, right, self._luck)
        seams = SEAM * np.maximum(0, 1 - splices.overlap / self._style.context)
        seams += LOPSIDED * np.maximum(0, 1 - splices.lesser / splices.measures.size - MOST_FROM_ONE)
        scores = self._score(splices.measures) - seams
        scores -= np.array([draft.seams for draft in heads])[splices.left // left.width]
        scores -= np.array([draft.seams for draft in tails])[splices.right // right.width]
        drafts = []
        best = np.argsort(-scores)[:_KEPT]
        columns = (splices.left, splices.right, scores, splices.measures.keywords, seams)
        for here, there, score, bits, cost in zip(*(column[best].tolist() for column in columns), strict=True):
            # The shared word is taken from the text that goes on, so that its punctuation fits what follows.
            (first, head, _), (second, _, tail) = left.cut(here), right.cut(there)
            drafts.append(Draft(head + tail, score, bits, cost + heads[first].seams + tails[second].seams))
        return drafts

    def _score(self, texts: Measures) -> Values:
        out_of_bounds = (texts.size < self._style.min_words) | (texts.size > self._style.max_words)
        echo = texts.echoes >= (1 if self._required else ECHO) * texts.size
        scores: Values = (
            self._gains[texts.keywords]
            - STRANGE * texts.strangeness / texts.size
            - LENGTH * np.abs(texts.size / self._aim - 1)
            - RULED_OUT * (texts.unwanted + out_of_bounds + echo)
            + self._luck.gumbel(0, LUCK, len(texts.size))
        )
        return scores


def best_first(drafts: Sequence[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: -draft.score)

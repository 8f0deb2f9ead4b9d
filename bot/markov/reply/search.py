"""Drafting in rounds: the best of one round are spliced and joined in the next."""

from random import Random
from typing import NamedTuple

import numpy as np

from . import drafting
from .drafts import Drafts
from .features import Describer, as_matrix
from .novelty import GROWN, LONGEST_RUN, Novelty
from .pool import Pool
from .ranker import ranker
from .taste import Taste
from .texts import Flags, Values, among, distinct, key_of
from .values import Aim, Chain, Style

# Faults, beside which a word too many or too few counts as 1. From a grave one on, another subject would be better.
_ECHO, GRAVE, _MISSING = 1e6, 1e4, 1e2
_LONG_RUN = 0.25  # which the chooser will allow only if a second person has said it

_ECHOED = 0.65  # the share of words from the prompt at which a text is the prompt again
_GREETING, _ALIKE = 3, 0.7  # the words in an answer that may echo, and how like the prompt its message must be
_BRIEF, _LONGEST = 16, 60  # pieces in a learned text that is drafted from
_HEADS = 24
_BODIES = 16
_ROUNDS = 3


class Ranked(NamedTuple):
    drafts: Drafts
    worth: Values
    faults: Values  # 0 for a draft that is as it was asked for


class Search:
    def __init__(self, chain: Chain, pool: Pool, novelty: Novelty, style: Style, aim: Aim, rng: Random) -> None:
        self._pool, self._novelty, self._style, self._answering = pool, novelty, style, aim is not Aim.SPEAK
        self._luck = np.random.default_rng(rng.getrandbits(64))
        self._describer, self._taste = Describer(pool), Taste(pool, style, aim, self._luck)
        self._personal = pool.size * (pool.sayable & ~pool.is_nobodys)[pool.rows]
        self._longest_run = LONGEST_RUN if chain.size >= GROWN and self._personal.any() else np.inf
        self._required = 2 ** len(pool.keywords) - 1 if pool.prompt.insist else 0

    def run(self) -> Ranked:
        pool = self._pool
        longest = _BRIEF if self._answering and self._style.min_words <= LONGEST_RUN else _LONGEST
        learned = drafting.clauses(pool, whole=not self._answering)
        learned = learned.take(learned.length <= max(longest, min(learned.length, default=0)))
        ranked = self._rank([learned, drafting.filled_frames(pool)] if self._answering else [learned])
        self._shun(ranked)

        is_learned = ~ranked.drafts.is_new
        # A splice may leave out an unwanted word, and has a length of its own.
        new = self._splices(
            _best(ranked._replace(faults=ranked.faults % GRAVE // _MISSING), is_learned, _HEADS), learned
        )
        if self._answering:
            may_follow = is_learned & (ranked.drafts.size(pool) <= self._longest_run)
            bodies = Drafts.stack([_best(ranked, may_follow, _BODIES), _best(ranked, ~is_learned, _BODIES // 4)])
            new.append(drafting.joins(pool, drafting.openers(pool, ranked.drafts, ranked.worth), bodies))
        for _ in range(1 + _ROUNDS):
            more = self._rank(new)
            ranked = Ranked(Drafts.stack([ranked[0], more[0]]), *map(np.append, ranked[1:], more[1:]))
            spliced = ranked.drafts.overlap > 0
            if not spliced.any() or ranked.faults[ranked.drafts.is_new].min() == 0:
                break
            new = self._splices(_best(ranked, spliced, _HEADS), learned)
        return ranked

    def _splices(self, best: Drafts, learned: Drafts) -> list[Drafts]:
        return [
            drafting.splices(self._pool, heads, tails, self._style, self._required, self._longest_run, self._luck)
            for heads, tails in ((best, learned), (learned, best))
        ]

    def _shun(self, ranked: Ranked) -> None:
        """Mark the words of the best drafts that the chooser would refuse, to leave room for other drafts."""
        pool, places = self._pool, ranked.drafts.spoken
        best = places[np.argsort(-ranked.worth)[: 3 * _HEADS]].ravel()
        private = [key_of(word) for word in self._novelty.private(pool.doubtful(best))]
        refused = among(pool.words, np.sort(private))
        refused[pool.refused(distinct(pool.rows[best]).tolist())] = True
        pool.unwanted |= refused
        ranked.faults[:] += GRAVE * refused[places].any(axis=1)

    def _rank(self, parts: list[Drafts]) -> Ranked:
        pool, style, drafts = self._pool, self._style, Drafts.stack(parts)
        if not (count := len(drafts.length)):
            return Ranked(drafts, np.zeros(0), np.zeros(0))
        features = (
            as_matrix(describe(drafts), count) for describe in (self._describer.wording, self._describer.making)
        )
        worth = self._taste.worth(drafts, ranker()(*features))

        places, size, row = drafts.spoken, drafts.size(pool), pool.rows[drafts.last]
        echo = (pool.size * pool.echoes)[places].sum(axis=1) >= (1 if self._required else _ECHOED) * size
        # "Good morning" is an answer to itself.
        echo &= ~(
            pool.is_answer[row]
            & ~drafts.is_new
            & (pool.likeness.form[pool.message[row]] > _ALIKE)
            & (size <= _GREETING)
        )
        missing = np.bitwise_count(self._required & ~drafts.keywords(pool))
        faults = _ECHO * echo + GRAVE * pool.unwanted[places].any(axis=1) + _MISSING * missing
        faults += _LONG_RUN * (drafts.longest_run(self._personal) > self._longest_run)
        return Ranked(
            drafts, worth, faults + abs(size - size.clip(style.min_words, style.max_words)).clip(max=_MISSING - 1)
        )


def _best(ranked: Ranked, among: Flags, most: int) -> Drafts:
    rows = np.flatnonzero(among)
    return ranked.drafts.take(rows[np.argsort((ranked.faults - ranked.worth)[rows], kind="stable")[:most]])

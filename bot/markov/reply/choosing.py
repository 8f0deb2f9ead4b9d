"""Picking the draft to say: the best that nothing is wrong with. These checks ask the whole brain, so few are made."""

from typing import NamedTuple

import numpy as np

from ..tokens import words
from .drafts import Drafts
from .novelty import LONGEST_SAYING, Novelty
from .pool import Pool
from .punctuation import bare, is_finished
from .search import GRAVE, Ranked
from .values import Aim, Chain, Reply

_QUOTE, _QUOTED_ANSWER = 0.3, 0.05  # what a draft loses for being one, where it may be
_STRAY_NAME = 0.5  # as a fault: less than a word too many
_SHORT = 3  # words; such a reply may come again after _SOON others
_SOON = 4
_TRIES = 50


class Choice(NamedTuple):
    faults: float
    reply: Reply


class Chooser:
    def __init__(self, chain: Chain, pool: Pool, novelty: Novelty, aim: Aim, may_quote: bool) -> None:
        self._chain, self._pool, self._novelty, self._aim, self._may_quote = chain, pool, novelty, aim, may_quote
        self._recent = [bare(text) for text in pool.prompt.avoid]

    def choose(self, ranked: Ranked) -> Choice | None:
        drafts, pool = ranked.drafts, self._pool
        copies = pool.profile.openings.wholes[drafts.key(pool)]
        is_common = (copies > 1) & (copies * self._chain.size >= 4 * pool.profile.lines)
        may_be_saying = is_common & (drafts.length <= LONGEST_SAYING) & (self._aim is not Aim.SPEAK)
        is_learned = ~(drafts.is_new | may_be_saying)
        quoting = np.where(pool.is_answer[pool.rows[drafts.last]], _QUOTED_ANSWER, _QUOTE)
        order = np.lexsort((is_learned * (2 if self._aim is Aim.SPEAK else quoting) - ranked.worth, ranked.faults))

        best: Choice | None = None
        seen, tries = set[str](), 0
        for row in order[~is_learned[order] | self._may_quote].tolist():
            if (best and best.faults <= ranked.faults[row]) or tries == _TRIES:
                break
            text = drafts.text(pool, row)
            if (plain := bare(text)) in seen or not pool.prompt.permits(text):
                continue
            seen.add(plain)
            faults = ranked.faults[row] + GRAVE * (self._is_repeat(plain) + (not is_finished(text)))
            places = drafts.places[row, : drafts.length[row]]
            if (best and best.faults <= faults) or self._novelty.private(pool.doubtful(places)):
                continue
            tries += 1
            if (choice := self._check(drafts, row, text, faults, may_be_saying[row])) and (
                not best or choice.faults < best.faults
            ):
                best = choice
        return best

    def _is_repeat(self, plain: str) -> bool:
        if len(plain.split()) <= _SHORT:
            return plain in self._recent[-_SOON:]
        return any(plain in text for text in self._recent)

    def _check(self, drafts: Drafts, row: int, text: str, faults: float, may_be_saying: bool) -> Choice | None:
        pool, said, places = self._pool, words(text), drafts.places[row, : drafts.length[row]]
        is_saying = may_be_saying and self._novelty.is_saying(said)
        is_quote = is_saying or not drafts.is_new[row] or self._novelty.is_quote(said)
        if (is_quote and not (is_saying or self._may_quote)) or self._novelty.has_private_run(said):
            return None
        unasked = pool.topical[places] & ((pool.bits[places] == 0) | (pool.rows[places] == 0))
        faults += _STRAY_NAME * bool(unasked.any() and self._chain.names({pool.word(p) for p in places[unasked]}))

        lines = [line for row in dict.fromkeys(pool.rows[places].tolist()) if (line := pool.lines[row])]
        bits = np.bitwise_or.reduce(pool.bits[places])
        held = [keyword for bit, keyword in enumerate(pool.keywords) if bits >> bit & 1]
        named = tuple(k.word for k in held if k.topical or k is pool.keywords[0] or pool.prompt.insist)
        return Choice(faults, Reply(text, lines[0].action, named, tuple(line.id for line in lines), bool(is_quote)))

"""Picking the draft to say: one of the most fluent among the best, if nothing is wrong with it."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from .drafting import ECHO, Draft
from .keywords import Keyword
from .pool import Pool
from .punctuation import bare, is_finished
from .values import Chain, Prompt, Reply, Style

_FLUENT = 0.5  # what a draft gains if all its pairs are familiar
_FAMILIAR = 30  # occurrences from which a pair is
_STRAY_NAME = 0.3  # what it loses for a nick that was not asked about
_STUTTER = 0.15  # and for a pair that it has had already
_SHORTLIST = 20
_JOSTLE = 8  # ranks


class Faults(NamedTuple):
    """The worst comes first, so the lesser of two is the better."""

    echo: bool
    shunned: bool
    repeat: bool
    unfinished: bool
    missing: int  # required keywords
    wrong_length: float  # by how many words
    beside_the_point: bool
    quote: bool = False

    @property
    def grave(self) -> bool:
        """Whether a reply on another subject would be better."""
        return self.echo or self.shunned or self.repeat or self.unfinished


class Choice(NamedTuple):
    faults: Faults
    reply: Reply


class Chooser:
    def __init__(self, chain: Chain, pool: Pool, keywords: Sequence[Keyword], prompt: Prompt, style: Style) -> None:
        self._chain, self._pool, self._keywords, self._prompt, self._style = chain, pool, keywords, prompt, style
        self._asked = bare(prompt.text)
        self._lately = "".join(map(bare, prompt.avoid))

    def new(self, drafts: Sequence[Draft], rng: Random) -> Choice | None:
        """The best draft that is not a quote, an echo or a repeat."""
        shortlist = self._shortlist(drafts)
        polish = self._polish([draft for _, draft in shortlist])
        ranked = sorted(polish, key=lambda draft: -draft.score - polish[draft])
        # Jostled by rank, so that even a draft far ahead of the rest is not the answer every time.
        turns = {draft: rank + rng.uniform(0, _JOSTLE) for rank, draft in enumerate(ranked)}
        shortlist.sort(key=lambda entry: (entry[0], turns[entry[1]]))
        return next((self._choice(faults, draft) for faults, draft in shortlist if not self._is_quote(draft)), None)

    def learned(self, drafts: Sequence[Draft]) -> Choice | None:
        """The least faulty of some learned sentences."""
        best = min(self._permitted(drafts), key=lambda entry: entry[0], default=None)
        return best and self._choice(best[0]._replace(quote=True), best[1])

    def _shortlist(self, drafts: Sequence[Draft]) -> list[tuple[Faults, Draft]]:
        """The first flawless drafts, made up with the least flawed."""
        entries, flawless = [], 0
        for faults, draft in self._permitted(drafts):
            if not (faults.echo or faults.repeat):
                entries.append((faults, draft))
            flawless += not any(faults)
            if flawless == _SHORTLIST:
                break
        return sorted(entries, key=lambda entry: entry[0])[:_SHORTLIST]

    def _permitted(self, drafts: Sequence[Draft]) -> Iterator[tuple[Faults, Draft]]:
        seen = set()
        for draft in drafts:
            text = self._pool.text(draft.places)
            if (plain := bare(text)) not in seen and self._prompt.permits(text):
                seen.add(plain)
                yield self._faults(draft, text, plain), draft

    def _faults(self, draft: Draft, text: str, plain: str) -> Faults:
        echoes = [f" {word} " in self._asked for word in plain.split()]
        size, *_, unwanted = self._pool.amounts[:, draft.places].sum(axis=1).tolist()
        return Faults(
            echo=sum(echoes) >= (1 if self._prompt.insist else ECHO) * len(echoes),
            shunned=unwanted > 0,
            repeat=plain in self._lately,
            unfinished=not is_finished(text),
            missing=sum(k.required and not draft.keywords >> bit & 1 for bit, k in enumerate(self._keywords)),
            wrong_length=max(0, self._style.min_words - size, size - self._style.max_words),
            beside_the_point=bool(self._keywords) and not draft.keywords,
        )

    def _polish(self, drafts: Sequence[Draft]) -> dict[Draft, float]:
        """The part of each score that takes the whole brain to work out."""
        pairs = {draft: self._pool.pairs(draft.places) for draft in drafts}
        distinct = list(dict.fromkeys(pair for own in pairs.values() for pair in own))
        counts = dict(zip(distinct, self._chain.pair_counts(distinct, _FAMILIAR), strict=True))
        names = self._chain.names({word for word, _ in distinct} - {k.word for k in self._keywords})
        return {
            draft: _FLUENT * sum(math.log(counts[pair] or 1, _FAMILIAR) for pair in own) / len(own)
            - _STUTTER * (len(own) - len(set(own)))
            - _STRAY_NAME * sum(word in names for word, _ in own)
            for draft, own in pairs.items()
        }

    def _is_quote(self, draft: Draft) -> bool:
        # A line that differs only in a smiley or a dash is still the same line.
        pairs = self._pool.pairs(draft.places)[1:-1]
        pairs = [pair for pair in pairs if all(any(map(str.isalnum, word)) for word in pair)] or pairs
        plain = bare(self._pool.text(draft.places))
        # The inner pairs alone are tried first, since "install linux" is a piece of "install linux-mint" too.
        for probes in filter(None, (pairs[1:-1], pairs)):
            if (suspects := self._chain.texts_with(probes)) is not None:
                return any(plain in bare(text) for text in suspects)
        return True

    def _choice(self, faults: Faults, draft: Draft) -> Choice:
        lines = list(dict.fromkeys(map(self._pool.line, draft.places)))
        held = (k.word for bit, k in enumerate(self._keywords) if draft.keywords >> bit & 1 and not k.is_pair)
        text = self._pool.text(draft.places)
        return Choice(faults, Reply(text, lines[0].action, tuple(held), tuple(line.id for line in lines), faults.quote))

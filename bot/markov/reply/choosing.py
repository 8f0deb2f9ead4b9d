"""Picking the draft to say: the most fluent of the best few, if nothing is wrong with it."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bot.markov.reply.drafting import ECHO, Draft
from bot.markov.reply.keywords import Keyword
from bot.markov.reply.pool import Pool
from bot.markov.reply.punctuation import bare, is_finished
from bot.markov.reply.values import Chain, Pair, Prompt, Reply, Style

FLUENT = 1.0  # what a draft gains if all its pairs are familiar
_FAMILIAR = 30  # occurrences from which a pair is
_SHORTLIST = 20
_CHECKS = 12  # drafts that are looked for in the brain


class Faults(NamedTuple):
    """The worst comes first, so the lesser of two is the better."""

    echo: bool
    shunned: bool
    missing: int  # required keywords
    repeat: bool
    beside_the_point: bool
    misfit: bool  # in length or punctuation
    quote: bool = False


class Choice(NamedTuple):
    faults: Faults
    reply: Reply


class Chooser:
    def __init__(self, chain: Chain, pool: Pool, keywords: Sequence[Keyword], prompt: Prompt, style: Style) -> None:
        self._chain, self._pool, self._keywords, self._prompt, self._style = chain, pool, keywords, prompt, style
        self._asked = bare(prompt.text)
        self._lately = "".join(map(bare, prompt.avoid))
        self._counts: dict[Pair, int] = {}

    def new(self, drafts: Sequence[Draft]) -> Choice | None:
        """The best draft that is not a quote, an echo or a repeat."""
        fresh = ((f, d) for f, d in self._permitted(drafts) if not (f.echo or f.repeat))
        shortlist: list[tuple[Faults, Draft]] = []
        flawed: list[tuple[Faults, Draft]] = []
        for faults, draft in fresh:
            (flawed if any(faults) else shortlist).append((faults, draft))
            if len(shortlist) == _SHORTLIST:
                break
        shortlist += sorted(flawed, key=lambda entry: entry[0])[: _SHORTLIST - len(shortlist)]
        pairs = list(dict.fromkeys(pair for _, draft in shortlist for pair in self._pool.pairs(draft.places)))
        self._counts = dict(zip(pairs, self._chain.pair_counts(pairs, _FAMILIAR), strict=True))
        shortlist.sort(key=lambda entry: (entry[0], -entry[1].score - FLUENT * self._fluency(entry[1])))
        return next((self._choice(f, d) for f, d in islice(shortlist, _CHECKS) if not self._is_quote(d)), None)

    def learned(self, drafts: Sequence[Draft]) -> Choice | None:
        """The least faulty of some learned sentences."""
        best = min(self._permitted(drafts), key=lambda entry: entry[0], default=None)
        return best and self._choice(best[0]._replace(quote=True), best[1])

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
            missing=sum(k.required and not draft.keywords >> bit & 1 for bit, k in enumerate(self._keywords)),
            repeat=plain in self._lately,
            beside_the_point=bool(self._keywords) and not draft.keywords,
            misfit=not (self._style.min_words <= size <= self._style.max_words and is_finished(text)),
        )

    def _fluency(self, draft: Draft) -> float:
        pairs = self._pool.pairs(draft.places)
        return sum(math.log(self._counts[pair] or 1, _FAMILIAR) for pair in pairs) / len(pairs)

    def _is_quote(self, draft: Draft) -> bool:
        # A line that differs only in a smiley or a dash is still the same line.
        pairs = [p for p in self._pool.pairs(draft.places) if all(any(map(str.isalnum, word)) for word in p)]
        plain = bare(self._pool.text(draft.places))
        suspects = self._chain.texts_with(sorted(pairs, key=self._counts.__getitem__)) if pairs else [plain]
        return any(plain in bare(text) for text in suspects)

    def _choice(self, faults: Faults, draft: Draft) -> Choice:
        lines = list(dict.fromkeys(map(self._pool.line, draft.places)))
        held = (k.forms[0][0] for bit, k in enumerate(self._keywords) if draft.keywords >> bit & 1 and not k.is_pair)
        text = self._pool.text(draft.places)
        return Choice(faults, Reply(text, lines[0].action, tuple(held), tuple(line.id for line in lines), faults.quote))

"""What a prompt is about: the words of it that the brain knows, and the lines that hold them."""

import math
import re
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..tokens import words
from .profile.vocabulary import BURST, burstiness
from .stems import find_relatives
from .texts import distinct, key_of
from .values import Chain, Prompt

_PROMPT_WORDS = 100
_KEYWORDS = 8
_FORMS = 3
_POSTINGS = 700
_COMMON = 10 * _POSTINGS


class Keyword(NamedTuple):
    forms: tuple[str, ...]  # any of these counts; the first is the nearest to what was typed
    typed: str
    weight: float
    burst: float
    topical: bool
    lines: Numbers  # some of those that hold it, in order

    @property
    def word(self) -> str:
        return self.forms[0]


def find_keywords(chain: Chain, prompt: Prompt, language: str, rng: Random) -> list[Keyword]:
    """The rarest known words, heaviest first. A word weighs more the rarer it is, and the more it comes in bursts."""
    wanted = [
        w for w in _typed(chain, prompt.text) if w not in prompt.shunned and (prompt.insist or re.search(r"\w", w))
    ]
    relatives = find_relatives(chain, wanted, language)
    counts = chain.counts({*wanted}.union(*relatives.values()))
    families: dict[frozenset[str], tuple[int, str, list[str]]] = {}
    for word in wanted:
        if family := sorted({word, *relatives.get(word, ())} & counts.keys(), key=lambda w: (w != word, -counts[w], w)):
            forms = family[: 1 if prompt.insist and word in counts else _FORMS]
            families.setdefault(frozenset(forms), (sum(counts[form] for form in family), word, forms))
    rarest = sorted(families.values())[:_KEYWORDS]
    # A few lines of a very common word would say nothing, unless it has to be said.
    sought = [
        forms if rank < 2 or prompt.insist or count < _COMMON else [] for rank, (count, _, forms) in enumerate(rarest)
    ]
    postings = iter(chain.postings([(form,) for forms in sought for form in forms], _POSTINGS, rng))
    known = chain.profile.vocabulary[[key_of(forms[0]) for *_, forms in rarest]]

    keywords = []
    for number, (count, typed, forms) in enumerate(rarest):
        lines = distinct(np.concatenate([np.zeros(0, np.int64), *islice(postings, len(sought[number]))]))
        is_whole = count <= _POSTINGS  # or else the sample knows better
        burst = burstiness((np.diff(lines) <= BURST).sum(), len(lines), chain.size) if is_whole else known.burst[number]
        weight = math.log(1 + chain.size / count) * (0.1 + burst + max(0, known.echo[number]))
        keywords.append(Keyword(tuple(forms), typed, float(weight), float(burst), known.topical[number] > 0, lines))
    # A young brain cannot tell words apart, and a sentence tends to end on its point.
    return sorted(keywords, key=lambda keyword: (-round(keyword.weight, 1), -wanted.index(keyword.typed)))


def _typed(chain: Chain, text: str) -> list[str]:
    """The text's distinct words. An unknown one is taken apart, since it may be known ones with punctuation between."""
    wholes = words(text)[:_PROMPT_WORDS]
    counts = chain.counts(wholes)
    parts = ([whole] if whole in counts else re.findall(r"[^\W_]+", whole) for whole in wholes)
    return list(dict.fromkeys(word for some in parts for word in some))[:_PROMPT_WORDS]

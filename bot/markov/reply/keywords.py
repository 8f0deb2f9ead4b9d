"""What a prompt is about: its known words and pairs of words, and the lines that hold them.

A word weighs more the rarer it is, and the more it comes in bursts. People repeat a subject for a few lines and then
drop it, while a word like "basically" is spread evenly. That tells the two apart in any language. A young brain
has too few lines to show either, so for English there is also a list of words that are hardly ever the subject.
"""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..tokens import is_unspaced, words
from .stems import find_relatives
from .values import Chain, Prompt, Term

_PROMPT_WORDS = 150
_FORMS = 3

TOPIC_LINES = 3
_SUBJECT = 3  # the weight from which a word is clearly one; about that of a word seen once in a hundred lines
_OWN_KEPT = 3  # keywords of a prompt that has none so heavy
_OWN_SHARE = 0.25  # of the weight, beside the last lines

# A text's keywords are kept as the bits of an index into a table, so there can be only so many.
_SINGLES = 8
_PAIRS = 5
_WORD_POSTINGS = 1000
_PHRASE_POSTINGS = 200
_COMPOUNDS = 20  # that are looked up

_BURST = 20  # lines within which a word counts as repeated
_EVEN = 0.2  # added to a word's burstiness, so that one with none still counts
_FILLER = 0.1  # of the weight that it would have
_PHRASE = 0.2  # of its words' weights, and on top of them
_COMPOUND = 2  # a pair of characters says more than either

_ENGLISH = ("english", "en", "eng", "porter")  # as the stemmer knows it
_FILLERS = frozenset(Path(__file__).with_name("fillers.txt").read_text().split())


class Keyword(NamedTuple):
    forms: tuple[Term, ...]  # any of these counts; the first is the nearest to what was typed
    weight: float
    required: bool
    lines: Numbers  # some of those that hold it

    @property
    def word(self) -> str:
        return self.forms[0][0]

    @property
    def is_pair(self) -> bool:
        return len(self.forms[0]) == 2


class _Word(NamedTuple):
    forms: tuple[Term, ...]
    occurrences: int
    filler: bool


def find_keywords(chain: Chain, prompt: Prompt, language: str, rng: Random) -> list[Keyword]:
    """The weights add up to 1. A prompt with no clear subject shares them with the channel's last lines."""
    own = _weigh(chain, prompt, language, rng)
    if not prompt.topic or any(k.required or k.weight >= _SUBJECT for k in own):
        return _scaled(own, 1)
    lately = Prompt(" ".join(reversed(prompt.topic[-TOPIC_LINES:])), shunned=prompt.shunned)
    # The prompt's best word stays in: a channel's favourite subject is too common to weigh much, but is one.
    own = [keyword._replace(required=rank == 0) for rank, keyword in enumerate(own[:_OWN_KEPT])]
    topical = _weigh(chain, lately, language, rng)[: _SINGLES + _PAIRS - _OWN_KEPT]
    return _scaled(_scaled(own, _OWN_SHARE) + _scaled(topical, 1 - _OWN_SHARE), 1)


def _scaled(keywords: Sequence[Keyword], total: float) -> list[Keyword]:
    weight = sum(keyword.weight for keyword in keywords)
    return [keyword._replace(weight=keyword.weight * total / weight) for keyword in keywords]


def _heaviest_first(keywords: Iterable[Keyword]) -> list[Keyword]:
    return sorted(keywords, key=lambda keyword: -keyword.weight)


def _weigh(chain: Chain, prompt: Prompt, language: str, rng: Random) -> list[Keyword]:
    typed = _typed(chain, prompt.text)
    singles = _singles(chain, _known(chain, typed, prompt, language), prompt.insist, rng)
    pairs = {k.forms: k for k in _phrases(chain, typed, singles, rng) + _compounds(chain, typed, prompt.insist, rng)}
    return _heaviest_first([*singles.values(), *_heaviest_first(pairs.values())[:_PAIRS]])


def _typed(chain: Chain, text: str) -> list[str]:
    """The text's words. An unknown one is taken apart, since it may be known ones with punctuation between."""
    wholes = words(text)[:_PROMPT_WORDS]
    counts = chain.counts(wholes)
    parts = ([whole] if whole in counts else re.findall(r"[^\W_]+", whole) for whole in wholes)
    return [word for some in parts for word in some][:_PROMPT_WORDS]


def _known(chain: Chain, typed: Sequence[str], prompt: Prompt, language: str) -> dict[str, _Word]:
    """The words that the brain has in some form."""
    wanted = [w for w in dict.fromkeys(typed) if w not in prompt.shunned and (prompt.insist or re.search(r"\w", w))]
    relatives = find_relatives(chain, wanted, language)
    counts = chain.counts({*wanted}.union(*relatives.values()))
    known = {}
    for word in wanted:
        family = sorted({word, *relatives.get(word, ())} & counts.keys(), key=lambda w: (w != word, -counts[w], w))
        if family:
            forms = family[: 1 if prompt.insist and word in counts else _FORMS]
            filler = language in _ENGLISH and word in _FILLERS
            known[word] = _Word(tuple(zip(forms)), sum(counts[form] for form in family), filler)
    return known


def _singles(chain: Chain, known: dict[str, _Word], required: bool, rng: Random) -> dict[str, Keyword]:
    distinct = {frozenset(word.forms): typed for typed, word in known.items()}
    rarest = sorted(distinct.values(), key=lambda typed: (known[typed].filler, known[typed].occurrences))[:_SINGLES]
    postings = iter(chain.postings([form for typed in rarest for form in known[typed].forms], _WORD_POSTINGS, rng))
    singles = {}
    for typed in rarest:
        forms, occurrences, filler = known[typed]
        lines = np.unique(np.concatenate(list(islice(postings, len(forms)))))
        weight = _weight(occurrences, lines, chain.size) * (_FILLER if filler else 1)
        singles[typed] = Keyword(forms, weight, required, lines)
    return singles


def _weight(occurrences: int, lines: Numbers, size: int) -> float:
    rarity = math.log(1 + size / occurrences)
    return (rarity * (_EVEN + _burstiness(lines, size))) ** 2


def _burstiness(lines: Numbers, size: int) -> float:
    """From 0, if these lines follow one another closely no more often than chance would have it, to 1 if all do."""
    close = int((np.diff(lines) <= _BURST).sum())
    by_chance = len(lines) * (1 - math.exp(-len(lines) * _BURST / size))
    # One close line and two others are thrown in, since a word that was seen once or twice shows nothing either way.
    return max(0, (close - by_chance + 1) / (len(lines) - by_chance + 3))


def _phrases(chain: Chain, typed: Sequence[str], singles: dict[str, Keyword], rng: Random) -> list[Keyword]:
    """Keywords that were typed side by side are worth a little more side by side."""
    neighbours = [(singles[a], singles[b]) for a, b in pairwise(typed) if a in singles and b in singles]
    weights = {a.forms[0] + b.forms[0]: _PHRASE * (a.weight + b.weight) for a, b in neighbours}
    held = _holders(chain, list(weights), _PHRASE_POSTINGS, rng)
    return [Keyword((pair,), weights[pair], False, lines) for pair, lines in held.items()]


def _compounds(chain: Chain, typed: Sequence[str], required: bool, rng: Random) -> list[Keyword]:
    """In a script without spaces it takes two characters to make a word, so such a pair is weighed as one."""
    pairs: list[Term] = [pair for pair in dict.fromkeys(pairwise(typed)) if all(map(is_unspaced, pair))]
    held = _holders(chain, pairs[:_COMPOUNDS], _WORD_POSTINGS, rng)
    return [
        Keyword((pair,), _COMPOUND * _weight(len(ids), ids, chain.size), required, ids) for pair, ids in held.items()
    ]


def _holders(chain: Chain, pairs: Sequence[Term], most: int, rng: Random) -> dict[Term, Numbers]:
    postings = zip(pairs, chain.postings(pairs, most, rng), strict=True)
    return {pair: np.unique(lines) for pair, lines in postings if len(lines)}

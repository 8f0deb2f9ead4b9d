"""What a prompt is about: its known words and pairs of words, weighed by how rare they are."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import Stemmer

from bot.markov.reply.values import Chain, Prompt, Term
from bot.markov.tokens import is_unspaced, words

_PROMPT_WORDS = 150
_TOPIC_LINES = 3
_STEMMED = 12  # words whose other forms are looked for
_SHORTEST_STEM = 3
_FORMS = 3
# A reply's keywords are kept as the bits of an index into a table, so there can be only so many.
_SINGLES = 10
_PAIRS = 5

_COMMON = 0.02  # a word that is in this share of the lines is no topic
_PAIR_WEIGHT = 0.2  # on top of its words' own weights


class Keyword(NamedTuple):
    forms: tuple[Term, ...]  # any of these counts
    weight: float
    occurrences: int  # of all its forms; for a pair, of its rarer word
    required: bool

    @property
    def is_pair(self) -> bool:
        return len(self.forms[0]) == 2


def rarity(count: int, lines: int) -> float:
    return math.log(1 + lines / (count + 1))


def find_keywords(chain: Chain, prompt: Prompt, language: str) -> list[Keyword]:
    """The weightiest words, then the weightiest pairs. The weights add up to 1."""
    found = _weigh(chain, [prompt.text], language, prompt.insist)
    if prompt.topic and not any(k.required or k.occurrences <= max(2, _COMMON * chain.size) for k in found):
        found = _weigh(chain, [prompt.text, *reversed(prompt.topic[-_TOPIC_LINES:])], language, insist=False)
    total = sum(keyword.weight for keyword in found)
    return [keyword._replace(weight=keyword.weight / total) for keyword in found]


def _weigh(chain: Chain, texts: Sequence[str], language: str, insist: bool) -> list[Keyword]:
    typed = [word for text in texts for word in words(text)][:_PROMPT_WORDS]
    parts = {word: re.findall(r"[^\W_]+", word) for word in typed}
    families = _families(chain, list(parts), language)
    counts = chain.counts({word for group in (parts, *parts.values(), *families.values()) for word in group})

    singles: dict[str, Keyword] = {}
    # An unknown word may be known ones with punctuation between them.
    for word in (w for whole in parts for w in ([whole] if whole in counts or families.get(whole) else parts[whole])):
        family = sorted({word, *families.get(word, ())} & counts.keys(), key=lambda w: (w != word, -counts[w], w))
        if family and (insist or parts.get(word, True)):
            count = sum(counts[form] for form in family)
            forms = tuple((form,) for form in family[: 1 if insist and word in counts else _FORMS])
            singles[word] = Keyword(forms, rarity(count, chain.size) ** 2, count, insist)

    pairs = [
        # In an unspaced script it takes a pair of characters to make a word.
        Keyword(
            ((a.forms[0][0], b.forms[0][0]),),
            _PAIR_WEIGHT * (a.weight + b.weight),
            min(a.occurrences, b.occurrences),
            glued,
        )
        for first, second in pairwise(typed)
        if (a := singles.get(first)) and (b := singles.get(second))
        for glued in [insist and is_unspaced(first) and is_unspaced(second)]
    ]
    return _weightiest(singles.values(), _SINGLES) + _weightiest(pairs, _PAIRS)


def _weightiest(keywords: Iterable[Keyword], most: int) -> list[Keyword]:
    distinct = {frozenset(keyword.forms): keyword for keyword in keywords}
    return sorted(distinct.values(), key=lambda keyword: -keyword.weight)[:most]


def _families(chain: Chain, typed: Sequence[str], language: str) -> dict[str, list[str]]:
    """For the longer words, the known words with the same stem."""
    if language == "none":
        return {}
    stemmer = Stemmer.Stemmer(language, 0)
    longest = sorted(filter(str.isalpha, typed), key=len, reverse=True)[:_STEMMED]
    stems = {word: stem for word in longest if len(stem := stemmer.stemWord(word)) >= _SHORTEST_STEM}
    # A stem need not be the start of its word: happy gives happi, and häuser haus.
    shared = {
        stem: "".join(a for a, _ in takewhile(lambda p: p[0] == p[1], zip(word, stem, strict=False)))
        for word, stem in stems.items()
    }
    starts = [start if len(start) >= _SHORTEST_STEM else stem for stem, start in shared.items()]
    by_stem: dict[str, list[str]] = {}
    for word in filter(str.isalpha, chain.completions(sorted(set(starts)))):
        by_stem.setdefault(stemmer.stemWord(word), []).append(word)
    return {word: by_stem.get(stem, []) for word, stem in stems.items()}

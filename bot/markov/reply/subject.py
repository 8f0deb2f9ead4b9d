"""Finding what a prompt is about: its rarest known words, or if need be those of the conversation's last lines."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from ...languages import stemmer
from ..punctuation import is_question
from ..segments import HIRAGANA
from ..tokens import EDGE, is_unspaced, words
from .values import Chain, Prompt, Term

_KEYWORDS = 8
_FOLLOW_UP = 2  # the most words in a follow-up question, such as "why?" or "and then?"
_OFTEN = 100  # a word that has started more lines than this is a usual first word, however common it is elsewhere
_SHORTEST_STEM = 3


class Keyword(NamedTuple):
    term: Term  # one word, or a few characters of a script without spaces
    weight: float  # inverse document frequency

    @property
    def text(self) -> str:
        return "".join(self.term)


class Subject(NamedTuple):
    keywords: list[Keyword]  # sorted by weight, highest first
    message: str = ""  # what is to be answered; empty if the reply is just to say something
    earlier: Sequence[str] = ()  # the preceding lines, if the message is a follow-up question such as "why?"
    insisted: bool = False  # the reply must contain all the keywords, as for `!say`
    sticks: bool = False  # the reply should contain the first keyword, its only tie to the conversation


def find_subject(chain: Chain, prompt: Prompt, language: str, rng: Random) -> Subject:
    own = _keywords(chain, prompt.text, prompt, language)
    if prompt.insist and own:
        return Subject(own, insisted=True)
    if prompt.insist or not prompt.text:
        return Subject(_fresh_keywords(chain, prompt._replace(insist=False), language, rng), sticks=True)
    if not _is_follow_up(chain, prompt.text, rng):
        return Subject(own, prompt.text, sticks=prompt.unasked)
    is_a_subject = own and len(words(prompt.text)) == 1 and not _opens_lines(chain, own[0].term[0])
    earlier = () if is_a_subject else prompt.topic[-2:]
    carried = _keywords(chain, " ".join(earlier), prompt, language)
    both = own + [keyword for keyword in carried if keyword.term not in dict(own)]
    return Subject(sorted(both, key=lambda keyword: -keyword.weight)[:_KEYWORDS], prompt.text, earlier, sticks=True)


def inverse_frequency(lines_per_use: float) -> float:
    """Inverse document frequency."""
    return math.log(1 + lines_per_use)


def _fresh_keywords(chain: Chain, prompt: Prompt, language: str, rng: Random) -> list[Keyword]:
    """Keywords from the conversation's last lines, or from a random line if the bot just used the top keyword."""
    spoken = set(words(" ".join(prompt.avoid[-3:])))
    keywords = _keywords(chain, " ".join(prompt.topic[-2:]), prompt, language)
    if keywords and not spoken.issuperset(keywords[0].term):
        return keywords
    lines = chain.lines(chain.postings([(EDGE,)], 20, rng)[0].tolist())
    return _keywords(chain, rng.choice(lines).text, prompt, language) if lines else []


def _is_follow_up(chain: Chain, message: str, rng: Random) -> bool:
    """Whether the message is a very short question.

    Without a question mark, it counts as a question if over a third of the lines with its first word are questions.
    """
    asked = words(message)
    if not 0 < len(asked) <= _FOLLOW_UP * (2 if is_unspaced(message) else 1):
        return False
    if is_question(message):
        return True
    alike = chain.lines(chain.postings([(EDGE, asked[0])], 20, rng)[0].tolist())
    return sum(is_question(line.text) for line in alike) > len(alike) / 3


def _opens_lines(chain: Chain, word: str) -> bool:
    """Whether the word often starts a line, as "why" does and "tea" does not."""
    return chain.pair_counts([(EDGE, word)])[0] > 1 + min(_OFTEN, chain.counts([word])[word] / 6)


def _keywords(chain: Chain, text: str, prompt: Prompt, language: str) -> list[Keyword]:
    typed = [tuple(words(chunk)) for chunk in text.split()]
    known = chain.counts({word for chunk in typed for word in chunk if word not in prompt.private})
    terms = [term for chunk in typed for term in _terms(chain, chunk, known, prompt.insist)]
    terms = [term for term in terms if not any(word in prompt.shunned for word in term)]
    counts = chain.counts({word for term in terms for word in term if word not in prompt.private})
    relatives = _relatives(chain, [term[0] for term in terms if len(term) == 1 and term[0] not in counts], language)
    counts |= chain.counts(relatives.values())

    weights: dict[Term, float] = {}
    for term in reversed(terms):  # The later of two equally rare terms wins, as a sentence tends to end on its point.
        term = tuple(relatives.get(word, word) for word in term)
        if term[1:] and not all(word in counts for word in term):
            continue
        if count := min(chain.pair_counts(list(pairwise(term))) if term[1:] else [counts.get(term[0], 0)]):
            weights[term] = inverse_frequency(chain.size / count)
    return sorted(map(Keyword._make, weights.items()), key=lambda keyword: -keyword.weight)[:_KEYWORDS]


def _terms(chain: Chain, chunk: Term, known: dict[str, int], insist: bool) -> list[Term]:
    """The candidate keywords in `chunk`, the words between two spaces. Only scripts like Chinese have several there."""
    if len(chunk) > 1:
        if insist and all(word in known for word in chunk) and all(chain.pair_counts(list(pairwise(chunk)))):
            return [chunk]
        runs = [tuple(run) for is_kana, run in groupby(chunk, lambda word: bool(HIRAGANA.match(word))) if not is_kana]
        return [term for run in runs for term in (pairwise(run) if run[1:] else [run])]
    if chunk[0] in known:
        return [chunk] if insist or re.search(r"\w", chunk[0]) else []
    return list(zip(re.findall(r"[^\W_]+(?:'\w+)?", chunk[0])))  # Punctuation may have joined known words.


def _relatives(chain: Chain, unknown: Sequence[str], language: str) -> dict[str, str]:
    """Map unknown words to known words with the same stem. Stems are not stored, so that `language` can be changed."""
    if not (stem := stemmer(language)):
        return {}
    stems = {word: stem(word) for word in unknown[:_KEYWORDS] if word.isalpha() and len(stem(word)) >= _SHORTEST_STEM}
    # Search by the stem without its last letter, which may differ from the word's: the stem of "happy" is "happi".
    prefixes = {each[: max(_SHORTEST_STEM, len(each) - 1)] for each in stems.values()}
    by_stem = {stem(word): word for word in sorted(chain.completions(sorted(prefixes)), key=len, reverse=True)}
    return {word: by_stem[each] for word, each in stems.items() if each in by_stem}

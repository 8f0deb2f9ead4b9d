"""Choosing the lines that a reply is made from: the lines relevant to the prompt, and a random sample of the rest.

Their number is capped, so the time of a reply grows little with the brain. Nothing is kept between replies.
"""

from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from ..punctuation import is_question
from ..tokens import EDGE, words
from .subject import Subject, inverse_frequency
from .values import Chain, Line, Term

YOUNG_LINES = 200  # lines; a smaller brain may have nothing new to say, so it is allowed to quote

_LENGTH = 45  # characters in a usual line
_TERMS = 24  # the most words, and the most pairs, of a message that are looked up
_POSTINGS = 300  # the most occurrences that are read for each word or pair
_SIMILAR = 150  # how many of the lines most like the message are read, along with their answers
_STATEMENT = 0.6  # the relevance of a similar line that is no question and has no answer, as a share of its similarity
_LINES_A_KEYWORD = 40  # lines that are read for each keyword


class Material(NamedTuple):
    lines: list[Line]
    usable: int  # a reply takes words only from `lines[:usable]`; the other lines only show who said what
    relevance: dict[int, float]  # from 0 to 1, by line id: how well a line would answer the message
    may_quote: bool


def retrieve(chain: Chain, subject: Subject, most: int, rng: Random) -> Material:
    postings = chain.postings([keyword.term[:2] for keyword in subject.keywords], _LINES_A_KEYWORD, rng)
    on_topic = chain.lines([number for ids in postings for number in ids.tolist()])
    similar = _similar_lines(chain, subject.message, rng)
    answers = chain.answers([line.id for line in similar])
    similarities = {line.id: similarity for line, similarity in similar.items()}
    relevance = {line.id: _STATEMENT * similarity for line, similarity in similar.items() if not is_question(line.text)}
    for answer in answers:
        relevance.pop(answer.reply_to or 0, None)
    relevance |= {answer.id: similarities[answer.reply_to or 0] for answer in answers}

    imitated = chain.imitated_lines(most, rng)
    read = (*(imitated or ()), *answers, *on_topic, *list(similar)[:_LINES_A_KEYWORD], *_at_random(chain, most, rng))
    lines = list(dict.fromkeys(read))
    if imitated is None:
        return Material(lines, len(lines), relevance, may_quote=len(lines) < YOUNG_LINES)
    return Material(lines, len(imitated), relevance, may_quote=False)


def _at_random(chain: Chain, most: int, rng: Random) -> list[Line]:
    """A random sample. It is smaller where lines are long, since a reply's time grows with the number of words."""
    lines = chain.any_lines(most, rng)
    length = sum(len(line.text) for line in lines)
    count = max(YOUNG_LINES, len(lines) * most * _LENGTH // max(1, length))
    return lines if count >= len(lines) else rng.sample(lines, count)


def _similar_lines(chain: Chain, message: str, rng: Random) -> dict[Line, float]:
    """The lines most like the message, best first, by TF-IDF over words and pairs.

    Common words count too, since "how do i" says what kind of answer is wanted.
    """
    asked = words(message)
    counts = chain.counts(asked)
    pairs = list(dict.fromkeys(pairwise([EDGE, *asked, EDGE])))[:_TERMS]
    frequencies: dict[Term, int] = {(word,): counts[word] for word in asked[:_TERMS] if word in counts}
    frequencies |= {pair: count for pair, count in zip(pairs, chain.pair_counts(pairs), strict=True) if count}
    if not frequencies:
        return {}
    weights = [inverse_frequency(chain.size / count) ** 2 for count in frequencies.values()]
    postings = [np.unique(ids) for ids in chain.postings(list(frequencies), _POSTINGS, rng)]
    ids, index = np.unique(np.concatenate(postings), return_inverse=True)
    overlaps = np.bincount(index, np.repeat(weights, list(map(len, postings)))) / sum(weights)
    best = np.argsort(-overlaps, kind="stable")[:_SIMILAR]
    overlap = dict(zip(ids[best].tolist(), overlaps[best].tolist(), strict=True))
    found = {
        line: overlap[line.id] * min(1, len(message) / len(line.text)) ** 0.5 for line in chain.lines(list(overlap))
    }
    return dict(sorted(found.items(), key=lambda item: -item[1]))

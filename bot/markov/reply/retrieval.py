"""Choosing the lines that a reply is made from: those that bear on the prompt, and a random sample of the rest.

Their number is capped, so a reply takes as long in a large brain as in a small one. Nothing is kept between replies.
"""

import math
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from ..tokens import EDGE, words
from .subject import Subject
from .values import Chain, Line

_TERMS = 24
_POSTINGS = 300  # for each term
_SIMILAR = 250  # messages whose answers are read
_FOR_A_KEYWORD = 40  # lines


class Exchange(NamedTuple):
    message: Line
    answer: Line
    similarity: float  # of the message to the prompt, from 0 to 1


class Material(NamedTuple):
    lines: list[Line]
    usable: int  # how many of the lines, from the first on, a reply may take words from; the rest only show who said what
    exchanges: list[Exchange]  # the most similar first
    imitating: bool


def retrieve(chain: Chain, subject: Subject, most: int, rng: Random) -> Material:
    postings = chain.postings([keyword.term[:2] for keyword in subject.keywords], _FOR_A_KEYWORD, rng)
    on_topic = chain.lines([number for ids in postings for number in ids.tolist()])
    exchanges = _similar_exchanges(chain, subject.message, rng) if subject.message else []
    relevant = [*(exchange.answer for exchange in exchanges), *on_topic]
    imitated = chain.imitated_lines(most, rng)
    lines = {line.id: line for line in (*(imitated or ()), *relevant, *chain.any_lines(most, rng))}
    if imitated is None:
        return Material(list(lines.values()), len(lines), exchanges, imitating=False)
    return Material(list(lines.values()), len(imitated), [], imitating=True)


def _similar_exchanges(chain: Chain, message: str, rng: Random) -> list[Exchange]:
    """By TF-IDF over words and pairs. Small words count too: "how do i" says what kind of answer is wanted."""
    asked = words(message)
    counts = chain.counts(asked)
    pairs = list(dict.fromkeys(pairwise([EDGE, *asked, EDGE])))[:_TERMS]
    frequencies = {(word,): counts[word] for word in asked[:_TERMS] if word in counts}
    frequencies |= {pair: count for pair, count in zip(pairs, chain.pair_counts(pairs), strict=True) if count}
    if not frequencies:
        return []
    weights = [math.log(1 + chain.size / count) for count in frequencies.values()]
    postings = [np.unique(ids) for ids in chain.postings(list(frequencies), _POSTINGS, rng)]
    ids, index = np.unique(np.concatenate(postings), return_inverse=True)
    overlaps = np.bincount(index, np.repeat(weights, list(map(len, postings)))) / sum(weights)
    best = np.argsort(-overlaps, kind="stable")[:_SIMILAR]
    overlap = dict(zip(ids[best].tolist(), overlaps[best].tolist(), strict=True))

    answers = chain.answers(list(overlap))
    messages = {line.id: line for line in chain.lines([answer.reply_to or 0 for answer in answers])}
    exchanges = [
        Exchange(found, answer, overlap[found.id] * min(1, len(message) / len(found.text)) ** 0.5)
        for answer in answers
        if (found := messages.get(answer.reply_to or 0))
    ]
    return sorted(exchanges, key=lambda exchange: -exchange.similarity)

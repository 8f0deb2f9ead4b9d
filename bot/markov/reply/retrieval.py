"""Choosing the lines that a reply is made from: those relevant to the prompt, the newest, and some at random.

Their number is capped, so the time of a reply grows little with the brain. Nothing is kept between replies.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from ..punctuation import is_question
from ..tokens import EDGE, words
from .privacy import LINES_A_TERM, YOUNG_LINES, Privacy
from .sample import Sample
from .subject import Subject, find_subject, inverse_frequency
from .values import Chain, Line, Prompt, Term

_LENGTH = 45  # characters in a usual line
_NEWEST = 400  # how many of the lines that are read are the newest ones
_LESSON = 0.3  # a line with no author answers a message if it has this share of the weight of the message's keywords
_MOST_TAUGHT = 0.2  # the share of lines with no author above which they are not taken for lessons
_TERMS = 24  # the most words, and the most pairs, of a message that are looked up
_POSTINGS = 300  # the most occurrences that are read for each word or pair
_SIMILAR = 150  # how many of the lines most like the message are read, along with their answers
_STATEMENT = 0.6  # the relevance of a similar line that is no question and has no answer, as a share of its similarity


class Material(NamedTuple):
    privacy: Privacy  # the lines, and what may be repeated from them
    usable: int  # a reply takes words only from this many lines at the start; the others only show who said what
    relevance: dict[int, float]  # from 0 to 1, by line id: how well a line would answer the message
    newest: Sequence[int]  # the ids of the lines that were said last
    lesson: Sequence[str]  # the words with which a taught line answers the message


def retrieve(chain: Chain, prompt: Prompt, language: str, most: int, rng: Random) -> tuple[Subject, Material] | None:
    """Find the prompt's subject, and the lines to reply from. Return None if there are no such lines."""
    imitated, newest = chain.imitated_lines(most, rng), chain.newest(_NEWEST)
    sample = Sample([*(imitated or ()), *_thinned(chain.any_lines(most, rng, newest), most, rng)])
    if not sample.lines or imitated == []:
        return None
    judge = partial(Privacy, size=chain.size, asker=prompt.asker, imitating=imitated is not None)
    # If a private word could be a keyword or find lines, the reply would show that somebody has said it.
    asked = chain.counts(words(" ".join([prompt.text, *prompt.topic[-2:]])))
    rare = [(word,) for word, count in asked.items() if count <= LINES_A_TERM]
    with_rare = sample.plus(_lines_with(chain, rare, Random(rng.random())))
    prompt = prompt._replace(private=judge(with_rare).private_among(asked))

    subject = find_subject(chain, prompt, language, rng)
    on_topic = _lines_with(chain, [keyword.term[:2] for keyword in subject.keywords], rng)
    similar = _similar_lines(chain, subject.message, prompt.private, rng)
    answers = chain.answers([line.id for line in similar])
    similarities = {line.id: similarity for line, similarity in similar.items()}
    relevance = {line.id: _STATEMENT * similarity for line, similarity in similar.items() if not is_question(line.text)}
    for answer in answers:
        relevance.pop(answer.reply_to or 0, None)
    relevance |= {answer.id: similarities[answer.reply_to or 0] for answer in answers}

    # In a brain of books or tweets, a line with no author is just another line.
    is_chat = sum(not line.author.nick for line in sample.lines) < _MOST_TAUGHT * len(sample.lines)
    taught, lesson = _lesson(chain, subject, prompt.private, [*similar, *on_topic] if is_chat and not imitated else [])
    sample = sample.plus([*answers, *on_topic, *list(similar)[:LINES_A_TERM], *taught])
    return subject, Material(judge(sample), len(imitated or sample.lines), relevance, newest, lesson)


def _lines_with(chain: Chain, terms: Sequence[Term], rng: Random) -> list[Line]:
    return chain.lines([number for ids in chain.postings(terms, LINES_A_TERM, rng) for number in ids.tolist()])


def _lesson(
    chain: Chain, subject: Subject, private: Collection[str], lines: Sequence[Line]
) -> tuple[list[Line], list[str]]:
    """The statement with no author that best fits the message, if any does, and the two rarest words that it adds.

    `chat --learn` stores such lines. Of two that fit equally well, the later one is taken as a correction.
    """
    weights = {keyword.text: keyword.weight**2 for keyword in subject.keywords if subject.message}
    statements = (line for line in lines if not line.author.nick and not is_question(line.text))
    fits = [(sum(weights.get(word, 0) for word in set(words(line.text))), line) for line in statements]
    asked = words(subject.message)
    known = chain.counts([word for word in asked if word not in private])
    unknown = len(set(asked) - known.keys()) * inverse_frequency(chain.size) ** 2
    if not fits or max(fits)[0] <= _LESSON * (sum(weights.values()) + unknown):
        return [], []
    _, line = max(fits)
    # "Ann owns a canoe" does not answer "what does Ann own?" with "owns".
    counts = chain.counts({word for word in words(line.text) if {word, word[:-1]}.isdisjoint([*asked, *weights])})
    return [line], sorted(sorted(counts), key=counts.__getitem__)[:2]


def _thinned(lines: list[Line], most: int, rng: Random) -> list[Line]:
    """Drop some of the lines if they are long, since a reply's time grows with the number of words."""
    length = sum(len(line.text) for line in lines)
    count = max(YOUNG_LINES, len(lines) * most * _LENGTH // max(1, length))
    return lines if count >= len(lines) else rng.sample(lines, count)


def _similar_lines(chain: Chain, message: str, private: Collection[str], rng: Random) -> dict[Line, float]:
    """The lines most like the message, best first, by TF-IDF over words and pairs.

    Common words count too, since "how do i" says what kind of answer is wanted.
    """
    asked = words(message)
    counts = chain.counts([word for word in asked if word not in private])
    pairs = list(dict.fromkeys(pairwise([EDGE, *asked, EDGE])))[:_TERMS]
    pairs = [pair for pair in pairs if not any(word in private for word in pair)]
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

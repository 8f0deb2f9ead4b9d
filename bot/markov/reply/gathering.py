"""Choosing the few lines of the brain that a reply may be made from."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..tokens import EDGE, fold, split, words
from .keywords import Keyword
from .texts import Values, among, key_of, mix
from .values import Chain, Line, Prompt, Term

_PAIRS = 16  # of the prompt, from both its ends
_PHRASE = 6  # pairs in a prompt that is also looked for whole
_PAIR_POSTINGS = 400
_LOOKED_UP = 400  # lines, for their answers and their messages
_EXCHANGES = 100
_LONG_ANSWER = 140  # characters
_ON_TOPIC = 12  # lines that hold the keywords, beside the answers
_LINES = 110  # are made up with any, where those are few
_RESERVED = 8  # for each keyword, so that the heaviest does not take them all
_BRIDGED = 5  # lines from which bridges lead
_BRIDGES = 24
_SAMPLES = 5  # places in the brain from which unrelated lines are drawn
_BRIDGE_POSTINGS = 100


class Material(NamedTuple):
    exchanges: list[tuple[Line, Line]]  # messages like the prompt, each with an answer
    on_topic: list[Line]
    usual: list[Line]  # what people answer to all sorts of things


def gather(chain: Chain, prompt: Prompt, keywords: Sequence[Keyword], rng: Random, *, answering: bool) -> Material:
    def usable(line: Line) -> bool:
        return (prompt.actions or not line.action) and not line.to_bot

    luck = np.random.default_rng(rng.getrandbits(64))
    exchanges, usual = [], []
    if answering:
        exchanges = [pair for pair in _exchanges(chain, prompt.text, keywords, rng, luck) if usable(pair[1])]
        usual = list(filter(usable, chain.lines(chain.profile.usual_lines, len(chain.profile.usual_lines))))
    room = max(_ON_TOPIC, _LINES - 2 * len(exchanges))
    lines = chain.lines(_on_topic(keywords, luck), room * 3 // 4) if keywords else []
    if len(lines) + len(exchanges) < _LINES // 2 or prompt.insist:
        lines += _bridges(chain, lines, room - len(lines), rng, luck)
    on_topic = list(filter(usable, dict.fromkeys(lines)))
    if prompt.insist:  # what was said to the bot is used only for a word that nothing else holds
        missing = {keyword.word for keyword in keywords}.difference(*(words(line.text) for line in on_topic))
        on_topic += [
            line for line in lines if line.to_bot and not line.action and not missing.isdisjoint(words(line.text))
        ]
    return Material(exchanges, on_topic, usual)


def _exchanges(
    chain: Chain, text: str, keywords: Sequence[Keyword], rng: Random, luck: np.random.Generator
) -> list[tuple[Line, Line]]:
    """Small words and the line's edges count too: "how do i" and "thanks" say what kind of answer is wanted."""
    pairs = list(dict.fromkeys(pairwise([EDGE, *words(text), EDGE])))
    pairs = pairs if len(pairs) <= _PAIRS else pairs[: _PAIRS // 2] + pairs[-_PAIRS // 2 :]
    postings = chain.postings(pairs, _PAIR_POSTINGS, rng)
    sampled = chain.profile.pairs[mix(*np.array([list(map(key_of, pair)) for pair in pairs]).T)]
    uses = np.maximum([len(ids) for ids in postings], sampled * chain.size / chain.profile.lines)
    weights = (np.log(1 + chain.size / (1 + uses)) / 6).tolist()
    if len(pairs) <= _PHRASE and uses.min() > _PAIR_POSTINGS / 4:
        # Only some of each common pair's lines were read, and they may have none in common.
        postings.append(np.array([line.id for line in chain.lines_with(pairs[1:] or pairs)[0]], np.int64))
        weights.append(sum(weights))
    postings += [keyword.lines for keyword in keywords]
    ids, totals = _totals(postings, [*weights, *(keyword.weight for keyword in keywords)], luck)
    message, message_length, answer, answer_length = chain.links(ids[np.argsort(-totals)[:_LOOKED_UP]].tolist()).T
    topical = [keyword for keyword in keywords if keyword.topical or keyword is keywords[0]]
    holds = sum(keyword.weight * among(answer, keyword.lines) for keyword in topical)
    shares = np.append(totals, 0)[np.where(among(message, ids), ids.searchsorted(message), -1)]
    # A long line holds more of anything, and little of a long answer may be repeated.
    promise = shares / np.sqrt(abs(message_length - len(text)) + len(text) + 40) + holds / np.sqrt(
        answer_length + len(text) + 60
    )
    promise /= 1 + (answer_length / _LONG_ANSWER) ** 2
    best = list(dict.fromkeys(answer[np.argsort(-promise, kind="stable")].tolist()))[:_EXCHANGES]
    exchanges = sorted(chain.exchanges(best), key=lambda pair: pair[1].id)
    return [(message, _unaddressed(answer, message.nick)) for message, answer in exchanges]


def _unaddressed(answer: Line, nick: str) -> Line:
    """An answer without the name that it opens or ends with."""
    if not nick or nick not in answer.text.lower():
        return answer
    first, _, rest = answer.text.partition(" ")
    text = rest.lstrip() if fold(first).lstrip("@") == nick else answer.text
    rest, _, last = text.rpartition(" ")
    text = rest.rstrip(", ") + "?" * last.endswith("?") if rest and fold(last) == nick else text
    return answer._replace(text=text) if split(text) else answer


def _totals(postings: Sequence[Numbers], weights: Sequence[float], luck: np.random.Generator) -> tuple[Numbers, Values]:
    ids, where = np.unique(np.concatenate(postings), return_inverse=True)
    totals = np.bincount(where, np.repeat(weights, [len(some) for some in postings]), len(ids))
    return ids, totals + luck.uniform(0, 0.2, len(ids))


def _on_topic(keywords: Sequence[Keyword], luck: np.random.Generator) -> list[int]:
    ids, totals = _totals([keyword.lines for keyword in keywords], [keyword.weight for keyword in keywords], luck)
    order = np.argsort(-totals)
    turns = np.empty(len(ids))
    turns[order] = np.arange(len(ids))
    for keyword in keywords:
        own = ids.searchsorted(keyword.lines)
        own = own[np.argsort(-totals[own])[:_RESERVED]]
        turns[own] = np.minimum(turns[own], np.arange(len(own)) * len(keywords))
    best: list[int] = ids[np.argsort(turns)].tolist()
    return best


def _bridges(chain: Chain, lines: Sequence[Line], most: int, rng: Random, luck: np.random.Generator) -> list[Line]:
    """Lines that share a word or a pair with these, and so give them a way out; and some from anywhere."""
    texts = [words(line.text) for line in lines[:_BRIDGED]]
    terms: list[Term] = list(dict.fromkeys(term for text in texts for term in (*zip(text), *pairwise(text))))
    terms = [*rng.sample(terms, min(len(terms), _BRIDGES)), *[(EDGE,)] * _SAMPLES]
    postings = chain.postings(terms, _BRIDGE_POSTINGS, rng)
    # A term's lines take turns with the others', so that a common term does not crowd out a rare one.
    turns = np.concatenate([luck.permutation(len(ids)) for ids in postings])
    ids = np.concatenate(postings)[np.argsort(turns, kind="stable")]
    return chain.lines(list(dict.fromkeys(ids[~np.isin(ids, [line.id for line in lines])].tolist())), most)

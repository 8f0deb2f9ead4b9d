"""Choosing the few lines of the brain that a reply may be made from."""

from collections.abc import Sequence
from itertools import islice, pairwise
from random import Random

import numpy as np

from bot.markov.corpus import Numbers
from bot.markov.reply.keywords import Keyword
from bot.markov.reply.values import Chain, Line, Term
from bot.markov.tokens import EDGE, words

LINES = 130
_SEARCHED = 6  # single keywords whose lines are looked up
_WORD_POSTINGS = 1500
_PAIR_POSTINGS = 200
_EACH = 5  # lines kept for a keyword, however little else they hold
_BRIDGES = 24
_SAMPLES = 5  # places in the brain from which unrelated lines are drawn
_LUCK = 0.05


def gather(chain: Chain, keywords: Sequence[Keyword], rng: Random) -> list[Line]:
    """The lines that hold most keyword weight. If those are few: lines that they can be spliced with, then any."""
    lines = chain.lines(_on_topic(chain, keywords, rng), LINES) if keywords else []
    if len(lines) < LINES:
        terms: list[Term] = [*_bridges(lines, rng), *[(EDGE,)] * _SAMPLES]
        postings = chain.postings(terms, _PAIR_POSTINGS, rng)
        # A term's lines take turns with the others', so that a common term does not crowd out a rare one.
        luck = np.random.default_rng(rng.getrandbits(64))
        turns = np.concatenate([luck.permutation(len(ids)) for ids in postings])
        ids = np.concatenate(postings)[np.argsort(turns, kind="stable")]
        fresh = dict.fromkeys(ids[~np.isin(ids, [line.id for line in lines])].tolist())
        lines += chain.lines(list(fresh), LINES - len(lines))
    return list(dict.fromkeys(lines))


def _on_topic(chain: Chain, keywords: Sequence[Keyword], rng: Random) -> list[int]:
    singles = [k for rank, k in enumerate(keywords) if not k.is_pair and (rank < _SEARCHED or k.required)]
    pairs = [k for k in keywords if k.is_pair]
    held = _holders(chain, singles, _WORD_POSTINGS, rng) + _holders(chain, pairs, _PAIR_POSTINGS, rng)
    ids, where = np.unique(np.concatenate(held), return_inverse=True)
    sizes = [len(some) for some in held]
    totals = np.bincount(where, np.repeat([k.weight for k in singles + pairs], sizes), len(ids))
    weights = totals + np.random.default_rng(rng.getrandbits(64)).gumbel(0, _LUCK, len(ids))
    for own in np.split(where, np.cumsum(sizes))[: len(singles)]:
        weights[own[np.argsort(-weights[own])[:_EACH]]] += 1
    ranked: list[int] = ids[np.argsort(-weights)].tolist()
    return ranked


def _holders(chain: Chain, keywords: Sequence[Keyword], most: int, rng: Random) -> list[Numbers]:
    """For each keyword, the lines that hold any of its forms."""
    postings = iter(chain.postings([form for keyword in keywords for form in keyword.forms], most, rng))
    return [np.concatenate(list(islice(postings, len(keyword.forms)))) for keyword in keywords]


def _bridges(lines: Sequence[Line], rng: Random) -> list[Term]:
    """Words and pairs from the best lines: other lines that hold them give those a way out."""
    texts = [words(line.text) for line in lines[:_EACH]]
    terms: list[Term] = list(dict.fromkeys(term for text in texts for term in (*zip(text), *pairwise(text))))
    return rng.sample(terms, min(len(terms), _BRIDGES))

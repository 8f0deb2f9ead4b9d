"""Choosing the few lines of the brain that a reply may be made from."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

import numpy as np

from ..tokens import EDGE, words
from .keywords import Keyword
from .values import Chain, Line, Term

_LINES = 130
_LUCK = 0.05
_RESERVED = 70  # lines shared out by weight, so that the heaviest keyword does not take them all
_EACH = 5  # more for a required keyword

# A weighty keyword with few lines may have no good seam among the rest, so room is left for bridges.
_WEIGHTY = 0.2
_SCARCE = 30
_ROOM = 40
_BRIDGED = 5  # lines from which bridges lead
_BRIDGES = 24
_SAMPLES = 5  # places in the brain from which unrelated lines are drawn
_POSTINGS = 100


def gather(chain: Chain, keywords: Sequence[Keyword], rng: Random) -> list[Line]:
    """The lines that hold most keyword weight. If those are few, also lines that they can be spliced with, and any."""
    luck = np.random.default_rng(rng.getrandbits(64))
    scarce = any(len(k.lines) < _SCARCE and (k.required or k.weight > _WEIGHTY) for k in keywords)
    lines = chain.lines(_on_topic(keywords, luck), _LINES - _ROOM * scarce) if keywords else []
    if len(lines) < _LINES:
        postings = chain.postings([*_bridges(lines[:_BRIDGED], rng), *[(EDGE,)] * _SAMPLES], _POSTINGS, rng)
        # A term's lines take turns with the others', so that a common term does not crowd out a rare one.
        turns = np.concatenate([luck.permutation(len(ids)) for ids in postings])
        ids = np.concatenate(postings)[np.argsort(turns, kind="stable")]
        fresh = dict.fromkeys(ids[~np.isin(ids, [line.id for line in lines])].tolist())
        lines += chain.lines(list(fresh), _LINES - len(lines))
    return list(dict.fromkeys(lines))


def _on_topic(keywords: Sequence[Keyword], luck: np.random.Generator) -> list[int]:
    ids, where = np.unique(np.concatenate([keyword.lines for keyword in keywords]), return_inverse=True)
    sizes = [len(keyword.lines) for keyword in keywords]
    totals = np.bincount(where, np.repeat([keyword.weight for keyword in keywords], sizes), len(ids))
    weights = totals + luck.gumbel(0, _LUCK, len(ids))
    reserved = np.zeros(len(ids), bool)
    for keyword, own in zip(keywords, np.split(where, np.cumsum(sizes)[:-1]), strict=True):
        share = round(_RESERVED * keyword.weight) + _EACH * keyword.required
        reserved[own[np.argsort(-weights[own])[:share]]] = True
    ranked: list[int] = ids[np.argsort(-weights - 2 * reserved)].tolist()
    return ranked


def _bridges(lines: Sequence[Line], rng: Random) -> list[Term]:
    """Words and pairs from these lines: other lines that hold them give these a way out."""
    texts = [words(line.text) for line in lines]
    terms: list[Term] = list(dict.fromkeys(term for text in texts for term in (*zip(text), *pairwise(text))))
    return rng.sample(terms, min(len(terms), _BRIDGES))

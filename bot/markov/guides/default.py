"""The guides that need no download: the network's for English, and the chain's for other languages and young brains.

The weights are in the unit of the scores that they join, the natural logarithm of a probability. They were fitted to
blind grades of replies.
"""

import numpy as np

from ..corpus import Numbers
from ..reply.graph import Graph
from ..reply.retrieval import YOUNG_LINES, Material
from ..reply.search import Guide
from ..reply.subject import Subject
from ..reply.values import Scores, Style
from .contexts import Contexts
from .network import Listener, listen


def default_guide(graph: Graph, subject: Subject, material: Material, style: Style) -> Guide:
    if material.usable >= YOUNG_LINES and (listener := listen(graph, subject.message)):
        return NetworkGuide(graph, subject, listener, style.context)
    return ChainGuide(graph, material.relevance, style.context)


class NetworkGuide(Guide):
    """A step is good if the network expects it, and if it makes the draft a better match for the message."""

    width = 24
    KEYWORD, RARE_KEYWORD = 1.5, 8.0  # it has learned little about rare words, such as names, and would pass them over
    CHAIN, MATCH, WORD = 0.25, 6.0, 1.8

    def __init__(self, graph: Graph, subject: Subject, listener: Listener, context: int) -> None:
        is_rare = subject.keywords and not listener.knows_well(subject.keywords[0].term[0])
        self.keyword_bonus = self.RARE_KEYWORD if is_rare else self.KEYWORD
        self._contexts, self._listener, self._size = Contexts(graph, context), listener, graph.size

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        chain = self._contexts.scores(drafts, edges)
        scores: Scores = self._listener.predict(drafts, edges) + self.CHAIN * chain + self.WORD * self._size[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        return self.MATCH * self._listener.advance(drafts, edges)


class ChainGuide(Guide):
    """A step is good if the chain often takes it. A draft gains once by using a line that bears on the message."""

    width, keyword_bonus = 48, 8.0
    RELEVANT_SHARE, RELEVANCE = 0.4, 15.0

    def __init__(self, graph: Graph, relevance: dict[int, float], context: int) -> None:
        of_line = np.array([relevance.get(line.id, 0) for line in graph.sample.lines])
        weights = 1 + self.RELEVANT_SHARE * len(of_line) * of_line**2 / (of_line @ of_line + 0.1)
        self._contexts, self._relevance = Contexts(graph, context, weights), self.RELEVANCE * graph.mean(of_line)
        self._gained: Scores = np.zeros(1)  # by each draft

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        gains: Scores = np.maximum(0, self._relevance[edges] - self._gained[drafts])
        return self._contexts.scores(drafts, edges) + gains

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        self._gained = np.maximum(self._gained[drafts], self._relevance[edges])
        return np.zeros(len(edges))


class AnyStep(Guide):
    """The last resort, when the other guides find nothing. Every word costs the same."""

    width, keyword_bonus = 64, 1.0

    def __init__(self, graph: Graph, *_: object) -> None:
        self._size = graph.size

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        return -self._size[edges]

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        return np.zeros(len(edges))

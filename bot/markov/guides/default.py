"""The guides that need no download: a small neural network for English, and the chain's own counts otherwise.

Scores are natural logarithms of probabilities. The weights were chosen by blind, model-labelled grades of replies.
"""

import numpy as np

from ..corpus import Numbers
from ..punctuation import PAUSE
from ..reply.graph import Graph
from ..reply.privacy import YOUNG_LINES
from ..reply.retrieval import Material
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
    """A step is good if the neural network expects it, and if it makes the draft a better match for the message."""

    width = 20
    KEYWORD, RARE_KEYWORD = 1.0, 8.0  # The network knows little of rare words, such as names, and would pass them over.
    CHAIN, MATCH = 0.1, 2.0  # the weights of the chain's log probability, and of the network's match
    FIRST, LAST = 0.3, 1.0  # the extra weight of the network's log probability in a reply's first and last steps
    WORD, COMMA = 1.5, 1.0  # Each of these earns a bonus, or the shortest reply would always be the likeliest.
    QUESTION = 2.0  # a penalty, since the network often asks what the message has already said

    def __init__(self, graph: Graph, subject: Subject, listener: Listener, context: int) -> None:
        is_rare = subject.keywords and not listener.knows_well(subject.keywords[0].term[0])
        self.keyword_bonus = self.RARE_KEYWORD if is_rare else self.KEYWORD
        self._contexts, self._listener = Contexts(graph, context), listener
        self._weights = 1 + self.FIRST * (graph.source == 0) + self.LAST * (graph.target == 0)
        self._bonuses = self.WORD * graph.size + self.COMMA * (graph.mark == PAUSE) - self.QUESTION * graph.asks

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        expected = self._weights[edges] * self._listener.predict(drafts, edges)
        scores: Scores = expected + self.CHAIN * self._contexts.scores(drafts, edges) + self._bonuses[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        return self.MATCH * self._listener.advance(drafts, edges)


class ChainGuide(Guide):
    """A step is good if the chain often takes it. A draft earns a bonus for the most relevant line that it uses."""

    width, keyword_bonus = 48, 8.0
    RELEVANT_SHARE = 0.4  # Together, the lines that are relevant to the message count as this share of all lines.
    RELEVANCE = 15.0  # the bonus for a line with a relevance of 1

    def __init__(self, graph: Graph, relevance: dict[int, float], context: int) -> None:
        of_line = np.array([relevance.get(line.id, 0) for line in graph.sample.lines])
        weights = 1 + self.RELEVANT_SHARE * len(of_line) * of_line**2 / (of_line @ of_line + 0.1)
        self._contexts, self._relevance = Contexts(graph, context, weights), self.RELEVANCE * graph.mean(of_line)
        self._gained: Scores = np.zeros(1)  # the bonus that each draft has earned so far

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

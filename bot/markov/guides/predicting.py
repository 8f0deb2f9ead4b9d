"""How a language model's predictions become the scores of steps, for the default network and a pretrained model alike.

The weights, here and in the subclasses, were chosen by blind, model-labelled grades of replies.
"""

from abc import abstractmethod

import numpy as np

from ..corpus import Numbers
from ..punctuation import PAUSE
from ..reply.graph import KINDS
from ..reply.search import Guide, Task
from ..reply.values import Scores
from .contexts import Contexts
from .network import Listener
from .voice import Voice


class PredictingGuide(Guide):
    """A step is good if a model expects it, if it fits the message, and if it is in the channel's voice.

    The model's opinion counts most on where a reply may end. Where it goes on along a line, a person chose the word,
    and inside one of the channel's own phrases a model knows least.
    """

    cut_penalty = 1.5
    LAST, IN_PHRASE = 2.3, 0.3  # the weights of the model's log probability in those steps
    WORD, COMMA = 0.6, 3.0  # Each of these earns a bonus, or the shortest reply would always be the likeliest.
    VOICE = 1.0
    ONWARD: float  # the weight of the model's log probability in a step along a line
    MATCH: float  # the weight of the default network's match between the draft and the message
    SPLICE: float  # a penalty for each word of a step's context that no line has before that step

    def __init__(self, task: Task, voice: Voice, listener: Listener | None) -> None:
        graph = task.graph
        self._contexts, self._voice, self._listener = Contexts(graph, task.style.context), voice, listener
        self._jump = np.where(graph.target == 0, self.LAST, 1)
        is_in_clause = (graph.source > 0) & (graph.target > 0) & (graph.source % KINDS == 0)
        self._onward = np.where(is_in_clause, self.ONWARD, self._jump)
        self._bonuses = self.WORD * graph.size + self.COMMA * (graph.mark == PAUSE)

    @abstractmethod
    def _predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        """The model's log probability of each step, or an estimate of it."""

    def _weights(self, drafts: Numbers, edges: Numbers, is_onward: Numbers | bool = True) -> Scores:
        weights = np.where(is_onward, self._onward[edges], self._jump[edges])
        return np.where(self._voice.continues(drafts, edges), self.IN_PHRASE, weights)

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        matched, unmatched = self._contexts.lengths(drafts, edges)
        expected = self._weights(drafts, edges, matched) * self._predict(drafts, edges) - self.SPLICE * unmatched
        scores: Scores = expected + self._bonuses[edges] + self.VOICE * self._voice.scores(drafts, edges)
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        self._voice.advance(drafts, edges)
        return self.MATCH * self._listener.advance(drafts, edges) if self._listener else np.zeros(len(edges))

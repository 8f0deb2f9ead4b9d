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

    The model's opinion counts most on where a reply may end. A weak model's counts less in a step along a line, where a
    person chose the word, and least inside one of the channel's own phrases.
    """

    cut_penalty = 1.5
    LAST = 2.3  # the weight of the model's log probability in the step that ends a reply
    ONWARD = IN_PHRASE = 1.0  # its weights in a step along a line, and inside a phrase
    VOICE = 1.0  # the weight of the channel's voice
    COMMA = 3.0  # A comma and each `WORD` earn a bonus, or the shortest reply would always be the likeliest.
    WORD: float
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

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        matched, unmatched = self._contexts.lengths(drafts, edges)
        weights = np.where(matched, self._onward[edges], self._jump[edges])
        weights[self._voice.continues(drafts, edges)] = self.IN_PHRASE
        expected = weights * self._predict(drafts, edges) - self.SPLICE * unmatched
        scores: Scores = expected + self._bonuses[edges] + self.VOICE * self._voice.scores(drafts, edges)
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        self._voice.advance(drafts, edges)
        return self.MATCH * self._listener.advance(drafts, edges) if self._listener else np.zeros(len(edges))

"""How a language model's predictions become the scores of steps, for the default network and a pretrained model alike.

The weights were fitted to blind, model-labelled grades of replies.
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

    The model's opinion counts most where a reply opens, ends or jumps to another line. Elsewhere a person chose the
    word, and inside one of the channel's own phrases a model knows least.
    """

    cut_penalty = 1.0
    FIRST, LAST, JUMP, ONWARD, IN_PHRASE = 1.2, 2.3, 1.0, 0.55, 0.3  # the weights of the model's log probability
    MATCH = 4.0  # the weight of the default network's match between the draft and the message
    WORD, COMMA = 0.6, 3.0  # Each of these earns a bonus, or the shortest reply would always be the likeliest.
    RARE = 1
    TRI = 0
    ASSOCIATION = 8.0
    SPLICE = 3.0  # a penalty for each word of a step's context that no line has before that step

    def __init__(self, task: Task, voice: Voice, listener: Listener | None) -> None:
        graph = task.graph
        self._contexts, self._voice, self._listener = Contexts(graph, task.style.context), voice, listener
        cases, weights = [graph.source == 0, graph.target == 0, graph.source % KINDS > 0], [self.FIRST, self.LAST]
        self._jump, self._onward = (
            np.select(cases, [*weights, self.JUMP], usual) for usual in (self.JUMP, self.ONWARD)
        )
        self._bonuses = self.WORD * graph.size + self.COMMA * (graph.mark == PAUSE)
        if listener:
            self._bonuses += self.ASSOCIATION * listener.associations()

    @abstractmethod
    def _predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        """The model's log probability of each step, or an estimate of it."""

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        matched, unmatched = self._contexts.lengths(drafts, edges)
        weights = np.where(matched, self._onward[edges], self._jump[edges])
        weights = weights * np.where(self._voice.is_rare[edges], self.RARE, 1)
        unmatched = unmatched * self.SPLICE + self.TRI * (matched == 0)
        expected = np.where(self._voice.continues(drafts, edges), self.IN_PHRASE, weights) * self._predict(
            drafts, edges
        )
        scores: Scores = expected - unmatched + self._bonuses[edges] + self._voice.scores(drafts, edges)
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        self._voice.advance(drafts, edges)
        return self.MATCH * self._listener.advance(drafts, edges) if self._listener else np.zeros(len(edges))

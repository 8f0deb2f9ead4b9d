"""The guides that need no download: a small neural network for English, and the chain's own counts otherwise."""

import numpy as np

from ..corpus import Numbers
from ..reply.privacy import YOUNG_LINES
from ..reply.search import Guide, Task
from ..reply.values import Scores
from .contexts import Contexts
from .network import Listener
from .predicting import PredictingGuide
from .voice import Voice

_WIDE = 48  # the width of the beam where no model makes each draft costly


def default_guide(task: Task) -> Guide:
    voice = Voice(task)
    return (NetworkGuide if voice.is_english and task.material.usable >= YOUNG_LINES else ChainGuide)(task, voice)


class NetworkGuide(PredictingGuide):
    """The model is the neural network that comes with blether. It favours dull words, so rare ones earn a bonus."""

    curt_penalty = repeat_penalty = 2.3  # It is at its best in a few words, and is quick to copy the message.
    ONWARD, IN_PHRASE, WORD, MATCH, SPLICE = 0.6, 0.3, 0.6, 4.0, 3.0
    RARITY, ASSOCIATION = 0.8, 8.0  # the weights of a word's rarity, and of how close it is to a word of the message

    def __init__(self, task: Task, voice: Voice) -> None:
        self._network, keywords = Listener(task.graph, task.subject.message), task.subject.keywords
        super().__init__(task, voice, self._network)
        associations = self._network.associations() * voice.is_own
        self._bonuses += voice.strength * (self.RARITY * voice.rarity + self.ASSOCIATION * associations)
        # The network knows little of rare words, such as names, and would pass them over.
        self.needs_keyword = bool(keywords) and not self._network.knows_well(keywords[0].term[0])

    def _predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        return self._network.predict(drafts, edges)


class ChainGuide(Guide):
    """A step is good if the chain often takes it. A draft earns a bonus for the most relevant line that it uses."""

    width, needs_keyword = _WIDE, True
    RELEVANT_SHARE = 0.4  # Together, the lines that are relevant to the message count as this share of all lines.
    RELEVANCE = 15.0  # the bonus for a line with a relevance of 1

    def __init__(self, task: Task, voice: Voice) -> None:
        graph = task.graph
        of_line = np.array([task.material.relevance.get(line.id, 0) for line in graph.sample.lines])
        weights = 1 + self.RELEVANT_SHARE * len(of_line) * of_line**2 / (of_line @ of_line + 0.1)
        self._contexts, self._voice = Contexts(graph, task.style.context, weights), voice
        self._relevance = self.RELEVANCE * graph.mean(of_line)
        self._gained: Scores = np.zeros(1)  # the bonus that each draft has earned so far

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        gains: Scores = np.maximum(0, self._relevance[edges] - self._gained[drafts])
        return self._contexts.scores(drafts, edges) + gains + self._voice.scores(drafts, edges)

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        self._voice.advance(drafts, edges)
        self._gained = np.maximum(self._gained[drafts], self._relevance[edges])
        return np.zeros(len(edges))


class AnyStep(Guide):
    """The last resort, when the other guides find nothing. Every word costs the same."""

    width = _WIDE

    def __init__(self, task: Task) -> None:
        self._size = task.graph.size

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        return -self._size[edges]

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        return np.zeros(len(edges))

"""The guide that needs no download: the chain's own statistics, joined by the small network where the chat is English."""

from collections.abc import Sequence

import numpy as np

from ..corpus import Numbers
from ..punctuation import MARKS
from ..reply.graph import Graph
from ..reply.retrieval import Material
from ..reply.search import Draft
from ..reply.subject import Subject
from ..reply.values import Scores, Style
from .network import COMMON, UNKNOWN, UNKNOWN_SHARE, Listener, State, log_sum_exp, network

T = dict(width=32, chain=0.3, alone=0.5, match=1.0, length=1.5, kw=1.0, boost=0.5, smooth=2.0, kw2=4.0, length2=1.5, net=1)


class Contexts:
    """The probability of a step given a draft's last words. Answers to messages like the prompt count for more."""

    def __init__(self, graph: Graph, material: Material, context: int) -> None:
        self._graph, sample = graph, graph.sample
        self._context = round(context / np.mean(sample.sizes[sample.word]))
        similarity = {exchange.answer.id: exchange.similarity**2 for exchange in material.exchanges}
        boosts = np.array([similarity.get(line.id, 0) for line in sample.lines])
        weights = 1 + boosts * T["boost"] * len(boosts) / (boosts.sum() + 1)
        self._weights = weights[sample.line[graph.place]]
        edges, occurrences = graph.occurrences(np.arange(len(graph.target)))
        counts = np.bincount(edges, self._weights[occurrences])
        self._bigram = counts / (np.bincount(graph.source, counts)[graph.source] + 1)
        # Each occurrence that the end of a draft matches: the draft, the occurrence, and how many steps match.
        self._drafts = self._occurrences = self._lengths = np.zeros(0, int)

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        count = len(self._graph.target)
        keys, following = drafts * count + edges, self._drafts * count + self._graph.edge_to[self._occurrences + 1]
        option = np.searchsorted(keys, following).clip(max=len(keys) - 1)
        weights = self._weights[self._occurrences]
        is_option = keys[option] == following
        probability = self._bigram[edges]
        for length in range(1, self._context):
            matching = weights * (self._lengths >= length)
            seen = np.bincount(self._drafts, matching, drafts[-1] + 1)[drafts]
            taken = np.bincount(option, matching * is_option, len(keys))
            probability = (taken + T["smooth"] * probability) / (seen + T["smooth"])
        return np.log(probability)

    def advance(self, drafts: Numbers, edges: Numbers) -> None:
        size = len(self._graph.path)
        keys, lengths = self._drafts * size + self._occurrences + 1, self._lengths
        self._drafts, self._occurrences = self._graph.occurrences(edges)
        self._lengths = np.ones(len(self._drafts), int)
        _, old, new = np.intersect1d(keys, drafts[self._drafts] * size + self._occurrences, return_indices=True)
        self._lengths[new] += lengths[old]


class English:
    """The network's scores for the graph's steps."""

    def __init__(self, graph: Graph, message: str) -> None:
        self._network, self._listener = network(), Listener(network(), message)
        tokens = [*graph.sample.words, *MARKS[1:]]
        self._token = np.where(graph.mark, len(graph.sample.words) + graph.mark - 1, graph.word)  # for each edge
        self._numbers = self._network.numbers(tokens)
        self._table = self._network.embed(self._numbers)
        self._bias = self._network.bias[self._numbers] + np.float32(UNKNOWN_SHARE) * (self._numbers == UNKNOWN)
        index = {token: number for number, token in enumerate(tokens)}
        self._copied = [(place, index[token]) for place, token in enumerate(self._listener.tokens) if token in index]
        self._state = self._network.start()

    def parts(self, drafts: Numbers, edges: Numbers) -> tuple[Scores, Scores, Scores]:
        alone, answering, copies = self._listener.predict(self._state)
        outputs, count = np.concatenate([alone, answering]), len(alone)
        totals = log_sum_exp(outputs @ self._network.common.T + self._network.bias[:COMMON])
        totals[count:] = np.logaddexp(totals[count:], log_sum_exp(copies))
        wanted, column = np.unique(self._token[edges], return_inverse=True)
        logits = outputs @ self._table[wanted].T + self._bias[wanted]
        for place, token in self._copied:
            if (at := np.searchsorted(wanted, token)) < len(wanted) and wanted[at] == token:
                logits[count:, at] = np.logaddexp(logits[count:, at], copies[:, place])
        logits -= totals[:, None]
        ends = self._token[edges] == 0
        return logits[count + drafts, column], logits[drafts, column], self._listener.match(self._state)[drafts] * ends

    def advance(self, drafts: Numbers, edges: Numbers) -> None:
        before = State(*(rows[drafts] for rows in self._state))
        self._state = self._network.step(before, self._numbers[self._token[edges]])


class DefaultGuide:
    def __init__(self, graph: Graph, subject: Subject, material: Material, style: Style) -> None:
        self.width = T["width"]
        self._contexts = Contexts(graph, material, style.context)
        known = network().numbers(graph.sample.words)[graph.sample.word] != UNKNOWN
        self._english = English(graph, subject.message) if known.mean() > 0.8 and T["net"] else None
        self.keyword_bonus = T["kw"] if self._english else T["kw2"]

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        if not len(edges):
            return np.zeros(0)
        chain = self._contexts.scores(drafts, edges)
        if not self._english:
            return chain
        answering, alone, match = self._english.parts(drafts, edges)
        return T["chain"] * chain + answering - T["alone"] * alone + T["match"] * match

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        if self._english:
            self._english.advance(drafts, edges)
        return np.zeros(len(edges))

    def judge(self, finished: Sequence[Draft]) -> Scores:
        return np.array([draft.score + T["length" if self._english else "length2"] * draft.size for draft in finished])

"""The chain's own probability of a step: an n-gram model that interpolates each context with the next shorter one."""

import numpy as np

from ..corpus import Flags, Numbers
from ..reply.graph import Graph
from ..reply.values import Scores

_SMOOTHING = 0.5  # how many occurrences the estimate from the next shorter context counts for
_WITHIN_A_WORD = 0.01  # the smoothing in a script without spaces, where a jump to another line may cut a word in two


class Contexts:
    """Tracks the n-gram context of each draft (partial reply) in a search, up to `context` words back.

    `weights` says how much each line counts. The methods take the same arguments as a `Guide`'s.
    """

    def __init__(self, graph: Graph, context: int, weights: Scores | None = None) -> None:
        self._graph, sample = graph, graph.sample
        self._context = round(context / sample.sizes[sample.word].mean())
        self._is_character = sample.sizes < 1
        self._weights = np.ones(len(graph.path)) if weights is None else weights[sample.line[graph.place]]
        edges, occurrences = graph.occurrences(np.arange(len(graph.target)))
        counts = np.bincount(edges, self._weights[occurrences])
        self._bigram = counts / (np.bincount(graph.source, counts)[graph.source] + _SMOOTHING)
        # These have an entry for each place in the lines where a draft's ending occurs: the draft's index, the index
        # into `graph.path`, and how many of the draft's last steps match there.
        self._drafts = self._occurrences = self._lengths = np.zeros(0, np.int64)

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        option, is_option = self._continued(drafts, edges)
        probability = self._bigram[edges]
        smoothing = np.where(self._is_character[self._graph.previous[edges]], _WITHIN_A_WORD, _SMOOTHING)
        for length in range(1, self._context):
            weights = self._weights[self._occurrences] * (self._lengths >= length)
            seen = np.bincount(self._drafts, weights, drafts[-1] + 1)[drafts]
            followed = np.bincount(option, weights * is_option, len(edges))
            probability = (followed + smoothing * probability) / (seen + smoothing)
            smoothing = np.full(1, _SMOOTHING)
        scores: Scores = np.log(probability)
        return scores

    def lengths(self, drafts: Numbers, edges: Numbers) -> tuple[Numbers, Numbers]:
        """For each step, how many words of its context, besides the last, some line has too, and how many none has."""
        option, is_option = self._continued(drafts, edges)
        lengths = np.zeros(len(edges), np.int64)
        np.maximum.at(lengths, option[is_option], np.minimum(self._lengths[is_option], self._context - 1))
        return lengths, self._context - 1 - lengths

    def advance(self, drafts: Numbers, edges: Numbers) -> None:
        count = len(self._graph.path)
        continued, lengths = self._drafts * count + self._occurrences + 1, self._lengths
        self._drafts, self._occurrences = self._graph.occurrences(edges)
        self._lengths = np.ones(len(self._drafts), np.int64)
        _, old, new = np.intersect1d(continued, drafts[self._drafts] * count + self._occurrences, return_indices=True)
        self._lengths[new] += lengths[old]

    def _continued(self, drafts: Numbers, edges: Numbers) -> tuple[Numbers, Flags]:
        """For each place where a draft's ending occurs: which of the steps the line takes next, and whether any."""
        count, taken = len(self._graph.target), self._graph.edge_to[self._occurrences + 1]
        option = np.searchsorted(drafts * count + edges, self._drafts * count + taken).clip(max=len(edges) - 1)
        return option, (drafts[option] == self._drafts) & (edges[option] == taken)

"""The bigrams of a `Sample` as a graph. Node 0 is the line boundary, so a reply is a path from node 0 back to node 0.

A node is a word, or a word together with the kind of punctuation mark that followed it. Adding a mark is thus a step of
its own, and a reply has only such punctuation between two words as somebody has typed between them.

In Thai and Japanese, a character has a node for each word that it is part of, so a path cannot leave a word halfway.
"""

from collections.abc import Collection
from itertools import starmap

import numpy as np

from ..corpus import Flags, Numbers
from ..punctuation import MARKS, PAUSE, QUESTION, is_question, smiley, take_apart
from ..segments import HIRAGANA, can_segment, segments
from ..tokens import GLUE
from .sample import Sample
from .values import Scores

KINDS = len(MARKS)  # a node's number is its state's number * KINDS + the kind of its punctuation mark (0 for none)
FAR = 1000.0  # the distance where there is no path
_RARE_WORD = 8  # a reply may start or end in mid-sentence at a word that the sample has at most this many times


class Graph:
    """`path` lists the nodes of all the lines in order, and an *occurrence* is an index into `path`.

    `place` maps an occurrence to its token's index in the sample. Edges are sorted by the node that they leave.
    """

    def __init__(self, sample: Sample, usable: int, barred: Flags, insisted: Collection[int], actions: bool) -> None:
        """The graph is made from the first `usable` lines of the sample, without the `barred` tokens."""
        self.sample = sample
        places = np.flatnonzero(sample.line < usable)
        self.place: Numbers = np.repeat(places, 1 + (sample.mark[places] > 0))
        is_mark = np.diff(self.place, prepend=-1) == 0
        states, self._word_of = _states(sample, usable)
        self.path: Numbers = states[self.place] * KINDS + is_mark * sample.mark[self.place]

        departure, arrival, is_cut = self._all_steps(insisted)
        source, target = self.path[departure], self.path[arrival]
        is_open = ~barred[self.place[departure]] & ~barred[self.place[arrival]]
        if not actions:
            is_action = np.array([line.action for line in sample.lines])[sample.line[self.place[arrival]]]
            is_open &= (source > 0) | ~is_action
        keys = source << 32 | target  # one number that sorts as the pair does
        # Sort each edge's occurrences so that the commonest spelling comes first. A reply uses that spelling.
        usualness = np.bincount(sample.piece)[sample.piece[self.place[arrival]]]
        order = np.flatnonzero(is_open)
        order = order[np.lexsort((-usualness[order], keys[order]))]
        is_first = np.diff(keys[order], prepend=-1) > 0
        firsts = order[is_first]

        # These arrays have an entry for each edge.
        self.source, self.target, self._arrival = source[firsts], target[firsts], arrival[firsts]
        self.previous, self.word = self._word_of[self.source // KINDS], self._word_of[self.target // KINDS]
        self.mark = self.target % KINDS
        self.size: Scores = sample.sizes[self.word] * (self.mark == 0) * (self.target > 0)
        # Some people type a space before a question mark, which makes the mark a word of its own.
        lone_marks = [n for n, word in enumerate(sample.words) if not word[:1].isalnum() and is_question(word)]
        self.asks: Flags = (self.mark == QUESTION) | np.isin(self.word, lone_marks)
        self._edges = np.searchsorted(self.source, np.arange(len(self._word_of) * KINDS + 1))

        # Map each occurrence to the edge that leads to it (-1 if none does), and each edge to its occurrences.
        edge = np.full(len(keys), -1)
        edge[order] = np.cumsum(is_first) - 1
        self.edge_to: Numbers = np.concatenate([[-1], edge[: len(self.path) - 1], [-1]])
        self._occurrences = arrival[order]
        self._occurrences_from = np.append(np.flatnonzero(is_first), len(order))
        self.is_cut: Flags = np.bincount(edge[order], ~is_cut[order], len(firsts)) == 0
        self.is_at_insisted: Flags = np.isin(np.maximum(self.previous, self.word), list(insisted))
        self.smiles: Flags = sample.smiles[self.place[self._arrival]]

    def _all_steps(self, insisted: Collection[int]) -> tuple[Numbers, Numbers, Flags]:
        """For each possible step: the occurrences at which it departs and arrives, and whether it is a cut.

        The lines' own steps come first. Further steps let a reply start or end wherever a sentence does. A *cut* starts
        or ends a reply in mid-sentence: at a comma, at an `insisted` word, or at a word too rare to have been seen in
        that position.
        """
        sample, path = self.sample, self.path
        stops = np.flatnonzero((path % KINDS > PAUSE) & (np.roll(path, -1) > 0))
        stops = stops[[".." not in sample.pieces[piece] for piece in sample.piece[self.place[stops]]]]
        can_cut = (np.bincount(sample.word) <= _RARE_WORD) & (sample.sizes == 1)
        can_cut[list(insisted)], can_cut[0] = True, False
        cuts = np.flatnonzero(can_cut[sample.word[self.place]] & (path % KINDS == 0))
        pauses = np.flatnonzero((path % KINDS == PAUSE) & (np.roll(path, -1) > 0))
        # Each group is (departures, arrivals, is_cut). Occurrence 0 is the line boundary.
        groups = [
            (np.arange(len(path) - 1), np.arange(1, len(path)), False),
            (0, stops + 1, False),
            (stops, 0, False),
            (0, cuts, True),
            (cuts, 0, True),
            (0, pauses + 1, True),
            (pauses - 1, 0, True),
        ]
        departure, arrival, is_cut = map(np.concatenate, zip(*starmap(np.broadcast_arrays, groups), strict=True))
        return departure, arrival, is_cut

    def leaving(self, nodes: Numbers) -> tuple[Numbers, Numbers]:
        """Every edge that leaves one of the nodes, as two parallel arrays: the index into `nodes`, and the edge."""
        return _ranges(self._edges[nodes], self._edges[nodes + 1])

    def occurrences(self, edges: Numbers) -> tuple[Numbers, Numbers]:
        """Every occurrence of the edges, as two parallel arrays: the index into `edges`, and where the edge arrives."""
        owners, found = _ranges(self._occurrences_from[edges], self._occurrences_from[edges + 1])
        return owners, self._occurrences[found]

    def mean(self, of_line: Scores) -> Scores:
        """For each edge, the mean of `of_line` over the lines that contain the edge. `of_line` has a value per line."""
        edges, occurrences = self.occurrences(np.arange(len(self.target)))
        return np.bincount(edges, of_line[self.sample.line[self.place[occurrences]]]) / np.bincount(edges)

    def distances(self, word: int) -> Scores:
        """For each edge, the length in words of the shortest path that takes it to `word`. Word 0 ends the reply."""
        left = np.full(len(self._edges), FAR)
        left[np.flatnonzero(self._word_of == word) * KINDS] = 0
        onward = self.source > 0
        source, target, size = self.source[onward], self.target[onward], self.size[onward]
        while (shorter := np.flatnonzero(left[target] + size < left[source])).size:
            np.minimum.at(left, source[shorter], left[target[shorter]] + size[shorter])
        distances: Scores = left[self.target] + self.size
        return distances

    def text(self, edge: int) -> str:
        """The text that the edge adds to a reply, including any space before it."""
        sample, place = self.sample, self.place[self._arrival[edge]]
        word, mark, _ = take_apart(piece := sample.pieces[sample.piece[place]])
        if self.mark[edge]:
            return smiley(piece) if self.smiles[edge] else mark
        return word if not self.source[edge] or sample.pieces[sample.piece[place - 1]][-1] == GLUE else f" {word}"

    def steps(self, opening: str) -> tuple[list[str], Numbers]:
        """The distinct texts that edges add, and each edge's index into that list. An edge to node 0 adds nothing.

        `opening` is put before a reply's first word.
        """
        place = self.place[self._arrival]
        is_glued = np.array([piece[-1] == GLUE for piece in self.sample.pieces])[self.sample.piece[place - 1]]
        cases = [self.target == 0, self.mark > 0, self.source == 0, is_glued, True]  # each gives a different text
        kinds = self.sample.piece[place] * len(cases) + np.select(cases, range(len(cases)))
        _, edges, index = np.unique(kinds, return_index=True, return_inverse=True)
        return [opening * (not self.source[e]) + self.text(e) if self.target[e] else "" for e in edges], index

    def opens_action(self, edge: int) -> bool:
        place = self.place[self._arrival[edge]]
        return not self.sample.word[place - 1] and self.sample.lines[self.sample.line[place]].action


def _states(sample: Sample, usable: int) -> tuple[Numbers, Numbers]:
    """Number the states of a walk. Return each token's state, and each state's word. Most words are one state."""
    states, numbers, words = sample.word.copy(), dict[tuple[str, int], int](), list(range(len(sample.words)))
    starts = np.flatnonzero(sample.word == 0) + 1
    for line, place in zip(sample.lines[:usable], starts.tolist(), strict=False):
        for segment in segments(line.text) if can_segment(line.text) else ():
            run = sample.text[place : place + len(segment)]
            # Lines may meet at a particle or an ending, whichever word it closes.
            for index in range(len(run) - bool(HIRAGANA.match(segment[-1])) if run[1:] else 0):
                states[place + index] = numbers.setdefault((run, index), len(words))
                if states[place + index] == len(words):
                    words.append(sample.number(run[index]))
            place += len(segment)
    return states, np.array(words)


def _ranges(starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """Every number in `range(starts[i], ends[i])` for every i, as two parallel arrays: the i, and the number."""
    owners = np.repeat(np.arange(len(starts)), ends - starts)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(ends - starts))[owners]

"""Rebuilding lines from n-gram counts: a graph is split into walks that use each edge exactly as often as its count."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from math import gcd

from ...errors import LogError

Edge = tuple[int, int, int, int]  # source node, target node, count and label

BOUNDARY = 0  # the node where every walk starts and ends
# Memory grows with the highest node id, and work with the sum of the counts. In an intact database, both are in
# proportion to the number of edges, so a database that exceeds these limits is refused as damaged.
_IDS_PER_EDGE, _COUNTS_PER_EDGE, _LEEWAY = 10, 200, 1_000_000
_MAX_WALK = 20_000  # A walk is cut to this many labels to bound memory.


class Graph:
    """A directed graph with a count and a label on each edge. It is held in arrays, at about 30 bytes an edge."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        """`edges` must be sorted by source node."""
        sources, self._targets, self._labels = array("I"), array("I"), array("I")
        self._before = array("I", [0])  # for each edge, the sum of the counts of all earlier edges
        try:
            for source, target, times, label in edges:
                sources.append(source)
                self._targets.append(target)
                self._labels.append(label)
                self._before.append(self._before[-1] + times)
        except (TypeError, OverflowError):
            raise LogError("the brain is damaged: an id or a count is not a whole number, or is out of range") from None
        total, last = self._before[-1], max(chain(sources, self._targets), default=0)
        if last > _LEEWAY + _IDS_PER_EDGE * len(sources):
            raise LogError(f"the brain is damaged: it has only {len(sources):,} n-grams, but refers to number {last:,}")
        if total > _LEEWAY + _COUNTS_PER_EDGE * len(sources):
            raise LogError(f"the brain is damaged: it has only {len(sources):,} n-grams, but counts {total:,} uses")
        self._first = array("I", (bisect_left(sources, node) for node in range(last + 2)))  # each node's first edge
        self.unused = total  # the counts that no walk has used; it ends at 0 unless the database was damaged or edited

    def walks(self) -> Iterator[list[int]]:
        """Yield the labels along each walk.

        An edge with a count of n is n exits from its node, and each visit takes an unused exit. The visits stride
        through the exits, so that a loop such as `ha ha ha` is spread over many walks. The exit that leads towards the
        boundary is taken last, so that no loop is left over. This is the BEST theorem's construction of an Euler tour.
        """
        first, before, targets, labels = self._first, self._before, self._targets, self._labels
        ways_out = self._ways_out()
        visits = array("i", bytes(4 * len(first)))
        for _ in range(before[first[BOUNDARY + 1]]):
            node = BOUNDARY
            walk: list[int] = []
            while True:
                low, high = first[node], first[node + 1]
                start, visit = before[low], visits[node] + 1
                exits = before[high] - start
                if visit > exits:
                    break
                visits[node] = visit
                edge = low
                if high - low > 1:
                    taken = start + (before[max(low, ways_out[node])] - start + visit * _stride(exits)) % exits
                    edge = bisect_right(before, taken, low, high) - 1
                self.unused -= 1
                if len(walk) < _MAX_WALK:
                    walk.append(labels[edge])
                if (node := targets[edge]) == BOUNDARY:
                    break
            yield walk

    def _ways_out(self) -> "array[int]":
        """Find each node's first edge on a shortest path to the boundary, by a breadth-first search backwards."""
        first, targets = self._first, self._targets
        latest, earlier = array("i", [-1]) * len(first), array("i")  # the edges into each node, as a linked list
        for edge, target in enumerate(targets):
            earlier.append(latest[target])
            latest[target] = edge
        ways_out, reached = array("i", [-1]) * len(first), array("i", [BOUNDARY])
        ways_out[BOUNDARY] = 0
        for node in reached:
            edge = latest[node]
            while edge >= 0:
                if ways_out[source := bisect_right(first, edge) - 1] < 0:
                    ways_out[source] = edge
                    reached.append(source)
                edge = earlier[edge]
        return ways_out


@lru_cache(maxsize=4096)
def _stride(exits: int) -> int:
    """Return a step coprime with `exits`, so each exit is taken once. A step near the golden ratio spreads visits."""
    return next(step for step in count(int(exits * 0.618)) if gcd(step, exits) == 1)

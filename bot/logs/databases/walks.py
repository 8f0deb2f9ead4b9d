"""A counted graph taken apart into walks that use each edge exactly as often as it was counted. Nothing is random."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from math import gcd

from ...errors import LogError

Edge = tuple[int, int, int, int]  # the node that it leaves, the node that it reaches, its count and its label

BOUNDARY = 0  # the node where every walk starts and ends
MAX_STEPS = 1_000_000_000
MAX_NODE = 100_000_000
_LONGEST = 20_000  # labels that are kept of a walk


class Graph:
    """About 30 bytes an edge, in arrays."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        """`edges` come in the order of the nodes that they leave."""
        self._first = array("i")  # each node's first edge
        self._targets, self._labels = array("i"), array("i")
        self._before = array("i", [0])  # the counts of all earlier edges, added up
        total = last = 0
        try:
            for source, target, times, label in edges:
                total, last = total + times, max(last, source, target)
                if total > MAX_STEPS or last > MAX_NODE:
                    raise LogError(f"the brain holds over {MAX_STEPS:,} words or {MAX_NODE:,} n-grams")
                if min(source, target) < 0:
                    raise ValueError
                while len(self._first) <= source:
                    self._first.append(len(self._targets))
                self._targets.append(target)
                self._labels.append(label)
                self._before.append(total)
        except (TypeError, ValueError, OverflowError):
            raise LogError("the brain is damaged: an id or a count is not a whole number") from None
        self._first.extend([len(self._targets)] * (last + 2 - len(self._first)))
        self.unused = total  # none at the end, unless the brain was damaged or edited

    def walks(self) -> Iterator[list[int]]:
        """The labels along each walk.

        A node's exits are numbered, one for each count. Its visits stride through them all, which spreads a loop such
        as `ha ha ha` over the walks that meet it. The exit on its way to the boundary is taken last, so that no loop is
        left behind (van Aardenne-Ehrenfest and de Bruijn's construction of an Euler tour).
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
                if len(walk) < _LONGEST:
                    walk.append(labels[edge])
                if (node := targets[edge]) == BOUNDARY:
                    break
            yield walk

    def _ways_out(self) -> "array[int]":
        """For each node, the edge that starts a shortest way to the boundary."""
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
    """A step that meets every exit once. Near the golden ratio, any few steps land evenly apart."""
    return next(step for step in count(int(exits * 0.618)) if gcd(step, exits) == 1)

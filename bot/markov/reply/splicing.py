"""New sentences from old: the start of one, up to some words that it shares with another, and the rest of that one.

This is a walk along the chain that changes line at a *seam*. Thousands of seams are measured at once from running
totals, and only the best few are ever written out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from .pool import Flags, Places, Pool, Values

_PARTNERS = 4  # seams tried on each side of the best match for a place
_LONGEST = 160  # pieces in a sentence that is spliced
_OVERLAP = 10  # pieces that are compared at a seam


class Measures(NamedTuple):
    """For each of many texts: the keywords that it holds, as bits, and how many words it has of each kind."""

    keywords: Numbers
    size: Values
    echoes: Values
    strangeness: Values
    unwanted: Values


class Sheet:
    """Texts as the rows of a table, with edges around them. A *cell* is an index into the flattened table."""

    def __init__(self, pool: Pool, texts: Sequence[Places]) -> None:
        self._texts = [text if len(text) <= _LONGEST else () for text in texts]
        lengths = np.array([len(text) for text in self._texts])
        self._width = int(lengths.max()) + 2
        table = np.zeros((len(texts), self._width), np.int64)
        table[:, 1:][np.arange(self._width - 1) < lengths[:, None]] = [place for text in self._texts for place in text]
        places = table.ravel()
        self.words, self.sizes, self.pauses = pool.words[places], pool.sizes[places], pool.pauses[places]
        self.cells = np.flatnonzero(self.words)
        self.questions: Flags = np.repeat([pool.asks(text) for text in texts], self._width)

        bits, amounts = pool.keywords[table], pool.amounts[:, table]
        self._bits_to = np.bitwise_or.accumulate(bits, axis=1).ravel()
        self._bits_from = np.bitwise_or.accumulate(bits[:, ::-1], axis=1)[:, ::-1].ravel()
        self._totals = amounts.cumsum(axis=2).reshape(len(amounts), -1)

    def rows(self, cells: Numbers) -> Numbers:
        return cells // self._width

    def through(self, cells: Numbers) -> tuple[Numbers, Values]:
        """Keywords and totals from the start of each cell's row up to and with the cell."""
        return self._bits_to[cells], self._totals.take(cells, axis=1)

    def after(self, cells: Numbers) -> tuple[Numbers, Values]:
        ends = (self.rows(cells) + 1) * self._width - 1
        return self._bits_from[cells + 1], self._totals.take(ends, axis=1) - self._totals.take(cells, axis=1)

    def contexts(self, cells: Numbers) -> Numbers:
        """Numbers that sort cells by their word, then by the words before it."""
        return self.words[cells] << 40 | self.words[cells - 1] << 20 | self.words[cells - 2]

    def cut(self, cell: int) -> tuple[Places, Places]:
        """What stands before a cell in its row, and the rest."""
        row, column = divmod(cell, self._width)
        return self._texts[row][: column - 1], self._texts[row][column - 1 :]


class Splices(NamedTuple):
    left: Numbers  # the cell where the first text is left
    right: Numbers  # the cell, with the same word, where the second is joined
    overlap: Values  # how many words the two share there; a pause in both, before or after those, counts as one
    lesser: Values  # how many words the smaller side adds to the shared ones
    doubled: Numbers  # the keywords that are on both sides
    mismatched: Flags  # only one of the two is a question
    run_on: Flags  # the first was complete, and the second goes on from it with no pause
    measures: Measures


def splice(left: Sheet, right: Sheet, luck: np.random.Generator) -> Splices:
    here, there = _seams(left, right, luck)
    pieces, shared = _shared(left, here, right, there)
    pause_before = left.pauses[here - pieces] & right.pauses[there - pieces]
    ended = left.words[here + 1] == 0
    pause_after = (left.pauses[here] | ended) & right.pauses[there]
    (head_bits, head), (tail_bits, tail) = left.through(here), right.after(there)
    return Splices(
        here,
        there,
        overlap=shared + pause_before + pause_after,
        lesser=np.minimum(head[0] - shared, tail[0]),
        doubled=head_bits & tail_bits,
        mismatched=left.questions[here] != right.questions[there],
        run_on=ended & ~pause_after,
        measures=Measures(head_bits | tail_bits, *(head + tail)),
    )


def _seams(left: Sheet, right: Sheet, luck: np.random.Generator) -> tuple[Numbers, Numbers]:
    """Pairs of cells with one word, after which the two texts part. Those with most words in common are found first."""
    shuffled = luck.permutation(right.cells)
    ordered = shuffled[np.argsort(right.contexts(shuffled), kind="stable")]
    contexts, wanted = right.contexts(ordered), left.contexts(left.cells)
    first, last = np.searchsorted(contexts, wanted), np.searchsorted(contexts, wanted, side="right")
    near = (luck.integers(first, last + 1)[:, None] + np.arange(-_PARTNERS, _PARTNERS)).ravel()
    exists = (near >= 0) & (near < len(ordered))
    here, there = left.cells.repeat(2 * _PARTNERS)[exists], ordered[near[exists]]
    fits = (left.words[here] == right.words[there]) & (left.words[here + 1] != right.words[there + 1])
    # With nothing before or after the seam, the result would be a piece of one of the two.
    fits &= (left.words[here - 1] != 0) & (right.words[there + 1] != 0)
    if left is right:  # a sentence that is spliced with itself only skips or stutters
        fits &= left.rows(here) != right.rows(there)
    return here[fits], there[fits]


def _shared(left: Sheet, here: Numbers, right: Sheet, there: Numbers) -> tuple[Numbers, Values]:
    """How far back from each seam the two texts agree, in pieces and in words."""
    pieces, size, going = np.zeros_like(here), np.zeros(len(here)), np.arange(len(here))
    for back in range(_OVERLAP):
        word = left.words[here[going] - back]
        going = going[(word == right.words[there[going] - back]) & (word != 0)]
        pieces[going] += 1
        size[going] += left.sizes[here[going] - back]
    return pieces, size

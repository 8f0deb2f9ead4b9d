"""Texts that might be said, each a row of places in the pool. A jump from one place to another is a *seam*."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..corpus import Numbers
from ..tokens import is_unspaced, join, peel
from .pool import Pool
from .texts import PAUSE, Flags, Values, mix


class Drafts(NamedTuple):
    """A row holds `length` places, then the place after the end of its last clause, then zeros."""

    places: Numbers
    length: Numbers
    overlap: Numbers  # the fewest words that two lines share at one of its splices; 0 if it has none
    joined: Numbers  # how many pieces stand before a second clause that comes from elsewhere
    frame: Numbers  # its number in the pool, or -1
    subject: Numbers  # the same, for what fills the frame

    @classmethod
    def of_ranges(cls, *ranges: tuple[Numbers, Numbers]) -> Self:
        length = sum((end - start for start, end in ranges), np.zeros_like(ranges[0][0]))
        columns = np.arange(length.max(initial=0) + 2)
        places, done = np.zeros((len(length), len(columns)), np.int64), np.zeros_like(length)[:, None]
        for start, end in ranges:
            places = np.where(columns >= done, start[:, None] + columns - done, places)
            done = done + (end - start)[:, None]
        zeros = np.zeros_like(length)
        return cls(places * (columns <= done), length, zeros, zeros, zeros - 1, zeros - 1)

    @classmethod
    def stack(cls, parts: Sequence["Drafts"]) -> Self:
        width = max(part.places.shape[1] for part in parts)
        places = np.concatenate([np.pad(part.places, ((0, 0), (0, width - part.places.shape[1]))) for part in parts])
        return cls(places, *map(np.concatenate, zip(*(part[1:] for part in parts), strict=True)))

    @property
    def inside(self) -> Flags:
        return np.arange(self.places.shape[1]) < self.length[:, None]

    @property
    def spoken(self) -> Numbers:
        """The places of the words alone: the rest is the edge."""
        return self.places * self.inside

    @property
    def last(self) -> Numbers:
        return self.at(self.length - 1)

    @property
    def end(self) -> Numbers:
        return self.at(self.length)

    @property
    def is_new(self) -> Flags:
        return (self.overlap > 0) | (self.joined > 0) | (self.frame >= 0)

    def at(self, columns: Numbers) -> Numbers:
        return self.places[np.arange(len(columns)), columns]

    def key(self, pool: Pool) -> Numbers:
        """The same for texts of the same words."""
        keys: Numbers = (mix(pool.words, 0) * (pool.words != 0))[self.spoken].sum(axis=1)
        return keys

    def size(self, pool: Pool) -> Values:
        """In words."""
        return np.asarray(pool.size[self.spoken].sum(axis=1))

    def longest_run(self, sizes: Values) -> Values:
        """The most that `sizes` add up to between two seams. Words that both lines share count on both sides."""
        size = sizes[self.spoken]
        seams = np.diff(self.places, prepend=-1) != 1
        through = size.cumsum(axis=1)
        before = np.maximum.accumulate((through - size) * seams, axis=1)
        shared = (self.overlap[:, None] - 1).clip(0) * (before > 0) + (
            (self.overlap[:, None] > 0) & np.roll(seams, -1, axis=1)
        )
        return np.asarray(((through - before + shared) * (size > 0)).max(axis=1))

    def keywords(self, pool: Pool) -> Numbers:
        """As bits."""
        return np.asarray(np.bitwise_or.reduce(pool.bits[self.spoken], axis=1))

    def take(self, rows: Any) -> "Drafts":
        places, length, *rest = (field[rows] for field in self)
        return Drafts(places[:, : length.max(initial=0) + 2], length, *rest)

    def cross(self, upto: Numbers, other: "Drafts", start: Numbers) -> "Drafts":
        """Each row's first `upto` places, and then those of the same row of another from `start` on."""
        length = upto + other.length - start
        columns = np.arange(length.max(initial=0) + 2)
        head = self.places.take(columns, axis=1, mode="clip")
        tail = (columns + (start - upto)[:, None]).clip(0, other.places.shape[1] - 1)
        places = np.where(columns < upto[:, None], head, np.take_along_axis(other.places, tail, axis=1))
        return other._replace(places=places, length=length)

    def text(self, pool: Pool, row: int) -> str:
        places = self.places[row, : self.length[row] + 1].tolist()
        pieces = [pool.piece(place) for place in places[:-1]]
        if self.frame[row] >= 0:
            # The subject is punctuated as the one that it replaces was.
            filled = [column for column, place in enumerate(places[:-1]) if place < pool.ends[0]]
            first, last = filled[0], filled[-1]
            pieces[first] = "".join(peel(pieces[first]))
            pieces[last] = peel(pieces[last])[0] + peel(pool.piece(places[last + 1] - 1))[1]
        if cut := self.joined[row]:
            if pool.marks[places[cut - 1]] and pieces[cut - 1][-1].isalnum():
                pieces[cut - 1] += "，\0" if is_unspaced(pieces[cut - 1]) else ","
            if pool.marks[places[cut - 1]] == 0 or pieces[cut - 1].endswith(","):
                is_plain = len(pool.word(places[cut]).partition("'")[0]) > 1 and not pool.topical[places[cut]]
                pieces[cut] = pieces[cut].lower() if is_plain and pieces[cut][1:].islower() else pieces[cut]
        text = join(pieces)
        return text.rstrip(",;:，、；：،- ") if pool.marks[places[-1] - 1] == PAUSE else text

"""Many texts as flat arrays. A *place* is one piece of one text, or the edge between two; place 0 is an edge."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..corpus import Numbers, pieces
from ..tokens import EDGE, fold, is_unspaced

Values = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

PAUSE, STOP, QUESTION = 1, 2, 3  # what a piece ends with; a sentence ends at the last two, and at the edge

# A full stop counts only after a word of some length, which passes over most abbreviations and ordinals.
_MARK = re.compile(r"(?:([?？؟][!?.]*)|([!。！।]|(?<=[^\W\d]{3})\.)|([,.，、；：،…]|(?<=\w)[:;]|^-))[\0)\"]*$")
_MIXER = 0x2545F4914F6CDD1D


def key_of(word: str) -> int:
    """A word as a number that is the same in every process, and from which the word cannot be read."""
    return crc32(word.encode(errors="replace")) + (word != EDGE)


def mix(*keys: Any) -> Numbers:
    """One key for several, in their order."""
    mixed = np.asarray(keys[0], np.int64)
    for key in keys[1:]:
        mixed = np.multiply(mixed + _MIXER, _MIXER)
        mixed = (mixed ^ mixed >> 29) + key
    return mixed


def distinct(keys: Numbers) -> Numbers:
    """In order. `np.unique` hashes, which takes several times as long."""
    ordered = np.sort(keys)
    return ordered.compress(np.diff(ordered, prepend=ordered[:1] - 1) != 0)


def among(keys: Numbers, ordered: Numbers) -> Flags:
    """`np.isin` for a sorted array, which that would sort again."""
    return np.asarray(ordered.searchsorted(keys) != ordered.searchsorted(keys, side="right"))


def firsts(keys: Numbers) -> Numbers:
    """Where each key stands for the first time, in order."""
    return np.sort(np.unique(keys, return_index=True)[1])


class Counts:
    """How often each key was seen, for many keys at a time."""

    def __init__(self, keys: Numbers) -> None:
        self._keys, counts = np.unique(np.append(_short(keys), np.uint32(2**32 - 1)), return_counts=True)
        self._counts = counts.clip(max=2**16 - 1).astype(np.uint16)

    def __getitem__(self, keys: Numbers) -> Values:
        wanted = _short(keys)
        found = self._keys.searchsorted(wanted)
        return np.where(self._keys[found] == wanted, self._counts[found], np.float32(0))


def _short(keys: Numbers) -> NDArray[np.uint32]:
    return (np.multiply(keys, _MIXER) >> 32).astype(np.uint32)


class _Numbering(dict[str, int]):
    def __missing__(self, piece: str) -> int:
        number = self[piece] = len(self)
        return number


class Texts:
    """`pieces`, `vocabulary` and `keys` are by kind, `starts` and `ends` by text, and the other arrays by place."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbering = _Numbering()
        self.kinds = np.fromiter(map(numbering.__getitem__, pieces(texts)), np.int64)  # the same for equal pieces
        self.pieces = [EDGE, *list(numbering)[1:]]
        self.vocabulary = [*map(fold, self.pieces)]
        self.keys = np.array([*map(key_of, self.vocabulary)])
        self.words: Numbers = self.keys[self.kinds]
        self.marks = np.array([0, *map(_mark, self.pieces[1:])])[self.kinds]
        self.wordlike = np.array([w.isalpha() or any(map(str.isalnum, w)) for w in self.vocabulary])[self.kinds]
        edges = self.kinds == 0
        self.rows = (edges.cumsum() - 1).clip(max=max(0, edges.sum() - 2))
        self.starts, self.ends = np.flatnonzero(edges)[:-1] + 1, np.flatnonzero(edges)[1:]
        self.marks[self.ends - 1] = self.marks[self.ends - 1].clip(STOP)
        self.marks[edges] = STOP
        # The neighbours within a clause.
        self.before = np.where(np.roll(self.marks, 1), 0, np.roll(self.words, 1))
        self.after = np.where(self.marks, 0, np.roll(self.words, -1))

    def piece(self, place: int) -> str:
        return self.pieces[self.kinds.item(place)]

    def word(self, place: int) -> str:
        return self.vocabulary[self.kinds.item(place)]

    def spread(self, by_kind: Sequence[float]) -> Values:
        return np.array(by_kind, np.float32)[self.kinds]

    def sizes(self) -> Values:
        """In words: it takes two characters of an unspaced script to make one."""
        return self.spread([0.5 if len(w) <= 2 and is_unspaced(w) else w != EDGE for w in self.vocabulary])

    def spans(self, mark: int) -> tuple[Numbers, Numbers]:
        """Where each clause or sentence starts and ends, by the least mark that closes one."""
        closing = np.flatnonzero(self.marks >= mark)
        real = self.words[closing[1:]] != 0
        return closing[:-1][real] + 1, closing[1:][real] + 1

    def total(self, values: Any, starts: Numbers, ends: Numbers) -> Any:
        """The sum of some values of places over each range."""
        running = np.concatenate([[0], np.cumsum(values, dtype=np.promote_types(values.dtype, np.int64))])
        return running[ends] - running[starts]


def _mark(piece: str) -> int:
    found = None if piece[-1].isalnum() else _MARK.search(piece, max(0, len(piece) - 8))
    return QUESTION + 1 - (found.lastindex or 0) if found else 0

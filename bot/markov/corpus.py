"""Many lines as one array of word numbers, for the work that is done in bulk."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .tokens import EDGE, fold, spaced

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_LINE_BREAK = "\x01"
_LINES_AT_ONCE = 500


class Corpus(NamedTuple):
    """`tokens` indexes `words`. Word 0 is the line boundary: it stands first, last, and once between lines."""

    words: list[str]
    tokens: Numbers

    def counts(self) -> Numbers:
        """How many bigrams start with each word. For the line boundary, that is the number of lines."""
        return np.bincount(self.tokens[:-1], minlength=len(self.words))

    def places(self) -> tuple[Numbers, Numbers]:
        """For each bigram, its line's index and its position in that line, counted from 0."""
        opens = self.tokens[:-1] == 0
        line = np.cumsum(opens) - 1
        return line, np.arange(len(line)) - np.flatnonzero(opens)[line]


class _Numbering(dict[str, int]):
    """Maps a token as typed to its word's number. It caches, so that each distinct token is normalised only once."""

    def __init__(self) -> None:
        super().__init__({_LINE_BREAK: 0})
        self.words = {EDGE: 0}

    def __missing__(self, piece: str) -> int:
        number = self[piece] = self.words.setdefault(fold(piece), len(self.words))
        return number


def encode(texts: Iterable[str]) -> Corpus:
    numbering = _Numbering()
    tokens = np.fromiter(map(numbering.__getitem__, pieces(texts)), np.int64)
    return Corpus(list(numbering.words), tokens)


def pieces(texts: Iterable[str]) -> Iterator[str]:
    """The tokens of all the texts as they were typed, with `_LINE_BREAK` before, between and after the texts."""
    return chain.from_iterable(_batches(texts))


def count_distinct(words: Numbers, values: Numbers, where: Flags) -> Numbers:
    """For each word number, how many distinct `values` go with it in `words`. `where` selects the entries to count."""
    keys = np.sort((words << 32 | values)[where])
    return np.bincount(keys[np.diff(keys, prepend=-1) > 0] >> 32, minlength=words.max(initial=-1) + 1)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Split the texts in batches, since a token takes ten times as much memory as a string as it does as a number."""
    yield [_LINE_BREAK]
    lines = map(spaced, texts)
    while some := list(islice(lines, _LINES_AT_ONCE)):
        yield f" {_LINE_BREAK} ".join([*some, ""]).split()

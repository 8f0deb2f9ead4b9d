"""The learned lines that were read for one reply, as arrays of numbers.

A *run* is some words in a row. It is held as a string with one character for each word, so that Python's own string
search can find it.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..corpus import Flags, Numbers, pieces
from ..punctuation import EXCLAMATION, PAUSE, is_word, kind_of_mark, smiley
from ..tokens import EDGE, fold, is_unspaced
from .values import Line, Scores

_FIRST_CHARACTER = 0x10000  # above the surrogates, which cannot be decoded


class Sample:
    """Some lines as one sequence of tokens, with `EDGE` before, between and after the lines. It never changes.

    A *piece* is a token as it was typed ("Hello,"), and its *word* is the normalised form ("hello"). `pieces` and
    `words` list the distinct values of each. A *place* is an index into the sequence.
    """

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self.lines: list[Line] = []
        self.pieces, self.words = list(pieces([])), [EDGE]  # Piece 0 and word 0 are the line boundary.
        self._piece_numbers, self.numbers, self._ids = {self.pieces[0]: 0}, {EDGE: 0}, set[int]()
        self._word_of = self._mark_of = np.zeros(1, np.int64)  # for each piece
        self.sizes: Scores = np.ones(1)  # for each word
        self._is_symbol: Flags = np.ones(1, bool)
        self._has_smiley: Flags = np.zeros(1, bool)  # for each piece
        self.piece: Numbers = np.zeros(1, np.int64)
        self._add(lines)

    def plus(self, lines: Iterable[Line]) -> Self:
        """A sample with these lines too, after its own. Only the new lines are split, and all numbers stay the same."""
        larger = copy(self)
        larger._add(lines)
        return larger

    def _add(self, lines: Iterable[Line]) -> None:
        new = {line.id: line for line in lines if line.id not in self._ids}
        typed = list(pieces(line.text for line in new.values()))[1:]
        self.lines, self._ids = [*self.lines, *new.values()], self._ids.union(new)
        new_pieces, self.pieces, self._piece_numbers = _number(typed, self.pieces, self._piece_numbers)
        folded = list(map(fold, new_pieces))
        new_words, self.words, self.numbers = _number(folded, self.words, self.numbers)
        self._word_of = _extended(self._word_of, map(self.numbers.__getitem__, folded))
        self._mark_of = _extended(self._mark_of, map(kind_of_mark, new_pieces))
        self._has_smiley = _extended(self._has_smiley, map(bool, map(smiley, new_pieces)))
        self.sizes = _extended(self.sizes, map(size_of, new_words))
        self._is_symbol = _extended(self._is_symbol, (not is_word(word) for word in new_words))

        # These have an entry for each token: its piece, its word, its kind of punctuation, its line and its character.
        self.piece = _extended(self.piece, map(self._piece_numbers.__getitem__, typed))
        self.word: Numbers = self._word_of[self.piece]
        self.line: Numbers = np.maximum(0, np.cumsum(self.word == 0) - 1 - (self.word == 0))
        opens_bracket = np.array(["(" in line.text for line in self.lines] or [False])
        self.smiles: Flags = self._has_smiley[self.piece] & ~opens_bracket[self.line]
        is_exclaimed = self.smiles & ~self._is_symbol[self.word]  # A smile after a word ends its sentence.
        self.mark: Numbers = np.where(is_exclaimed, EXCLAMATION, self._mark_of[self.piece])
        self.text = (self.word + _FIRST_CHARACTER).astype("<u4").tobytes().decode("utf-32-le")

    def run(self, words: Iterable[str]) -> str:
        """Encode the words as a string, one character each. A word that the sample lacks gets an unused character."""
        return "".join(letter(self.numbers.get(word, len(self.words))) for word in words)

    @staticmethod
    def number(word: str) -> int:
        """The number of the word that a run's character stands for."""
        return ord(word) - _FIRST_CHARACTER

    def size(self, run: str) -> float:
        """The run's length in words."""
        return float(self.sizes.take(list(map(self.number, run)), mode="clip").sum())

    def places(self, run: str) -> Iterator[int]:
        place = -1
        while (place := self.text.find(run, place + 1)) >= 0:
            yield place

    def is_sentence(self, place: int, length: int) -> bool:
        return self._may_end(place - 1) and self._may_end(place + length - 1)

    def _may_end(self, place: int) -> bool:
        """Whether a sentence may end after the token. An emoticon or a dash can stand for a full stop."""
        return bool(self.mark[place] > PAUSE or self._is_symbol[self.word[place : place + 2]].any())


def _number(
    items: Sequence[str], known: list[str], numbers: dict[str, int]
) -> tuple[list[str], list[str], dict[str, int]]:
    """Number the items that are not yet `known`. Return those items, and longer copies of `known` and `numbers`."""
    new = [item for item in dict.fromkeys(items) if item not in numbers]
    return new, known + new, numbers | {item: number for number, item in enumerate(new, len(known))}


def _extended(array: NDArray[Any], more: Iterable[object]) -> NDArray[Any]:
    return np.concatenate([array, np.fromiter(more, array.dtype)])


def size_of(word: str) -> float:
    """How much the word adds to a reply's length. In a script without spaces, a character counts as half a word."""
    return 0.5 if len(word) <= 2 and is_unspaced(word) else 1


def letter(word: int) -> str:
    """The character that stands for this word number when words are encoded as a string; see `Sample.run`."""
    return chr(_FIRST_CHARACTER + word)

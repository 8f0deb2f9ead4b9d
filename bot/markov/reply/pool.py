"""The gathered lines as arrays. A *place* is one piece of one sentence, or the edge between two; place 0 is an edge."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..corpus import Numbers, encode
from ..tokens import EDGE, is_unspaced, join, split, words
from .keywords import Keyword
from .punctuation import PAUSES, is_question, sentences
from .values import Line, Pair, Prompt

_PLACES = 4000
_CHARACTER = 0.5  # of a word, in an unspaced script

Places = tuple[int, ...]
Values = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Pool:
    """Each array has a value for every place."""

    def __init__(self, lines: Sequence[Line], keywords: Sequence[Keyword], prompt: Prompt) -> None:
        self.sentences: list[Places] = []
        self._pieces = [EDGE]
        self._lines: dict[int, Line] = {}
        texts = [text for line in lines if len(self._pieces) < _PLACES for text in self._add(line)]
        self._vocabulary, self.words = encode(texts)

        self.keywords = self._keyword_bits(keywords)
        self.sizes = self._spread([_size(word) for word in self._vocabulary])
        self.pauses = self._pauses()
        asked = set(words(prompt.text))
        echoes = self._spread([word in asked for word in self._vocabulary]) * self.sizes
        # These lines share a subject, so a word that recurs in them is either to the point or plain grammar.
        strangeness = (self.keywords == 0) * self.sizes / np.bincount(self.words)[self.words]
        self.amounts = np.stack([self.sizes, echoes, strangeness, self._unwanted(texts, prompt)])  # see Measures

    def text(self, places: Places) -> str:
        return join(self._pieces[place] for place in places)

    def line(self, place: int) -> Line:
        return self._lines[place]

    def asks(self, places: Places) -> bool:
        return is_question(self._pieces[places[-1]])

    def pairs(self, places: Places) -> list[Pair]:
        return list(pairwise(self._vocabulary[word] for word in self.words[[0, *places, 0]].tolist()))

    def _add(self, line: Line) -> list[str]:
        # Only the start of an action reads as one, so it stays whole.
        texts = [line.text] if line.action else sentences(line.text)
        for text in texts:
            start = len(self._pieces)
            self._pieces += [*split(text), EDGE]
            self.sentences.append(tuple(range(start, len(self._pieces) - 1)))
            self._lines.update(dict.fromkeys(self.sentences[-1], line))
        return texts

    def _spread(self, by_word: Sequence[float]) -> Values:
        return np.array(by_word, float)[self.words]

    def _pauses(self) -> Flags:
        """Set after a comma or the like, and at the edges."""
        ends = [piece[-2:] for piece in self._pieces]
        pausing = {end for end in set(ends) if not end or join([end]).endswith(PAUSES)}
        return np.array([end in pausing for end in ends])

    def _keyword_bits(self, keywords: Sequence[Keyword]) -> Numbers:
        """Bit n is set where keyword n ends."""
        numbers = {word: number for number, word in enumerate(self._vocabulary)}
        bits, before = np.zeros_like(self.words), np.roll(self.words, 1)
        for bit, keyword in enumerate(keywords):
            for form in keyword.forms:
                found = self.words == numbers.get(form[-1], -1)
                bits[found & (before == numbers.get(form[0], -1)) if keyword.is_pair else found] |= 1 << bit
        return bits

    def _unwanted(self, texts: Sequence[str], prompt: Prompt) -> Values:
        """Shunned words, and the pieces for which a sentence is refused: the rest of it can still be used."""
        unwanted = self._spread([_is_shunned(word, prompt.shunned) for word in self._vocabulary])
        for text, places in zip(texts, self.sentences, strict=True):
            if not prompt.permits(text):
                unwanted[[place for place in places if not prompt.permits(self.text((place,)))]] = 1
        return unwanted


def _size(word: str) -> float:
    return _CHARACTER if len(word) <= 2 and is_unspaced(word) else word != EDGE


def _is_shunned(word: str, shunned: Collection[str]) -> bool:
    return word in shunned or word.lstrip("@").partition("'")[0] in shunned

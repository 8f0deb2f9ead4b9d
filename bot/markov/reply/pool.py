"""The gathered lines as arrays. A *place* is one piece of one line; place 0 is the edge."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.markov.corpus import Numbers, encode
from bot.markov.reply.keywords import Keyword, rarity
from bot.markov.reply.punctuation import sentences
from bot.markov.reply.values import Chain, Line, Pair, Prompt
from bot.markov.tokens import EDGE, is_unspaced, join, split, words

_PLACES = 4000
_CHARACTER = 0.5  # of a word, in an unspaced script
_NAME = 4.0  # a stray nick is as strange as this many words seen only once

Places = tuple[int, ...]
Values = NDArray[np.float64]


class Pool:
    """Each array has a value for every place."""

    def __init__(self, chain: Chain, lines: Sequence[Line], keywords: Sequence[Keyword], prompt: Prompt) -> None:
        self.pieces = [EDGE]
        self.sentences: list[Places] = []
        self._lines: dict[int, Line] = {}
        texts = [text for line in lines if len(self.pieces) < _PLACES for text in self._add(line)]
        self.vocabulary, self.words = encode(texts)

        asked = set(words(prompt.text))
        self.sizes = self._spread([_size(word) for word in self.vocabulary])
        echoes = self._spread([word in asked for word in self.vocabulary]) * self.sizes
        self.keywords = self._keyword_bits(keywords)
        strangeness = self._spread(self._strangeness(chain)) * (self.keywords == 0)
        self.unwanted = self._spread([_is_shunned(word, prompt) for word in self.vocabulary])
        self._mark_refused(texts, prompt)
        self.amounts = np.stack([self.sizes, echoes, strangeness, self.unwanted])  # what adds up along a text

    def text(self, places: Places) -> str:
        return join(self.pieces[place] for place in places)

    def line(self, place: int) -> Line:
        return self._lines[place]

    def pairs(self, places: Places) -> list[Pair]:
        return list(pairwise(self.vocabulary[word] for word in self.words[[0, *places, 0]].tolist()))

    def _add(self, line: Line) -> list[str]:
        # Only the start of an action reads as one, so it stays whole.
        texts = [line.text] if line.action else sentences(line.text)
        for text in texts:
            start = len(self.pieces)
            self.pieces += [*split(text), EDGE]
            self.sentences.append(tuple(range(start, len(self.pieces) - 1)))
            self._lines.update(dict.fromkeys(self.sentences[-1], line))
        return texts

    def _spread(self, by_word: Sequence[float]) -> Values:
        return np.array(by_word, float)[self.words]

    def _keyword_bits(self, keywords: Sequence[Keyword]) -> Numbers:
        """Bit n is set where keyword n ends."""
        numbers = {word: number for number, word in enumerate(self.vocabulary)}
        bits, before = np.zeros_like(self.words), np.roll(self.words, 1)
        for bit, keyword in enumerate(keywords):
            for form in keyword.forms:
                found = self.words == numbers.get(form[-1], -1)
                bits[found & (before == numbers.get(form[0], -1)) if keyword.is_pair else found] |= 1 << bit
        return bits

    def _strangeness(self, chain: Chain) -> list[float]:
        """From 0 for the commonest words to 1 for one seen once, which is likely a slip or beside the point."""
        counts, names = chain.counts(self.vocabulary), chain.names(self.vocabulary)
        rarest = rarity(1, chain.size)
        strange = [
            _NAME if w in names else (rarity(counts.get(w, 1), chain.size) / rarest) ** 2 for w in self.vocabulary
        ]
        return [0, *strange[1:]]

    def _mark_refused(self, texts: Sequence[str], prompt: Prompt) -> None:
        """Find the pieces for which a sentence is refused, so that the rest of it can still be used."""
        for text, places in zip(texts, self.sentences, strict=True):
            if not prompt.permits(text):
                self.unwanted[[place for place in places if not prompt.permits(self.text((place,)))]] = 1


def _size(word: str) -> float:
    return _CHARACTER if len(word) <= 2 and is_unspaced(word) else word != EDGE


def _is_shunned(word: str, prompt: Prompt) -> bool:
    return word in prompt.shunned or word.lstrip("@").partition("'")[0] in prompt.shunned

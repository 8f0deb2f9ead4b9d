"""The learned lines that were read for one reply, and the privacy rules on what the reply may repeat from them.

A *run* is some words in a row. It is held as a string with one character for each word, so that Python's own string
search can find it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..authors import Author, Persons
from ..corpus import Flags, Numbers, count_distinct, pieces
from ..punctuation import PAUSE, is_word, kind_of_mark
from ..tokens import EDGE, fold, is_unspaced
from .values import Line

GROWN_LINES = 2000  # A smaller brain has too few words that two people have said, so it may use one person's words.
SENTENCE_WORDS = 4  # a sentence of at least this many words is not repeated if only one person has said it
LONGEST_RUN = 6  # the most words in a row that a reply may repeat if only one person has said them

_CODE = re.compile(r"(?:\D*\d){4}")
_MAIN_SHARE = 0.75  # a brain is mostly one person's if that person said at least this share of the lines
_RARE_SHARE = 0.01  # a word is rare if its count is at most this share of the number of lines
_HABIT = 3  # a word that is used in at least this many different lines is a habit and not a secret
_FIRST_CHARACTER = 0x10000  # above the surrogates, which cannot be decoded


class Sample:
    """The lines read for one reply, as one sequence of tokens with `EDGE` before, between and after the lines.

    A *piece* is a token as it was typed ("Hello,"), and its *word* is the normalised form ("hello"). `pieces` and
    `words` list the distinct values of each. A *place* is an index into the sequence.
    """

    def __init__(self, lines: Sequence[Line], asker: Author | None = None) -> None:
        self.lines = lines
        typed = list(pieces(line.text for line in lines))
        numbering = {piece: number for number, piece in enumerate(dict.fromkeys(typed))}
        self.pieces = list(numbering)  # Piece 0 is the line boundary.
        self.numbers = {EDGE: 0}
        word_of = [0, *(self.numbers.setdefault(word, len(self.numbers)) for word in map(fold, self.pieces[1:]))]
        self.words = list(self.numbers)
        self.sizes = np.array([1 if word.isascii() else size_of(word) for word in self.words])

        # These have an entry for each token: its piece, its word, its kind of punctuation, its line and its character.
        self.piece: Numbers = np.fromiter(map(numbering.__getitem__, typed), np.int64, len(typed))
        self.word: Numbers = np.array(word_of)[self.piece]
        self.mark: Numbers = np.array(list(map(kind_of_mark, self.pieces)))[self.piece]
        self.line: Numbers = np.maximum(0, np.cumsum(self.word == 0) - 1 - (self.word == 0))
        self.text = (self.word + _FIRST_CHARACTER).astype("<u4").tobytes().decode("utf-32-le")

        self._persons = Persons([line.author for line in lines], asker)
        self._sizes = {letter(word): self.sizes[word] for word in np.flatnonzero(self.sizes < 1).tolist()}
        self._quotes: dict[str, bool] = {}

    def run(self, words: Iterable[str]) -> str:
        """Encode the words as a string, one character each. A word that the sample lacks gets an unused character."""
        return "".join(letter(self.numbers.get(word, len(self.words))) for word in words)

    def places(self, run: str) -> Iterator[int]:
        place = -1
        while (place := self.text.find(run, place + 1)) >= 0:
            yield place

    def ends_in_quote(self, run: str) -> bool:
        """Whether the run ends with a sentence, or with over `LONGEST_RUN` words, that only one person has said."""
        size = 0.0
        for start in reversed(range(len(run))):
            size += self._sizes.get(run[start], 1)
            if size < SENTENCE_WORDS:
                continue
            tail = run[start:]
            if tail not in self.text:
                return False
            if tail not in self._quotes:
                is_long = size > LONGEST_RUN and self._is_one_person_s(tail)
                self._quotes[tail] = is_long or self._is_one_person_s(tail, as_a_sentence=True)
            if self._quotes[tail]:
                return True
        return False

    def is_quote(self, run: str) -> bool:
        """Whether the whole run is four words or more that only one person has said in a row."""
        return sum(self._sizes.get(word, 1) for word in run) >= SENTENCE_WORDS and self._is_one_person_s(run)

    def private_words(self, *, is_grown: bool, asked: Sequence[int]) -> Flags:
        """For each word, whether it is private: too few people have said it for a reply to use it.

        Unless the brain `is_grown`, only a word with four or more digits can be private.
        """
        is_shared = self._persons.share(self.word, self.line)
        is_code = np.array([not word.isalpha() and bool(_CODE.match(word)) for word in self.words])
        if not is_grown:
            return np.array(is_code & ~is_shared)

        # Where one or two people do nearly all the talking, a word that they use again and again is no secret.
        person, text = self._persons.of_line[self.line], self._text_numbers()
        speakers = count_distinct(self.word, person, person >= 0)
        is_habit = count_distinct(self.word, text, self._persons.is_witness[self.line]) >= _HABIT
        is_usual = (speakers >= 3) | (is_habit & (speakers >= 2))
        lines_by_person = np.bincount(self._persons.of_line)
        if lines_by_person.max() >= _MAIN_SHARE * len(self.lines):
            is_usual |= count_distinct(self.word, text, person == lines_by_person.argmax()) >= _HABIT
        is_usual[[0, *asked]] = True  # The asker knows the prompt's words already.
        return np.array(~is_shared & (is_code | ~is_usual))

    def names(self) -> set[str]:
        """The speakers' nicks that occur as words, except a nick such as "the" that occurs far more than it speaks."""
        uses = np.bincount(self.word)
        spoken = zip(self._persons.names, np.bincount(self._persons.of_line), strict=False)
        return {nick for nick, lines in spoken if self.numbers.get(nick) and lines >= uses[self.numbers[nick]] / 3}

    def companion(self, run: str) -> str | None:
        """An otherwise rare word that most lines with the run contain: "walrus" for "dave", if Dave is called that."""
        lines = np.unique(self.line[list(self.places(run))])
        is_there = np.isin(self.line, lines) & (self.word > 0)
        together, uses = count_distinct(self.word, self.line, is_there), np.bincount(self.word)
        is_rare = uses - together <= len(self.lines) * _RARE_SHARE
        for word in sorted(np.flatnonzero(is_rare & (together > len(lines) / 2)).tolist(), key=uses.__getitem__):
            shared = self.line[is_there & (self.word == word)]
            # Three people must have used the word, or two if their lines are identical: a third copy is never learned.
            needed = 2 if len({self.lines[line].text for line in shared}) == 1 else 3
            if letter(word) not in run and len(set(self._persons.of_line[shared])) >= needed:
                return letter(word)
        return None

    def _text_numbers(self) -> Numbers:
        """For each token, a number that identifies its line's text, so that identical lines count once."""
        numbering = {line.text: number for number, line in enumerate(self.lines)}
        numbers: Numbers = np.array([numbering[line.text] for line in self.lines])[self.line]
        return numbers

    def _is_one_person_s(self, run: str, *, as_a_sentence: bool = False) -> bool:
        places: Iterable[int] = self.places(run)
        if as_a_sentence:
            places = (at for at in places if self._breaks[at - 1] and self._breaks[at + len(run) - 1])
        found = self.line[list(places)]
        witnesses = [(self.lines[n], self._persons.of_line[n]) for n in found[self._persons.is_witness[found]]]
        # Text with no author is not private, but a reply should not copy it, so each distinct line counts as a person.
        return bool(len(found)) and len({person or line.text for line, person in witnesses if not line.hidden}) < 2

    @cached_property
    def _breaks(self) -> Flags:
        """For each token, whether a sentence may end after it. An emoticon or a dash can stand for a full stop."""
        is_symbol = ~np.array(list(map(is_word, self.words)))[self.word]
        breaks: Flags = (self.mark > PAUSE) | is_symbol | np.roll(is_symbol, -1)
        return breaks


def size_of(word: str) -> float:
    """How much the word adds to a reply's length. In a script without spaces, a character counts as half a word."""
    return 0.5 if len(word) <= 2 and is_unspaced(word) else 1


def letter(word: int) -> str:
    """The character that stands for this word number when words are encoded as a string; see `Sample.run`."""
    return chr(_FIRST_CHARACTER + word)

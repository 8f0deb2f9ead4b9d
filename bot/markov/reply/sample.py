"""Some lines as arrays, with the rules on what may be repeated of them.

A *run* is some words in a row. It is held as a string with one character for each word, so that Python's own string
search can find it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..authors import Author, persons
from ..corpus import Numbers, pieces
from ..punctuation import PAUSE, kind_of_mark
from ..tokens import EDGE, fold, is_unspaced
from .values import Flags, Line

GROWN = 2000  # lines; a smaller brain has too few words that two people have said
SENTENCE = 4  # words, from which a sentence that only one person has said is not repeated
LONGEST_RUN = 6  # words in a row that only one person has said

_CODE = re.compile(r"(?:\D*\d){4}")
_MAIN_SHARE = 0.75  # of the lines, from which a brain is mostly one person's
_RARE_SHARE = 0.01  # of the lines, up to which a word is rare
_HABIT = 3  # different lines
_FIRST_CHARACTER = 0x10000  # above the surrogates, which cannot be decoded


class Sample:
    """A *place* is an index into all the lines' pieces, with the edge before, between and after the lines."""

    def __init__(self, lines: Sequence[Line], asker: Author | None = None) -> None:
        self.lines = lines
        typed = list(pieces(line.text for line in lines))
        numbering = {piece: number for number, piece in enumerate(dict.fromkeys(typed))}
        self.pieces = list(numbering)  # the first is the edge
        self.numbers = {EDGE: 0}
        word_of = [0, *(self.numbers.setdefault(word, len(self.numbers)) for word in map(fold, self.pieces[1:]))]
        self.words = list(self.numbers)
        self.sizes = np.array([1 if word.isascii() else size_of(word) for word in self.words])

        # For each place.
        self.piece: Numbers = np.fromiter(map(numbering.__getitem__, typed), np.int64, len(typed))
        self.word: Numbers = np.array(word_of)[self.piece]
        self.mark: Numbers = np.array(list(map(kind_of_mark, self.pieces)))[self.piece]
        self.line: Numbers = np.maximum(0, np.cumsum(self.word == 0) - 1 - (self.word == 0))
        self.text = (self.word + _FIRST_CHARACTER).astype("<u4").tobytes().decode("utf-32-le")

        authors = {name: Author.of(*name) for name in dict.fromkeys((line.nick, line.account) for line in lines)}
        person_of = persons([*authors.values(), asker] if asker else authors.values())
        self._asker = person_of[asker] if asker else None
        self._persons = [person_of[authors[line.nick, line.account]] for line in lines]
        self._sizes = {letter(word): self.sizes[word] for word in np.flatnonzero(self.sizes < 1).tolist()}
        self._quotes: dict[str, bool] = {}

    def run(self, words: Iterable[str]) -> str:
        """Words that the lines do not have all get the same character, which is found nowhere."""
        return "".join(letter(self.numbers.get(word, len(self.words))) for word in words)

    def places(self, run: str) -> Iterator[int]:
        place = -1
        while (place := self.text.find(run, place + 1)) >= 0:
            yield place

    def ends_in_quote(self, run: str) -> bool:
        """Whether the run ends with one person's sentence, or with too many of one person's words."""
        size = 0.0
        for start in reversed(range(len(run))):
            size += self._sizes.get(run[start], 1)
            if size < SENTENCE:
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
        """Whether the run, as a whole reply, would be a sentence's worth of one person's line and nothing else."""
        return sum(self._sizes.get(word, 1) for word in run) >= SENTENCE and self._is_one_person_s(run)

    def private_words(self, *, is_grown: bool, asked: Sequence[int]) -> Flags:
        """For each word, whether it is not to be volunteered. Text with no author passes the two-speaker rule."""
        numbering = {person: number for number, person in enumerate(dict.fromkeys(["", *self._persons]))}
        person = np.array([numbering[each] for each in self._persons])[self.line]
        # Anybody can post a guess at a word, so the asker is no witness.
        is_witness = np.array([each != self._asker for each in self._persons])[self.line]
        is_shared = self._count_distinct(person, is_witness) >= 2
        is_shared[self.word[person == 0]] = True
        is_code = np.array([not word.isalpha() and bool(_CODE.match(word)) for word in self.words])
        if not is_grown:
            return np.array(is_code & ~is_shared)

        # Where one or two people do nearly all the talking, a word that they use again and again is no secret.
        speakers, text = self._count_distinct(person, person >= 0), self._text_numbers()
        is_habit = self._count_distinct(text, is_witness) >= _HABIT
        main, lines = Counter(self._persons).most_common(1)[0]
        is_usual = is_habit & (speakers >= 2)
        if lines >= _MAIN_SHARE * len(self.lines):
            is_usual |= self._count_distinct(text, person == numbering[main]) >= _HABIT
        is_usual |= speakers >= 3
        is_usual[[0, *asked]] = True  # a word that was asked for is not volunteered
        return np.array(~is_shared & (is_code | ~is_usual))

    def names(self) -> set[str]:
        """The words that are mainly nicks. People say more than is said about them, unlike a nick such as "the"."""
        uses = np.bincount(self.word)
        spoken = Counter(self._persons)
        return {
            nick for nick in spoken if nick and nick in self.numbers and spoken[nick] >= uses[self.numbers[nick]] / 3
        }

    def companion(self, run: str) -> str | None:
        """The rare word that people mostly say in a line with the run, as a run: "walrus", if Dave is one."""
        lines = np.unique(self.line[list(self.places(run))])
        is_there = np.isin(self.line, lines) & (self.word > 0)
        together, uses = self._count_distinct(self.line, is_there), np.bincount(self.word)
        is_rare = uses - together <= len(self.lines) * _RARE_SHARE
        for word in sorted(np.flatnonzero(is_rare & (together > len(lines) / 2)).tolist(), key=uses.__getitem__):
            shared = self.line[is_there & (self.word == word)]
            # Two people will do if they said just the same, since a third copy of a line is not learned.
            needed = 2 if len({self.lines[line].text for line in shared}) == 1 else 3
            if letter(word) not in run and len({self._persons[line] for line in shared}) >= needed:
                return letter(word)
        return None

    def _text_numbers(self) -> Numbers:
        """For each place a number for its line's text, so that a line which is said again counts once."""
        numbering = {line.text: number for number, line in enumerate(self.lines)}
        numbers: Numbers = np.array([numbering[line.text] for line in self.lines])[self.line]
        return numbers

    def _count_distinct(self, values: Numbers, where: Flags) -> Numbers:
        """For each word, how many different values its places have."""
        keys = np.sort((self.word << 32 | values)[where])
        return np.bincount(keys[np.diff(keys, prepend=-1) > 0] >> 32, minlength=len(self.words))

    def _is_one_person_s(self, run: str, *, as_a_sentence: bool = False) -> bool:
        places: Iterable[int] = self.places(run)
        if as_a_sentence:
            places = (at for at in places if self._breaks[at - 1] and self._breaks[at + len(run) - 1])
        found = [(self.lines[number], self._persons[number]) for number in self.line[list(places)]]
        # Text with no author is not private, but a reply should still be new. So each such line counts as a person.
        return bool(found) and len({person or line.text for line, person in found if not line.hidden}) < 2

    @cached_property
    def _breaks(self) -> Flags:
        """For each place, whether a sentence may end after it. A face or a dash can stand for a full stop."""
        is_symbol = np.array([not (word.isalnum() or re.match(r"\W*\w\w|\w", word)) for word in self.words])[self.word]
        breaks: Flags = (self.mark > PAUSE) | is_symbol | np.roll(is_symbol, -1)
        return breaks


def size_of(word: str) -> float:
    """In a script without spaces, two characters count as a word."""
    return 0.5 if len(word) <= 2 and is_unspaced(word) else 1


def letter(word: int) -> str:
    """The character that stands for a word's number in a run."""
    return chr(_FIRST_CHARACTER + word)

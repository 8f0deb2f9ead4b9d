"""What a reply may repeat. Every such rule is in this module; docs/replies.md states them for users.

A *person* is all the authors who share a nick, an account or a client. A *witness* is a person who is neither hidden
nor the asker, since anybody can post a guess at what somebody else has said. What two witnesses have said is *shared*.
Text with no author is not private.

The rules are applied to the lines that were read for the reply. A line that was not read can only add a witness, so
they err on the safe side. The exception is a quote, which a walk can spell out by chance, so `allows` searches for it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from ...message import nick_stem
from ..corpus import Flags, Numbers, count_distinct
from .sample import Sample, letter, size_of
from .values import Author, Chain, Line

YOUNG_LINES = 200  # A smaller brain may have nothing new to say, so it may quote.
GROWN_LINES = 2000  # A smaller brain has too few shared words, so it may use one person's words.
SENTENCE_WORDS = 4  # A sentence of at least this many words must be shared.
LONGEST_RUN = 6  # Any more words in a row than this must be shared.
HABIT = 3  # A word that has been used this many times is a habit. A main speaker's habit is not a secret.
LINES_A_TERM = 40  # the most lines that are read for one keyword, or to find out who has said a phrase

_CODE = re.compile(r"(?:\D*\d){4}")
_RARE_LINES = 3  # A word in at most this many lines points to them, so it is not joined to their one-off words.
_MAIN_SHARE = 0.75  # Somebody who has said this share of the lines is a main speaker.


class Persons:
    """The persons who wrote some lines. Authors who share a name, however indirectly, are one person."""

    def __init__(self, authors: Sequence[Author], asker: Author | None = None) -> None:
        """`authors` has an entry for each line."""
        name_of = _person_names(dict.fromkeys([*authors, asker] if asker else authors))
        numbers = {name: number for number, name in enumerate(dict.fromkeys(["", *name_of.values()]))}
        self.names = list(numbers)  # Person 0 stands for text with no author.
        self.of_line: Numbers = np.array([numbers[name_of[author]] for author in authors], np.int64)
        self.is_witness: Flags = self.of_line != (numbers[name_of[asker]] if asker else -1)

    def share(self, items: Numbers, lines: Numbers, needed: int = 2) -> Flags:
        """For each item's number, whether it is shared or has no author. `items[i]` was said in `lines[i]`."""
        is_shared: Flags = count_distinct(items, self.of_line[lines], self.is_witness[lines]) >= needed
        is_shared[items[self.of_line[lines] == 0]] = True
        return is_shared


def headcount(authors: Collection[Author]) -> int:
    return len(set(_person_names(authors).values()) - {""})


def _person_names(authors: Collection[Author]) -> dict[Author, str]:
    """Give all the authors who are one person the same name, by union-find."""
    merged: dict[str, str] = {}

    def root(name: str) -> str:
        while name in merged:
            name = merged[name]
        return name

    nicks = {author: nick_stem(author.nick) for author in authors}
    for author, nick in nicks.items():
        for name in (author.account, author.first_nick and nick_stem(author.first_nick)):
            if name and root(nick) != root(name):
                merged[root(nick)] = root(name)
    return {author: root(nick) for author, nick in nicks.items()}


class Privacy:
    """The rules for one reply, from a brain that stores `size` lines, hidden lines included."""

    def __init__(self, sample: Sample, size: int, asker: Author | None, *, imitating: bool = False) -> None:
        self.sample, self._size, self._asker = sample, size, asker
        self.may_quote = size < YOUNG_LINES and not imitating
        self.persons = Persons([line.author for line in sample.lines], asker)
        self.persons.is_witness &= ~np.array([line.hidden for line in sample.lines], bool)
        self._quotes: dict[str, bool] = {}

    # Words

    @cached_property
    def is_shared(self) -> Flags:
        """For each word, whether it is shared."""
        return self.persons.share(self.sample.word, self.sample.line)

    @cached_property
    def is_private(self) -> Flags:
        """For each token, whether no reply may use it. A word is judged apart in each line, because of habits."""
        sample = self.sample
        is_private: Flags = ~self.is_shared[sample.word] & (sample.word > 0)
        codes = [n for n, word in enumerate(sample.words) if not word.isalpha() and _CODE.match(word)]
        is_code = np.isin(sample.word, codes)
        return is_private & (is_code if self._size < GROWN_LINES else is_code | ~self._is_habit())

    def private_among(self, words: Iterable[str]) -> set[str]:
        """Those of the words that are private wherever they occur. A prompt has to treat them as unknown."""
        uses = np.bincount(self.sample.word, ~self.is_private)
        return {word for word in words if word in self.sample.numbers and not uses[self.sample.numbers[word]]}

    def barred(self, prompt: str) -> Flags:
        """For each token, whether a reply to `prompt`, which is a run, may not use it."""
        joined = [self.sample.number(word) for asked in set(prompt) for word in self._partners.get(asked, ())]
        return self.is_private | np.isin(self.sample.word, joined)

    def _is_habit(self) -> Flags:
        """For each token, whether a main speaker said it and often does. In a channel of two, no word is shared."""
        sample, persons = self.sample, self.persons
        spoken = np.bincount(persons.of_line)
        # The asker's lines are left out of the total, but that must not make a main speaker of a quiet person.
        total = max(persons.is_witness.sum(), len(sample.lines) / 2, YOUNG_LINES / 2)
        is_habit = np.zeros(len(sample.word), bool)
        for person in np.flatnonzero(spoken >= _MAIN_SHARE * total):
            is_theirs = persons.of_line[sample.line] == person
            is_habit |= is_theirs & (self._lines_with_word(is_theirs) >= HABIT)
        return is_habit

    def _lines_with_word(self, counts: Flags) -> Numbers:
        """For each token, how many lines have its word among the tokens that count. A repeated line counts once."""
        sample, numbering = self.sample, dict[tuple[int, str], int]()
        said = zip(self.persons.of_line.tolist(), (line.text for line in sample.lines), strict=True)
        numbers = np.array([numbering.setdefault(each, len(numbering)) for each in said])
        return count_distinct(sample.word, numbers[sample.line], counts)[sample.word]

    @cached_property
    def _partners(self) -> dict[str, set[str]]:
        """Map a word to the words that would give away a one-off fact with it, such as "diagnosed" and "lupus"."""
        partners, sample = defaultdict[str, set[str]](set), self.sample
        if not YOUNG_LINES <= self._size < GROWN_LINES:  # A grown brain bars one-off words outright.
            return partners
        is_witness = self.persons.is_witness[sample.line]
        uses = np.where(is_witness, self._lines_with_word(is_witness), self._lines_with_word(sample.word > 0))
        rare = defaultdict[int, dict[str, int]](dict)
        places = np.flatnonzero((uses <= _RARE_LINES) & (sample.word > 0) & (self.persons.of_line[sample.line] > 0))
        for place, line, count in np.transpose([places, sample.line[places], uses[places]]).tolist():
            rare[line][sample.text[place]] = count
        for counts in rare.values():
            one_offs = {word for word, count in counts.items() if count == 1}
            for word in counts:
                partners[word] |= (counts.keys() if word in one_offs else one_offs) - {word}
        return partners

    # Runs of words

    def forbids_ending(self, run: str) -> bool:
        """Whether the last word of a partial reply completes a quote, or joins two words of a one-off fact."""
        if self.may_quote:
            return False
        return (run[-1] in self._partners and not self._partners[run[-1]].isdisjoint(run)) or self._ends_in_quote(run)

    def is_quote(self, run: str) -> bool:
        """Whether the whole run is long enough to be a sentence, and has been said but is not shared."""
        return self.sample.size(run) >= SENTENCE_WORDS and self._is_unshared(list(self.sample.places(run)))

    def allows(self, chain: Chain, said: Sequence[str]) -> bool:
        """Whether a finished reply is free of quotes, judged by the whole brain."""
        if self.may_quote:
            return True
        judge = self
        if len(self.sample.lines) < self._size:
            judge = Privacy(Sample(_lines_with_parts(chain, said)), self._size, self._asker)
        run = judge.sample.run(said)
        return not judge.is_quote(run) and not any(judge._ends_in_quote(run[: end + 1]) for end in range(len(run)))

    def _ends_in_quote(self, run: str) -> bool:
        """Whether the run ends with somebody's sentence, or with over `LONGEST_RUN` words, that is not shared."""
        sample = self.sample
        for start in reversed(range(len(run) - SENTENCE_WORDS + 1)):
            if (tail := run[start:]) not in self._quotes:
                if not (places := list(sample.places(tail))):
                    return False
                size = sample.size(tail)
                is_sentence = size >= SENTENCE_WORDS and any(sample.is_sentence(at, len(tail)) for at in places)
                self._quotes[tail] = (is_sentence or size > LONGEST_RUN) and self._is_unshared(places)
            if self._quotes[tail]:
                return True
        return False

    def _is_unshared(self, places: list[int]) -> bool:
        lines = [number for number in self.sample.line[places] if self.persons.is_witness[number]]
        # A reply should not copy a book either, so each distinct line with no author counts as a person.
        witnesses = {self.persons.of_line[n] or self.sample.lines[n].text for n in lines}
        return bool(places) and len(witnesses) < 2

    # Associations

    def companion(self, run: str) -> str | None:
        """An otherwise rare word that most lines with the run contain: "walrus" for "dave", if Dave is called that."""
        sample = self.sample
        lines = np.unique(sample.line[list(sample.places(run))])
        is_there = np.isin(sample.line, lines) & (sample.word > 0)
        together, uses = count_distinct(sample.word, sample.line, is_there), np.bincount(sample.word)
        is_rare = uses - together <= len(sample.lines) / 100
        for word in sorted(np.flatnonzero(is_rare & (together > len(lines) / 2)).tolist(), key=uses.__getitem__):
            said = sample.line[is_there & (sample.word == word)]
            # Three people must have used the word, or two if their lines are identical: a third copy is never learned.
            needed = 2 if len({sample.lines[line].text for line in said}) == 1 else 3
            if letter(word) not in run and self.persons.share(np.zeros_like(said), said, needed)[0]:
                return letter(word)
        return None


def _lines_with_parts(chain: Chain, said: Sequence[str]) -> list[Line]:
    """The lines, hidden ones included, that hold any part of a reply that is long enough to be a sentence."""
    found: dict[int, Line] = {}
    for start in range(len(said)):
        for end in range(start + SENTENCE_WORDS, len(said) + 1):
            if sum(map(size_of, said[start:end])) >= SENTENCE_WORDS:
                lines = chain.lines_with(tuple(said[start:end]), LINES_A_TERM)
                found |= {line.id: line for line in lines}
                # Below the cap, every line with this phrase was read, and so was every line with a longer form of it.
                if len(lines) < LINES_A_TERM:
                    break
    return list(found.values())

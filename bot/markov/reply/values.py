"""The records that go into a reply and come out of it, and the `Chain` through which it reads a brain."""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...message import Speaker, fold_name
from ..corpus import Numbers

Term = tuple[str, ...]  # consecutive words, each in lower case and without the punctuation around it
Scores = NDArray[np.floating]


class Author(NamedTuple):
    """A speaker's folded names. Text with no author has only empty names."""

    nick: str = ""
    account: str = ""
    first_nick: str = ""  # the nick that the speaker had before any changes of nick, or "" if there were none

    @classmethod
    def of(cls, speaker: Speaker) -> "Author":
        return cls(fold_name(speaker.nick), fold_name(speaker.account or ""), speaker.first_nick)


class Style(NamedTuple):
    language: str = "english"  # the stemmer's language, or "none"
    context: int = 3  # how many words the chain looks back
    min_words: int = 1
    max_words: int = 24
    temperature: float = 1


class Prompt(NamedTuple):
    text: str
    topic: Sequence[str] = ()  # the conversation's last lines, oldest first; used when `text` has no subject
    avoid: Sequence[str] = ()  # the bot's latest replies, oldest first, which it should not repeat
    insist: bool = False  # use the text's words in the reply, as for `!say`, instead of answering the text
    permits: Callable[[str], bool] = lambda _: True  # a partial reply is dropped as soon as its text fails this test
    approves: Callable[[str], bool] = lambda _: True  # a slower test, which only a finished reply must pass
    shunned: Collection[str] = ()  # folded words that are used only when nothing else can be said
    actions: bool = True  # whether the reply may be a /me
    unasked: bool = False  # nobody addressed the bot, so it replies only with a full sentence that has a keyword
    wary: bool = False  # the talk has just been grave, so the reply must not say yes or no to anything
    asker: Author | None = None  # is not counted in the rule that two people must have said a word
    private: Collection[str] = ()  # words of `text` and `topic` that the brain has, but must treat as unknown


class Reply(NamedTuple):
    text: str
    action: bool = False
    keywords: tuple[str, ...] = ()  # the prompt's keywords that the reply holds
    lines: tuple[int, ...] = ()  # the ids of learned lines that together contain every bigram of the reply
    distinctive: tuple[int, ...] = ()  # those of `lines` that gave a rare bigram or the whole reply, for `!forget that`
    quote: bool = False  # a single learned line contains all the reply's words in a row


class Line(NamedTuple):
    id: int
    text: str
    action: bool = False
    reply_to: int | None = None
    author: Author = Author()
    hidden: bool = False  # its speaker is ignored or has opted out


class Chain(Protocol):
    """Read access to one brain during one reply. Each method reads a capped number of rows, however large the brain."""

    @property
    def size(self) -> int:
        """How many lines the brain has, hidden ones included."""

    def counts(self, words: Collection[str]) -> dict[str, int]:
        """How often each known word occurs."""

    def pair_counts(self, pairs: Sequence[Term]) -> list[int]:
        """How often each pair of words occurs, counted up to a few hundred."""

    def completions(self, prefixes: Sequence[str]) -> list[str]:
        """The known words that start with one of the prefixes."""

    def postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        """For each word or pair, the line ids of up to `most` of its occurrences."""

    def lines(self, ids: Sequence[int]) -> list[Line]:
        """The lines with these ids, except hidden lines."""

    def answers(self, ids: Sequence[int]) -> list[Line]:
        """The answers to the lines with these ids, except hidden lines."""

    def newest(self, most: int) -> list[int]:
        """The ids of the lines that were said last, hidden ones included. A line with no date is never among them."""

    def any_lines(self, most: int, rng: Random, including: Sequence[int] = ()) -> list[Line]:
        """The lines with the ids in `including`, and others at random up to `most`, except hidden lines."""

    def imitated_lines(self, most: int, rng: Random) -> list[Line] | None:
        """A random sample of the lines of the person who is imitated, or None if nobody is."""

    def lines_with(self, run: Term, most: int) -> list[Line]:
        """Lines that hold these words in a row, hidden ones included."""

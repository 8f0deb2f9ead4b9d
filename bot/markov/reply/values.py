"""The records that go into a reply and come out of it, and the `Chain` through which it reads a brain."""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..authors import Author
from ..corpus import Numbers

Term = tuple[str, ...]  # some folded words in a row
Scores = NDArray[np.floating]


class Style(NamedTuple):
    language: str = "english"  # for stems, or "none"
    context: int = 3  # how many words the chain looks back
    min_words: int = 1
    max_words: int = 24
    temperature: float = 1


class Prompt(NamedTuple):
    text: str
    topic: Sequence[str] = ()  # the last lines, oldest first; used when the text has no subject
    avoid: Sequence[str] = ()  # the latest replies, oldest first
    insist: bool = False  # say something with the text's words, rather than answer it
    permits: Callable[[str], bool] = lambda _: True  # no reply starts with a text that fails this
    shunned: Collection[str] = ()  # folded words that are used only when nothing else can be said
    actions: bool = True  # whether the reply may be a /me
    unasked: bool = False  # give no reply unless it is a sentence that takes up a keyword
    asker: Author | None = None  # does not count as the second speaker of the two-speaker rule


class Reply(NamedTuple):
    text: str
    action: bool = False
    keywords: tuple[str, ...] = ()  # the prompt's keywords that the reply holds
    lines: tuple[int, ...] = ()  # the ids of lines that between them hold all its pairs of words
    distinctive: tuple[int, ...] = ()  # the ids of the lines that gave it more than common pairs, for `!forget that`
    quote: bool = False  # one learned line holds all its words in a row


class Line(NamedTuple):
    id: int
    text: str
    action: bool = False
    reply_to: int | None = None
    author: Author = Author()
    hidden: bool = False  # its speaker is ignored or has opted out


class Chain(Protocol):
    """One brain, for the length of one reply. Each call reads a capped number of rows, however large the brain is."""

    @property
    def size(self) -> int:
        """How many lines the brain has."""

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

    def any_lines(self, most: int, rng: Random) -> list[Line]:
        """A random sample of the lines that are not hidden."""

    def imitated_lines(self, most: int, rng: Random) -> list[Line] | None:
        """A random sample of the lines of the person who is imitated, or None if nobody is."""

    def lines_with(self, run: Term, most: int) -> list[Line]:
        """Lines that hold these words in a row, hidden ones included."""

"""What goes into a reply, what comes out, and what is asked of the brain on the way."""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple, Protocol

from ..corpus import Numbers

Pair = tuple[str, str]
Term = tuple[str, ...]  # a word or a pair


class Style(NamedTuple):
    language: str = "english"  # for stems, or "none"
    context: int = 3  # the overlap, in words, that is preferred where a reply changes line
    min_words: int = 4
    max_words: int = 24


class Prompt(NamedTuple):
    text: str
    topic: Sequence[str] = ()  # the channel's last lines, oldest first; used when the text gives no topic
    avoid: Sequence[str] = ()  # what was said lately
    insist: bool = False  # include the text's words
    permits: Callable[[str], bool] = lambda _: True  # a text that fails this is never given
    shunned: Collection[str] = ()  # folded words that are used only when nothing else can be said
    actions: bool = True


class Reply(NamedTuple):
    text: str
    action: bool
    keywords: tuple[str, ...]  # those that it holds
    lines: tuple[int, ...]  # where its words came from
    quote: bool  # it is a learned line, or a piece of one


class Line(NamedTuple):
    id: int
    text: str
    action: bool


class Chain(Protocol):
    """One brain, for the length of one reply. Each call does a bounded amount of work, however large the brain is."""

    @property
    def size(self) -> int:
        """How many lines the words were counted over."""

    def offers(self, lines: int) -> bool:
        """Whether at least this many lines may be used."""

    def counts(self, words: Collection[str]) -> dict[str, int]:
        """How often each known word occurs."""

    def completions(self, prefixes: Sequence[str]) -> list[str]:
        """Known words that start with one of these."""

    def names(self, words: Collection[str]) -> set[str]:
        """Those of the words that are mainly somebody's nick."""

    def pair_counts(self, pairs: Sequence[Pair], most: int) -> list[int]:
        """How often each pair occurs, counted no further than `most`."""

    def postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        """For each term, the lines of up to `most` of its occurrences, in no order. Every line holds the edge."""

    def lines(self, ids: Sequence[int], most: int) -> list[Line]:
        """The first `most` of these lines that may be used; others, if hardly any may."""

    def texts_with(self, pairs: Sequence[Pair]) -> list[str] | None:
        """Lines, usable or not, among which are all that hold all these pairs. None if they are too many to read."""

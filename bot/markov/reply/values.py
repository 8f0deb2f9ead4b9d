"""What goes into a reply, what comes out, and what is asked of the brain on the way."""

from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..corpus import Numbers

if TYPE_CHECKING:
    from .profile import Profile

Pair = tuple[str, str]
Term = tuple[str, ...]  # a word or a pair


class Aim(Enum):
    ANSWER = auto()
    GO_ON = auto()  # answer, and keep to a subject that the prompt has from earlier lines
    SPEAK = auto()  # say something on a subject, or on any


class Style(NamedTuple):
    language: str = "english"  # for stems, or "none"
    context: int = 3  # the overlap, in words, that is preferred where a reply changes line
    min_words: int = 1
    max_words: int = 24


class Prompt(NamedTuple):
    text: str
    topic: Sequence[str] = ()  # the last lines, oldest first; used when the text has no subject
    avoid: Sequence[str] = ()  # what was said lately, oldest first
    insist: bool = False  # say something with the text's words, rather than answer it
    permits: Callable[[str], bool] = lambda _: True  # a text that fails this is never given
    shunned: Collection[str] = ()  # folded words that are used only when nothing else can be said
    actions: bool = True


class Reply(NamedTuple):
    text: str
    action: bool
    keywords: tuple[str, ...]  # those that it holds
    lines: tuple[int, ...]  # where its words came from
    quote: bool  # people have said just this


class Author(NamedTuple):
    """Lines that agree in either name may be one person's."""

    nick: str
    account: str

    @classmethod
    def of(cls, nick: str, account: str) -> "Author":
        """`frank_` and `frank|away` are `frank`, as is the account of that name."""
        nick = nick.partition("|")[0].rstrip("_`^") or nick
        return cls(nick, account or nick)


def persons(authors: Collection[Author]) -> dict[Author, str]:
    """One name for all the authors that are tied together by a nick or an account, however indirectly."""
    merged: dict[str, str] = {}

    def root(name: str) -> str:
        while name in merged:
            name = merged[name]
        return name

    for nick, account in authors:
        if root(nick) != root(account):
            merged[root(nick)] = root(account)
    return {author: root(author.nick) for author in authors}


def headcount(authors: Collection[Author]) -> int:
    return len(set(persons(authors).values()))


class Line(NamedTuple):
    id: int
    text: str
    action: bool = False
    reply_to: int | None = None
    to_bot: bool = False
    nick: str = ""  # folded, and empty for text that is nobody's
    account: str = ""

    @property
    def author(self) -> Author:
        return Author.of(self.nick, self.account)


class Chain(Protocol):
    """One brain, for the length of one reply. Each call does a bounded amount of work, however large the brain is."""

    @property
    def size(self) -> int:
        """How many lines the words were counted over."""

    @property
    def imitating(self) -> bool:
        """Whether only one person's lines may be used."""

    @property
    def profile(self) -> "Profile":
        """Made again after an erasure, and as the brain grows."""

    def offers(self, lines: int) -> bool:
        """Whether at least this many lines may be used."""

    def counts(self, words: Collection[str]) -> dict[str, int]:
        """How often each known word occurs."""

    def people(self, words: Collection[str]) -> dict[str, set[Author]]:
        """For each word, some of those who have said it: two at least if there are two. Hidden people do not count."""

    def completions(self, prefixes: Sequence[str]) -> list[str]:
        """Known words that start with one of these."""

    def names(self, words: Collection[str]) -> set[str]:
        """Those of the words that are mainly somebody's nick."""

    def postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        """For each term, the lines of up to `most` of its occurrences, in no order. Every line holds the edge."""

    def lines(self, ids: Sequence[int], most: int) -> list[Line]:
        """The first `most` of these lines that may be used; others, if hardly any may."""

    def links(self, ids: Sequence[int]) -> Numbers:
        """A row for each link to or from these lines: the message's id and length, and then the answer's."""

    def exchanges(self, ids: Sequence[int]) -> list[tuple[Line, Line]]:
        """Those of these answers that may be used, each after its message."""

    def lines_with(self, pairs: Sequence[Pair]) -> tuple[list[Line], bool]:
        """Lines, usable or not, that may hold all these pairs, and whether every line that does is among them."""

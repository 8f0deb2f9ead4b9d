"""Which authors are one person, and the two-speaker rule: what only one person has said is private."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ..message import Speaker, fold_name
from .corpus import Flags, Numbers, count_distinct


class Author(NamedTuple):
    """A speaker's folded names. Text with no author has only empty names."""

    nick: str = ""
    account: str = ""
    first_nick: str = ""  # the nick that the speaker had before any changes of nick, or "" if there were none

    @classmethod
    def of(cls, speaker: Speaker) -> "Author":
        return cls(fold_name(speaker.nick), fold_name(speaker.account or ""), speaker.first_nick)


class Persons:
    """The persons who wrote some lines. Authors who share a name, however indirectly, are one person."""

    def __init__(self, authors: Sequence[Author], asker: Author | None = None) -> None:
        """`authors` has an entry for each line."""
        name_of = _person_names(dict.fromkeys([*authors, asker] if asker else authors))
        numbers = {name: number for number, name in enumerate(dict.fromkeys(["", *name_of.values()]))}
        self.names = list(numbers)  # Person 0 stands for text with no author.
        self.of_line: Numbers = np.array([numbers[name_of[author]] for author in authors], np.int64)
        # Anybody can post a guess at what somebody else has said, so the asker is not counted as a second speaker.
        self.is_witness: Flags = self.of_line != (numbers[name_of[asker]] if asker else -1)

    def share(self, words: Numbers, lines: Numbers) -> Flags:
        """For each word number, whether two people other than the asker said it. `words[i]` was said in `lines[i]`.

        Text with no author passes this rule.
        """
        is_shared: Flags = count_distinct(words, self.of_line[lines], self.is_witness[lines]) >= 2
        is_shared[words[self.of_line[lines] == 0]] = True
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

    nicks = {author: _base(author.nick) for author in authors}
    for author, nick in nicks.items():
        for name in (author.account, author.first_nick and _base(author.first_nick)):
            if name and root(nick) != root(name):
                merged[root(nick)] = root(name)
    return {author: root(nick) for author, nick in nicks.items()}


def _base(nick: str) -> str:
    """The nick without its usual suffixes: `frank_` and `frank|away` give `frank`, which may be an account too."""
    return nick.partition("|")[0].rstrip("_`^") or nick

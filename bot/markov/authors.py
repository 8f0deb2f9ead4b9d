"""Which authors are one person, and when something counts as said by more than one."""

from collections.abc import Collection
from typing import NamedTuple

from ..message import Speaker, fold_name

NAME_BREAK = "\n"  # separates an account from a first nick, since no name has it


class Author(NamedTuple):
    """Lines that agree in any name may be one person's. Text with no author has only empty names."""

    nick: str
    account: str
    first_nick: str = ""  # see `Speaker.first_nick`

    @classmethod
    def of(cls, nick: str, account: str) -> "Author":
        """The names are folded. `account` may go on with `NAME_BREAK` and a first nick, as the store gives it."""
        account, _, first_nick = account.partition(NAME_BREAK)
        return cls(_base(nick), account or _base(nick), _base(first_nick))

    @classmethod
    def of_speaker(cls, speaker: Speaker) -> "Author":
        return cls.of(fold_name(speaker.nick), fold_name(speaker.account or "") + NAME_BREAK + speaker.first_nick)


def _base(nick: str) -> str:
    """`frank_` and `frank|away` are `frank`, as is the account of that name."""
    return nick.partition("|")[0].rstrip("_`^") or nick


def persons(authors: Collection[Author]) -> dict[Author, str]:
    """One name for all the authors that are tied together by a nick or an account, however indirectly."""
    merged: dict[str, str] = {}

    def root(name: str) -> str:
        while name in merged:
            name = merged[name]
        return name

    for nick, account, first_nick in authors:
        for name in (account, first_nick or nick):
            if root(nick) != root(name):
                merged[root(nick)] = root(name)
    return {author: root(author.nick) for author in authors}


def headcount(authors: Collection[Author]) -> int:
    return len(set(persons(authors).values()))

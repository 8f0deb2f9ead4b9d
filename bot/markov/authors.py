"""Which authors are one person, and when something counts as said by more than one."""

from collections.abc import Collection
from typing import NamedTuple


class Author(NamedTuple):
    """Lines that agree in either name may be one person's. Text with no author has two empty names."""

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

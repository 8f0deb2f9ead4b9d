"""The channels that the bot should be in, and getting there. This outlives a connection, as a kick must."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..message import fold_name
from .backoff import Backoff
from .trouble import Journal

_NAME = re.compile(r"[^\w\x00- ,:][^\x00- ,]{0,199}")
_KEY = re.compile(r"[^\x00- ,:][^\x00- ,]{0,99}")
_LIST_BYTES = 400
_LIST_LENGTH = 20
_ADVICE = {
    "badchannelkey": "check the channel's key",
    "inviteonlychan": "have an admin invite the bot",
    "nochanmodes": "it may admit only those who are logged in, so set login",
    "toomanychannels": "list fewer channels",
}


@dataclass
class Wish:
    name: str
    key: str | None
    barred: bool = False  # by a kick or a ban
    retry: Backoff = field(default_factory=lambda: Backoff(10, 600))


class Joins:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._wishes: dict[str, Wish] = {}
        self._inside: set[str] = set()
        self._missing: dict[str, Wish] = {}

    def want(self, channels: Mapping[str, str | None]) -> None:
        self._journal.hide(channels.values())
        before, self._wishes = self._wishes, {}
        for name, key in channels.items():
            if not _NAME.fullmatch(name) or (key and not _KEY.fullmatch(key)):
                self._journal.warning(f"cannot join {name}: give a name like #chat, and no space or comma in a key")
                continue
            wish = before.get(fold_name(name))
            self._wishes[fold_name(name)] = wish if wish and wish.key == key else Wish(name, key)
        self._review()

    def welcome_in(self, channel: str) -> bool:
        """Whether the bot should listen and speak in a channel."""
        wish = self._wishes.get(fold_name(channel))
        return wish is not None and not wish.barred

    def start_over(self) -> None:
        self._inside.clear()
        for wish in self._wishes.values():
            wish.retry.reset()
        self._review()

    def rejoin(self, channel: str) -> None:
        if wish := self._wishes.get(fold_name(channel)):
            wish.barred = False
            wish.retry.reset()
            self._review()

    def entered(self, channel: str) -> None:
        if fold_name(channel) in self._wishes:
            self._inside.add(fold_name(channel))
            self.rejoin(channel)
            self._journal.info(f"joined {channel}")

    def leaving(self, channel: str) -> None:
        self._inside.discard(fold_name(channel))

    def bar(self, channel: str, why: str) -> None:
        if wish := self._wishes.get(fold_name(channel)):
            wish.barred = True
            self.leaving(channel)
            self._review()
            self._journal.warning(f"{why}; staying out until an admin invites the bot or tells it to join")

    def refused(self, channel: str, error: str, reason: str) -> None:
        if fold_name(channel) not in self._missing:
            return
        if error == "bannedfromchan":
            self.bar(channel, f"banned from {channel}")
        else:
            self._journal.warning(f"cannot join {channel} ({reason}); {_ADVICE.get(error, 'will try again')}")

    def requests(self, now: float, most: int | None) -> Iterator[str]:
        """JOIN lines for the channels that are due a try, with at most `most` in each."""
        due = [wish for wish in self._missing.values() if wish.retry.attempt(now)]
        group: list[Wish] = []
        for wish in sorted(due, key=lambda wish: not wish.key):  # keys are matched to names by position
            if group and (len(group) in (most, _LIST_LENGTH) or len(_join([*group, wish]).encode()) > _LIST_BYTES):
                yield _join(group)
                group = []
            group.append(wish)
        if group:
            yield _join(group)

    def _review(self) -> None:
        self._missing = {name: w for name, w in self._wishes.items() if not w.barred and name not in self._inside}


def _join(group: list[Wish]) -> str:
    names = ",".join(wish.name for wish in group)
    keys = ",".join(wish.key for wish in group if wish.key)
    return f"JOIN {names} {keys}" if keys else f"JOIN {names}"

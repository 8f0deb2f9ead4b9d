"""Which channels to be in, and when to send JOIN. The state outlives a connection, so that a kick is remembered."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..message import fold_name
from .log import RedactingLog
from .retry import Backoff

_NAME = re.compile(r"[^\w\x00- ,:][^\x00- ,]{0,199}")
_KEY = re.compile(r"[^\x00- ,:][^\x00- ,]{0,99}")
_LIST_BYTES = 400
_LIST_LENGTH = 20
_ADVICE = {
    "badchannelkey": "check the channel's key",
    "inviteonlychan": "have an admin invite the bot",
    "nochanmodes": "it may admit only logged-in users, so set login",
    "toomanychannels": "list fewer channels",
}


@dataclass
class WantedChannel:
    name: str
    key: str | None
    barred: bool = False  # the bot was kicked or banned, and stays out
    retry: Backoff = field(default_factory=lambda: Backoff(10, 600))


class Joins:
    def __init__(self, log: RedactingLog) -> None:
        self._log = log
        self._wanted: dict[str, WantedChannel] = {}
        self._inside: set[str] = set()
        self._missing: dict[str, WantedChannel] = {}

    def want(self, channels: Mapping[str, str | None]) -> None:
        self._log.hide(channels.values())
        before, self._wanted = self._wanted, {}
        for name, key in channels.items():
            if not _NAME.fullmatch(name) or (key and not _KEY.fullmatch(key)):
                self._log.warning(f"cannot join {name}: give a name like #chat, and no space or comma in a key")
                continue
            wanted = before.get(fold_name(name))
            self._wanted[fold_name(name)] = wanted if wanted and wanted.key == key else WantedChannel(name, key)
        self._update_missing()

    def is_wanted(self, channel: str) -> bool:
        """Whether the bot should listen and speak in a channel."""
        wanted = self._wanted.get(fold_name(channel))
        return wanted is not None and not wanted.barred

    def is_missing(self, channel: str) -> bool:
        """Whether the bot is trying to get into a channel."""
        return fold_name(channel) in self._missing

    def start_over(self) -> None:
        self._inside.clear()
        for wanted in self._wanted.values():
            wanted.retry.reset()
        self._update_missing()

    def rejoin(self, channel: str) -> None:
        if wanted := self._wanted.get(fold_name(channel)):
            wanted.barred = False
            wanted.retry.reset()
            self._update_missing()

    def entered(self, channel: str) -> None:
        if fold_name(channel) in self._wanted:
            self._inside.add(fold_name(channel))
            self.rejoin(channel)
            self._log.info(f"joined {channel}")

    def leaving(self, channel: str) -> None:
        self._inside.discard(fold_name(channel))

    def bar(self, channel: str, why: str) -> None:
        if wanted := self._wanted.get(fold_name(channel)):
            wanted.barred = True
            self.leaving(channel)
            self._update_missing()
            self._log.warning(f"{why}; staying out until an admin invites the bot or tells it to join")

    def refused(self, channel: str, error: str, reason: str) -> None:
        if error == "bannedfromchan":
            self.bar(channel, f"banned from {channel}")
        elif error == "470":  # Solanum sends only this when a ban forwards to another channel
            self.bar(channel, f"forwarded away from {channel}, perhaps by a ban")
        else:
            self._log.warning(f"cannot join {channel} ({reason}); {_ADVICE.get(error, 'will try again')}")

    def due(self, now: float) -> Iterator[WantedChannel]:
        """Yield the channels whose next JOIN attempt is due. Yielding a channel starts its back-off wait."""
        return (wanted for wanted in self._missing.values() if wanted.retry.attempt(now))

    def requests(self, now: float, most: int | None) -> Iterator[str]:
        """JOIN lines for the channels to try now, with at most `most` channels in each.

        Channels with keys come first, because the server pairs keys with names by position.
        """
        group: list[WantedChannel] = []
        for wanted in sorted(self.due(now), key=lambda wanted: not wanted.key):
            if group and (len(group) in (most, _LIST_LENGTH) or len(_join([*group, wanted]).encode()) > _LIST_BYTES):
                yield _join(group)
                group = []
            group.append(wanted)
        if group:
            yield _join(group)

    def _update_missing(self) -> None:
        self._missing = {name: w for name, w in self._wanted.items() if not w.barred and name not in self._inside}


def _join(group: list[WantedChannel]) -> str:
    names = ",".join(wanted.name for wanted in group)
    keys = ",".join(wanted.key for wanted in group if wanted.key)
    return f"JOIN {names} {keys}" if keys else f"JOIN {names}"

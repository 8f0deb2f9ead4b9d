"""WHO queries about channels and unknown users, sent one at a time because servers penalise them heavily."""

from collections import OrderedDict

from .features import Features
from .line import Line
from .roster import WHOX_FIELDS, Roster

_MAX_WAITING = 1000
_CROWD = 5  # with this many queries waiting, one about a whole channel is cheaper
_TIMEOUT = 30


class WhoQueue:
    def __init__(self, features: Features, roster: Roster) -> None:
        self._features = features
        self._roster = roster
        self._waiting: OrderedDict[str, None] = OrderedDict()
        self._busy_until = float("-inf")

    def add(self, name: str, *, first: bool = False) -> None:
        if len(self._waiting) >= _MAX_WAITING:
            self._waiting.popitem()
        self._waiting[name] = None
        if first:
            self._waiting.move_to_end(name, last=False)

    def add_newcomer(self, nick: str, channel: str) -> None:
        crowded = len(self._waiting) >= _CROWD
        self.add(channel if crowded else nick, first=crowded)

    def handle(self, line: Line) -> None:
        match line.command, line.params:
            case "endofwho", _:
                self._busy_until = float("-inf")
            case "unknowncommand", params if "WHO" in params:
                self._busy_until = float("inf")

    def next_query(self, now: float) -> str | None:
        """The next WHO line that is still worth sending, once the last has been answered."""
        while self._waiting and now >= self._busy_until:
            name, _ = self._waiting.popitem(last=False)
            if self._features.fold(name) in self._roster.channels:
                return self._ask(name, now)
            if (user := self._roster.user(name)) and not user.described:
                user.described = True  # set now, so that an unanswered query is not repeated for each line
                return self._ask(name, now)
        return None

    def _ask(self, name: str, now: float) -> str:
        self._busy_until = now + _TIMEOUT
        return f"WHO {name} {WHOX_FIELDS}" if self._features.whox else f"WHO {name}"

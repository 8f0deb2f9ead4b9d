"""Whether ZNC is on the network. It answers PING itself either way.

It reports a lost connection in a message from `*status`, whose wording depends on the cause and on the user's
language. So after any such message the network counts as gone until it answers a query, or welcomes the bot anew.
"""

from collections.abc import Callable
from math import inf

from .line import Line
from .log import RedactingLog

_ZNC_SERVER = "irc.znc.in"
_STATUS = ("*status!znc@znc.in", "*status!status@znc.in")  # the second from ZNC 1.9 on
_GRACE_SECONDS = 5


class Bouncer:
    def __init__(self, write: Callable[[str], None], log: RedactingLog) -> None:
        self._write, self._log = write, log
        self.online = True
        self._warn_at = inf
        self._status = "it is not connected yet"

    def handle(self, line: Line, now: float) -> None:
        match line.command, line.params:
            case "privmsg" | "notice", [nick, text] if line.source in _STATUS:
                self._status = text
                if self.online:
                    self._doubt(now)
                    self._write(f"ISON {nick}")
            case "welcome", _ if line.source == _ZNC_SERVER:
                self._doubt(now)
            case "welcome" | "ison", _:
                self.online, self._warn_at = True, inf

    def tick(self, now: float) -> None:
        if now >= self._warn_at:
            self._warn_at = inf
            self._log.warning(f"the bouncer is off the network ({self._status}); waiting for it")

    def _doubt(self, now: float) -> None:
        self.online, self._warn_at = False, now + _GRACE_SECONDS

"""Detects when ZNC has lost its connection to the network. PING cannot show that, because ZNC answers it itself.

ZNC reports the loss in a message from `*status`, but the wording varies. So after any message from `*status`, the bot
counts as offline until the network answers an ISON query or sends a new welcome.
"""

from collections.abc import Callable
from math import inf

from .line import Line
from .log import RedactingLog

_ZNC_SERVER = "irc.znc.in"
_STATUS = ("*status!znc@znc.in", "*status!status@znc.in")  # ZNC 1.9 changed to the second form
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
                    self._go_offline(now)
                    self._write(f"ISON {nick}")
            case "welcome", _ if line.source == _ZNC_SERVER:
                self._go_offline(now)
            case "welcome" | "ison", _:
                self.online, self._warn_at = True, inf

    def tick(self, now: float) -> None:
        if now >= self._warn_at:
            self._warn_at = inf
            self._log.warning(f"the bouncer is off the network ({self._status}); waiting for it")

    def _go_offline(self, now: float) -> None:
        self.online, self._warn_at = False, now + _GRACE_SECONDS

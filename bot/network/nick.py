"""The bot's own nick. If the configured nick is in use, the bot takes another and keeps trying to get it back."""

import re
from collections.abc import Callable
from random import Random

from ..message import NICK_CHARACTER
from .features import Features
from .line import Line
from .log import RedactingLog
from .retry import Backoff, Refused

_MAX_REFUSALS = 8
_OPENING_NAME = re.compile(rf"@?({NICK_CHARACTER}+)")
_NICK_REFUSED = ("nicknameinuse", "erroneusnickname", "nickcollision", "unavailresource")


class Nick:
    def __init__(
        self, wanted: str, features: Features, write: Callable[[str], None], log: RedactingLog, rng: Random
    ) -> None:
        self.current = self._wanted = wanted
        self.registered = False
        self._features = features
        self._write = write
        self._log = log
        self._rng = rng
        self._refusals = 0
        self._retry = Backoff(2, 60)
        self._forbidden = False  # the server will never give the bot the wanted nick
        self._evicted = False  # the server has renamed the bot away from the wanted nick
        self._retry_after_eviction = Backoff(60, 3600)  # slow, since services may rename the bot each time

    def is_me(self, nick: str) -> bool:
        return self._features.fold(nick) == self._features.fold(self.current)

    def want(self, nick: str) -> None:
        if nick != self._wanted:
            self._wanted, self._evicted, self._forbidden = nick, False, False
            self._retry.reset()

    def handle(self, line: Line) -> None:
        match line.command, line.params:
            case "welcome", [nick, *_]:
                self.current, self.registered = nick, True
            case "nick", [nick, *_] if self.is_me(line.nick):
                self._evicted = self.current == self._truncated
                self.current = nick
                self._log.info(f"now known as {nick}")
            case "nick" | "quit", _ if self._features.fold(line.nick) == self._features.fold(self._truncated):
                self._retry.reset()
            case command, [*_, reason] if command in _NICK_REFUSED and not self.registered:
                self._take_another(reason)
            case "erroneusnickname", [*_, reason]:
                self._log.warning(f"the server does not allow the nick {self._wanted} ({reason}); set another")
            case ("400", [_, "NICK", *_, reason]) | ("fail", ["NICK", *_, reason]) if self.registered:
                self._forbidden = True  # as on Ergo, where the nick must be the account's name
                self._log.warning(f"cannot have the nick {self._wanted} ({reason}); set nick to {self.current}")

    def readdress(self, text: str) -> str:
        """If the server forbids the configured nick, replace that nick at the start of `text` with the current nick."""
        name = _OPENING_NAME.match(text) if self._forbidden else None
        if name and self._features.fold(name[1]) == self._features.fold(self._wanted):
            return text[: name.start(1)] + self.current + text[name.end(1) :]
        return text

    def claim(self, now: float) -> str | None:
        """Return a NICK command for the configured nick, if the bot does not have that nick and a retry is due."""
        if self.current == self._truncated or self._forbidden:
            return None
        if self._evicted and not self._retry_after_eviction.attempt(now):
            return None
        self._evicted = False
        return f"NICK {self._truncated}" if self._retry.attempt(now) else None

    @property
    def _truncated(self) -> str:
        """The wanted nick, cut to the length that the server allows."""
        return self._wanted[: self._features.nick_length]

    def _take_another(self, reason: str) -> None:
        self._refusals += 1
        if self._refusals > _MAX_REFUSALS:
            raise Refused(f"the server takes no nick like {self._wanted} ({reason}); set another")
        # The random fallback nick has at most nine characters, a length that every server allows.
        other = f"{self._wanted}_" if self._refusals == 1 else f"{self._wanted[:6]}{self._rng.randrange(1000):03}"
        self._log.warning(f"cannot have the nick {self.current} ({reason}); trying {other} for now")
        self.current = other
        self._write(f"NICK {other}")

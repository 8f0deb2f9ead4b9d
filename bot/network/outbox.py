"""The send queue and its flood control.

One PRIVMSG is sent per interval. Other commands, such as JOIN and WHO, may be sent in a short burst, but all lines
together average one per interval. This follows RFC 1459, section 8.10.
"""

from bisect import insort
from collections import Counter, deque
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from .line import ACTION

_BURST = 4
_URGENT_RUN = 3  # after this many urgent lines in a row, a waiting ordinary line gets a turn
_ORDINARY_SECONDS = 8  # the queue of ordinary (not urgent) lines holds as many as can be sent in this time
_URGENT_SECONDS = 30
_MAX_LINES = 200
_MAX_COMMANDS = 1000
_WITHDRAWN = "it was withdrawn, because lines were erased or blocked, quiet was asked for, or somebody left"

OnDrop = Callable[[str, str], None]  # called with the target of a dropped message, and the reason


class Outgoing(NamedTuple):
    """A message from the bot."""

    target: str
    text: str
    action: bool = False
    urgent: bool = False  # an urgent message goes ahead of ordinary messages, and never expires
    reply_to: str | int | None = None  # the id of the message that it answers
    sources: tuple[int, ...] = ()  # the ids of the learned lines that the text was generated from
    delay: float = 0  # seconds to wait before queueing it, unless it is urgent

    def line(self) -> str:
        return f"PRIVMSG {self.target} :" + (f"{ACTION}{self.text}\x01" if self.action else self.text)


class _RoundRobin:
    """A queue in which targets take turns. On overflow, the target with the most lines loses its oldest line.

    If every target has just one line, a queue whose lines expire may exceed its capacity, up to _MAX_LINES. That way
    the bot answers in every channel when it is addressed in many channels at once.
    """

    def __init__(self, on_drop: OnDrop) -> None:
        self._on_drop = on_drop
        self._lines: dict[str, deque[tuple[Outgoing, float]]] = {}  # each line with the time when it expires

    def __len__(self) -> int:
        return sum(map(len, self._lines.values()))

    def add(self, target: str, line: Outgoing, expires_at: float, capacity: int) -> None:
        lines = self._lines.setdefault(target, deque())
        if (line, expires_at) not in lines:
            lines.append((line, expires_at))
        while len(self) > capacity:
            busiest = max(self._lines, key=lambda other: len(self._lines[other]))
            if len(self._lines[busiest]) == 1 and expires_at < inf and len(self) <= _MAX_LINES:
                break
            self._on_drop(self._take_oldest(busiest).target, "too many were waiting to be sent")

    @property
    def targets(self) -> list[str]:
        """The targets that have lines, in the order of their turns."""
        return list(self._lines)

    def take(self, target: str) -> Outgoing:
        self._lines[target] = self._lines.pop(target)  # move the target to the back
        return self._take_oldest(target)

    def drop_target(self, target: str) -> None:
        self.drop_matching(target, lambda _: True)

    def drop_matching(self, target: str, matches: Callable[[Outgoing], bool]) -> None:
        lines = self._lines.get(target, ())
        kept = deque(entry for entry in lines if not matches(entry[0]))
        for _ in range(len(lines) - len(kept)):
            self._on_drop(target, _WITHDRAWN)
        if kept:
            self._lines[target] = kept
        else:
            self._lines.pop(target, None)

    def drop_expired(self, now: float) -> None:
        for target, lines in list(self._lines.items()):
            while lines and lines[0][1] < now:
                self._on_drop(self._take_oldest(target).target, "it had waited too long to be sent")

    def _take_oldest(self, target: str) -> Outgoing:
        line, _ = self._lines[target].popleft()
        if not self._lines[target]:
            del self._lines[target]
        return line


class Outbox:
    def __init__(self, interval: float, on_drop: OnDrop = lambda *_: None) -> None:
        self.interval, self._on_drop = interval, on_drop
        self.held_until: Callable[[str], float] = lambda target: -inf  # when a target may be sent to; Twitch sets it
        self.paused: Counter[str] = Counter()  # a target's ordinary lines wait while its count is above 0
        self._commands: deque[str] = deque(maxlen=_MAX_COMMANDS)
        self._urgent, self._ordinary = _RoundRobin(on_drop), _RoundRobin(on_drop)
        self._delayed: list[tuple[float, str, Outgoing]] = []  # the time when it is due, the target, the line
        self._flood_timer = -inf  # each line sent adds an interval; sending stops while this is too far in the future
        self._last_speech = -inf
        self._command_was_last = False
        self._urgent_run = 0

    def __len__(self) -> int:
        return len(self._commands) + len(self._urgent) + len(self._ordinary) + len(self._delayed)

    def add_command(self, line: str) -> None:
        if line not in self._commands:
            self._commands.append(line)

    def add_message(self, target: str, line: Outgoing, now: float) -> None:
        if line.urgent:
            self._urgent.add(target, line, inf, self._capacity(_URGENT_SECONDS, least=8))
        elif line.delay:
            insort(self._delayed, (now + line.delay, target, line._replace(delay=0)), key=lambda entry: entry[0])
        else:
            expires_at = now + 2 * max(_ORDINARY_SECONDS, self.interval)
            self._ordinary.add(target, line, expires_at, self._capacity(_ORDINARY_SECONDS, least=2))

    def drop_ordinary(self, target: str, matches: Callable[[Outgoing], bool] = lambda _: True) -> None:
        self._ordinary.drop_matching(target, matches)
        for entry in [entry for entry in self._delayed if entry[1] == target and matches(entry[2])]:
            self._delayed.remove(entry)
            self._on_drop(target, _WITHDRAWN)

    def drop_target(self, target: str) -> None:
        self._urgent.drop_target(target)
        self.drop_ordinary(target)

    def due(self) -> float:
        """The time at which `take` should next be called."""
        return min(self._line_due(), self._delayed[0][0] if self._delayed else inf)

    def take(self, now: float) -> str | Outgoing | None:
        """The command or message to send now, if there is one."""
        while self._delayed and self._delayed[0][0] <= now:
            due, target, line = self._delayed.pop(0)
            self.add_message(target, line, due)
        self._ordinary.drop_expired(now)
        if now < self._line_due():
            return None
        speech_has_turn = self._command_was_last and now >= self._speech_due()
        self._command_was_last = bool(self._commands) and not speech_has_turn
        self._flood_timer = max(self._flood_timer, now) + self.interval
        if self._command_was_last:
            return self._commands.popleft()
        self._last_speech = now
        return self._take_speech(now)

    def _take_speech(self, now: float) -> Outgoing:
        urgent, ordinary = ([each for each in targets if self.held_until(each) <= now] for targets in self._waiting())
        if urgent and (self._urgent_run < _URGENT_RUN or not ordinary):
            self._urgent_run = self._urgent_run + 1 if ordinary else 0
            return self._urgent.take(urgent[0])
        self._urgent_run = 0
        return self._ordinary.take(ordinary[0])

    def _line_due(self) -> float:
        return self._command_due() if self._commands else self._speech_due()

    def _waiting(self) -> tuple[list[str], list[str]]:
        """The targets with urgent lines, and the targets with ordinary lines that are not paused."""
        return self._urgent.targets, [target for target in self._ordinary.targets if not self.paused[target]]

    def _command_due(self) -> float:
        return self._flood_timer - (_BURST - 1) * self.interval

    def _speech_due(self) -> float:
        released = min((self.held_until(each) for targets in self._waiting() for each in targets), default=inf)
        return max(self._command_due(), self._last_speech + self.interval, released)

    def _capacity(self, seconds: float, least: int) -> int:
        return max(least, round(seconds / max(self.interval, seconds / _MAX_LINES)))

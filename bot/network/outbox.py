"""What waits to be sent, and when it may go.

Speech goes one line an interval. Chores (JOIN, WHO and the like) may go in a short burst, but all lines together
keep to the same average, which is the flood rule of RFC 1459, section 8.10.
"""

from collections import deque
from typing import NamedTuple

_BURST = 4
_URGENT_RUN = 3  # urgent lines in a row, before an ordinary one gets its turn
_ORDINARY_SECONDS = 8  # each queue holds what can be sent in this time
_URGENT_SECONDS = 30
_MAX_LINES = 200
_MAX_CHORES = 1000


class Answer(NamedTuple):
    target: str
    line: str
    expires: float


class Outbox:
    def __init__(self, interval: float) -> None:
        self.interval = interval
        self._chores: deque[str] = deque(maxlen=_MAX_CHORES)
        self._urgent: dict[str, deque[str]] = {}  # by target; targets take turns
        self._ordinary: deque[Answer] = deque()
        self._paid_until = self._last_speech = float("-inf")
        self._chore_was_last = False
        self._urgent_run = 0

    def __len__(self) -> int:
        return len(self._chores) + self._urgent_count() + len(self._ordinary)

    def add_chore(self, line: str) -> None:
        if line not in self._chores:
            self._chores.append(line)

    def add_urgent(self, target: str, line: str) -> None:
        lines = self._urgent.setdefault(target, deque())
        if line not in lines:
            lines.append(line)
        if self._urgent_count() > self._capacity(_URGENT_SECONDS, least=8):
            self._take_urgent(max(self._urgent, key=lambda other: len(self._urgent[other])))

    def add_ordinary(self, target: str, line: str, now: float) -> None:
        self._ordinary.append(Answer(target, line, now + 2 * max(_ORDINARY_SECONDS, self.interval)))
        while len(self._ordinary) > self._capacity(_ORDINARY_SECONDS, least=2):
            self._ordinary.popleft()

    def drop_ordinary(self) -> None:
        self._ordinary.clear()

    def drop_target(self, target: str) -> None:
        self._urgent.pop(target, None)
        self._ordinary = deque(answer for answer in self._ordinary if answer.target != target)

    def due(self) -> float:
        """When the next line may go."""
        if self._chores:
            return self._credit_due()
        return self._speech_due() if self._urgent or self._ordinary else float("inf")

    def take(self, now: float) -> str | None:
        """The line to send now, if there is one."""
        while self._ordinary and self._ordinary[0].expires < now:
            self._ordinary.popleft()
        if now < self.due():
            return None
        may_speak = bool(self._urgent or self._ordinary) and now >= self._speech_due()
        self._paid_until = max(self._paid_until, now) + self.interval
        self._chore_was_last = bool(self._chores) and not (may_speak and self._chore_was_last)
        if self._chore_was_last:
            return self._chores.popleft()
        self._last_speech = now
        return self._take_speech()

    def _take_speech(self) -> str:
        if self._urgent and (self._urgent_run < _URGENT_RUN or not self._ordinary):
            self._urgent_run = self._urgent_run + 1 if self._ordinary else 0
            return self._take_urgent(next(iter(self._urgent)))
        self._urgent_run = 0
        return self._ordinary.popleft().line

    def _take_urgent(self, target: str) -> str:
        lines = self._urgent.pop(target)
        line = lines.popleft()
        if lines:
            self._urgent[target] = lines
        return line

    def _credit_due(self) -> float:
        return self._paid_until - (_BURST - 1) * self.interval

    def _speech_due(self) -> float:
        return max(self._credit_due(), self._last_speech + self.interval)

    def _urgent_count(self) -> int:
        return sum(map(len, self._urgent.values()))

    def _capacity(self, seconds: float, least: int) -> int:
        return max(least, round(seconds / max(self.interval, seconds / _MAX_LINES)))

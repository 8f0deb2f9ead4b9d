"""The errors that end a connection, and the waits between tries."""

from math import inf

from ..errors import BletherError


class Lost(BletherError):
    """The connection is over, and trying again may work."""


class Refused(Lost):
    """The server rejects the bot as it is configured, so there is no point in trying again soon."""


class Backoff:
    """Exponential back-off: each wait is twice the last, up to a limit."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self.reset()

    def reset(self) -> None:
        self._wait = self._first
        self._due = -inf

    def next_wait(self) -> float:
        wait, self._wait = self._wait, min(2 * self._wait, self._longest)
        return wait

    def attempt(self, now: float) -> bool:
        """Whether it is time for another try. If it is, the next wait starts."""
        if now < self._due:
            return False
        self._due = now + self.next_wait()
        return True

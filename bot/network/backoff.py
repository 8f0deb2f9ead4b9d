"""When to try again."""


class Backoff:
    """Waits that double, up to a limit."""

    def __init__(self, first: float, longest: float) -> None:
        self._first, self._longest = first, longest
        self.reset()

    def reset(self) -> None:
        self._wait = self._first
        self._due = float("-inf")

    def next_wait(self) -> float:
        wait, self._wait = self._wait, min(2 * self._wait, self._longest)
        return wait

    def attempt(self, now: float) -> bool:
        """Whether a try is due. If so it counts as made."""
        if now < self._due:
            return False
        self._due = now + self.next_wait()
        return True

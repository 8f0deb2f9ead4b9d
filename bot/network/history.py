"""Telling history that a server or bouncer plays back from what is being said now.

There are three signs: a batch, a time stamp from before the join, and an announcement. Stamps are compared with
the server's own, as its clock may be wrong.
"""

import re
from collections.abc import Callable
from datetime import datetime

from .line import Line

PRIVATE = ""  # the key for private messages, treated as a channel that is joined on connecting

_HISTORY_BATCH = re.compile("history|playback")
_ANNOUNCEMENT = re.compile(r"replaying|play(ing )?back", re.I)
_ZNC = "***!znc@znc.in"
_WINDOW = 60  # seconds after a join in which an old stamp means playback, and not a clock that was set back
_LONGEST_REPLAY = 10
_SLACK = 2  # for a join whose time on the server's clock is only estimated
_MAX_TRACKED = 2000


class History:
    """Channels are given folded."""

    def __init__(self, write: Callable[[str], None], clock: Callable[[], float]) -> None:
        self._write = write
        self._clock = clock
        self._latest = self._skew = 0.0  # the server's newest stamp, and how far that was ahead of our clock
        self._batches: set[str] = set()
        self._joined: dict[str, tuple[float, float]] = {}  # when, by our clock and by the server's
        self._replaying: dict[str, float] = {}  # until when, at the latest
        self._announced: set[str] = set()
        self._fenced: set[str] = set()

    def handle(self, line: Line) -> None:
        # Keep only the newest stamp: a bouncer replays the server's original greeting, with its old stamps.
        if "!" not in line.source and (when := stamp(line)) and when > self._latest:
            self._latest, self._skew = when, when - self._clock()
        match line.command, line.params:
            case "batch", [reference, kind, *_] if reference.startswith("+") and len(self._batches) < _MAX_TRACKED:
                if _HISTORY_BATCH.search(kind) or self.in_batch(line):
                    self._batches.add(reference[1:])
            case "batch", [reference]:
                self._batches.discard(reference[1:])
            case "pong", [*_, "history"]:
                for channel in self._fenced:
                    self._replaying.pop(channel, None)
                self._fenced = set()

    def joined(self, channel: str, line: Line, now: float) -> None:
        if channel in self._joined or len(self._joined) < _MAX_TRACKED:
            self._joined[channel] = now, max(self._latest, stamp(line) or self._clock() + self._skew - _SLACK)

    def notice(self, channel: str, line: Line, now: float) -> None:
        """Heed a server that announces playback. Users cannot: their lines have a source with "!" in it."""
        if "!" not in line.source and self._just_joined(channel, now) and _ANNOUNCEMENT.search(line.params[-1]):
            self._replaying[channel] = now + _LONGEST_REPLAY
            self._announced.add(channel)

    def fence(self) -> None:
        """Send a PING to find the end of announced playback: it is sent in one go, so the PONG comes after it."""
        if self._announced and not self._fenced:
            self._fenced, self._announced = self._announced, set()
            self._write("PING :history")

    def in_batch(self, line: Line) -> bool:
        return line.tags.get("batch") in self._batches

    def is_playback(self, channel: str, line: Line, now: float) -> bool:
        if line.source == _ZNC and channel in self._joined:
            self._replaying[channel] = now + _LONGEST_REPLAY if "Buffer Playback" in line.params[-1] else now
            return True
        if self.in_batch(line):
            return True
        since = channel if channel in self._joined else PRIVATE  # playback may come even before the JOIN
        if self._just_joined(since, now) and (when := stamp(line)):
            return when < self._joined[since][1]
        return now < self._replaying.get(channel, now)

    def _just_joined(self, channel: str, now: float) -> bool:
        return channel in self._joined and now < self._joined[channel][0] + _WINDOW


def stamp(line: Line) -> float | None:
    text = line.tags.get("time")
    try:
        return datetime.fromisoformat(text).timestamp() if text else None
    except (ValueError, OverflowError):
        return None

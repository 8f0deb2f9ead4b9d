"""Recognises old messages that a server or bouncer plays back.

A message is playback if it is in a history batch, has a time stamp from before the bot joined, or follows an
announcement of playback. Times are compared on the server's clock, which may differ from the bot's.
"""

import re
from collections.abc import Callable
from datetime import datetime

from .line import Line

PRIVATE = ""  # the pseudo-channel for private messages, which counts as joined when the bot connects

_HISTORY_BATCH = re.compile("history|playback")
_ANNOUNCEMENT = re.compile(r"replaying|play(ing )?back", re.I)
_ZNC = "***!znc@znc.in"
_WINDOW = 60  # seconds after a join in which stamps are checked; a later old stamp means the server's clock went back
_LONGEST_REPLAY = 10  # seconds
_SLACK = 2  # seconds of error allowed when a JOIN has no stamp and its time is estimated
_MAX_TRACKED = 2000


class History:
    """Tracks playback for one connection. Channel names passed to its methods must be case-folded."""

    def __init__(self, write: Callable[[str], None], clock: Callable[[], float]) -> None:
        self._write = write
        self._clock = clock
        self._latest = self._skew = 0.0  # the server's newest time stamp, and its lead over our clock in seconds
        self._batches: set[str] = set()
        self._joined: dict[str, tuple[float, float]] = {}  # by channel: join time as (monotonic, server) time
        self._replaying: dict[str, float] = {}  # the time by which each channel's playback will be over
        self._announced: set[str] = set()  # channels whose playback has been announced, with no PING sent yet
        self._awaiting_pong: set[str] = set()  # channels whose playback ends at the next PONG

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
                for channel in self._awaiting_pong:
                    self._replaying.pop(channel, None)
                self._awaiting_pong = set()

    def joined(self, channel: str, line: Line, now: float) -> None:
        if channel in self._joined or len(self._joined) < _MAX_TRACKED:
            self._joined[channel] = now, max(self._latest, stamp(line) or self._clock() + self._skew - _SLACK)

    def notice(self, channel: str, line: Line, now: float) -> None:
        """Record a NOTICE that announces playback. Only the server is believed; a source with "!" in it is a user."""
        if "!" not in line.source and self._just_joined(channel, now) and _ANNOUNCEMENT.search(line.params[-1]):
            self._replaying[channel] = now + _LONGEST_REPLAY
            self._announced.add(channel)

    def ping_for_end(self) -> None:
        """Send a PING after announced playback. Servers send playback all at once, so the PONG marks its end."""
        if self._announced and not self._awaiting_pong:
            self._awaiting_pong, self._announced = self._announced, set()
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

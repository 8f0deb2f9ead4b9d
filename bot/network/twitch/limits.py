"""Twitch's rate limits on messages and joins. Twitch counts per account, so this state outlives a connection."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from math import inf

# Twitch allows 20 lines in 30 s, and mutes an account for an hour if it sends more. It allows 20 joins in 10 s.
LINE_SECONDS = 1.7
_JOINS, _JOIN_SECONDS = 15, 11
_DUPLICATE_SECONDS = 30
_LONGEST_HOLD = 30  # the most seconds that a time-out holds back the bot's lines
_MARGIN = 1  # seconds added to each of Twitch's waiting times, since network delay varies from line to line


@dataclass
class ChannelLimits:
    modes: dict[str, int] = field(default_factory=lambda: {"slow": 0, "emote-only": 0, "subs-only": 0})
    privileged: bool = False  # the bot is the broadcaster, a moderator or a VIP
    moderator: bool = False
    subscriber: bool = False
    timed_out_until: float = -inf
    last_sent: float = -inf
    last_hash: int = 0  # a hash of the last line sent, so that no erased text is kept

    @property
    def closed_by(self) -> str | None:
        """The name of the chat mode that keeps the bot from speaking, if there is one."""
        if self.modes["emote-only"] and not self.moderator:
            return "emote-only mode"
        if self.modes["subs-only"] and not (self.subscriber or self.privileged):
            return "subscribers-only mode"
        return None

    def is_duplicate(self, text: str, now: float) -> bool:
        """Whether Twitch would refuse a line for repeating the bot's last line."""
        is_recent = now < self.last_sent + _DUPLICATE_SECONDS + _MARGIN
        return is_recent and hash(text) == self.last_hash and not self.privileged

    def time_out(self, seconds: float, now: float) -> None:
        """Hold the channel's lines for a while. Twitch does not say when a time-out is lifted, so the hold is short."""
        self.timed_out_until = now + min(seconds, _LONGEST_HOLD)


class Limits:
    def __init__(self) -> None:
        self.channels: defaultdict[str, ChannelLimits] = defaultdict(ChannelLimits)
        self._next_line = -inf
        self._joins: deque[float] = deque(maxlen=_JOINS)

    def held_until(self, channel: str) -> float:
        limits = self.channels[channel]
        slow = limits.modes["slow"] + _MARGIN if limits.modes["slow"] and not limits.privileged else 0
        return max(self._next_line, limits.last_sent + slow, limits.timed_out_until + _MARGIN)

    def note_line(self, channel: str, text: str, now: float) -> None:
        self.channels[channel].last_sent, self.channels[channel].last_hash = now, hash(text)
        self.pause(now + LINE_SECONDS)

    def pause(self, until: float) -> None:
        self._next_line = max(self._next_line, until)

    def free_joins(self, now: float) -> int:
        return _JOINS - sum(now < joined + _JOIN_SECONDS for joined in self._joins)

    def note_join(self, now: float) -> None:
        self._joins.append(now)

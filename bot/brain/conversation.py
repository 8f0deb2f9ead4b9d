"""What has just been said, from which a prompt with no subject of its own takes one."""

from collections import deque
from typing import NamedTuple

from ..markov.reply.values import Prompt
from ..message import fold_name

FRESH_SECONDS = 180
_TOPIC_LINES = 3
_EXCHANGE_LINES = 6
_ASKERS = 100
_LATE_REPLIES = 50


class _Exchange(NamedTuple):
    lines: tuple[str, ...]  # one person's prompts and the replies to them, oldest first
    time: float


class Conversation:
    """Times are on a monotonic clock."""

    def __init__(self) -> None:
        self.topic: deque[str] = deque(maxlen=_TOPIC_LINES)  # the channel's last lines
        self._replies: deque[str] = deque(maxlen=_LATE_REPLIES)
        self._exchanges: dict[str, _Exchange] = {}  # by folded nick, the longest ago first

    def prompt(self, text: str, asker: str | None, now: float, *, insist: bool = False) -> Prompt:
        return Prompt(text, self._exchange(asker, now) or tuple(self.topic), tuple(self._replies), insist)

    def note(self, text: str, reply: str, asker: str | None, now: float) -> None:
        self._replies.append(reply)
        if asker is not None:
            lines = tuple(filter(None, (*self._exchange(asker, now), text, reply)))
            self._exchanges.pop(fold_name(asker), None)
            self._exchanges[fold_name(asker)] = _Exchange(lines[-_EXCHANGE_LINES:], now)

    def drop_topics(self) -> None:
        self.topic.clear()
        self._exchanges.clear()

    def _exchange(self, asker: str | None, now: float) -> tuple[str, ...]:
        latest = list(self._exchanges.items())[-_ASKERS:]
        self._exchanges = {nick: each for nick, each in latest if now - each.time < FRESH_SECONDS}
        exchange = None if asker is None else self._exchanges.get(fold_name(asker))
        return exchange.lines if exchange else ()

"""How often the bot answers one person, and one channel. Times are on a monotonic clock."""

from enum import StrEnum
from math import inf
from typing import NamedTuple

from cachetools import LRUCache

from ..message import Speaker, fold_name

MAX_WAIT_SECONDS = 7  # for the channel's cooldown; by default, more answers would overflow the send queue
_STREAK = 30  # After this many answers with no pause, the asker is probably a bot.
_PAUSE_SECONDS = 60
_REMEMBERED = 2000


class Silence(StrEnum):
    """Why a request gets no answer."""

    COOLDOWN = "they were answered within their cooldown"
    CHANNEL_COOLDOWN = "the channel's cooldown would hold the answer for too long"
    STREAK = "they have had so many answers with no pause that they may be a bot"
    QUIET = "the bot has been told to keep quiet"
    IGNORED = "they are ignored"
    BUSY = "too many answers are being made"


class _Turn(NamedTuple):
    answered: float = -inf
    streak: int = 0


class Cooldowns:
    def __init__(self) -> None:
        self._people = LRUCache[tuple[str, str], _Turn](_REMEMBERED)  # by person and kind
        self._channel = -inf  # when the latest answer is due, which may lie ahead

    def wait(self, now: float, shared: float) -> float:
        """The seconds until the channel's next answer may go."""
        return max(0.0, self._channel + shared - now)

    def take_turn(
        self,
        speaker: Speaker,
        now: float,
        personal: float,
        shared: float,
        *,
        max_wait: float = MAX_WAIT_SECONDS,
        kind: str = "",
    ) -> float | Silence:
        """Return how long an answer must wait. `personal` and `shared` are the person's and the channel's cooldowns.

        A person who is too soon gets nothing, which is what ends a loop with another bot. Each `kind` of request has a
        personal cooldown of its own.
        """
        turn, wait = self._turn(speaker, kind, now), self.wait(now, shared)
        if personal and now - turn.answered < personal:
            return Silence.COOLDOWN
        if personal and turn.streak >= _STREAK:
            return Silence.STREAK
        if wait > max_wait:
            return Silence.CHANNEL_COOLDOWN
        self.note(speaker, now + wait, kind)
        return wait

    def note(self, speaker: Speaker, when: float, kind: str = "") -> int:
        """Count an answer, and say how many this person has had with no pause."""
        turn = _Turn(when, self._turn(speaker, kind, when).streak + 1)
        self._people[client_key(speaker), kind], self._channel = turn, when
        return turn.streak

    def _turn(self, speaker: Speaker, kind: str, now: float) -> _Turn:
        turn = self._people.get((client_key(speaker), kind), _Turn())
        return turn if now - turn.answered < _PAUSE_SECONDS else turn._replace(streak=0)


def client_key(speaker: Speaker) -> str:
    """Identify who is asking, for rate limits. The nick is the last resort, since it is easily changed."""
    return speaker.account or speaker.address or fold_name(speaker.nick)

"""How often the bot answers one person, and one channel. Times are on a monotonic clock."""

from bisect import bisect, insort
from enum import StrEnum
from math import inf
from typing import NamedTuple

from cachetools import LRUCache

from ..message import Speaker, fold_name

MAX_WAIT_SECONDS = 7  # An answer waits at most this long for a cooldown, or answers could overflow the send queue.
_STREAK = 30  # After this many answers with no pause, the asker is probably a bot.
_PAUSE_SECONDS = 60
_HURRIED = 3  # how many requests in a row may come within a person's cooldown and still be answered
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
    hurried: int = 0  # requests in a row that came within the person's cooldown


class Cooldowns:
    def __init__(self) -> None:
        self._people = LRUCache[tuple[str, str], _Turn](_REMEMBERED)  # keyed by `client_key` and the kind of request
        self._due: list[float] = []  # sorted send times: the channel's last answer, then the answers that are waiting

    def take_turn(
        self,
        speaker: Speaker,
        now: float,
        personal: float,
        shared: float,
        *,
        max_wait: float = MAX_WAIT_SECONDS,
        kind: str = "",
        reserve: bool = True,
    ) -> float | Silence:
        """Return the seconds that an answer must wait, or the reason why there is to be no answer.

        `personal` and `shared` are the person's and the channel's cooldowns; they start only if `reserve` is true.
        Each `kind` of request has its own personal cooldown. A person can have only one answer waiting, and gets no
        answer after asking too soon several times in a row, which breaks a loop with another bot.
        """
        turn = self._turn(speaker, kind, now)
        when = max(now, turn.answered + personal) if personal else now
        hurried = turn.hurried + 1 if when > now else 0
        if hurried and (turn.answered > now or hurried > _HURRIED or when - now > max_wait):
            return Silence.COOLDOWN
        if personal and turn.streak >= _STREAK:
            return Silence.STREAK
        for due in self._due:  # Take the first free slot, so that one delayed answer holds up nobody else's.
            if due - shared < when < due + shared:
                when = due + shared
        if when - now > max_wait:
            return Silence.CHANNEL_COOLDOWN
        if reserve:
            self.note(speaker, now, when - now, kind, hurried)
        return when - now

    def note(self, speaker: Speaker, now: float, wait: float = 0, kind: str = "", hurried: int = 0) -> int:
        """Record an answer, and return how many answers this person has had with no pause."""
        turn = _Turn(now + wait, self._turn(speaker, kind, now).streak + 1, hurried)
        self._people[client_key(speaker), kind] = turn
        insort(self._due, turn.answered)
        del self._due[: max(0, bisect(self._due, now) - 1)]
        return turn.streak

    def _turn(self, speaker: Speaker, kind: str, now: float) -> _Turn:
        turn = self._people.get((client_key(speaker), kind), _Turn())
        return turn if now - turn.answered < _PAUSE_SECONDS else turn._replace(streak=0)


def client_key(speaker: Speaker) -> str:
    """Identify who is asking, for rate limits. The nick is the last resort, since it is easily changed."""
    return speaker.account or speaker.address or fold_name(speaker.nick)

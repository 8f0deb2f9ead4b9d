"""How often the bot answers one person, and one channel."""

from typing import NamedTuple

from bot.message import Speaker, fold_name

_STREAK = 30  # answers to one person with no pause, after which they may well be a bot
_PAUSE_SECONDS = 60
_REMEMBERED = 2000


class _Turn(NamedTuple):
    answered: float = float("-inf")
    streak: int = 0


class Cooldowns:
    def __init__(self) -> None:
        self._people: dict[str, _Turn] = {}  # the longest ago first
        self._channel = float("-inf")

    def allow(self, speaker: Speaker, now: float, personal: float, shared: float) -> bool:
        """Whether to answer now, given the seconds that a person and the channel must wait. A yes starts both waits."""
        # Not the nick alone, which a person can change.
        person = speaker.account or speaker.mask.partition("!")[2] or fold_name(speaker.nick)
        turn = self._people.get(person, _Turn())
        streak = turn.streak if now - turn.answered < _PAUSE_SECONDS else 0
        if now - turn.answered < personal or now - self._channel < shared or (personal and streak >= _STREAK):
            return False
        self._people.pop(person, None)
        self._people[person], self._channel = _Turn(now, streak + 1), now
        if len(self._people) > _REMEMBERED:
            del self._people[next(iter(self._people))]
        return True

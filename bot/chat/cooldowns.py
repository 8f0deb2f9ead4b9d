"""How often the bot answers one person, and one channel."""

from typing import NamedTuple

from ..message import Speaker, fold_name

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
        turn = self._turn(speaker, now)
        if now - turn.answered < personal or now - self._channel < shared or (personal and turn.streak >= _STREAK):
            return False
        self.note(speaker, now)
        return True

    def note(self, speaker: Speaker, now: float) -> int:
        """Count an answer, and say how many this person has had with no pause."""
        turn = _Turn(now, self._turn(speaker, now).streak + 1)
        self._people.pop(_person(speaker), None)
        self._people[_person(speaker)], self._channel = turn, now
        if len(self._people) > _REMEMBERED:
            del self._people[next(iter(self._people))]
        return turn.streak

    def _turn(self, speaker: Speaker, now: float) -> _Turn:
        turn = self._people.get(_person(speaker), _Turn())
        return turn if now - turn.answered < _PAUSE_SECONDS else turn._replace(streak=0)


def _person(speaker: Speaker) -> str:
    """Not the nick alone, which can be changed."""
    return speaker.account or speaker.mask.partition("!")[2] or fold_name(speaker.nick)

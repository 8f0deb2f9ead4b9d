"""Working out which earlier line a line answers, from who is named in it and whose turn it is. No text is kept."""

from collections import deque
from functools import lru_cache
from itertools import count

from ..message import Message, fold_name

_NAMED_LINES = 40  # a line that names somebody can answer a line of theirs at most this many lines back
_CALLED_LINES = 12  # somebody who is named, and speaks within this many lines, is taken to be answering
_TURN_SECONDS = 600
# A line that names nobody answers the previous line if at most two people said the last _TURNS lines. If none of those
# lines named anybody, up to _FEW people may have said them.
_TURNS = 8
_FEW = 5
_REMEMBERED = 1000
_AROUND_A_NAME = "@,.:;!?()，：！？"

_Turn = tuple[int, str | int]  # a line's number in the stream, and its id
_NEVER: _Turn = (-_NAMED_LINES, 0)
_streams = count(-1, -1)
_folded = lru_cache(_REMEMBERED)(fold_name)


class Linker:
    """Finds what each line of one stream answers. Give it unlearned lines too, or their answers are misattributed."""

    def __init__(self) -> None:
        self._first = next(_streams) << 40  # Each stream has its own range of negative ids.
        self._count, self._last_naming = 0, -_TURNS
        self._last: dict[tuple[str, str], _Turn] = {}  # the last line by each (speaker, addressee); "" is everyone
        self._spoke: dict[str, int] = {}
        self._called: dict[str, _Turn] = {}  # the last line to each nick
        self._answered: dict[str, str | int] = {}  # what each speaker answered last
        self._speakers: deque[str] = deque(maxlen=_TURNS)
        self._previous: tuple[_Turn, str, int | None] = (_NEVER, "", None)  # the last line, its addressee, its time

    def link(self, message: Message, addressee: str = "") -> tuple[str | int, str | int | None]:
        """Return the line's id, and the id of the line that it answers. `addressee` is whom it is said to, if known."""
        number = self._count = self._count + 1
        own = self._first + number if message.id is None else message.id
        speaker = _folded(message.speaker.nick)
        if not speaker or (message.exported and message.id is not None):
            return own, message.reply_to
        if not number % _REMEMBERED:
            self._prune()
        if named := _folded(addressee) if addressee else self._named_in(message.text, speaker):
            answered = self._last_to(speaker, named)
        else:
            answered = self._whose_turn(speaker, message.time)
        if answered is not None:
            # If a speaker answers the same line twice running, the second line continues the first and is not linked.
            is_first = self._answered.get(speaker) != answered
            self._answered[speaker], answered = answered, answered if is_first else None
        turn = number, own
        self._last[speaker, named] = turn
        self._spoke[speaker] = number
        if named:
            self._called[named], self._last_naming = turn, number
        self._speakers.append(speaker)
        self._previous = turn, named, message.time
        return own, answered if message.reply_to is None else message.reply_to

    def _named_in(self, text: str, speaker: str) -> str:
        """The nick of a recent speaker that is the text's first or last word, or "" if there is none."""
        for word in (text.partition(" ")[0], text.rpartition(" ")[2]):
            name = fold_name(word.strip(_AROUND_A_NAME))
            if name in self._spoke and name != speaker and self._count - self._spoke[name] <= _NAMED_LINES:
                return name
        return ""

    def _last_to(self, speaker: str, named: str) -> str | int | None:
        """The id of the last line that `named` said to the speaker or to everyone, if it is recent enough."""
        direct, general = self._last.get((named, speaker), _NEVER), self._last.get((named, ""), _NEVER)
        number, line = direct if direct[0] > general[0] else general
        return line if self._count - number <= _NAMED_LINES and named != speaker else None

    def _whose_turn(self, speaker: str, time: int | None) -> str | int | None:
        """For a line that names nobody, the id of the line that it answers, if any."""
        number, line = self._called.get(speaker, _NEVER)
        if self._count - number <= _CALLED_LINES and number > self._spoke.get(speaker, 0):
            return line
        (number, line), to, then = self._previous
        if to or number <= 0 or self._speakers[-1] == speaker:
            return None
        in_time = time is None or then is None or 0 <= time - then <= _TURN_SECONDS
        quiet = _FEW if self._count - self._last_naming > _TURNS else 2
        return line if in_time and len({*self._speakers, speaker}) <= quiet else None

    def _prune(self) -> None:
        since = self._count - _NAMED_LINES
        self._spoke = {nick: number for nick, number in self._spoke.items() if number >= since}
        self._last = {pair: turn for pair, turn in self._last.items() if turn[0] >= since}
        self._called = {nick: call for nick, call in self._called.items() if call[0] >= since}
        self._answered = {nick: line for nick, line in self._answered.items() if nick in self._spoke}

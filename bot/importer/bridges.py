"""Finding a log's bridges: the nicks that mostly relay what other people say."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ..brain.input_filter import relayed
from ..message import Message, Speaker, fold_name

_NAME = r"([^\W\d_][^][()<>:=]{0,39})"
# The first is the commonest by far. The others could be a label, so they count only if the name varies.
_FORMS = [
    re.compile(form)
    for form in (
        r"(?:\[[^\]]{1,32}\] ?)?[<‹«]{1,2}([^<>‹›«»]{1,64})[>›»]{1,2}:? (.*)",
        rf"\[[^\]]{{1,32}}\] {_NAME}: (.*)",
        rf"\[@?{_NAME}\]:? (.*)",
        rf"\(@?{_NAME}\):? (.*)",
    )
]
_OPENINGS = frozenset("<‹«[(")
_MARGIN = 2  # by which a bridge's relayed lines outnumber its own
_SUSPECTS = 10_000  # that are kept count of


@dataclass
class _Suspect:
    lines: int = 0
    forms: Counter[int] = field(default_factory=Counter)
    names: dict[int, set[str]] = field(default_factory=dict)  # the first two in each form

    def form(self) -> re.Pattern[str] | None:
        for number, pattern in enumerate(_FORMS):
            is_varied = number == 0 or (len(self.names.get(number, ())) > 1 and self.forms[number] > 3)
            if is_varied and 2 * self.forms[number] >= self.lines + _MARGIN:
                return pattern
        return None


class Bridges:
    """For a whole import, so that a bridge is still known on a quiet day."""

    def __init__(self, found: Counter[str]) -> None:
        """`found` gets the number of lines that each bridge relays."""
        self._found = found
        self._suspects: dict[str, _Suspect] = {}

    def attribute(self, messages: list[Message], refusal: Callable[[Speaker], object]) -> list[Message]:
        """The messages, with a bridge's as those of the people whom it relays. An ignored nick stays ignored."""
        self._count_relayed([message for message in messages if message.text[:1] in _OPENINGS])
        forms = {}
        for nick, lines in Counter([message.speaker.nick for message in messages]).items():
            if suspect := self._suspects.get(fold_name(nick)):
                suspect.lines += lines
                if form := suspect.form():
                    forms[nick] = form
        if not forms:
            return messages
        return [
            self._relayed(message, forms[message.speaker.nick])
            if message.speaker.nick in forms and not refusal(message.speaker)
            else message
            for message in messages
        ]

    def _count_relayed(self, messages: list[Message]) -> None:
        if len(self._suspects) > _SUSPECTS:
            self._suspects = dict([entry for entry in self._suspects.items() if entry[1].form()][: _SUSPECTS // 2])
        for message in messages:
            for number, form in enumerate(_FORMS):
                if message.speaker.nick and not message.exported and (match := form.fullmatch(message.text)):
                    suspect = self._suspects.setdefault(fold_name(message.speaker.nick), _Suspect())
                    suspect.forms[number] += 1
                    if len(names := suspect.names.setdefault(number, set())) < 2:
                        names.add(match[1])

    def _relayed(self, message: Message, form: re.Pattern[str]) -> Message:
        match = form.fullmatch(message.text)
        found = relayed(message._replace(text=f"<{match[1]}> {match[2]}") if match else message)
        if found.speaker.bridged and (message.speaker.nick in self._found or len(self._found) < _SUSPECTS):
            self._found[message.speaker.nick] += 1
        return found

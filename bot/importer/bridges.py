"""Finding a log's bridges: the nicks that mostly relay what other people say.

People also write `<kip> text`, to answer or to quote kip. A bridge differs in two ways: the names that it relays do
not speak in the channel themselves, and nobody talks to the bridge.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from ..filters.input import relayed
from ..message import Message, Speaker, fold_name

_NAME = r"([^\W\d_][^][()<>:=]{0,39})"
_ANGLED = re.compile(r"(?:\[[^\]]{1,32}\] ?)?[<‹«]{1,2}([^<>‹›«»]{1,64})[>›»]{1,2}:? (.*)")
# `[name]` and `(name)` could be labels such as [note], so they count as relaying only if the name varies.
_LABELLED = [
    re.compile(form)
    for form in (rf"\[[^\]]{{1,32}}\] {_NAME}: (.*)", rf"\[@?{_NAME}\]:? (.*)", rf"\(@?{_NAME}\):? (.*)")
]
_OPENINGS = frozenset("<‹«[(")
_SUSPECTS = 10_000  # Only this many nicks are tracked, to bound memory.


@dataclass
class _Evidence:
    """Counts of the lines in which a nick seems to relay somebody in one particular form, such as `<name> text`."""

    lines: int = 0
    of_strangers: int = 0  # lines that relay a name which does not speak in the lines nearby
    names: set[str] = field(default_factory=set)  # the first three names that were relayed


@dataclass
class _Suspect:
    """A nick that may be a bridge."""

    lines: int = 0
    spoken_to: int = 0
    forms: dict[re.Pattern[str], _Evidence] = field(default_factory=lambda: defaultdict(_Evidence))

    def form(self) -> re.Pattern[str] | None:
        """Return the nick's relay pattern, if relayed lines outweigh its other lines and the lines addressed to it."""
        for form, seen in self.forms.items():
            personal = self.lines - seen.lines + 2 * self.spoken_to
            if len(seen.names) == 1:  # A person may keep quoting the same name, so require more evidence.
                relays = form is _ANGLED and seen.of_strangers >= (personal + 10 if personal else 3)
            else:
                relays = seen.of_strangers >= personal + 2 or (len(seen.names) > 2 and not personal)
            if relays and (form is _ANGLED or seen.lines > 3):
                return form
        return None


class Bridges:
    """Detects bridges. Evidence is kept across an import's files, since a quiet day's log has too little by itself."""

    def __init__(self, found: Counter[str]) -> None:
        """The lines that each bridge relays are counted in `found`, by the bridge's nick."""
        self._found = found
        self._suspects: dict[str, _Suspect] = {}

    def attribute(self, messages: list[Message], refusal: Callable[[Speaker], object]) -> list[Message]:
        """Attribute each relayed message to its real author, unless `refusal` gives a reason to ignore the bridge."""
        lines = Counter([message.speaker.nick for message in messages])
        self._note_forms([m for m in messages if m.text[:1] in _OPENINGS], set(map(fold_name, lines)))
        forms = {}
        for nick in lines:
            if suspect := self._suspects.get(fold_name(nick)):
                suspect.lines += lines[nick]
                if suspect.form():
                    addresses = (f"{nick}:", f"{nick},")
                    suspect.spoken_to += sum(message.text.startswith(addresses) for message in messages)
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

    def _note_forms(self, messages: list[Message], present: Collection[str]) -> None:
        if len(self._suspects) > _SUSPECTS:
            self._suspects = dict([entry for entry in self._suspects.items() if entry[1].form()][: _SUSPECTS // 2])
        for message in messages:
            for form in (_ANGLED, *_LABELLED) if message.speaker.nick and not message.exported else ():
                if match := form.fullmatch(message.text):
                    seen = self._suspects.setdefault(fold_name(message.speaker.nick), _Suspect()).forms[form]
                    seen.lines += 1
                    seen.of_strangers += fold_name(match[1].strip(" @+")) not in present
                    if len(seen.names) < 3:
                        seen.names.add(match[1])

    def _relayed(self, message: Message, form: re.Pattern[str]) -> Message:
        match = form.fullmatch(message.text)
        found = relayed(message._replace(text=f"<{match[1]}> {match[2]}") if match else message)
        if found.speaker.bridged and (message.speaker.nick in self._found or len(self._found) < _SUSPECTS):
            self._found[message.speaker.nick] += 1
        return found

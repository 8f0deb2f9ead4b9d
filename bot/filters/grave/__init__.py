"""Grave subjects, on which the bot does not improvise. The phrases and the fixed replies are in this folder's files.

The files of all languages apply in every channel, since people do not keep to the language of the config.
"""

from collections.abc import Iterable, Iterator, Set
from configparser import ConfigParser
from functools import cache
from importlib.resources import files
from math import inf
from typing import NamedTuple

from cachetools import LRUCache

from ...config.settings import Behaviour
from ...message import fold_name
from .templates import Parser, Rule, Rules, Words, plain

_LANGUAGES = ("english", "french", "german", "japanese", "portuguese", "russian", "spanish")

_GRAVE = ("crisis", "hate", "loss", "bot")  # the kinds of message that get a fixed reply, the gravest first
# A reply may have no phrase of the second kind if it, or the talk that it answers, has a phrase of the first kind.
_CLASHES = {"group": "hostile", "harm": "verdict"}
_KINDS = (*_GRAVE, "never said", "follow-up", "personal", *_CLASHES, *_CLASHES.values())
_APPROVAL = ("approval",)  # This kind has an index of its own, since every draft of every reply is searched for it.

_OPEN_SECONDS = 600  # For this long, a grave message can be followed up.
_SILENT_SECONDS = 180  # For this long after a grave line, the bot does not speak unasked.
_WARY_LINES = 5  # For this many lines after a grave line, the bot gives no verdict, such as yes or no.
_PEOPLE = 1000


class Subject(NamedTuple):
    kind: str
    language: str

    def reply(self, settings: Behaviour) -> str:
        return (self.kind == "crisis" and settings.crisis_reply) or _file(self.language)["replies"][self.kind]


class _Raised(NamedTuple):
    subject: Subject
    time: float


def fixed_reply(text: str, settings: Behaviour) -> str | None:
    """Return the fixed reply to a message on a grave subject, judged without the conversation, or else None."""
    subject = _subject(text, _rules().find(text)) if settings.careful else None
    return subject and subject.reply(settings)


def is_crisis(text: str) -> bool:
    """Whether a text speaks of suicide or self-harm."""
    return bool(_rules(("crisis",)).find(text))


def is_blanket_approval(reply: str) -> bool:
    """Whether a text would endorse any message at all, as "that sounds like a good idea" does."""
    return bool(_rules(_APPROVAL).find(reply))


def risks_in(talk: Iterable[str], *, wary: bool = False) -> Set[str]:
    """Return the kinds of phrase in some lines that limit what may answer them. If `wary`, assume the worst."""
    found = {kind for line in talk for kind in _rules().find(line)}
    # After "I'm gay" and "is that wrong?", a plain "yes" is hostile too.
    return _CLASHES.keys() if wary or {"group", "hostile"} <= found else _CLASHES.keys() & found


def is_harmless(reply: str, risks: Set[str] = frozenset()) -> bool:
    """Whether the bot may say a text, in answer to talk that has these risks."""
    found = _rules().find(reply)
    clashes = any(word in found and (risk in found or risk in risks) for risk, word in _CLASHES.items())
    return not clashes and found.keys().isdisjoint((*_GRAVE, "never said"))


class GraveTalk:
    """The grave subjects that are open in one channel. It keeps no text. Times are on a monotonic clock.

    A nick of None stands for somebody unknown, who can follow up only the channel's last line.
    """

    def __init__(self) -> None:
        self._last_line: _Raised | None = None
        self._last_lines = LRUCache[str | None, _Raised | None](_PEOPLE)  # each person's last line, by folded nick
        self._crises = LRUCache[str | None, _Raised | None](_PEOPLE)  # A crisis outlasts a change of subject.
        self._latest, self._lines_since = -inf, 0

    def hear(self, text: str, nick: str | None, now: float) -> Subject | None:
        """Take note of a line, and return the grave subject that it raises or follows up."""
        found, person = _rules().find(text), nick and fold_name(nick)
        crisis, own_last = self._crises.get(person), self._last_lines.get(person)
        raised = None
        if subject := _subject(text, found):
            raised = _Raised(subject, now)
            if subject.kind == "crisis" and person is not None:
                self._crises[person] = raised
        elif "follow-up" in found or _has_no_subject(text):
            raised = next((each for each in (crisis, own_last, self._last_line) if _is_open(each, now)), None)
        elif "personal" in found and own_last == crisis and _is_open(crisis, now):
            raised = crisis
        self._last_line = self._last_lines[person] = raised
        self._lines_since += 1
        if raised and raised.subject.kind != "bot":
            self._latest, self._lines_since = now, 0
        return raised.subject if raised else None

    def is_wary(self, nick: str | None, now: float) -> bool:
        """Whether an ordinary line may still be about a grave subject, so that a yes or a no could do harm."""
        is_near = self._lines_since <= _WARY_LINES and now - self._latest < _OPEN_SECONDS
        return is_near or _is_open(self._crises.get(nick and fold_name(nick)), now)

    def is_silent(self, now: float) -> bool:
        """Whether the bot must not speak unasked."""
        return now - self._latest < _SILENT_SECONDS


def _is_open(raised: _Raised | None, now: float) -> bool:
    return raised is not None and now - raised.time < _OPEN_SECONDS


def _subject(text: str, found: dict[str, set[str]]) -> Subject | None:
    """Return the gravest kind that was found. Languages share words such as "suicide", so the small words decide."""
    if not (kind := next((kind for kind in _GRAVE if kind in found), None)):
        return None
    words = plain(text).split()
    return Subject(kind, max(sorted(found[kind]), key=lambda each: len(_small_words(each).intersection(words))))


def _has_no_subject(text: str) -> bool:
    words = plain(text).split()
    return bool(words) and any(_small_words(language).issuperset(words) for language in _LANGUAGES)


@cache
def _rules(kinds: tuple[str, ...] = _KINDS) -> Rules:
    return Rules(rule for language in _LANGUAGES for kind in kinds for rule in _read(language, kind))


def _read(language: str, kind: str) -> Iterator[Rule]:
    parse = _parser(language).parse
    for entry in _file(language)[kind].values():
        phrases, _, exceptions = entry.partition("UNLESS")
        unless = parse(exceptions) if exceptions else []
        yield from (Rule(kind, language, phrase, unless) for phrase in parse(phrases))


@cache
def _parser(language: str) -> Parser:
    file = _file(language)
    return Parser(file["lists"], " ".join(file["words"].values()))


@cache
def _small_words(language: str) -> Words:
    return Words(plain(_file(language)["words"]["small"]).split())


@cache
def _file(language: str) -> ConfigParser:
    parser = ConfigParser(interpolation=None, empty_lines_in_values=False)
    parser.read_string(files(__name__).joinpath(f"{language}.ini").read_text("utf-8"))
    return parser

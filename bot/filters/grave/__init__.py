"""Grave subjects, on which the bot does not improvise. The phrases and the fixed replies are in this folder's files.

The files of all languages apply in every channel, since people do not keep to the language of the config.
"""

from collections.abc import Callable, Iterable, Iterator
from configparser import ConfigParser
from functools import cache
from importlib.resources import files
from math import inf
from typing import NamedTuple

from cachetools import LRUCache

from ...config.settings import Behaviour
from ...markov.punctuation import is_question
from ...message import fold_name
from .templates import Parser, Rule, Rules, Words, plain

# The first language that matches gives the reply. English is last, since it shares words such as "suicide".
_LANGUAGES = ("japanese", "russian", "german", "french", "spanish", "portuguese", "english")

# The kinds of message that get a fixed reply, the gravest first. The number is how many of the speaker's next messages
# are still taken to be on the subject if they have a phrase of the kind `personal`.
_GRAVE = {"crisis": 3, "hate": 1, "loss": 3, "bot": 0}
# A reply may have no phrase of the second kind if it, or the talk that it answers, has a phrase of the first kind.
_CLASHES = (("group", "hostile"), ("harm", "approval"))
_KINDS = (*_GRAVE, "never said", "follow-up", "personal", *(kind for pair in _CLASHES for kind in pair))

_FOLLOW_UP_SECONDS = 600
_SILENT_SECONDS = 180  # For this long after a grave line, the bot does not speak unasked.
_SHORT_QUESTION = 2  # A question of up to this many words is a follow-up, whatever the words are.
_PEOPLE = 1000


class Subject(NamedTuple):
    kind: str
    language: str

    def reply(self, settings: Behaviour) -> str:
        return (self.kind == "crisis" and settings.crisis_reply) or _file(self.language)["replies"][self.kind]


def fixed_reply(text: str, settings: Behaviour) -> str | None:
    """Return the fixed reply to a message on a grave subject, judged without the conversation, or else None."""
    subject = _subject(_rules().find(text)) if settings.careful else None
    return subject and subject.reply(settings)


def is_crisis(text: str) -> bool:
    """Whether a text speaks of suicide or self-harm."""
    return bool(_rules(("crisis",)).find(text))


def harmless_after(talk: Iterable[str]) -> Callable[[str], bool]:
    """Return a test of whether the bot may say a text in answer to the lines of `talk`."""
    heard = {kind for line in talk for kind in _rules().find(line)}

    def is_harmless(reply: str) -> bool:
        found = _rules().find(reply)
        clashes = any(word in found and (about in found or about in heard) for about, word in _CLASHES)
        return not (clashes or _subject(found) or "never said" in found)

    return is_harmless


class _Open(NamedTuple):
    subject: Subject
    time: float
    messages: int  # what is left of the number in `_GRAVE`


class GraveTalk:
    """The grave subjects that are open in one channel. It keeps no text. Times are on a monotonic clock."""

    def __init__(self) -> None:
        self._open = LRUCache[str | None, _Open](_PEOPLE)  # by folded nick; None stands for the channel's last line
        self._latest = -inf

    def hear(self, text: str, nick: str | None, now: float, settings: Behaviour) -> str | None:
        """Take note of a line. Return its fixed reply if it is on a grave subject or follows one up, or else None."""
        if not settings.careful or not text:
            return None
        found = _rules().find(text)
        keys = [None] if nick is None else [fold_name(nick), None]
        if subject := _subject(found):
            self._latest = now
            for key in keys:
                self._open[key] = _Open(subject, now, 0 if key is None else _GRAVE[subject.kind])
            return subject.reply(settings)
        for key in keys:
            if not (earlier := self._open.pop(key, None)) or now - earlier.time > _FOLLOW_UP_SECONDS:
                continue
            if "follow-up" in found or _has_no_subject(text):
                self._open[key], subject = earlier._replace(time=now), subject or earlier.subject
            elif earlier.messages:
                self._open[key] = earlier._replace(messages=earlier.messages - 1)
                subject = earlier.subject if "personal" in found else None
        return subject and subject.reply(settings)

    def is_recent(self, now: float) -> bool:
        return now - self._latest < _SILENT_SECONDS


def _subject(found: dict[str, str]) -> Subject | None:
    return next((Subject(kind, found[kind]) for kind in _GRAVE if kind in found), None)


def _has_no_subject(text: str) -> bool:
    words = plain(text).split()
    is_short = len(words) <= _SHORT_QUESTION and is_question(text)
    return is_short or any(_small_words(language).issuperset(words) for language in _LANGUAGES)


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

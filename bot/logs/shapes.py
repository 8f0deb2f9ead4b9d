"""The shapes that a line of speech takes in a log."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .dates import STAMP
from .events import LABEL, MODES, NICK, TAB_LABEL, TRANSLATED_EVENT

NO_BREAK_SPACE = "\xa0"  # stands for spaces in a log that was copied from a web page
# An optional group is made atomic with (?>...), because Python before 3.11.5 gets (...)?+ wrong.
_START = rf"[ \t]*+(?>({STAMP})?)(?>(?:[ \t]*+(?:[|│:>»-][ \t]|│))?)[ \t]*+"
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)"
_COLUMN = rf"(?!ℹ)([{MODES}]?{NICK}) *+"  # that letter is a popular mark for WeeChat's own lines
# The mark of the nick's mode, Twitch's channel, and a Twitch display name in another script come before the nick.
_SPEECH = {
    "irc": r"(?>(?:[#&]\S+ )?)<(?![-=/*])([^<>\"]{1,160}+)>:?(?:[ \t]|$)(?!\2 has (?:joined|left) [#&]\S+$)",
    "weechat": rf"(?!(?<=\] ){TAB_LABEL}){_COLUMN}(?:\t|(?<= )[|│] )",
    "twitch": rf"(?!(?:{LABEL}|{_LEVEL}):)(?>(?:#\w+ )?)(?:[^\W\x00-\x7f]\S{{0,32}} )?([{MODES}]?{NICK})"
    r"(?: \(\w{1,32}\))?: (?!\(notice\) )",
}
SHAPES = tuple(_SPEECH)
TABBED = re.compile(rf"({STAMP})\t{_COLUMN}\t(.*)")
_SHAPE_OF = {"weechat": "weechat", "twitch": "twitch", "chatterino": "twitch", "pidgin": "twitch"}
_LINE = re.compile(rf"{_START}(.*)")


class Shape(NamedTuple):
    """How to read a log. The patterns match speech, and have the groups stamp, nick and text."""

    speech: re.Pattern[str]
    other_speech: re.Pattern[str]  # for the part of a file that another client wrote
    has_actions: bool = True  # false where they cannot be told from events


def shape_name(format: str) -> str:
    return _SHAPE_OF.get(format, "irc")


@cache
def speech(format: str) -> re.Pattern[str]:
    return re.compile(f"{_START}{_SPEECH[shape_name(format)]}(.*)")


def shape_of(format: str, sample: Sequence[str] = ()) -> Shape:
    """The shape of a client's log that starts with these lines."""
    translated = any(TRANSLATED_EVENT.match(split_stamp(line)[1]) for line in sample if "*" in line)
    return Shape(speech(format), TABBED if shape_name(format) == "irc" else speech("irc"), not translated)


def split_stamp(line: str) -> tuple[str | None, str]:
    """A line's timestamp, if it has one, and the rest."""
    match = _LINE.match(line)
    assert match  # every part is optional
    return match[1], match[2]

"""The shapes that a line of speech takes in a log."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .dates import STAMP
from .events import LABEL, MODES, NICK, TAB_LABEL, is_translated

NO_BREAK_SPACE = "\xa0"  # stands for spaces in a log that was copied from a web page
# A repeated group is made atomic with (?>...), because Python before 3.11.5 gets (...)?+ and (...)*+ wrong.
_START = rf"[ \t\u200e]*+(?>({STAMP})?)(?>(?:[ \t]*+(?:[|│:>»–-][ \t]|│))?)[ \t]*+"
_STAMPED = "(?(1)|(?!))"  # only after a timestamp
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)"
_NAME_WORD = r"[^\W\d_a-z][^\s:()]{0,31}+"
_FULL_NAME = (
    rf"{_NAME_WORD}(?: (?:(?:de[lnr]?|d[aiou]s?|v[ao]n|l[ae]|bin|al) ){{0,2}}(?:{_NAME_WORD}|\d{{1,4}})){{1,3}}"
)
_ODD_NAME = r"\w[^\s:]{0,31}+"
_TWO_WORDS = rf"{_ODD_NAME} (?!(?:quit|left|joined|parted|changed?|modes?|is|error|set|topic)\b)[^\s:(]{{1,32}}+"
_COLUMN = rf"(?!ℹ)([{MODES}]?{NICK}) *+"  # that letter is a popular mark for WeeChat's own lines
# The mark of the nick's mode, Twitch's channel, and a Twitch display name in another script come before the nick.
_SPEECH = {
    "irc": rf"(?>(?:\[?[#&]\S+[ \t])?)<(?:(?![-=/*])|{_STAMPED}(?=[-=]{{1,3}}\w))"
    rf"((?>(?:[^<>\"]{{1,160}}+|{_STAMPED}(?<!=)\"){{1,5}}))>"
    r":?(?:[ \t]|$)(?!\2 has (?:joined|left) [#&]\S+$)",
    "weechat": rf"(?>(?:#\S++\t)?)(?!(?<=\] ){TAB_LABEL})(?!ℹ)"
    rf"([{MODES}]?(?:{NICK}|{_STAMPED}(?<=\t){_ODD_NAME}(?: {_ODD_NAME}){{0,3}})) *+"
    r"(?:\t|(?<= )[|│] )",
    "twitch": rf"(?!(?:{LABEL}|{_LEVEL}|Session \w+|Nick change):)(?>(?:#\w+ )?)"
    r"(?:[\u1100-\ud7af]\S{0,32} (?=[a-z\d_]+:))?"
    rf"([{MODES}]?{NICK}|{_FULL_NAME}|{_STAMPED}(?:{_ODD_NAME}|{_TWO_WORDS}))(?: \(\w{{1,32}}\))?: (?!\(notice\) )",
    # Every message has a timestamp, and a name is whatever the phone's contacts say.
    "whatsapp": rf"{_STAMPED}(?![^:]*? (?:changed|created|added|removed) )((?>(?:[^\s:\"“„«]{{1,40}}+\s?){{1,6}})): ",
}
SHAPES = ("irc", "weechat", "twitch")  # that are told apart by counting
TABBED = re.compile(rf"({STAMP})\t{_COLUMN}\t(.*)")
_SHAPE_OF = {"chatterino": "twitch", "pidgin": "twitch"} | {shape: shape for shape in _SPEECH}
_LINE = re.compile(rf"{_START}(.*)")


class Shape(NamedTuple):
    """How to read a log. The patterns match speech, and have the groups stamp, nick and text."""

    speech: re.Pattern[str]
    other_speech: re.Pattern[str]  # for the part of a file that another client wrote
    has_actions: bool  # false where they cannot be told from events
    is_irc: bool  # else it is of a chat that writes `name: text`


def shape_name(format: str) -> str:
    return _SHAPE_OF.get(format, "irc")


@cache
def speech(format: str) -> re.Pattern[str]:
    return re.compile(f"{_START}{_SPEECH[shape_name(format)]}(.*)")


def shape_of(format: str, sample: Sequence[str] = ()) -> Shape:
    """The shape of a client's log that starts with these lines."""
    shape = shape_name(format)
    other = {"irc": TABBED, "whatsapp": speech(format)}.get(shape) or speech("irc")
    translated = is_translated([split_stamp(line)[1] for line in sample if "*" in line])
    return Shape(speech(format), other, not translated and shape != "whatsapp", shape in ("irc", "weechat"))


def split_stamp(line: str) -> tuple[str | None, str]:
    """A line's timestamp, if it has one, and the rest."""
    match = _LINE.match(line)
    assert match  # every part is optional
    return match[1], match[2]

"""The layouts ("shapes") of a line of speech in a log. Each is named after the best-known program that writes it.

irc       12:00 <nick> text
weechat   12:00, the nick and the text, in columns
twitch    12:00 nick: text
whatsapp  24/01/2023, 12:00 - Any Name: text
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .dates import STAMP
from .events import LABEL, MODES, NICK, TAB_LABEL, is_translated

NO_BREAK_SPACE = "\xa0"  # A log that was copied from a web page has this character in place of spaces.
# Groups are made atomic with (?>...), because Python before 3.11.5 gets (...)?+ and (...)*+ wrong.
# A line starts with an optional timestamp, which is group 1, and an optional separator.
_START = rf"[ \t\u200e]*+(?>({STAMP})?)(?>(?:[ \t]*+(?:[|│:>»–-][ \t]|│))?)[ \t]*+"
_STAMPED = "(?(1)|(?!))"  # This matches only if the line has a timestamp.
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)"
_NAME_WORD = r"[^\W\d_a-z][^\s:：()]{0,31}+"
_FULL_NAME = (
    rf"{_NAME_WORD}(?: (?:(?:de[lnr]?|d[aiou]s?|v[ao]n|l[ae]|bin|al) ){{0,2}}(?:{_NAME_WORD}|\d{{1,4}})){{1,3}}"
)
_ODD_NAME = r"\w[^\s:：]{0,31}+"
_TAG = r"\[[^\W\d][^\s\]]{0,30}\]"  # the end of a name such as `Skipper [TF:2]`
_TWO_WORDS = rf"{_ODD_NAME} (?!(?:quit|left|joined|parted|changed?|modes?|is|error|set|topic)\b)[^\s:：(]{{1,32}}+"
# Each pattern has one group, for the speaker. Without a timestamp a line could be prose, so fewer names are allowed.
_SPEECH = {
    "irc": rf"(?>(?:\[?[#&]\S+[ \t])?)"  # an optional #channel
    rf"<(?:(?![-=/*])|{_STAMPED}(?=[-=]{{1,3}}\w))"  # not an arrow or a closing tag
    rf"((?>(?:[^<>\"]{{1,160}}+|{_STAMPED}(?<!=)\"){{1,5}}))>"
    r":?(?:[ \t]|$)(?!\2 has (?:joined|left) [#&]\S+$)",  # The W3C logs a join as if it were speech.
    "weechat": rf"(?>(?:#\S++\t)?)(?!(?<=\] ){TAB_LABEL})(?!ℹ)"  # Many WeeChat themes mark events with ℹ.
    rf"([{MODES}]?(?:{NICK}|{_STAMPED}(?<=\t){_ODD_NAME}(?: {_ODD_NAME}| {_TAG}){{0,3}})) *+"
    r"(?:\t|(?<= )[|│] )",
    "twitch": rf"(?!(?:{LABEL}|{_LEVEL}|Session \w+|Nick change):)(?>(?:#\w+ )?)"
    r"(?:[\u1100-\ud7af][^\s：]{0,32} (?=[a-z\d_]+:))?"  # a CJK display name before the login
    rf"([{MODES}]?{NICK}|{_FULL_NAME}|{_STAMPED}(?:{_ODD_NAME}(?: {_TAG})?|{_TWO_WORDS}))"
    r"(?: \(\w{1,32}\))?(?:: |： ?(?![“「『]))(?!\(notice\) )",  # `：「` starts a quotation in a story.
    # A name is whatever the phone's contacts say, so almost anything is allowed.
    "whatsapp": rf"{_STAMPED}(?![^:]*? (?:changed|created|added|removed) )"
    rf"((?>(?:[^\s:\"“„«]{{1,40}}+(?:\s|:(?=\w))?){{1,6}})): ",
}
SHAPES = ("irc", "weechat", "twitch")  # Recognition compares these by how many lines each shape matches.
TABBED = re.compile(rf"({STAMP})\t(?!ℹ)([{MODES}]?{NICK}) *+\t(.*)")
_SHAPE_OF = {"chatterino": "twitch", "pidgin": "twitch"} | {shape: shape for shape in _SPEECH}
_LINE = re.compile(rf"{_START}(.*)")


class Shape(NamedTuple):
    """How to read a log. The patterns match speech, and their groups are the timestamp, the speaker and the text."""

    name: str
    speech: re.Pattern[str]
    other_speech: re.Pattern[str]  # a fallback pattern, in case several clients' logs were joined into one file
    has_actions: bool  # False if actions cannot be told from events.


def shape_name(format: str) -> str:
    return _SHAPE_OF.get(format, "irc")


@cache
def speech_pattern(format: str) -> re.Pattern[str]:
    return re.compile(f"{_START}{_SPEECH[shape_name(format)]}(.*)")


def shape_of(format: str, sample: Sequence[str] = ()) -> Shape:
    """Return a format's Shape. If `sample` has events that are not in English, actions are skipped as events."""
    shape = shape_name(format)
    other = {"irc": TABBED, "whatsapp": speech_pattern(format)}.get(shape) or speech_pattern("irc")
    translated = is_translated([split_stamp(line)[1] for line in sample if "*" in line])
    return Shape(shape, speech_pattern(format), other, not translated and shape != "whatsapp")


def split_stamp(line: str) -> tuple[str | None, str]:
    """Return a line's timestamp, if it has one, and the rest of the line."""
    match = _LINE.match(line)
    assert match  # Every part of the pattern is optional.
    return match[1], match[2]

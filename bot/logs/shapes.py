"""The shapes that a line of speech takes in a log, and which of them a file has."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from bot.logs.dates import STAMP
from bot.logs.events import HEADER, LABEL, MODES, NICK, classify
from bot.logs.options import NOT_UNDERSTOOD

NO_BREAK_SPACE = "\xa0"  # stands for spaces in a log that was copied from a web page
_START = rf"[ \t]*+({STAMP})?+(?:[ \t]*+(?:[|│:-][ \t]|│))?+[ \t]*+"
_LEVEL = r"(?:Action|Topic|TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL):"
# The mark of the nick's mode, Twitch's channel, and a Twitch display name in another script come before the nick.
_SPEECH = {
    "irc": r"(?:[#&]\S+ )?+<(?![-=/])([^<>]{1,160}+)>:?(?:[ \t]|$)",
    "weechat": rf"(?!(?<=\] ){LABEL})([{MODES}]?{NICK}) *+(?:\t|(?<= )[|│] )",
    "twitch": rf"(?!{_LEVEL})(?:#\w+ )?+(?:[^\s\x00-\x7f]\S{{0,32}} )?([{MODES}]?{NICK})(?: \(\S{{1,32}}\))?: ",
}
_SHAPE_OF = {"weechat": "weechat", "twitch": "twitch", "chatterino": "twitch", "pidgin": "twitch"}
_SIGNATURES = {
    "irssi": r"^--- (?:Log opened|Day changed)|-!- \S+ \[",
    "hexchat": r"^\*{4} BEGIN LOGGING",
    "mirc": r"^Session Start:",
    "konversation": r"^\*\*\* Logfile started",
    "chatterino": r"^# Start logging at",
    "textual": r"-- Begin Session --",
    "znc": r"\] \*\*\* (?:Joins|Parts|Quits):",
    "ubuntu": r"^=== ",
    "ii": r"^\d{10} <",
    "limnoria": r"^[-\d]{10}T[:\d]{8}  [<*]",
    "thelounge": r"^\[[-\d]{10}T[:.\d]{12}Z\] ",
    "eggdrop": r"\] (?:Action|Nick change): ",
    "irccloud": r"\] [→⇐] ",
    "quassel": r"\] (?:-\*-|<->) ",
}
_LINE = re.compile(rf"{_START}(.*)")
_LOG_LIKE = re.compile(
    r"\s*(?:[\[(<{«][^\s\])>}»]{1,64}[\])>}»]|[^\s>|;]{1,32} ?(?:>+ |[|;\t»])|[{\[]\s*(?:[\"{]|$)|\"[^\"]*\"[,:;]\S"
    r"|(?:@\S+ )?:\S+ [A-Z\d]+ |\S{1,32},\S{1,32},)"  # a label, a table, JSON or raw IRC
    r"|.{0,200}?(?:[\[(]\d\d?:\d\d|\d:\d\d:\d\d|\d[-/.]\d\d?[-/.]\d{2,4}\W{1,3}\d\d?:\d\d|\b\d{10}\b)"
    r"|\S{1,32}\W{1,4}(?:Today at )?\d\d?:\d\d"
)
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html)", re.IGNORECASE)


@cache
def speech(format: str) -> re.Pattern[str]:
    """Matches speech in a client's log, with the groups stamp, nick and text."""
    return re.compile(f"{_START}{_SPEECH[_SHAPE_OF.get(format, 'irc')]}(.*)")


def split_stamp(line: str) -> tuple[str | None, str]:
    """A line's timestamp, if it has one, and the rest."""
    match = _LINE.match(line)
    assert match  # every part is optional
    return match[1], match[2]


def recognise(sample: Sequence[str]) -> str | None:
    """The format of a log that starts with these lines, none of them blank; None if it is no log that can be read."""
    if _MARKUP.match(sample[0]):
        return None
    spoken = {"irc": _count(sample, "irc")}
    if spoken["irc"] * 2 < len(sample):
        spoken = {shape: _count(sample, shape) for shape in _SPEECH}
    shape = max(spoken, key=spoken.__getitem__)
    kinds = Counter(_kind(line) for line in sample if not speech(shape).match(line))
    stamped = sum(1 for line in sample if split_stamp(line)[0] or HEADER.match(line))
    unknown = kinds[NOT_UNDERSTOOD]
    if unknown > min(len(sample) - unknown, 4 * spoken[shape] + 2):
        return None
    if stamped * 4 < len(sample) and not _is_log_without_stamps(shape, spoken[shape], unknown):
        return None
    text = "\n".join(sample[:200])
    named = (
        name
        for name, signature in _SIGNATURES.items()
        if _SHAPE_OF.get(name, "irc") == shape and re.search(signature, text, re.MULTILINE)
    )
    return next(named, shape)


def log_like(sample: Sequence[str]) -> str | None:
    """An example line, if too many lines look like records for the file to be taken as text."""
    if _MARKUP.match(sample[0]):
        return sample[0]
    records = [line for line in sample if split_stamp(line)[0] or _LOG_LIKE.match(line)]
    if len(records) * 3 <= len(sample):
        return None
    return next((line for line in records if _kind(line) == NOT_UNDERSTOOD), records[0])


def _count(sample: Sequence[str], shape: str) -> int:
    return sum(1 for line in sample if speech(shape).match(line))


def _kind(line: str) -> object:
    body = split_stamp(line)[1]
    return "header" if not body or HEADER.match(body) else classify(body)


def _is_log_without_stamps(shape: str, spoken: int, unknown: int) -> bool:
    # Many a plain message starts with `nick: ` too, so that shape has to hold for nearly every line.
    return spoken > max(2, 9 * unknown) if shape == "twitch" else spoken > unknown

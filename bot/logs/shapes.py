"""The shapes that a line of speech takes in a log, and which of them a file has."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bot.logs.dates import STAMP
from bot.logs.events import HEADER, LABEL, MARKED, MODES, NICK, TAB_LABEL, TRANSLATED_EVENT, classify
from bot.logs.options import NOT_UNDERSTOOD

NO_BREAK_SPACE = "\xa0"  # stands for spaces in a log that was copied from a web page
_START = rf"[ \t]*+({STAMP})?+(?:[ \t]*+(?:[|│:>»-][ \t]|│))?+[ \t]*+"
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)"
_COLUMN = rf"(?!ℹ)([{MODES}]?{NICK}) *+"  # that letter is a popular mark for WeeChat's own lines
# The mark of the nick's mode, Twitch's channel, and a Twitch display name in another script come before the nick.
_SPEECH = {
    "irc": r"(?:[#&]\S+ )?+<(?![-=/*])([^<>\"]{1,160}+)>:?(?:[ \t]|$)(?!\2 has (?:joined|left) [#&]\S+$)",
    "weechat": rf"(?!(?<=\] ){TAB_LABEL}){_COLUMN}(?:\t|(?<= )[|│] )",
    "twitch": rf"(?!(?:{LABEL}|{_LEVEL}):)(?:#\w+ )?+(?:[^\W\x00-\x7f]\S{{0,32}} )?([{MODES}]?{NICK})"
    r"(?: \(\w{1,32}\))?: (?!\(notice\) )",
}
_TABBED = re.compile(rf"({STAMP})\t{_COLUMN}\t(.*)")
_SHAPE_OF = {"weechat": "weechat", "twitch": "twitch", "chatterino": "twitch", "pidgin": "twitch"}
_SIGNATURES = {
    "irssi": r"^--- (?:Log opened|Day changed)|-!- \S+ \[",
    "hexchat": r"^\*{4} BEGIN LOGGING",
    "mirc": r"^Session Start:",
    "konversation": r"^\*\*\* Logfile started",
    "chatterino": r"^# Start logging at",
    "pidgin": r"^Conversation with ",
    "textual": r"-- Begin Session --",
    "znc": r"\] \*\*\* (?:Joins|Parts|Quits):",
    "ubuntu": r"^=== ",
    "ii": r"^\d{10} [<-]",
    "limnoria": r"^[-\d]{10}T[:\d]{8}  [<*]",
    "thelounge": r"^\[[-\d]{10}T[:.\d]{12}Z\] ",
    "eggdrop": r"\] (?:Action|Nick change): ",
    "irccloud": r"\] [→⇐] ",
    "quassel": r"\] (?:-\*-|<->) ",
}
_LINE = re.compile(rf"{_START}(.*)")
_LOG_LIKE = re.compile(
    r"\s*(?:[\[(<{«][^\s\])>}»]{1,64}[\])>}»]:?\s|[^\s>|;!]{1,32} ?(?:>+ |[|;\t»])"
    r"|[{\[]\s*(?:[\"{]|$)|\"[^\"]*\"[,:;]\S"
    r"|(?:@\S+ )?:\S+ [A-Z\d]+ |\S{1,32},\S{1,32},)"  # a label, a table, JSON or raw IRC
    rf"|(?:\W{{0,3}}\d){{4}}|.{{0,80}}(?:\s<[{MODES} ]?{NICK}>\s|\S\t[^\t]{{1,32}}\t)"
)
_TIMED = re.compile(
    r".{0,200}?(?:[\[(]\d\d?:\d\d|\d:\d\d:\d\d|\d[-/.]\d\d?[-/.]\d{2,4}\W{1,3}\d\d?:\d\d|\b\d{10}\b)"
    r"|\S{1,32}\W{1,4}(?:(?:Today|Yesterday) at )?\d\d?:\d\d"
)
_ANGLED = re.compile(rf"<[{MODES} ]*+{NICK}(?:!\S+)? *>\s+[^\s<]")
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html)", re.IGNORECASE)


class Shape(NamedTuple):
    """How to read a log. The patterns match speech, and have the groups stamp, nick and text."""

    speech: re.Pattern[str]
    other_speech: re.Pattern[str]  # for the part of a file that another client wrote
    has_actions: bool = True  # false where they cannot be told from events


@cache
def _speech(shape: str) -> re.Pattern[str]:
    return re.compile(f"{_START}{_SPEECH[shape]}(.*)")


def _shape(name: str) -> Shape:
    return Shape(_speech(name), _TABBED if name == "irc" else _speech("irc"))


def shape_of(format: str, sample: Sequence[str]) -> Shape:
    """The shape of a client's log that starts with these lines."""
    translated = any(TRANSLATED_EVENT.match(split_stamp(line)[1]) for line in sample if "*" in line)
    return _shape(_SHAPE_OF.get(format, "irc"))._replace(has_actions=not translated)


def split_stamp(line: str) -> tuple[str | None, str]:
    """A line's timestamp, if it has one, and the rest."""
    match = _LINE.match(line)
    assert match  # every part is optional
    return match[1], match[2]


def recognise(sample: Sequence[str]) -> str | None:
    """The format of a log that starts with these lines, none of them blank; None if it is no log that can be read."""
    if _MARKUP.match(sample[0]):
        return None
    # Hardly a line of another shape passes for `<nick> text`, whereas many an event passes for the other shapes.
    is_irc = 10 * sum(1 for line in sample if _speech("irc").match(line)) >= len(sample)
    shape = "irc" if is_irc else max(_SPEECH, key=lambda name: sum(1 for line in sample if _speech(name).match(line)))
    rest = _unspoken(sample, shape)
    if not _is_log(sample, shape, rest):
        return None
    text = "\n".join([sample[0], *rest])
    named = (
        name
        for name, signature in _SIGNATURES.items()
        if _SHAPE_OF.get(name, "irc") == shape and re.search(signature, text, re.MULTILINE)
    )
    return next(named, shape)


def misfit(sample: Sequence[str], format: str) -> str | None:
    """An example line, if the log has no speech in this format and is mostly something else."""
    unknown = _unknown(rest := _unspoken(sample, _SHAPE_OF.get(format, "irc")))
    return unknown[0] if len(rest) == len(sample) < 2 * len(unknown) else None


def log_like(sample: Sequence[str]) -> str | None:
    """An example line, if too many lines look like records for the file to be taken as text."""
    if _MARKUP.match(sample[0]):
        return sample[0]
    timed = {line for line in sample if split_stamp(line)[0] or _TIMED.match(line)}
    records = [line for line in sample if line in timed or _LOG_LIKE.match(line) or is_from_a_log(line)]
    # Some chats put the name and the time on a line of their own, above several lines of speech.
    if len(records) * 3 <= len(sample) and len(timed) <= max(2, len(sample) / 8):
        return None
    return (_unknown(records) or records)[0]


def is_from_a_log(line: str) -> bool:
    """Whether a line is plainly a client's work, even where it stands among prose."""
    stamp, body = split_stamp(line)
    if _ANGLED.match(body) or MARKED.match(body):
        return True
    return bool(stamp and body and (body[0] == "<" or _TABBED.match(line) or classify(body) != NOT_UNDERSTOOD))


def _unspoken(sample: Sequence[str], name: str) -> list[str]:
    speech, other_speech, _ = _shape(name)
    return [line for line in sample if not (speech.match(line) or other_speech.match(line))]


def _unknown(lines: Sequence[str]) -> list[str]:
    bodies = ((line, split_stamp(line)[1]) for line in lines)
    return [line for line, body in bodies if body and classify(body) == NOT_UNDERSTOOD and not HEADER.match(body)]


def _is_log(sample: Sequence[str], shape: str, rest: Sequence[str]) -> bool:
    spoken, unknown = len(sample) - len(rest), len(_unknown(rest))
    if not unknown and spoken and shape != "twitch":
        return True
    matches = list(filter(None, map(_speech(shape).match, sample)))
    if shape == "irc" and unknown < 5 * sum(1 for match in matches if match[1]):
        return True  # under a long heading, or with pasted lines between
    if unknown > min(len(sample) - unknown, 4 * spoken + 2):
        return False
    if 4 * sum(1 for line in sample if split_stamp(line)[0] or HEADER.match(line)) >= len(sample):
        return True
    if shape == "twitch":
        # Plain messages start with `nick: ` too, and notes with `Label: `: so nearly every line, and names that recur.
        return spoken > max(2, 9 * unknown) and len({match[2] for match in matches}) < 0.8 * spoken
    return spoken + sum(1 for line in rest if MARKED.match(line)) > unknown

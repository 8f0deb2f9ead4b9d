"""Deciding from its first lines whether a file is a chat log, and which client wrote it.

A file that may be a log is refused, not learned as plain text: text has no author, so speakers could not erase it.
A `sample` is a file's first non-blank lines. A `shape` is a layout of speech, such as `<nick> text` (see shapes.py).
"""

import re
from collections.abc import Sequence

from . import foreign
from .events import HEADER, MODES, NICK, OBVIOUS_EVENT, classify
from .options import NOT_UNDERSTOOD
from .shapes import SHAPES, TABBED, shape_name, shape_of, speech_pattern, split_stamp

# Each pattern matches a line that is typical of a client. It only picks the name shown in the import's summary.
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
_RECORD_LIKE = re.compile(
    r"\s*(?:[\[(<{«][^\s\])>}»]{1,64}[\])>}»]:?\s|【[^】]{1,32}】"  # [name] text
    r"|[^\s>|;!]{1,32} ?(?:>+ |[|;\t»])"  # name> text, or name|text
    r"|[{\[]\s*(?:[\"{]|$)|\"[^\"]*\"[,:;]\S|\S{1,32},\S{1,32},"  # JSON or CSV
    r"|(?:@\S+ )?:\S+ [A-Z\d]+ )"  # raw IRC
    rf"|(?:\W{{0,3}}\d){{4}}|.{{0,80}}(?:\s<[{MODES} ]?{NICK}>\s|\S\t[^\t]{{1,32}}\t)"  # digits, <nick> or columns
)
_HOLDS_A_TIME = re.compile(
    r".{0,200}?(?:[\[(]\d\d?:\d\d|\d:\d\d:\d\d|\d[-/.]\d\d?[-/.]\d{2,4}\W{1,3}\d\d?:\d\d|\b\d{10}\b)"
    r"|\S{1,32}\W{1,4}(?:(?:Today|Yesterday) at )?\d\d?:\d\d"
)
_NICK_AND_TEXT = re.compile(rf"<[{MODES} ]*+{NICK}(?:!\S+)? *>\s+[^\s<]")
_WHATSAPP_TIME = r"(?:\d\d?[-/.]|\d{4}[/.]) ?\d\d?[-/.] ?\d{1,4}\D{1,6}\d\d?[:.]\d\d"
_WHATSAPP = re.compile(
    rf"\u200e?(?:{_WHATSAPP_TIME}[^\d<]{{0,7}} - (?![<*])"  # Android
    rf"|\[{_WHATSAPP_TIME}[:.]\d\d[^\d\]]{{0,7}}\] (?:[^:<*]{{1,80}}: .*\u200e|~\s))"  # iPhone
)
# Home-made loggers word their events freely, but an event mostly has one of these words, a #channel or a user@host.
_EVENT_WORD = re.compile(
    r"(?i:\b(?:join|quit|part|leav|left\b|enter|kick|nick|mode\b|topic|(?:dis)?connect|renam|known as))|[ (]#\w|\w@\w"
)


def recognise(sample: Sequence[str]) -> str | None:
    """Return the name of the log's format, or None if the file is not a log that can be read."""
    if re.match(foreign.HTML_START, sample[0]):
        return None
    irc_lines = len(_spoken(sample, "irc"))
    if any(map(_WHATSAPP.match, sample)) and len(_spoken(sample, "whatsapp")) > irc_lines:
        return "whatsapp"
    # An event may look like `nick: text` or like columns, but hardly ever like `<nick> text`. So a tenth of the lines
    # in that form is enough to choose "irc". Otherwise, choose the layout that matches the most lines.
    shape = "irc" if 10 * irc_lines >= len(sample) else max(SHAPES, key=lambda name: len(_spoken(sample, name)))
    unspoken = _unspoken(sample, shape)
    if not _is_log(sample, shape, unspoken):
        return None
    text = "\n".join([sample[0], *unspoken])
    for client, signature in _SIGNATURES.items():
        if shape_name(client) == shape and re.search(signature, text, re.MULTILINE):
            return client
    return shape


def _is_log(sample: Sequence[str], shape: str, unspoken: Sequence[str]) -> bool:
    """Whether the sample is mostly speech and events. Without timestamps, its names must also look like speakers."""
    if 2 * sum(1 for line in sample if foreign.MARKUP.search(line)) > len(sample):
        return False
    matches, spoken = _spoken(sample, shape), len(sample) - len(unspoken)
    names = [match[2] for match in matches]
    unknown = sum(not (spoken and _may_be_an_event(line)) for line in _unknown(unspoken))
    if shape == "irc" and 5 * sum(1 for match in matches if match[1]) > unknown:
        return True  # Only logs have `12:00 <nick>`, so a long heading or pasted lines do not matter.
    if 2 * unknown > len(sample) or unknown > 4 * spoken + 2:
        return False
    if shape == "twitch" and 2 * sum(" " in name and name.islower() for name in names) > spoken:
        return False  # This is syslog's `host program: text`.
    if 4 * sum(1 for line in sample if split_stamp(line)[0] or HEADER.match(line)) >= len(sample):
        return True
    if shape == "twitch":
        # Plain text has some `nick: ` too, where people address each other, so require it on nearly every line.
        # Notes start lines with labels such as `Method: `, but a label seldom repeats, whereas a speaker does.
        labels = {name for name in names if name.replace(" ", "").isalpha() and not name[0].islower()}
        return spoken > max(2, 9 * unknown) and len(labels) < 0.8 * spoken and not foreign.known_kind(sample)
    if shape == "weechat" and len(set(names)) > max(10, 0.7 * spoken):
        return False  # This is a table: its first column seldom repeats, whereas speakers do.
    return spoken + sum(1 for line in unspoken if OBVIOUS_EVENT.match(line)) > unknown


def misfit(sample: Sequence[str], format: str) -> str | None:
    """Return an example line if the file has no speech in this format, and most of its lines are not understood."""
    unknown = _unknown(unspoken := _unspoken(sample, format))
    return unknown[0] if len(unspoken) == len(sample) < 2 * len(unknown) else None


def unreadable_log_line(sample: Sequence[str]) -> str | None:
    """Return an example line if a file that `recognise` turned down still looks too much like a log to be text."""
    if len(named := _spoken(sample, "twitch")) > max(20, 0.75 * len(sample)):
        return named[0].string
    timed = {line for line in sample if split_stamp(line)[0] or _HOLDS_A_TIME.match(line)}
    records = [line for line in sample if line in timed or _RECORD_LIKE.match(line) or is_from_a_log(line)]
    # A few lines with a time are enough, since some chats put the name and time above several lines of speech.
    if len(records) * 3 <= len(sample) and len(timed) <= max(2, len(sample) / 8):
        return None
    return (_unknown(records) or records)[0]


def is_from_a_log(line: str) -> bool:
    """Whether a chat client clearly wrote this line, even if it stands among prose."""
    stamp, body = split_stamp(line)
    if _NICK_AND_TEXT.match(body) or OBVIOUS_EVENT.match(body):
        return True
    return bool(stamp and body and (body[0] == "<" or TABBED.match(line) or classify(body) != NOT_UNDERSTOOD))


def _spoken(sample: Sequence[str], shape: str) -> list[re.Match[str]]:
    return list(filter(None, map(speech_pattern(shape).match, sample)))


def _unspoken(sample: Sequence[str], format: str) -> list[str]:
    shape = shape_of(format)
    return [line for line in sample if not (shape.speech.match(line) or shape.other_speech.match(line))]


def _unknown(lines: Sequence[str]) -> list[str]:
    """Return the lines that are not events, notices, actions or headers."""
    bodies = ((line, split_stamp(line)[1]) for line in lines)
    return [line for line, body in bodies if body and classify(body) == NOT_UNDERSTOOD and not HEADER.match(body)]


def _may_be_an_event(line: str) -> bool:
    stamp, body = split_stamp(line)
    return bool(stamp and _EVENT_WORD.search(body))

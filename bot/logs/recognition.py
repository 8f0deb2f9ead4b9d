"""What a file's first lines show it to be. Where in doubt it is a log: a log must never be learned as prose."""

import re
from collections.abc import Sequence

from . import foreign
from .events import HEADER, MARKED, MODES, NICK, classify
from .options import NOT_UNDERSTOOD
from .shapes import SHAPES, TABBED, shape_name, shape_of, speech, split_stamp

# These only give a format its name: how it is read depends on its shape.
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
_WHATSAPP = re.compile(
    r"\u200e?(?:\d\d?[-/.]\d\d?[-/.]\d{2,4},? \d\d?[:.]\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)? - (?![<*])"
    r"|\[\d\d?[-/.]\d\d?[-/.]\d{2,4},? \d\d?:\d\d:\d\d(?:\s[AP]M)?\] (?:[^:<*]{1,80}: \u200e|~\s))"
)
# How a logger of somebody's own making may word an event. Such a line is not learned, whatever it is.
_LIKE_AN_EVENT = re.compile(
    r"(?i:\b(?:join|quit|part|leav|left\b|enter|kick|nick|mode\b|topic|(?:dis)?connect|renam|known as))|[ (]#\w|\w@\w"
)


def recognise(sample: Sequence[str]) -> str | None:
    """The format of a log that starts with these lines, none of them blank; None if it is no log that can be read."""
    if _MARKUP.match(sample[0]):
        return None
    if any(map(_WHATSAPP.match, sample)) and _count(sample, "whatsapp") > _count(sample, "irc"):
        return "whatsapp"
    # Hardly a line of another shape passes for `<nick> text`, whereas many an event passes for the other shapes.
    is_irc = 10 * _count(sample, "irc") >= len(sample)
    shape = "irc" if is_irc else max(SHAPES, key=lambda name: _count(sample, name))
    rest = _unspoken(sample, shape)
    if not _is_log(sample, shape, rest):
        return None
    text = "\n".join([sample[0], *rest])
    named = (
        name
        for name, signature in _SIGNATURES.items()
        if shape_name(name) == shape and re.search(signature, text, re.MULTILINE)
    )
    return next(named, shape)


def misfit(sample: Sequence[str], format: str) -> str | None:
    """An example line, if the log has no speech in this format and is mostly something else."""
    unknown = _unknown(rest := _unspoken(sample, format))
    return unknown[0] if len(rest) == len(sample) < 2 * len(unknown) else None


def log_like(sample: Sequence[str]) -> str | None:
    """An example line, if too many lines look like records for the file to be taken as text."""
    if _count(sample, "twitch") > max(20, 0.75 * len(sample)):
        return next(filter(speech("twitch").match, sample))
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
    return bool(stamp and body and (body[0] == "<" or TABBED.match(line) or classify(body) != NOT_UNDERSTOOD))


def _unspoken(sample: Sequence[str], format: str) -> list[str]:
    shape = shape_of(format)
    return [line for line in sample if not (shape.speech.match(line) or shape.other_speech.match(line))]


def _count(sample: Sequence[str], shape: str) -> int:
    return sum(map(bool, map(speech(shape).match, sample)))


def _unknown(lines: Sequence[str]) -> list[str]:
    bodies = ((line, split_stamp(line)[1]) for line in lines)
    return [line for line, body in bodies if body and classify(body) == NOT_UNDERSTOOD and not HEADER.match(body)]


def _is_like_an_event(line: str) -> bool:
    stamp, body = split_stamp(line)
    return bool(stamp and _LIKE_AN_EVENT.search(body))


def _is_log(sample: Sequence[str], shape: str, rest: Sequence[str]) -> bool:
    spoken = len(sample) - len(rest)
    unknown = sum(not (spoken and _is_like_an_event(line)) for line in _unknown(rest))
    if 2 * sum(1 for line in sample if foreign.MARKUP.search(line)) > len(sample):
        return False
    if not unknown and spoken and shape != "twitch":
        return True
    matches = list(filter(None, map(speech(shape).match, sample)))
    if shape == "irc" and unknown < 5 * sum(1 for match in matches if match[1]):
        return True  # under a long heading, or with pasted lines between
    if shape == "twitch" and 2 * sum(" " in match[2] and match[2].islower() for match in matches) > spoken:
        return False  # the `host program: text` of a system's log
    if unknown > min(len(sample) - unknown, 4 * spoken + 2):
        return False
    if 4 * sum(1 for line in sample if split_stamp(line)[0] or HEADER.match(line)) >= len(sample):
        return True
    if shape == "twitch":
        # Plain messages start with `nick: ` too, so nearly every line must. A note's labels are words used once.
        labels = {match[2] for match in matches if match[2].replace(" ", "").isalpha() and match[2][0].isupper()}
        return spoken > max(2, 9 * unknown) and len(labels) < 0.8 * spoken and not foreign.named(sample)
    if shape == "weechat" and len({match[2] for match in matches}) > max(10, 0.7 * spoken):
        return False  # a table, whose first column seldom repeats
    return spoken + sum(1 for line in rest if MARKED.match(line)) > unknown

"""The lines of a chat log to Messages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..errors import LogError
from ..message import Message, Speaker, strip_formatting
from .dates import Stamp, parse_stamp
from .events import HEADER, MODES, classify, is_event
from .options import EMPTY, EVENT, NOT_UNDERSTOOD
from .shapes import NO_BREAK_SPACE, Shape, split_stamp
from .timeline import Timeline

_WHO = re.compile(rf"[{MODES}$ ]*+([^\s!:@,*][^!:@,]{{0,63}}?)(?:(![^\s@]+@\S+)|(?::(?![@%+]#)|@|/[#&])\S+)?\s*")
_CTCP = re.compile(r"\x01([A-Z]+) ?")


@lru_cache(maxsize=16384)
def _speaker(written: str) -> Speaker | None:
    """Who `@nick`, `nick!user@host` or `nick:#channel` is. What `nick:@#channel` said was for operators alone."""
    match = _WHO.fullmatch(written.replace("] ", "]"))  # the Ubuntu archive puts a space after every ]
    if not match:
        return None
    nick = "_".join(match[1].split())  # other kinds of chat have names with spaces
    return Speaker(nick, mask=nick + match[2] if match[2] else "")


def messages(lines: Iterable[str], shape: Shape, timeline: Timeline, skipped: Counter[str]) -> Iterator[Message]:
    """What was said in a log of this shape. This loop sets the speed of reading."""
    match_speech, match_other = shape.speech.match, shape.other_speech.match
    new = tuple.__new__  # twice as fast as calling Message
    last_stamp: str | None = ""
    time = clock = None
    for raw in lines:
        line = (raw if raw.isprintable() else strip_formatting(raw)).rstrip()
        match = match_speech(line) or match_other(line)
        if not match and NO_BREAK_SPACE in line:
            line = line.replace(NO_BREAK_SPACE, " ")
            match = match_speech(line)
        if match:
            stamp, who, text = match.groups()
            if stamp != last_stamp:
                last_stamp, (time, clock) = stamp, timeline.place(stamp)
            speaker = _speaker(who)
            if speaker and text and "\x01" not in raw:
                yield new(Message, (speaker, text, False, time, clock, False, None, None, "", False))
                continue
            found = _unusual_speech(raw, Message(speaker, text, False, time, clock)) if speaker else NOT_UNDERSTOOD
        elif line:
            last_stamp, found = "", _other(line, timeline)
            found = found if shape.has_actions or isinstance(found, str) else EVENT
        else:
            continue
        if isinstance(found, str):
            skipped[found] += 1
        else:
            yield found


def _unusual_speech(raw: str, message: Message) -> Message | str:
    """ii and Eggdrop log CTCP as it came, actions included."""
    ctcp = _CTCP.search(raw)
    if ctcp and message.text.startswith(ctcp[1]):
        if ctcp[1] != "ACTION":
            return EVENT
        message = message._replace(text=message.text[len("ACTION ") :], action=True)
    return message if message.text else EMPTY


def _other(line: str, timeline: Timeline) -> Message | str:
    stamp, body = split_stamp(line)
    when = timeline.place(stamp)
    found = classify(body) if body else EVENT
    if isinstance(found, str):
        if header := HEADER.match(body):
            timeline.header(header[1])
            return EVENT
        return found
    speaker = _speaker(found[0])
    if not speaker:
        return NOT_UNDERSTOOD
    return Message(speaker, found[1], True, *when) if found[1] else EMPTY


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """An operator's own pattern, checked."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise LogError(f"--pattern is not a regular expression: {error}") from None
    if not {"nick", "text"} <= compiled.groupindex.keys() <= {"nick", "text", "time", "action"}:
        raise LogError("--pattern needs the groups (?P<nick>...) and (?P<text>...), and may have time and action")
    return compiled


def matching(
    lines: Iterable[str], pattern: re.Pattern[str], timeline: Timeline, skipped: Counter[str]
) -> Iterator[Message]:
    """What was said in the lines that an operator's pattern matches. Other lines can still give the date."""
    for line in filter(None, (strip_formatting(raw).rstrip() for raw in lines)):
        if match := pattern.match(line):
            found = _from_groups(match.groupdict(""), timeline)
        else:
            other = _other(line, timeline)
            found = other if isinstance(other, str) else NOT_UNDERSTOOD
        if isinstance(found, str):
            skipped[found] += 1
        else:
            yield found


def _from_groups(groups: dict[str, str], timeline: Timeline) -> Message | str:
    stamp, text, action = groups.get("time"), groups["text"], bool(groups.get("action"))
    if stamp and parse_stamp(stamp) == Stamp():
        raise LogError(f"the time group of --pattern caught {stamp[:80]!r}, which is neither a date nor a time")
    when = timeline.place(stamp)
    speaker = _speaker(groups["nick"])
    if not speaker:
        return NOT_UNDERSTOOD
    if action and is_event(f"{speaker.nick} {text}"):
        return EVENT
    return Message(speaker, text, action, *when) if text else EMPTY

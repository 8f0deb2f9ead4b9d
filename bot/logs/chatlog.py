"""The lines of a chat log to Messages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..errors import LogError
from ..message import Message, Speaker, strip_formatting
from .dates import Stamp, parse_stamp
from .events import HEADER, MODES, classify, is_event, shows_translation
from .fields import LONGEST, LONGEST_NAME, as_nick
from .insertions import REPLAY_STAMP, without_marks, without_placeholders
from .options import EMPTY, EVENT, NOT_UNDERSTOOD
from .shapes import NO_BREAK_SPACE, Shape, split_stamp
from .timeline import Timeline

_WHO = re.compile(
    rf"(?:#[^\s:]++(?::\*\.\w+)?:)?[{MODES}$ ]*+(?:([^\s!:@,*][^!:@,]{{0,63}}?)"
    r"(?:(![^\s@]+@\S+)|(?::(?![@%+]#)|@|/[#&])\S+)?\s*|(?!.*:[@%+]#)([^\s*].{0,63}))"
)
_CTCP = re.compile(r"\x01([A-Z]+) ?")
_PLAYBACK = re.compile(r"\*\*\*\S{0,40}\s+(?:(Buffer Playback)|Playback Complete)")  # ZNC's
_OWN_LINE = re.compile(r">(#[^\s<>]{1,100}:[^\s<>]{1,64})< (.+)")  # Tiarra's
_KNOWN_NICKS = 10_000


@lru_cache(maxsize=16384)
def _speaker(written: str) -> Speaker | None:
    """Who `@nick`, `nick!user@host`, `nick:#channel` or `#channel:nick` is. `nick:@#channel` spoke only to ops."""
    match = _WHO.fullmatch(written.replace("] ", "]").replace("~\u202f", ""))  # as the Ubuntu archive and WhatsApp add
    if not match or not (nick := as_nick(match[1] or match[3])):
        return None
    return Speaker(nick, mask=nick + match[2] if match[2] else "")


def messages(lines: Iterable[str], shape: Shape, timeline: Timeline, skipped: Counter[str]) -> Iterator[Message]:
    """What people typed in a log of this shape."""
    return (without_marks if shape.is_irc else without_placeholders)(_logged(lines, shape, timeline, skipped), skipped)


def _logged(lines: Iterable[str], shape: Shape, timeline: Timeline, skipped: Counter[str]) -> Iterator[Message]:
    """This loop sets the speed of reading."""
    match_speech, match_other = shape.speech.match, shape.other_speech.match
    new = tuple.__new__  # twice as fast as calling Message
    last_stamp: str | None = ""
    time = clock = None
    has_actions, replaying = shape.has_actions, False
    bracketed: set[str] = set()  # speakers such as [kip]; of any other, `* [kip] text` is a line of a WHOIS
    for raw in lines:
        line = (raw if raw.isprintable() else strip_formatting(raw)).rstrip()[:LONGEST]
        match = match_speech(line) or match_other(line)
        if not match and NO_BREAK_SPACE in line:
            line = line.replace(NO_BREAK_SPACE, " ")
            match = match_speech(line)
        if match:
            stamp, who, text = match.groups()
            if stamp != last_stamp:
                last_stamp, (time, clock) = stamp, timeline.place(stamp)
            speaker = _speaker(who)
            if speaker and text and "\x01" not in raw and not replaying and who[-1] != "]":
                yield new(Message, (speaker, text, False, time, clock, False, None, None, "", False))
                continue
            found = _unusual_speech(raw, Message(speaker, text, False, time, clock)) if speaker else NOT_UNDERSTOOD
            if speaker and speaker.nick[0] == "[" and len(bracketed) < _KNOWN_NICKS:
                bracketed.add(speaker.nick)
        elif line:
            stamp, body = split_stamp(line)
            last_stamp, found = "", _other(stamp, body, timeline)
            has_actions = has_actions and not shows_translation(body)
            if not isinstance(found, str) and found.action:
                nick = found.speaker.nick
                if not has_actions or (nick[0] + nick[-1] == "[]" and nick not in bracketed):
                    found = EVENT
        else:
            continue
        if isinstance(found, str):
            if playback := _PLAYBACK.search(line):
                found, replaying = EVENT, bool(playback[1])
            skipped[found] += 1
        elif not replaying:
            yield found
        elif text := REPLAY_STAMP.sub("", found.text, count=1):
            yield found._replace(text=text)
        else:
            skipped[EMPTY] += 1


def _unusual_speech(raw: str, message: Message) -> Message | str:
    """ii and Eggdrop log CTCP as it came, actions included."""
    ctcp = _CTCP.search(raw)
    if ctcp and (text := message.text.lstrip("+-")).startswith(ctcp[1]):  # identify-msg puts its mark before it
        if ctcp[1] != "ACTION":
            return EVENT
        message = message._replace(text=text[len("ACTION ") :], action=True)
    return message if message.text else EMPTY


def _other(stamp: str | None, body: str, timeline: Timeline) -> Message | str:
    when = timeline.place(stamp)
    if (own := _OWN_LINE.match(body)) and (speaker := _speaker(own[1])):
        return Message(speaker, own[2], False, *when)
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
    for line in filter(None, (strip_formatting(raw).rstrip()[:LONGEST] for raw in lines)):
        if match := pattern.match(line):
            found = _from_groups(match.groupdict(""), timeline)
        else:
            other = _other(*split_stamp(line), timeline)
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
    speaker = _speaker(groups["nick"][:LONGEST_NAME])
    if not speaker:
        return NOT_UNDERSTOOD
    if action and is_event(f"{speaker.nick} {text}"):
        return EVENT
    return Message(speaker, text, action, *when) if text else EMPTY

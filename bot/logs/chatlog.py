"""Turning the lines of a chat log into Messages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..errors import LogError
from ..message import MAX_NAME, Message, Speaker, as_nick, strip_formatting
from .dates import Stamp, parse_stamp
from .events import HEADER, MODES, classify, is_event, shows_translation
from .fields import MAX_TEXT
from .insertions import REPLAY_STAMP, without_marks, without_placeholders
from .options import EMPTY, EVENT, NOT_UNDERSTOOD
from .shapes import NO_BREAK_SPACE, Shape, split_stamp
from .timeline import Timeline

_SPEAKER = re.compile(
    rf"(?:#[^\s:]++(?::\*\.\w+)?:)?[{MODES}$ ]*+"  # an optional `#channel:`, and mode prefixes such as @
    r"(?:(?P<nick>[^\s!:@,*][^!:@,]{0,63}?)"
    r"(?:(?P<address>![^\s@]+@\S+)"
    r"|(?::(?![@%+]#)[#&!+]|/[#&])\S+"  # a channel
    r"|@[^\s\])]+|:(?:[\w.-]+\.[a-z]{2,}|localhost)(?::\d+)?)?\s*"  # a server
    r"|(?!.*:[@%+]#)(?P<name>[^\s*].{0,63}))"  # any other name, such as `Skipper [TF:2]`
)
_CTCP = re.compile(r"\x01([A-Z]+) ?")
_ZNC_PLAYBACK = re.compile(r"\*\*\*\S{0,40}\s+(?:(?P<start>Buffer Playback)|Playback Complete)")
_TIARRA_OWN_LINE = re.compile(r">(#[^\s<>]{1,100}:[^\s<>]{1,64})< (.+)")
_MAX_BRACKETED_NICKS = 10_000


@lru_cache(maxsize=16384)
def _speaker(written: str) -> Speaker | None:
    """Find the nick in `@nick`, `nick!user@host`, `nick:#channel` or `#channel:nick`.

    Return None for `nick:@#channel`, which marks a line that only operators could see.
    """
    # The Ubuntu archive adds a space after `]`, and WhatsApp puts `~` before a name that is not in the contacts.
    match = _SPEAKER.fullmatch(written.replace("] ", "]").replace("~\u202f", ""))
    if not match or not (nick := as_nick(match["nick"] or match["name"])):
        return None
    return Speaker(nick, mask=nick + match["address"] if match["address"] else "")


def messages(lines: Iterable[str], shape: Shape, timeline: Timeline, skipped: Counter[str]) -> Iterator[Message]:
    """Yield a log's messages, without the text that clients and bouncers added, such as replay times."""
    logged = _logged(lines, shape, timeline, skipped)
    if shape.name in ("irc", "weechat"):
        return without_marks(logged, skipped)
    return without_placeholders(logged, skipped, shape.name == "whatsapp")


def _logged(lines: Iterable[str], shape: Shape, timeline: Timeline, skipped: Counter[str]) -> Iterator[Message]:
    """Yield the speech and actions as they were logged. This is the hot loop, so plain speech takes a short cut."""
    match_speech, match_other = shape.speech.match, shape.other_speech.match
    last_stamp: str | None = ""
    time = clock = None
    has_actions, in_playback = shape.has_actions, False
    # `* [kip] text` is part of a WHOIS reply, not an action, unless somebody has spoken under the nick `[kip]`.
    bracketed_nicks: set[str] = set()
    for raw in lines:
        line = (raw if raw.isprintable() else strip_formatting(raw)).rstrip()[:MAX_TEXT]
        match = match_speech(line) or match_other(line)
        if not match and NO_BREAK_SPACE in line:
            line = line.replace(NO_BREAK_SPACE, " ")
            match = match_speech(line)
        if match:
            stamp, who, text = match.groups()
            if stamp != last_stamp:
                last_stamp, (time, clock) = stamp, timeline.place(stamp)
            speaker = _speaker(who)
            if speaker and text and "\x01" not in raw and not in_playback and who[-1] != "]":
                yield Message(speaker, text, False, time, clock)
                continue
            found = _without_ctcp(raw, Message(speaker, text, False, time, clock)) if speaker else NOT_UNDERSTOOD
            if speaker and speaker.nick[0] == "[" and len(bracketed_nicks) < _MAX_BRACKETED_NICKS:
                bracketed_nicks.add(speaker.nick)
        elif line:
            stamp, body = split_stamp(line)
            last_stamp, found = "", _other_line(stamp, body, timeline)
            has_actions = has_actions and not shows_translation(body)
            if not isinstance(found, str) and found.action:
                nick = found.speaker.nick
                if not has_actions or (nick[0] + nick[-1] == "[]" and nick not in bracketed_nicks):
                    found = EVENT
        else:
            continue
        if isinstance(found, str):
            if playback := _ZNC_PLAYBACK.search(line):
                found, in_playback = EVENT, bool(playback["start"])
            skipped[found] += 1
        elif not in_playback:
            yield found
        elif text := REPLAY_STAMP.sub("", found.text, count=1):
            yield found._replace(text=text)
        else:
            skipped[EMPTY] += 1


def _without_ctcp(raw: str, message: Message) -> Message | str:
    """Turn a raw CTCP ACTION, as ii and Eggdrop log it, into an action. Any other CTCP request is an event."""
    ctcp = _CTCP.search(raw)
    if ctcp and (text := message.text.lstrip("+-")).startswith(ctcp[1]):  # freenode put + or - before every message.
        if ctcp[1] != "ACTION":
            return EVENT
        message = message._replace(text=text[len("ACTION ") :], action=True)
    return message if message.text else EMPTY


def _other_line(stamp: str | None, body: str, timeline: Timeline) -> Message | str:
    """Read a line that is not plain speech. Return its action, or the reason for skipping it."""
    when = timeline.place(stamp)
    if (own := _TIARRA_OWN_LINE.match(body)) and (speaker := _speaker(own[1])):
        return Message(speaker, own[2], False, *when)
    found = classify(body) if body else EVENT
    if isinstance(found, str):
        if header := HEADER.match(body):
            timeline.header(header[1])
            return EVENT
        return found
    nick, text = found
    if not (speaker := _speaker(nick)):
        return NOT_UNDERSTOOD
    return Message(speaker, text, True, *when) if text else EMPTY


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile the value of --pattern, and check its groups."""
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
    """Yield the lines that --pattern matches. The other lines are still read for headers that give the date."""
    for line in filter(None, (strip_formatting(raw).rstrip()[:MAX_TEXT] for raw in lines)):
        if match := pattern.match(line):
            found = _from_groups(match.groupdict(""), timeline)
        else:
            other = _other_line(*split_stamp(line), timeline)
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
    speaker = _speaker(groups["nick"][:MAX_NAME])
    if not speaker:
        return NOT_UNDERSTOOD
    if action and is_event(f"{speaker.nick} {text}"):
        return EVENT
    return Message(speaker, text, action, *when) if text else EMPTY

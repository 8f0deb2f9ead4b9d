"""Removing what clients, bouncers and services add to a message, so that only what was typed is learned."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..errors import LogError
from ..message import Message, strip_formatting
from .fields import own_words
from .options import EMPTY, EVENT, MEDIA, NOT_SPEECH
from .shapes import speech_pattern

_BLOCK = 1000  # `without_marks` looks for added signs and times in this many messages at once.
_MAX_GAP = 2  # The logging user's own lines get no added sign or time, so a run of lines may have gaps this long.

_BRACKETED = r"\[(?:[-\d/.]{5,10}[ T])?\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm])?\]"
REPLAY_STAMP = re.compile(rf"^{_BRACKETED}(?: |$)| {_BRACKETED}$")
_LEADING_STAMP = re.compile(rf"^{_BRACKETED} (?![<*])")  # `[12:00] <nick>` is a pasted log line, not a replay.
_TRAILING_STAMP = re.compile(rf"\s{_BRACKETED}$")
_SIGN = re.compile(r"^[-+]")  # freenode's identify-msg put + or - before every message.
_SIGNED_WORD = re.compile(r"[-+][^\W\d_]")  # A letter must follow, since people type +1, -_- and `- item`.
_CLOCK_IN_MARGIN = re.compile(r"(?:[\[(]|(?<=\s\s)|(?<=\t))(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)[\])]?$")

_TWITCH_NOTICE = re.compile(
    r"(?P<name>\S{1,64}?)(?:"
    r" (?:(?:re)?subscribed (?:at Tier \d|with (?:Twitch )?Prime)(?: for \d+ months in advance)?[.!]"
    r"(?: They['’]ve subscribed for \d+ months?(?:, currently on an? \d+ month streak)?!)?"
    r"|converted from a (?:Prime|Tier \d) sub to a (?:Prime|Tier \d) sub!"
    r"|watched \d+ consecutive streams(?: this month)? and sparked a watch streak!"
    r"|(?:is gifting \d+ |gifted (?:a Tier \d|\d+ months of) |is (?:continuing|paying forward) the Gift ).*)"
    r"|: Donated \S+ \S+ to support .*)"
    r"|(?:\d+ raiders from \S+ have joined!|An anonymous user (?:gifted a Tier|is gifting \d)|We added \d+ Gift Subs "
    r"|bits badge tier notification).*"
)
# WhatsApp writes placeholders for media in the phone's language, so match their brackets, not their words, if possible.
_BRACKETED_PLACEHOLDER = re.compile(
    r"<(?=.*[^\W\d_])[^<>]{2,60}>|\[[^\W\d_][^\d\[\]]{1,20}\]"  # <Media omitted>, [Sticker]
    r"|.*<[^<>:]{2,30}: [^<>]{1,255}\.\w{2,5} ?>"  # <attached: 0001.jpg>
    r"|(?:.*\.(?!com|org|net)(?:[A-Za-z]\w{2,4}|3gp)|\S+-WA\d+\.?) ?[(（][^\d()（）]{2,40}[)）]"  # a.jpg (attached)
)
_WORDED_PLACEHOLDER = re.compile(
    r"[^:]{2,20}+: https://maps\.google\.com/\?q=\S+|null|POLL:|(?:live )?location(?: shared|: https://\S+)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|(?:Missed (?:group )?(?:voice|video) call|Waiting for this message.*|(?:This message was|You) deleted.{0,30}"
    r"(?<=message)|This message was deleted(?: by admin.*)?|Diese Nachricht wurde gelöscht|Du hast diese Nachricht "
    r"gelöscht|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado|Ce message a été supprimé"
    r"|Vous avez supprimé ce message|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|Mensagem apagada|Es[st]a mensagem foi apagada)\.?"
)
_DIRECTION_MARKS = re.compile("[\u200f\u202a-\u202e\u2066-\u2069]")  # WhatsApp adds these marks around names.
_EDITED = re.compile(r" \u200e?<(?:This message was edited|Diese Nachricht wurde bearbeitet)\.?>$")
# In a WhatsApp log, `<...>` after the text means "edited" in some language. If it has a colon, it names an attachment.
_WHATSAPP_NOTE = re.compile(r" \u200e?<[^\W\d_][^<>:]{2,60}>$")


def without_twitch_notice(text: str, *names: str) -> str:
    """Remove an opening Twitch notice, such as `kip subscribed at Tier 1.`, and return what the viewer typed after it.

    `names` are the speaker's login and display name. A notice about somebody else was typed, so it is kept.
    """
    notice = _TWITCH_NOTICE.match(text)
    if notice and (
        not notice["name"] or notice["name"].lower() in map(str.lower, names) or not notice["name"].isascii()
    ):
        return text[notice.end() :].strip()
    return text


def without_placeholders(messages: Iterator[Message], skipped: Counter[str], is_whatsapp: bool) -> Iterator[Message]:
    """Keep only speech from a chat that writes `name: text`: drop media, subscriptions, quotations and the like."""
    for message in messages:
        text = message.text if message.text.isascii() else _DIRECTION_MARKS.sub("", message.text)
        if text.endswith(">"):
            text = (_WHATSAPP_NOTE if is_whatsapp else _EDITED).sub("", text)
        if _is_placeholder(text):
            skipped[MEDIA] += 1
        elif not (text := without_twitch_notice(text, message.speaker.nick)):
            skipped[EVENT] += 1
        elif not (text := own_words(text)):
            skipped[NOT_SPEECH] += 1
        else:
            yield message if text == message.text else message._replace(text=text)


def _is_placeholder(text: str) -> bool:
    if "\u200e" in text:  # An iPhone puts a left-to-right mark before every placeholder.
        return True
    pattern = _BRACKETED_PLACEHOLDER if text.endswith((">", "]", ")", "）")) else _WORDED_PLACEHOLDER
    return bool(pattern.fullmatch(text))


def without_marks(messages: Iterator[Message], skipped: Counter[str]) -> Iterator[Message]:
    """Remove freenode's + and - signs and a bouncer's replay times from IRC messages.

    People type such marks too, so a mark is removed only if line after line has it, whoever is speaking.
    """
    everywhere: set[re.Pattern[str]] = set()  # the marks that a program put on most of the previous block
    for block in _blocks(messages):
        candidates = [index for index, m in enumerate(block) if m.text[0] in "+-[" or m.text[-1] == "]"]
        for mark in (_SIGN, _LEADING_STAMP, _TRAILING_STAMP):
            marked = [index for index in candidates if mark.search(block[index].text)]
            if 2 * len(marked) <= len(block):
                everywhere.discard(mark)
                marked = [index for run in _runs(marked) if _is_from_a_program(mark, block, run) for index in run]
            elif mark in everywhere or _is_from_a_program(mark, block, marked):
                everywhere.add(mark)
            else:
                continue
            for index in marked:
                block[index] = block[index]._replace(text=mark.sub("", block[index].text).strip())
        if empty := sum(not block[index].text for index in candidates):
            skipped[EMPTY] += empty
            block = [message for message in block if message.text]
        yield from block


def _blocks(messages: Iterator[Message]) -> Iterator[list[Message]]:
    while True:
        block: list[Message] = []
        try:
            block.extend(islice(messages, _BLOCK))
        except LogError:
            yield block  # The messages that were read before the error can still be imported.
            raise
        if not block:
            return
        yield block


def _runs(indexes: Sequence[int]) -> Iterator[Sequence[int]]:
    """Split ascending indexes into runs, wherever more than _MAX_GAP indexes in a row are missing."""
    start = 0
    for end in range(1, len(indexes) + 1):
        if end == len(indexes) or indexes[end] - indexes[end - 1] > _MAX_GAP + 1:
            yield indexes[start:end]
            start = end


def _is_from_a_program(mark: re.Pattern[str], block: Sequence[Message], run: Sequence[int]) -> bool:
    """Whether a program added `mark` to the messages indexed by `run`: they have several speakers or fill the block."""
    marked = [block[index] for index in run]
    if mark is _SIGN:
        marked = [message for message in marked if _SIGNED_WORD.match(message.text)]
    if len({message.speaker.nick for message in marked}) == 1:
        return len(marked) > 2 and len(run) == len(block)
    return len(marked) >= max(3 if mark is _SIGN else 2, len(run) / 2)


def has_clock_in_margin(sample: Sequence[str]) -> bool:
    """Whether `<nick> text` lines have their time at the end, as Emacs's ERC writes it, rather than at the start."""
    spoken = list(filter(None, map(speech_pattern("irc").match, sample)))
    if 2 * sum(not match[1] for match in spoken) <= len(spoken):
        return False
    before_clocks = [line[: clock.start()] for line in sample if (clock := _clock_in_margin(line))]
    return any(line.endswith(("  ", "\t")) for line in before_clocks) or len(before_clocks) > max(1, len(spoken) / 2)


def with_clock_first(lines: Iterable[str]) -> Iterator[str]:
    """Move the time from the end of each line to its start, and rejoin messages that were wrapped with an indent."""
    message = ""
    for raw in lines:
        line, stamp = strip_formatting(raw).rstrip(), ""
        if clock := _clock_in_margin(line):
            line, stamp = line[: clock.start()].rstrip(), f"[{clock[1]}] "
        if message and line[:1].isspace() and line.lstrip()[0] not in "<*" and len(message) < 2000:
            message = f"{message} {line.lstrip()}"
        else:
            yield message
            message = stamp + line
    yield message


def _clock_in_margin(line: str) -> re.Match[str] | None:
    return _CLOCK_IN_MARGIN.search(line, max(0, len(line) - 16))

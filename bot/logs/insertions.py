"""What clients, bouncers and services put into a message that nobody typed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ..errors import LogError
from ..message import Message
from .options import EMPTY, EVENT, MEDIA

_BLOCK = 1000  # messages that are judged together
_GAP = 2  # messages without an insertion that a run survives, since the logger's own lines have none

_BRACKETED = r"\[(?:[-\d/.]{5,10}[ T])?\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm])?\]"
REPLAY_STAMP = re.compile(rf"^{_BRACKETED}(?: |$)| {_BRACKETED}$")
_LEADING_STAMP = re.compile(rf"^{_BRACKETED} (?![<*])")  # with a nick after it, it is a pasted log
_TRAILING_STAMP = re.compile(rf"\s{_BRACKETED}$")
_IDENTIFIED = re.compile(r"^[-+]")  # freenode's identify-msg marked every line so
_MARKED_WORD = re.compile(r"[-+][^\W\d_]")  # unlike +1, -_- and the items of a list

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
# WhatsApp words these in the phone's language. On an iPhone they all hold a left-to-right mark.
_PLACEHOLDER = re.compile(
    r"\u200e.*|[^\u200e]*+\u200e[^<\u200e]{0,30} (?:omitted|weggelassen|omitid[oa]|omise?|omess[oa])"
    r"|<[^<>]{3,40}>(?<![\W\d]>)|<attached: .*>|null|POLL:|(?:live )?location(?: shared|: https://\S+)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|\S+\.\w{3,4} \((?:file attached|Datei \w+)\)"
    r"|(?:Missed (?:group )?(?:voice|video) call|Waiting for this message.*|(?:This message was|You) deleted.{0,30}"
    r"(?<=message)|This message was deleted(?: by admin.*)?|Diese Nachricht wurde gelöscht|Du hast diese Nachricht "
    r"gelöscht|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado|Ce message a été supprimé"
    r"|Vous avez supprimé ce message|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|Mensagem apagada|Es[st]a mensagem foi apagada|<message deleted>)\.?"
)
_EDITED = re.compile(r" (?:\u200e<[^<>]{5,60}>|<(?:This message was edited|Diese Nachricht wurde bearbeitet)\.?>)$")


def without_twitch_notice(text: str, *names: str) -> str:
    """What a viewer added to Twitch's notice about them; all of the text, if it is no notice."""
    notice = _TWITCH_NOTICE.match(text)
    if notice and (
        not notice["name"] or notice["name"].lower() in map(str.lower, names) or not notice["name"].isascii()
    ):
        return text[notice.end() :].strip()
    return text


def without_placeholders(messages: Iterator[Message], skipped: Counter[str]) -> Iterator[Message]:
    """For chats that write `name: text`."""
    for message in messages:
        if _PLACEHOLDER.fullmatch(message.text):
            skipped[MEDIA] += 1
        elif text := without_twitch_notice(_EDITED.sub("", message.text), message.speaker.nick):
            yield message if text is message.text else message._replace(text=text)
        else:
            skipped[EVENT] += 1


def without_marks(messages: Iterator[Message], skipped: Counter[str]) -> Iterator[Message]:
    """For IRC. One person may type `+` or a time; where line after line has one, whoever speaks, a program wrote it."""
    constant: set[re.Pattern[str]] = set()  # those that most of the last block had
    for block in _blocks(messages):
        suspects = [index for index, m in enumerate(block) if m[1][0] in "+-[" or m[1][-1] == "]"]
        for pattern in (_IDENTIFIED, _LEADING_STAMP, _TRAILING_STAMP):
            marked = [index for index in suspects if pattern.search(block[index].text)]
            if 2 * len(marked) <= len(block):
                constant.discard(pattern)
                marked = [index for run in _runs(marked) if _is_inserted(pattern, block, run) for index in run]
            elif pattern in constant or _is_inserted(pattern, block, marked):
                constant.add(pattern)
            else:
                continue
            for index in marked:
                block[index] = block[index]._replace(text=pattern.sub("", block[index].text).strip())
        if empty := sum(not block[index].text for index in suspects):
            skipped[EMPTY] += empty
            block = [message for message in block if message.text]
        yield from block


def _blocks(messages: Iterator[Message]) -> Iterator[list[Message]]:
    while True:
        block: list[Message] = []
        try:
            block.extend(islice(messages, _BLOCK))
        except LogError:
            yield block  # what came before the damage is still good
            raise
        if not block:
            return
        yield block


def _runs(indexes: Sequence[int]) -> Iterator[Sequence[int]]:
    start = 0
    for end in range(1, len(indexes) + 1):
        if end == len(indexes) or indexes[end] - indexes[end - 1] > _GAP + 1:
            yield indexes[start:end]
            start = end


def _is_inserted(pattern: re.Pattern[str], block: Sequence[Message], run: Sequence[int]) -> bool:
    marked = [block[index] for index in run]
    if pattern is _IDENTIFIED:
        marked = [message for message in marked if _MARKED_WORD.match(message.text)]
    nicks = Counter(message.speaker.nick for message in marked)
    if len(nicks) == 1:
        return len(marked) > 2 and len(run) == len(block)
    return len(marked) >= max(3 if pattern is _IDENTIFIED else 2, len(run) / 2)

"""Reading DiscordChatExporter's JSON. The nick is the user name, which is unique and seldom changes."""

import re
from typing import Any

from ...message import Message, as_nick
from ..fields import identifier, one_line, own_words, person, seconds
from ..options import EVENT, MEDIA, NOT_SPEECH
from .stream import Record

NAME = "discord"

_EMOJI = re.compile(r"<a?(:\w{1,64}:)\d{1,20}>")  # An export made with `--markdown false` has emoji in this form.
_MAX_MENTIONS = 100


def wrote(record: Any) -> bool:
    match record:
        case {"author": {"name": _}, "content": _, "timestamp": _}:
            return True
    return False


def is_private(header: Record) -> bool:
    match header:
        case {"channel": {"type": "DirectTextChat" | "DirectGroupTextChat"}}:
            return True
    return False


def message(record: Any) -> Message | str:
    author, text, kind = record["author"], own_words(record["content"]), record.get("type", "Default")
    speaker = person(author["name"], bool(author.get("isBot")))
    if kind not in ("Default", "Reply") and not speaker.bot:
        return EVENT
    if not text:
        return NOT_SPEECH if record["content"] else MEDIA
    addressee = ""
    for user in record.get("mentions", [])[:_MAX_MENTIONS]:
        nick = as_nick(user["name"])
        for written in (f"<@{user.get('id')}>", f"<@!{user.get('id')}>", f"@{user.get('nickname') or nick}"):
            text = _replaced(text, written, f"@{nick}")
        if f"{text} ".startswith((f"@{nick} ", f"@{nick},", f"@{nick}:")):
            addressee = nick
    answered = (record.get("reference") or {}).get("messageId")
    return Message(
        speaker,
        _EMOJI.sub(r"\1", text),
        time=seconds(record["timestamp"]),
        id=identifier(record.get("id")),
        reply_to=identifier(answered),
        addressee=addressee,
    )


def _replaced(text: str, mention: str, nick: str) -> str:
    if mention == nick or mention not in text:
        return text
    return one_line(re.sub(rf"{re.escape(mention)}(?!\w)", lambda _: nick, text))

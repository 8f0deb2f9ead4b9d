"""Reading Telegram Desktop's export of a group. The nick is the display name, since the export has no user names."""

import re
from typing import Any

from ...message import Message, as_nick
from ..fields import identifier, own_words, person, seconds
from ..options import COMMAND, EVENT, FORWARDED, MEDIA, NOT_SPEECH
from .stream import Record

NAME = "telegram"

_PRIVATE = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")
_NOT_SPEECH = ("blockquote", "pre", "spoiler", "phone", "bank_card")  # types of text entity that are left out
_BOT_NAME = re.compile(r"(?:[ _-][Bb]ot|Bot|BOT)$")  # An export does not say who is a bot, so go by the name.


def wrote(record: Any) -> bool:
    match record:
        case {"type": "message" | "service", "date": _, "text": _} | {"type": "unsupported", "id": _}:
            return True
    return False


def is_private(header: Record) -> bool:
    return header.get("type") in _PRIVATE


def message(record: Any) -> Message | str:
    if record["type"] != "message":
        return EVENT
    if "forwarded_from" in record:
        return FORWARDED
    if not record["text"]:
        return MEDIA
    parts = record["text"] if isinstance(record["text"], list) else [record["text"]]
    texts, addressee = list(map(_text_of, parts)), ""
    match parts:
        case [{"type": "bot_command"}, *_]:
            return COMMAND
        case [{"type": "mention" | "mention_name", "text": name}, *_]:
            addressee = as_nick(name.removeprefix("@"))
            texts[0] = f"@{addressee}"
    if not (text := " ".join(own_words("".join(texts)).split())):
        return NOT_SPEECH
    name = as_nick(record.get("from") or "") or str(record["from_id"])  # A deleted account has no name.
    is_bot = "via_bot" in record or "inline_bot_buttons" in record or bool(_BOT_NAME.search(name))
    return Message(
        person(name, is_bot),
        text,
        time=seconds(record.get("date_unixtime") or record["date"]),
        id=identifier(record.get("id")),
        reply_to=None if "reply_to_peer_id" in record else identifier(record.get("reply_to_message_id")),
        addressee=addressee,
    )


def _text_of(part: Any) -> str:
    if isinstance(part, str):
        return part
    return " " if part.get("type") in _NOT_SPEECH else str(part["text"])

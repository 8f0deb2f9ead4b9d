"""Reading Element's export of a room, which is a list of Matrix events. The nick of `@kip:example.org` is `kip`."""

import re
from html import unescape
from typing import Any
from urllib.parse import unquote

from ...message import Message
from ..fields import as_nick, identifier, one_line, person, seconds
from ..options import EVENT, MEDIA
from .stream import Record

NAME = "matrix"

# Older clients open a reply with a copy of what it answers.
_QUOTED = re.compile(r"> (?:\* )?<(@[^>\s]{1,255})>[^\n]*+\n(?>(?:>[^\n]*+\n)*)")
_OPENING_MENTION = re.compile(r'(?:<p>)?<a href="https://matrix\.to/#/((?:@|%40)[^"]{1,400})">([^<]{1,300})</a>')


def wrote(record: Any) -> bool:
    return isinstance(record, dict) and {"type", "sender", "origin_server_ts"} <= record.keys()


def is_private(header: Record) -> bool:
    return False  # An export does not say whether the room is a direct chat.


def message(record: Any) -> Message | str:
    content = record.get("content") or {}
    relation, kind = content.get("m.relates_to") or {}, content.get("msgtype")
    if record["type"] != "m.room.message" or relation.get("rel_type") == "m.replace":
        return EVENT
    if kind not in ("m.text", "m.emote", "m.notice"):
        return MEDIA
    text, addressee = content["body"], ""
    answered = (relation.get("m.in_reply_to") or {}).get("event_id")
    if quoted := _QUOTED.match(text):
        text, addressee = text[quoted.end() :], _localpart(quoted[1])
    text = one_line(text).strip()
    if mention := _OPENING_MENTION.match((content.get("formatted_body") or "").rpartition("</mx-reply>")[2]):
        addressee, shown = _localpart(unquote(mention[1])), unescape(mention[2])
        if text.startswith(shown) and kind != "m.emote":
            text = f"@{addressee}{text[len(shown) :]}"
    return Message(
        person(_localpart(record["sender"]), bot=kind == "m.notice"),  # The spec tells bots to send notices.
        text,
        action=kind == "m.emote",
        time=seconds(record["origin_server_ts"] // 1000),
        id=identifier(record.get("event_id")),
        # For clients without threads, a line in a thread poses as a reply to the previous line.
        reply_to=None if relation.get("is_falling_back") else identifier(answered),
        addressee=addressee,
    )


def _localpart(user: str) -> str:
    return as_nick(user.removeprefix("@").partition(":")[0])

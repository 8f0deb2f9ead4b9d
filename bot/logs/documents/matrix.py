"""Reading Element's export of a room, which is a list of Matrix events. The nick of `@kip:example.org` is `kip`."""

import re
from html import unescape
from typing import Any
from urllib.parse import unquote

from ...message import Message, as_nick
from ..fields import identifier, own_words, person, seconds
from ..options import EVENT, MEDIA, NOT_SPEECH
from .stream import Record

NAME = "matrix"

# Older clients start a reply with a quotation of the message that it answers.
_QUOTED = re.compile(r"> (?:\* )?<(@[^>\s]{1,255})>[^\n]*+\n(?>(?:>[^\n]*+\n)*)")
_NOT_SPEECH = re.compile(r"<(?:blockquote|pre)\b|<[^<>]*\bdata-mx-spoiler")
_TAG_OR_TEXT = re.compile(r"<(?P<closes>/?)(?P<tag>[\w-]++)[^<>]*+>|[^<]+")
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
    html = (content.get("formatted_body") or "").rpartition("</mx-reply>")[2]
    if _NOT_SPEECH.search(html):  # The plain body may hold a spoiler or a quotation with nothing to mark it.
        text = _speech_in(html)
    if not (text := own_words(text).strip()):
        return NOT_SPEECH
    if mention := _OPENING_MENTION.match(html):
        addressee, shown = _localpart(unquote(mention[1])), unescape(mention[2])
        if text.startswith(shown) and kind != "m.emote":
            text = f"@{addressee}{text[len(shown) :]}"
    return Message(
        person(_localpart(record["sender"]), bot=kind == "m.notice"),  # The spec tells bots to send notices.
        text,
        action=kind == "m.emote",
        time=seconds(record["origin_server_ts"] // 1000),
        id=identifier(record.get("event_id")),
        # `is_falling_back` marks a false reply link, which a message in a thread carries for clients without threads.
        reply_to=None if relation.get("is_falling_back") else identifier(answered),
        addressee=addressee,
    )


def _speech_in(html: str) -> str:
    """Return the text of some HTML, without its quotations, code blocks and spoilers."""
    pieces, left_out, depth = [], "", 0
    for match in _TAG_OR_TEXT.finditer(html):
        if depth:
            if match["tag"] == left_out:
                depth += -1 if match["closes"] else 1
        elif _NOT_SPEECH.match(match[0]):
            left_out, depth = match["tag"], 1
            pieces.append(" ")
        elif match["tag"] in ("p", "br", "li"):
            pieces.append(" ")
        elif not match["tag"]:
            pieces.append(unescape(match[0]))
    return " ".join("".join(pieces).split())


def _localpart(user: str) -> str:
    return as_nick(user.removeprefix("@").partition(":")[0])

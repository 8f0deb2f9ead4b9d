"""Reading a video's chat, as saved by TwitchDownloader. Only an opening `@name` shows that a message is a reply."""

import re
from typing import Any

from ...message import Message
from ...twitch import as_typed, event_kind, is_bot
from ..fields import identifier, one_line, person, seconds
from ..insertions import without_twitch_notice
from ..options import EVENT
from .stream import Record

NAME = "twitchdownloader"

_ADDRESS = re.compile(r"@(\w{1,25})\b")


def wrote(record: Any) -> bool:
    return isinstance(record, dict) and {"commenter", "message"} <= record.keys()


def is_private(header: Record) -> bool:
    return False


def message(record: Any) -> Message | str:
    commenter, said = record["commenter"], record["message"]
    name, body = commenter["name"], said["body"]
    text = as_typed(one_line(body.removeprefix("\x01ACTION ")))
    if event_kind(text, has_bits=bool(said.get("bits_spent"))):
        return EVENT
    if text and not (text := without_twitch_notice(text, name, commenter.get("display_name") or name)):
        return EVENT
    badges = [badge["_id"] for badge in said.get("user_badges") or ()]
    address = _ADDRESS.match(text)
    return Message(
        person(name, is_bot(name, badges)),
        text,
        action=bool(said.get("is_action")) or body.startswith("\x01ACTION "),
        time=seconds(record.get("created_at")),
        id=identifier(record.get("_id")),
        addressee=address[1] if address else "",
    )

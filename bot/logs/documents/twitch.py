"""A video's chat as TwitchDownloader writes it. Twitch keeps no reply links there, only the opening `@name`."""

import re
from typing import Any

from ...message import Message
from ..fields import identifier, one_line, person, seconds
from ..insertions import without_twitch_notice
from ..options import EVENT
from .stream import Record

NAME = "twitchdownloader"

# Chat from before Twitch had a badge for bots shows them only by name.
_BOTS = {
    "nightbot", "streamelements", "streamlabs", "moobot", "fossabot", "wizebot", "sery_bot", "botrixoficial", "supibot",
    "soundalerts", "pokemoncommunitygame",
}  # fmt: skip
_ADDRESS = re.compile(r"@(\w{1,25})\b")


def wrote(record: Any) -> bool:
    return isinstance(record, dict) and {"commenter", "message"} <= record.keys()


def is_private(header: Record) -> bool:
    return False


def message(record: Any) -> Message | str:
    commenter, said = record["commenter"], record["message"]
    name, body = commenter["name"], said["body"]
    text = one_line(body.removeprefix("\x01ACTION "))
    if text and not (text := without_twitch_notice(text, name, commenter.get("display_name") or name)):
        return EVENT
    is_bot = name.lower() in _BOTS or any(badge["_id"] == "bot-badge" for badge in said.get("user_badges") or ())
    address = _ADDRESS.match(text)
    return Message(
        person(name, is_bot),
        text.strip(),
        action=bool(said.get("is_action")) or body.startswith("\x01ACTION "),
        time=seconds(record.get("created_at")),
        id=identifier(record.get("_id")),
        addressee=address[1] if address else "",
    )

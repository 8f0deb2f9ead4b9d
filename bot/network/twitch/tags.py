"""What Twitch's tags say of a line and its sender."""

from ...message import Speaker
from ..line import Line

_OPERATOR_BADGES = frozenset({"broadcaster", "moderator", "lead_moderator"})
_KNOWN_BOTS = frozenset(
    {
        "botrixoficial",
        "fossabot",
        "kofistreambot",
        "moobot",
        "nightbot",
        "pokemoncommunitygame",
        "sery_bot",
        "soundalerts",
        "streamelements",
        "streamlabs",
        "supibot",
        "wizebot",
    }
)
# Clients append these, or double a space, to get round the rule against duplicates.
_INVISIBLE = " \u034f\u2800\U000e0000\u200b"
_ESCAPED_JOINER = "\U000e0002"  # old versions of Chatterino send this for the joiner within an emoji


def badges(line: Line) -> set[str]:
    return {badge.partition("/")[0] for badge in (line.tags.get("badges") or "").split(",")}


def is_moderator(line: Line) -> bool:
    return line.tags.get("mod") == "1" or not _OPERATOR_BADGES.isdisjoint(badges(line))


def speaker(line: Line) -> Speaker:
    """The account is the user id, which outlasts a change of name."""
    bot = line.nick in _KNOWN_BOTS or "bot-badge" in badges(line)
    return Speaker(line.nick, line.tags.get("user-id") or None, line.source, bot, is_moderator(line))


def is_from_another_room(line: Line) -> bool:
    """In a shared chat, each line is copied to the rooms of all partners."""
    source = line.tags.get("source-room-id")
    return bool(source) and source != line.tags.get("room-id")


def number(line: Line, tag: str) -> int:
    value = line.tags.get(tag) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def as_typed(text: str) -> str:
    return " ".join(text.rstrip(_INVISIBLE).replace(_ESCAPED_JOINER, "\u200d").split())


def without_mention(text: str, line: Line) -> str:
    """A threaded reply without the "@Name " that Twitch puts before it."""
    first, _, rest = text.partition(" ")
    names = (line.tags.get(f"reply-parent-{tag}") for tag in ("user-login", "display-name"))
    return rest if any(name and first.lower() == f"@{name.lower()}" for name in names) else text

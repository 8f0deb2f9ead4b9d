"""What counts as a person's speech on Twitch. Live chat and imported chat both follow these rules."""

import re
from collections.abc import Collection

# Not every bot has the bot badge, and older chat has no such badge at all.
_KNOWN_BOTS = {
    "botrixoficial", "fossabot", "kofistreambot", "moobot", "nightbot", "pokemoncommunitygame", "sery_bot",
    "soundalerts", "streamelements", "streamlabs", "supibot", "wizebot",
}  # fmt: skip
# Clients append these characters, or double a space, to get round Twitch's rule against repeating a line.
_INVISIBLE = " \u034f\u2800\U000e0000\u200b"
_ESCAPED_JOINER = "\U000e0002"  # old versions of Chatterino send this for the zero-width joiner within an emoji

_CHEER = re.compile(r"(?<!\S)cheer[1-9]\d*(?!\S)", re.IGNORECASE)
_GIF = re.compile(r"(?:@\S+ )?\[(?:[^\[\]]* )?GIF(?: by [^\[\]]{1,100})?\]")  # [Happy Dance GIF by Somebody]
_COMBO = re.compile(r"Combo started! You have .* left to join\.|\S+['’]s community sent \d.*!")


def is_bot(login: str, badges: Collection[str]) -> bool:
    return login.lower() in _KNOWN_BOTS or "bot-badge" in badges


def as_typed(text: str) -> str:
    """A line without what the sender's client added to it."""
    return " ".join(text.rstrip(_INVISIBLE).replace(_ESCAPED_JOINER, "\u200d").split())


def event_kind(text: str, *, has_bits: bool, has_gif: bool = False) -> str | None:
    """Return "cheer", "gif" or "combo" for a line that reports such an event, or None for ordinary speech.

    The text is checked as well as the flags, because saved chat often lacks them.
    """
    if has_bits or _CHEER.search(text):
        return "cheer"
    if has_gif or _GIF.fullmatch(text):
        return "gif"
    return "combo" if _COMBO.fullmatch(text) else None

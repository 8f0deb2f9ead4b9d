"""Whether a line addresses the bot by name, and what the line says without that name."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..markov.tokens import UNSPACED
from ..message import NICK_CHARACTER, fold_name

# Chinese, Japanese and Thai put no space after a name, and Korean adds its endings straight to it.
_LETTER = rf"(?![{UNSPACED}\uac00-\ud7a3]){NICK_CHARACTER}"
# The bot is not being addressed if its name is inside a URL, or is the `<nick>` of a pasted line.
_QUOTED = r"://\S*|\bwww\.\S*|<[ @+%~&]?[^\s<>]{1,64}>"
_COMMA = ",，、"
_ADDRESS = re.compile(rf"(?=@|{NICK_CHARACTER}+[:,：，])@?({NICK_CHARACTER}+)[:,：，\s@]*")
_AFTER_OPENING = re.compile(rf"(?:[:{_COMMA}：]|\s+[:{_COMMA}：-]+(?!\S)|[;>-]+(?!\S)|[.!?…。！？]+)?\s*")
_STOP = re.compile(rf"[:：]|\s*(?:[{_COMMA}.!?…。！？)]|$)")


def without_name(text: str, nick: str, fold: Callable[[str], str], *, name_first: bool = False) -> str | None:
    """Return the text without `nick`, or None if it is not addressed to `nick`. `fold` is the server's case mapping."""
    opening, anywhere = _patterns(nick)
    if (match := opening.match(text)) and fold(match[1] or match[2]) == fold(nick):
        return text[match.end() :]
    if name_first:
        return None
    names = [match for match in anywhere.finditer(text) if match[1] and fold(match[1]) == fold(nick)]
    for match in reversed(names):
        text = _close_gap(text[: match.start()], text[match.end() :])
    return text if names else None


def opening_name(text: str, nick: str) -> str:
    """Return the name that opens a line, or "" if there is none or `nick` is first or second (`ann, blether: hi`)."""
    match = _ADDRESS.match(text)
    if not match or any(fold_name(part).startswith(fold_name(nick)) for part in (match[1], text[match.end() :])):
        return ""
    return match[1]


def _close_gap(before: str, after: str) -> str:
    """Join the text on both sides of a removed name, without the punctuation that set the name off."""
    if not before.strip():
        return after[match.end() :] if (match := _AFTER_OPENING.match(after)) else after
    if _STOP.match(after):
        return before.rstrip(_COMMA + " ") + after.lstrip()
    return before.rstrip() + after if after[0] == " " else before + after


@lru_cache(maxsize=64)
def _patterns(nick: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    name = "".join(f"[{re.escape(_cases(character))}]" for character in nick)
    opening = rf"(?:@({name})(?:[:,：，]|(?!\S))|({name})(?:[:,：，](?!//)| [:,](?!\S)| [:,](?=\w\w)))\s*"
    # Match the name only where it is not part of a longer word, a path, a file name, an address or a channel name.
    alone = rf"(?<!{_LETTER})(?<![/#=@&])(?<!\w[.'’])@?({name})(?!{_LETTER}|/|://|[.@'’=](?={_LETTER}))"
    return re.compile(opening, re.IGNORECASE), re.compile(f"{_QUOTED}|{alone}", re.IGNORECASE)


def _cases(character: str) -> str:
    return character + "".join(other for other in "[]\\~{}|^" if fold_name(other) == fold_name(character))

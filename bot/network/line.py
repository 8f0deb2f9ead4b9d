"""One line of the protocol, from bytes and to bytes. Any bytes parse, and any text makes exactly one line."""

import codecs
from typing import NamedTuple

from irc.events import numeric
from irc.message import Tag

from ..message import UNDECODABLE

MAX_BYTES = 510  # without tags and the line ending
ACTION = "\x01ACTION "

_NEARLY_FULL = 400
_NAMES = {code: str(name) for code, name in numeric.items()}
_LINE_BREAKERS = str.maketrans("\r\n\0", "   ")


class Line(NamedTuple):
    command: str  # in lower case, and a well-known numeric by name: "privmsg", "welcome"
    params: list[str]
    source: str
    tags: dict[str, str | None]
    is_error: bool  # or at least a numeric in the range where servers put theirs

    @property
    def nick(self) -> str:
        return self.source.partition("!")[0]


def parse(raw: bytes, encoding: str) -> Line:
    """The parts of a line. Only a space divides them, where the library would divide at any white space."""
    tags = {}
    if raw.startswith(b"@"):
        section, _, raw = raw.partition(b" ")  # tags are UTF-8 on every network
        tags = {tag["key"]: tag["value"] for tag in Tag.from_group(section[1:].decode(errors="replace")) or ()}
    text, source = _decode(raw, encoding).lstrip(" "), ""
    if text.startswith(":"):
        source, _, text = text[1:].partition(" ")
    middle, colon, trailing = text.partition(" :")
    command, *params = [word for word in middle.split(" ") if word] or [""]
    if colon:
        params.append(trailing)
    return Line(_NAMES.get(command) or command.lower(), params, source, tags, "400" <= command <= "999")


def _decode(raw: bytes, encoding: str) -> str:
    """Text with UNDECODABLE for each bad byte, but without a last character that the server cut in two."""
    full = len(raw) >= _NEARLY_FULL
    if full:
        raw = raw.removesuffix(b"[CUT]")  # ngIRCd's mark
    text = raw.decode(encoding, "replace")
    # A lone byte at the end of a short line is a letter of another encoding, as in b"caf\xe9".
    if text.endswith(UNDECODABLE) and (full or not raw[:-1].isascii()):
        return codecs.getincrementaldecoder(encoding)("replace").decode(raw)
    return text


def split_action(text: str) -> tuple[str, bool]:
    """The words of a PRIVMSG, and whether it is a /me. Any other CTCP has no words."""
    if not text.startswith("\x01"):
        return text, False
    return text[len(ACTION) :] if text[: len(ACTION)].upper() == ACTION else "", True


def encode(text: str, encoding: str) -> bytes:
    """A line as it goes on the wire."""
    return fit(text.translate(_LINE_BREAKERS), MAX_BYTES, encoding).encode(encoding) + b"\r\n"


def fit(text: str, size: int, encoding: str) -> str:
    """As many whole characters as take `size` bytes, with "?" for any that the encoding lacks."""
    return text.encode(encoding, "replace")[:size].decode(encoding, "ignore")

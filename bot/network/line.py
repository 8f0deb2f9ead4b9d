"""Parsing and encoding IRC lines. Parsing never fails, and encoding always gives exactly one line."""

import codecs
from typing import NamedTuple

from cachetools import FIFOCache
from irc.events import numeric
from irc.message import Tag

from ..message import REPLACEMENT

MAX_BYTES = 510  # without tags and the line ending
ACTION = "\x01ACTION "

_NEARLY_FULL = 400  # a line of at least this many bytes may have been cut short by the server
_OPEN_BATCHES = 100
_MAX_JOINED = 16_384  # a multiline message is cut to this many characters
_NAMES = {code: str(name) for code, name in numeric.items()}
_LINE_BREAKERS = str.maketrans("\r\n\0", "   ")


class Line(NamedTuple):
    command: str  # in lower case; a well-known numeric is given by name, such as "welcome" for 001
    params: list[str]
    source: str
    tags: dict[str, str | None]
    is_error: bool  # whether the command is a numeric from 400 to 999

    @property
    def nick(self) -> str:
        return self.source.partition("!")[0]


class Multiline:
    """Joins the parts of a `draft/multiline` batch into one PRIVMSG, with a newline for each line break."""

    def __init__(self) -> None:
        self._open = FIFOCache[str, tuple[Line, Line | None]](_OPEN_BATCHES)  # the BATCH line, and the message so far

    def feed(self, line: Line) -> Line | None:
        """Return an ordinary line as it is. For a multiline batch, return None until it ends, then the joined line."""
        batch = line.tags.get("batch") or ""
        match line.command, line.params:
            case "batch", [reference, "draft/multiline", *_] if reference.startswith("+"):
                self._open[reference[1:]] = line, None
            case "batch", [reference] if reference[1:] in self._open:
                return self._open.pop(reference[1:])[1]
            case "privmsg", [target, text] if batch in self._open:
                opening, message = self._open[batch]
                if message:
                    text = message.params[1] + ("" if "draft/multiline-concat" in line.tags else "\n") + text
                # The account, the id and the other tags of the message are all on the BATCH line.
                self._open[batch] = opening, line._replace(params=[target, text[:_MAX_JOINED]], tags=opening.tags)
            case _:
                return line
        return None


def parse(raw: bytes, encoding: str) -> Line:
    """Parse a raw line. The `irc` library's parser is avoided: it splits channel names at no-break spaces."""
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
    """Decode a line, replacing bad bytes with REPLACEMENT. Drop the last character if the server cut it in two."""
    full = len(raw) >= _NEARLY_FULL
    if full:
        raw = raw.removesuffix(b"[CUT]")  # ngIRCd appends this to a line that it cuts
    text = raw.decode(encoding, "replace")
    # In a short, otherwise ASCII line such as b"caf\xe9", a bad last byte is a letter in another encoding, not a cut.
    if text.endswith(REPLACEMENT) and (full or not raw[:-1].isascii()):
        return codecs.getincrementaldecoder(encoding)("replace").decode(raw)
    return text


def split_action(text: str) -> tuple[str, bool]:
    """The text of a PRIVMSG, and whether it is a /me. Any other CTCP gives empty text."""
    if not text.startswith("\x01"):
        return text, False
    return text[len(ACTION) :] if text[: len(ACTION)].upper() == ACTION else "", True


def encode(text: str, encoding: str) -> bytes:
    """Encode text as one IRC line: CR, LF and NUL become spaces, the text is cut to fit, and CRLF is added."""
    return fit(text.translate(_LINE_BREAKERS), MAX_BYTES, encoding).encode(encoding) + b"\r\n"


def fit(text: str, size: int, encoding: str) -> str:
    """Cut text to at most `size` bytes, between characters. A character that the encoding lacks becomes "?"."""
    return text.encode(encoding, "replace")[:size].decode(encoding, "ignore")

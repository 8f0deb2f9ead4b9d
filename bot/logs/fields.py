"""A name, a text and a time from another program, made fit for a Message."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from ..message import Message, Speaker, strip_formatting
from .options import EMPTY, NOT_UNDERSTOOD, UNDECODABLE
from .source import is_text

# Characters that are kept of a message. That is too many to be learned, and few enough to hold a thousand messages.
LONGEST = 12_000
LONGEST_NAME = 300
BAD_FIELD = (ValueError, TypeError, OverflowError, OSError, RecursionError)

_LINE_BREAK = re.compile(r"[\n\r]+")


def as_nick(name: str) -> str:
    """Other kinds of chat have names with spaces and invisible characters."""
    return _as_nick(name[: LONGEST_NAME + 1])


@lru_cache(maxsize=4096)
def _as_nick(name: str) -> str:
    name = strip_formatting(name)
    visible = name if name.isascii() else "".join(c for c in name if unicodedata.category(c) != "Cf")
    return "_".join(visible.split())


def person(name: str, bot: bool = False) -> Speaker:
    """Somebody with a name: the empty nick would make their words nobody's."""
    if not (nick := as_nick(name)):
        raise ValueError("no name")
    return Speaker(nick, bot=bot)


def one_line(text: str) -> str:
    return (text if text.isprintable() else strip_formatting(_LINE_BREAK.sub(" ", text)))[:LONGEST]


def seconds(time: object) -> int | None:
    """An ISO 8601 time, or Unix seconds or milliseconds."""
    match time:
        case None:
            return None
        case str() if not time.isdigit():
            moment = datetime.fromisoformat(time)
        case _:
            number = float(time)  # type: ignore[arg-type]  # anything else is a TypeError
            moment = datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    return int(moment.astimezone(UTC).timestamp())


def identifier(value: object) -> str | int | None:
    match value:
        case str() | int() if not isinstance(value, bool) and 0 < len(str(value)) <= LONGEST_NAME:
            return value
        case float() | Decimal() if abs(float(value)) < 1e15 and float(value).is_integer():
            return int(value)
    return None


def speech(found: Iterable[Message | str], skipped: Counter[str]) -> Iterator[Message]:
    """The messages that hold real text. The others are counted, with those that are only a reason for skipping."""
    for message in found:
        if isinstance(message, str):
            skipped[message] += 1
        elif len(names := f"{message.speaker.nick}{message.speaker.account or ''}{message.addressee}") > LONGEST_NAME:
            skipped[NOT_UNDERSTOOD] += 1
        elif not is_text(message.text + names):
            skipped[UNDECODABLE] += 1
        elif not message.text.strip():
            skipped[EMPTY] += 1
        else:
            yield message

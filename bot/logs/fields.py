"""Cleaning and checking the names, texts, times and ids that other programs have written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal

from ..message import MAX_NAME, Message, Speaker, as_nick, strip_formatting
from .options import EMPTY, NOT_UNDERSTOOD, UNDECODABLE
from .source import is_text

# A message is cut to this many characters to bound memory. The input filter still rejects a cut message as too long.
MAX_TEXT = 12_000
# These errors mean that a record has a field of the wrong type or size.
BAD_FIELD = (ValueError, TypeError, ArithmeticError, OSError, RecursionError)

_NOT_SPEECH = re.compile(
    r"```.*?(?:```|\Z)"  # a code block
    r"|(?P<keep>`[^`\n]+`)"  # Code within a sentence is kept, and `a || b || c` in it is no spoiler.
    r"|\|\|.+?\|\|"  # a spoiler
    r"|^>>> .*|^>(?: [^\n]*)?$"  # a quotation to the end of the message, or of the line
    r"|(?<!<)@(?:\d{7,}+(?!\.\w)|\+\d[\d\s().\u2011-]{6,20}\d)",  # a mention by phone number
    re.DOTALL | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"[\n\r]+")


def person(name: str, bot: bool = False) -> Speaker:
    """Return a Speaker. An empty name is an error, since the line would be stored as text with no author."""
    if not (nick := as_nick(name)):
        raise ValueError("no name")
    return Speaker(nick, bot=bot)


def one_line(text: str) -> str:
    return (text if text.isprintable() else strip_formatting(_LINE_BREAK.sub(" ", text)))[:MAX_TEXT]


def own_words(text: str) -> str:
    """Return a chat app's text on one line, without quotations, code blocks, spoilers or mentions by phone number."""
    if not ("`" in text or "|" in text or ">" in text or "@" in text):  # This is much faster than the pattern.
        return one_line(text)
    kept = _NOT_SPEECH.sub(lambda match: match["keep"] or " ", text)
    return one_line(text if kept == text else " ".join(kept.split()))


def seconds(time: object) -> int | None:
    """Convert an ISO 8601 time, Unix seconds or Unix milliseconds to Unix seconds."""
    match time:
        case None:
            return None
        case str() if not time.isdigit():
            moment = datetime.fromisoformat(time)
        case _:
            number = float(time)  # type: ignore[arg-type]  # A value of another type raises TypeError.
            moment = datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    return int(moment.astimezone(UTC).timestamp())


def identifier(value: object) -> str | int | None:
    """Return a message's id if it is a short string or a whole number."""
    match value:
        case str() | int() if not isinstance(value, bool) and 0 < len(str(value)) <= MAX_NAME:
            return value
        case float() | Decimal() if abs(float(value)) < 1e15 and float(value).is_integer():
            return int(value)
    return None


def valid_messages(found: Iterable[Message | str], skipped: Counter[str]) -> Iterator[Message]:
    """Yield the messages that can be stored, and count the rest. A string in `found` is a reason for skipping."""
    for message in found:
        if isinstance(message, str):
            skipped[message] += 1
        elif len(names := f"{message.speaker.nick}{message.speaker.account or ''}{message.addressee}") > MAX_NAME:
            skipped[NOT_UNDERSTOOD] += 1
        elif not is_text(message.text + names):
            skipped[UNDECODABLE] += 1
        elif not message.text.strip():
            skipped[EMPTY] += 1
        else:
            yield message

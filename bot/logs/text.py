"""Plain text to Messages that belong to nobody."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..message import Message, Speaker, strip_formatting
from . import prose
from .fields import LONGEST
from .foreign import MARKUP
from .options import NOT_UNDERSTOOD
from .recognition import is_from_a_log
from .shapes import NO_BREAK_SPACE

FORMATS = ("prose", "lines")
_NOBODY = Speaker("")


def plain(lines: Iterable[str]) -> Iterator[str]:
    return (strip_formatting(line).strip().replace(NO_BREAK_SPACE, " ") for line in lines)


def messages(head: list[str], lines: Iterable[str], format: str) -> Iterator[Message]:
    texts = prose.sentences(plain(lines), list(plain(head))) if format == "prose" else filter(None, plain(lines))
    return (Message(_NOBODY, text[:LONGEST]) for text in texts)


def only_text(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """A log pasted into text would be learned under nobody's name, where its speakers could not have it forgotten."""
    for line in lines:
        if is_from_a_log(strip_formatting(line).rstrip()[:1000]) or MARKUP.search(line):
            skipped[NOT_UNDERSTOOD] += 1
            line = ""
        yield line

"""Text with no speakers: prose, which is split into sentences, or one message a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

_MAX_PARAGRAPH = 1 << 16  # characters held at once
_CLOSERS = r"""["'”’»)\]_*」]{0,3}"""
_ENDED = re.compile(rf"[.!?…。！？]{_CLOSERS}$")
_BREAK = re.compile(rf"[.!?…]{_CLOSERS} +(?=\S)|[。！？]{_CLOSERS}+ *(?=[^\s。！？])")
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?!I\.)[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Sr|Jr|Capt|Rev|Gen|Col|Fig|vs|cf|(?:[a-zA-Z]\.)+[a-zA-Z])\.$|^\d+\.$"
)
_LIST_ITEM = re.compile(r"(?:[-*•]|#{1,6}|\d{1,3}[.)]) ")


def is_prose(sample: Sequence[str]) -> bool:
    """Whether stripped lines hold sentences, rather than one message each."""
    lines = [line for line in sample if line]
    return sum(map(_is_ended, lines)) >= 0.8 * len(lines) or _wrap_width(sample) is not None


def _wrap_width(sample: Sequence[str]) -> int | None:
    """The width at which sentences run on to the next line; None if they do not."""
    broken = [(line, after) for line, after in pairwise(sample) if line and after and not _is_ended(line)]
    lines = [line for line in sample if line]
    text = " ".join(lines)
    starts = [text[:1], *(text[match.end()] for match in _BREAK.finditer(text))]
    if not broken or len(starts) - 1 + _is_ended(text) < len(broken) / 6:
        return None
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    capitals = sum(not start.islower() for start in starts) >= 0.8 * len(starts)
    filled = sum(len(line) + len(after.split()[0]) >= 0.8 * width for line, after in broken) >= 0.75 * len(broken)
    runs_on = sum(not after[0].isupper() for _, after in broken) >= len(broken) / 2
    breaks_inside = sum(bool(_BREAK.search(line)) for line in lines) >= len(broken) / 3
    if capitals:
        return width if (runs_on and (filled or _is_ended(text))) or (filled and breaks_inside) else None
    return width if filled and breaks_inside and _is_ended(text) else None


def sentences(lines: Iterable[str], sample: Sequence[str]) -> Iterator[str]:
    """The sentences in stripped lines. The sample shows whether they are wrapped, or a paragraph each."""
    width = _wrap_width(sample) if is_prose(sample) else max(map(len, sample))
    for paragraph in _paragraphs(lines, width) if width else filter(None, lines):
        yield from _split(paragraph)


def _is_ended(line: str) -> bool:
    return bool(_ENDED.search(line[-4:]))


def _paragraphs(lines: Iterable[str], width: int) -> Iterator[str]:
    held, last = "", ""
    for line in lines:
        after_heading = len(last) < width / 2 and line[:1].isupper() and (held == last or _is_ended(last))
        too_long = len(held) > _MAX_PARAGRAPH or (len(held) > _MAX_PARAGRAPH / 2 and _is_ended(last))
        if held and (not line or after_heading or too_long or _LIST_ITEM.match(line)):
            yield held
            held = ""
        held = f"{held} {line}" if held else line
        last = line
    if held:
        yield held


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    lower_case = paragraph[0].islower()  # then a small letter does not show that the sentence goes on
    for match in _BREAK.finditer(paragraph):
        before = paragraph[max(start, match.start() - 12) : match.start() + 1]
        if (lower_case or not paragraph[match.end()].islower()) and not _ABBREVIATION.search(before):
            yield paragraph[start : match.end()].rstrip()
            start = match.end()
    yield paragraph[start:]

"""Where words begin and end in Thai and Japanese, whose tokens are single characters."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

import budoux

from .tokens import GLUE, split

HIRAGANA = re.compile("[\u3041-\u309f]")  # Hiragana spells Japanese particles and endings.
_THAI = re.compile("[\u0e01-\u0e7f]")


def segments(text: str) -> Iterator[list[str]]:
    """Group the text's tokens into words, or in Japanese into words with their particles."""
    parser = _thai() if _THAI.search(text) else _japanese()
    ends, place, segment = set(accumulate(map(len, parser.parse("".join(text.split()))))), 0, []
    for piece in split(text):
        segment.append(piece)
        place += len(piece.removesuffix(GLUE))
        if place in ends or not piece.endswith(GLUE):
            yield segment
            segment = []


def can_segment(text: str) -> bool:
    return not text.isascii() and bool(HIRAGANA.search(text) or _THAI.search(text))


_thai, _japanese = cache(budoux.load_default_thai_parser), cache(budoux.load_default_japanese_parser)

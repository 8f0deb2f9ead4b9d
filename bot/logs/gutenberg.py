"""A Project Gutenberg book, without the header and the licence around it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .options import LICENCE

_START = re.compile(
    r"\s*+\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG|\W{0,3}END\W{1,3}THE SMALL PRINT", re.I
)
_END = re.compile(
    r"[\s*]*+(?:End of (?:the |this )?(?:copyrighted )?Project Gutenberg|START: FULL LICENSE)", re.IGNORECASE
)
_CREDIT = re.compile(
    r"(?:This )?(?:E-?(?:text|book) (?:was )?(?:prepared|produced)|Produced|Transcribed) (?:by|from) ", re.I
)


def book(lines: Iterable[str], head: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The lines that are the author's. `head` shows whether there is a header. Other texts pass whole."""
    inside = not any(map(_START.match, head))
    in_marker = in_credit = at_start = False
    for line in lines:
        text = line.strip()
        if _START.match(line):
            inside = at_start = True
            in_marker = not text.endswith("*")  # a long title runs on to a second line
        elif in_marker:
            in_marker = bool(text) and not text.endswith("*")
        elif _END.match(line):
            inside = False
        elif inside:
            in_credit = bool(text) and (in_credit or (at_start and bool(_CREDIT.match(text))))
            if not in_credit:
                at_start = at_start and not text
                yield line
                continue
        skipped[LICENCE] += bool(text)
        yield ""

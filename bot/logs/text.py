"""Reading plain text, which has no author. Each sentence of prose, or else each line, becomes a message."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..message import Message, Speaker, strip_formatting
from .fields import MAX_TEXT
from .foreign import MARKUP
from .options import COMMENT, LICENCE, NOT_UNDERSTOOD
from .recognition import is_from_a_log
from .shapes import NO_BREAK_SPACE

FORMATS = ("prose", "lines")

_NOBODY = Speaker("")
_MAX_PARAGRAPH = 1 << 16  # characters held in memory at once
_CLOSERS = r"""["'”’»)\]_*」]{0,3}"""
_SENTENCE_END = re.compile(rf"[.!?…。！？]{_CLOSERS}$")
_SENTENCE_BREAK = re.compile(rf"[.!?…]{_CLOSERS} +(?=\S)|[。！？]{_CLOSERS}+ *(?=[^\s。！？])")
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:Mrs?|Ms|Dr|Prof|St|Mt|Sr|Jr|Capt|Rev|Gen|Col|Fig|vs|cf|Дж|(?:[^\W\d_]\.)+[^\W\d_])\.$|^\d+\.$"
)
_LONE_LETTER = re.compile(r"(?<![\w'’])([^\W\d_])\.")
_COMMENT = re.compile(r"\s*#(?![\w!])")  # A #hashtag is not a comment, and #! must stay so that a script is refused.
_DASHES = re.compile(r"^(?:- +)+")
_LIST_ITEM = re.compile(r"(?:[-*•]|#{1,6}|\d{1,3}[.)]) ")

_BOOK_START = re.compile(
    r"\s*+\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG|\W{0,3}END\W{1,3}THE SMALL PRINT", re.I
)
_BOOK_END = re.compile(
    r"[\s*]*+(?:End of (?:the |this )?(?:copyrighted )?Project Gutenberg|START: FULL LICENSE)", re.IGNORECASE
)
_BOOK_CREDIT = re.compile(
    r"(?:This )?(?:E-?(?:text|book) (?:was )?(?:prepared|produced)|Produced|Transcribed) (?:by|from) ", re.I
)


def plain(lines: Iterable[str]) -> Iterator[str]:
    return (strip_formatting(line).strip().replace(NO_BREAK_SPACE, " ") for line in lines)


def messages(head: list[str], lines: Iterable[str], format: str) -> Iterator[Message]:
    """Yield each sentence or line, without list dashes. `head` is the start of `lines`, and shows how prose wraps."""
    texts = _sentences(plain(lines), list(plain(head))) if format == "prose" else filter(None, plain(lines))
    return (Message(_NOBODY, _DASHES.sub("", text[:MAX_TEXT])) for text in texts)


def without_comments(lines: Iterable[str], skipped: Counter[str], is_megahal: bool) -> Iterator[str]:
    """Blank out `# comments`. In MegaHAL's training files, every line that starts with `#` is a comment."""
    for line in lines:
        if _COMMENT.match(line) or (is_megahal and line.startswith("#")):
            skipped[COMMENT] += 1
            line = ""
        yield line


def without_logs_or_markup(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """Blank out markup and pasted log lines. Text is stored with no author, so speakers could not erase their lines."""
    for line in lines:
        if is_from_a_log(strip_formatting(line).rstrip()[:1000]) or MARKUP.search(line):
            skipped[NOT_UNDERSTOOD] += 1
            line = ""
        yield line


def without_gutenberg_notes(lines: Iterable[str], head: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """Blank out the header, credits and licence of a Project Gutenberg book. Any other text passes unchanged."""
    in_book = not any(map(_BOOK_START.match, head))
    in_start_line = in_credit = before_first_line = False
    for line in lines:
        text = line.strip()
        if _BOOK_START.match(line):
            in_book = before_first_line = True
            in_start_line = not text.endswith("*")  # A long title runs on to a second line.
        elif in_start_line:
            in_start_line = bool(text) and not text.endswith("*")
        elif _BOOK_END.match(line):
            in_book = False
        elif in_book:
            in_credit = bool(text) and (in_credit or (before_first_line and bool(_BOOK_CREDIT.match(text))))
            if not in_credit:
                before_first_line = before_first_line and not text
                yield line
                continue
        skipped[LICENCE] += bool(text)
        yield ""


def is_prose(sample: Sequence[str]) -> bool:
    """Whether the stripped lines are prose: most of them end a sentence, or they are wrapped at a fixed width."""
    lines = [line for line in sample if line]
    return sum(map(_ends_a_sentence, lines)) >= 0.8 * len(lines) or _wrap_width(sample) is not None


def _wrap_width(sample: Sequence[str]) -> int | None:
    """Return the width at which the text is hard-wrapped, or None if it is not wrapped."""
    unfinished = [(line, after) for line, after in pairwise(sample) if line and after and not _ends_a_sentence(line)]
    lines = [line for line in sample if line]
    text = " ".join(lines)
    first_letters = [text[:1], *(text[match.end()] for match in _SENTENCE_BREAK.finditer(text))]
    sentences = len(first_letters) - 1 + _ends_a_sentence(text)
    if not unfinished or sentences < len(unfinished) / 6:
        return None
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    full_lines = sum(len(line) + len(after.split()[0]) >= 0.8 * width for line, after in unfinished)
    lines_are_full = full_lines >= 0.75 * len(unfinished)
    lines_run_on = sum(not after[0].isupper() for _, after in unfinished) >= len(unfinished) / 2
    sentences_end_in_mid_line = sum(bool(_SENTENCE_BREAK.search(line)) for line in lines) >= len(unfinished) / 3
    has_capitals = sum(not letter.islower() for letter in first_letters) >= 0.8 * len(first_letters)
    # A line that starts in lower case suggests wrapping, but only if sentences start with capitals, unlike in chat.
    if has_capitals and lines_run_on and (lines_are_full or _ends_a_sentence(text)):
        return width
    return width if lines_are_full and sentences_end_in_mid_line and (has_capitals or _ends_a_sentence(text)) else None


def _ends_a_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-4:]))


def _sentences(lines: Iterable[str], sample: Sequence[str]) -> Iterator[str]:
    width = _wrap_width(sample) if is_prose(sample) else max(map(len, sample))
    for paragraph in _paragraphs(lines, width) if width else filter(None, lines):
        yield from _split(paragraph)


def _paragraphs(lines: Iterable[str], width: int) -> Iterator[str]:
    """Join wrapped lines. A blank line, a list item, or a capital after a short line starts a new paragraph."""
    paragraph, last = "", ""
    for line in lines:
        after_short_line = (
            len(last) < width / 2 and line[:1].isupper() and (paragraph == last or _ends_a_sentence(last))
        )
        too_long = len(paragraph) > _MAX_PARAGRAPH or (len(paragraph) > _MAX_PARAGRAPH / 2 and _ends_a_sentence(last))
        if paragraph and (not line or after_short_line or too_long or _LIST_ITEM.match(line)):
            yield paragraph
            paragraph = ""
        paragraph = f"{paragraph} {line}" if paragraph else line
        last = line
    if paragraph:
        yield paragraph


def _split(paragraph: str) -> Iterator[str]:
    """Yield the sentences. A sentence may start in lower case only if the paragraph also starts in lower case."""
    start = 0
    for match in _SENTENCE_BREAK.finditer(paragraph):
        before = paragraph[max(start, match.start() - 12) : match.start() + 1]
        continues = paragraph[match.end()].islower() and not paragraph[0].islower()
        after = paragraph[match.end() : match.end() + 3]
        if not continues and not _ABBREVIATION.search(before) and not _ends_in_initial(before, after):
            yield paragraph[start : match.end()].rstrip()
            start = match.end()
    yield paragraph[start:]


def _ends_in_initial(before: str, after: str) -> bool:
    """Whether the full stop between two pieces of text belongs to an initial, in any alphabet."""
    before, after = unicodedata.normalize("NFC", before), unicodedata.normalize("NFC", after)
    match = _LONE_LETTER.match(before, max(0, len(before) - 2))
    if not match or unicodedata.east_asian_width(match[1]) == "W":  # One CJK character can be a whole word.
        return False
    if match[1] == "I" or match[1].islower():  # "I" or "a" may be a word, so require an initial beside it.
        return bool(_LONE_LETTER.match(after) or _LONE_LETTER.match(before, max(0, len(before) - 5), len(before) - 2))
    return True

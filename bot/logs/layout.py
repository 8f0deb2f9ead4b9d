"""Logs whose timestamp does not come first, rearranged so that it does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ..message import strip_formatting
from .channels import choose
from .dates import STAMP, parse_stamp
from .options import ELSEWHERE, Options
from .shapes import SHAPES, speech, split_stamp

Layout = Callable[[Iterable[str], Counter[str]], Iterator[str]]

_COLUMN = re.compile(r"\[?([^\s<>\[\]]{1,100}?)\]?:?(?: ?\| ?|[ \t]{1,32})")
_STAMPED = re.compile(STAMP)
_CHANNEL = re.compile(r"(?:[\w.-]+[/.:])?[#&]")
_CLOCK_AT_END = re.compile(r"(?:[\[(]|(?<=\s\s)|(?<=\t))(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)[\])]?$")


def layout(sample: Sequence[str], options: Options) -> Layout | None:
    """How to rearrange a log that starts with these lines, if it needs it."""
    if channels := _channels(sample):
        return partial(_one_channel, choose(channels, options))
    spoken = [match for match in map(speech("irc").match, sample) if match]
    if 2 * sum(not match[1] for match in spoken) > len(spoken):
        ends = [line[: end.start()] for line in sample if (end := _clock_at_end(line))]
        if any(line.endswith(("  ", "\t")) for line in ends) or len(ends) > max(1, len(spoken) / 2):
            return _clock_first
    return None


def _channel(line: str) -> re.Match[str] | None:
    column = _COLUMN.match(line)
    if not column or not (stamp := _STAMPED.match(line, column.end())):
        return column if column and _CHANNEL.match(column[1]) and line.startswith("<", column.end()) else None
    if _CHANNEL.match(column[1]):
        return column
    whole = split_stamp(line)[0]
    is_month = whole and parse_stamp(whole) != parse_stamp(stamp[0])
    return None if is_month or not column[1][0].isalpha() else column


def _channels(sample: Sequence[str]) -> set[str]:
    """The names in a first column. Beside a #channel, one without the mark is a private query."""
    if 2 * sum(line[0] in "[(<" and line[1:2].isdigit() for line in sample) > len(sample):
        return set()  # most logs are settled here, quickly
    columns = list(filter(None, map(_channel, sample)))
    rests = [column.string[column.end() :] for column in columns]
    if 2 * len(columns) <= len(sample) or not any(speech(shape).match(rest) for rest in rests for shape in SHAPES):
        return set()
    names = {column[1] for column in columns}
    if marked := set(filter(_CHANNEL.match, names)):
        return marked
    is_irc = 2 * sum(map(bool, map(speech("irc").match, rests))) > len(rests)
    return names if (is_irc or len(names) == 1) and not _may_be_weekdays(columns) else set()


def _may_be_weekdays(columns: Sequence[re.Match[str]]) -> bool:
    """In any language: they pass for the start of the timestamp, and no date has two of them."""
    stamps = [(split_stamp(column.string)[0], column[1]) for column in columns]
    days = {(date.written, name) for stamp, name in stamps if stamp and (date := parse_stamp(stamp).date)}
    return all(stamp for stamp, _ in stamps) and len(days) == len(dict(days))


def _one_channel(channel: str, lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for line in lines:
        column = _COLUMN.match(line)
        if column and column[1].lower() == channel.lower():
            yield line[column.end() :]
        elif _channel(line[:1000]):
            skipped[ELSEWHERE] += 1
        else:
            yield line


def _clock_at_end(line: str) -> re.Match[str] | None:
    return _CLOCK_AT_END.search(line, max(0, len(line) - 16))


def _clock_first(lines: Iterable[str], _: Counter[str]) -> Iterator[str]:
    """ERC writes the time at the right margin whenever it changes, and wraps a long message with an indent."""
    held = ""
    for raw in lines:
        line, stamp = strip_formatting(raw).rstrip(), ""
        if end := _clock_at_end(line):
            line, stamp = line[: end.start()].rstrip(), f"[{end[1]}] "
        if held and line[:1].isspace() and line.lstrip()[0] not in "<*" and len(held) < 2000:
            held = f"{held} {line.lstrip()}"
        else:
            yield held
            held = stamp + line
    yield held

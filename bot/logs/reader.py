"""A file to Messages: its first lines settle the format, and the rest streams through."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple

from ..errors import LogError
from ..message import Message, Speaker, strip_formatting
from . import chatlog, export, prose, recognition, shapes
from .options import NOT_UNDERSTOOD, Options
from .source import LogFile
from .timeline import Timeline

_SAMPLE = 500  # lines
_TEXT = ("prose", "lines")
_NOBODY = Speaker("")


class Reading(NamedTuple):
    format: str
    messages: Iterator[Message]


def read(log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    """Start on a file. Lines that are not speech are counted in `skipped` as the messages are drawn.

    LogError comes from here if the start of the file shows a fault, and otherwise from the messages.
    """
    check(options)
    with _naming(log):
        blocks = log.blocks(options.encoding, skipped)
        head = _head(blocks)
        format, messages = _read(head, chain(head, chain.from_iterable(blocks)), log, options, skipped)
    return Reading(format, _named(messages, log))


def check(options: Options) -> None:
    """Refuse options that no file could be read with."""
    if options.format and options.pattern:
        raise LogError("give either --format or --pattern, not both")
    if options.pattern:
        chatlog.compile_pattern(options.pattern)
    try:
        "a".encode(options.encoding)
    except (LookupError, ValueError):
        raise LogError(f"--encoding {options.encoding} is not a known text encoding") from None


@contextmanager
def _naming(log: LogFile) -> Iterator[None]:
    try:
        yield
    except LogError as error:
        raise LogError(f"{log.name}: {error}") from None


def _named(messages: Iterator[Message], log: LogFile) -> Iterator[Message]:
    with _naming(log):
        yield from messages


def _head(blocks: Iterator[list[str]]) -> list[str]:
    """The first lines: enough to judge by, and few enough to hold however long they are."""
    head: list[str] = []
    for block in blocks:
        if head or any(strip_formatting(line).strip() for line in block):
            head += block
        if len(head) > _SAMPLE or sum(map(len, head)) > 500 * _SAMPLE:
            break
    return head


def _read(head: list[str], lines: Iterator[str], log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    pattern = chatlog.compile_pattern(options.pattern) if options.pattern else None
    cleaned = (strip_formatting(raw).rstrip().replace(shapes.NO_BREAK_SPACE, " ") for raw in head)
    sample = list(islice(filter(None, cleaned), _SAMPLE))
    if not sample:
        return Reading("empty", iter(()))
    if pattern:
        matches = list(filter(None, map(pattern.match, sample)))
        if not matches:
            raise LogError(f"--pattern matches none of the first lines, such as:\n{_quoted(sample[len(sample) // 2])}")
        timeline = Timeline(log.path, options.date_order, (match.groupdict("").get("time", "") for match in matches))
        return Reading("pattern", chatlog.matching(lines, pattern, timeline, skipped))
    format = options.format or _recognise(head, sample)
    if options.format and (line := _misfit(sample, format)):
        raise LogError(f"--format {format} does not fit lines such as:\n{_quoted(line)}\nDescribe them with --pattern")
    if format == "export":
        return Reading(format, export.messages(lines, skipped))
    if format in _TEXT:
        return Reading(format, _text(head, lines if options.format else _without_log_lines(lines, skipped), format))
    timeline = Timeline(log.path, options.date_order, (shapes.split_stamp(line)[0] or "" for line in _plain(head)))
    return Reading(format, chatlog.messages(lines, shapes.shape_of(format, sample), timeline, skipped))


def _misfit(sample: list[str], format: str) -> str | None:
    if format == "export":
        return None if any(map(export.load, sample)) else sample[0]
    return None if format in _TEXT else recognition.misfit(sample, format)


def _recognise(head: list[str], sample: list[str]) -> str:
    if 2 * sum(1 for line in sample if line.lstrip().startswith("{") and export.load(line)) >= len(sample):
        return "export"
    if format := recognition.recognise(sample):
        return format
    if record := recognition.log_like(sample):
        raise LogError(
            f"this looks like a log, but its shape is not understood:\n{_quoted(record)}\n"
            "Describe it with --pattern, or give --format prose or --format lines if it is plain text"
        )
    return "prose" if prose.is_prose(list(_plain(head))) else "lines"


def _quoted(line: str) -> str:
    return f"  {line[:200]}"


def _plain(lines: Iterable[str]) -> Iterator[str]:
    return (strip_formatting(line).strip().replace(shapes.NO_BREAK_SPACE, " ") for line in lines)


def _text(head: list[str], lines: Iterator[str], format: str) -> Iterator[Message]:
    plain = _plain(lines)
    texts = prose.sentences(plain, list(_plain(head))) if format == "prose" else filter(None, plain)
    return (Message(_NOBODY, text) for text in texts)


def _without_log_lines(lines: Iterator[str], skipped: Counter[str]) -> Iterator[str]:
    """A log pasted into text would be learned under nobody's name, where its speakers could not have it forgotten."""
    for line in lines:
        if recognition.is_from_a_log(strip_formatting(line).rstrip()):
            skipped[NOT_UNDERSTOOD] += 1
            line = ""
        yield line

"""A file to Messages: its start settles the format, and the rest streams through."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple

from ..errors import LogError
from ..message import Message, strip_formatting
from . import chatlog, databases, documents, export, foreign, gutenberg, prose, recognition, shapes, text
from .fields import speech
from .layout import layout
from .options import Options
from .source import LogFile, split_lines
from .timeline import Timeline

_SAMPLE = 500  # lines
_JUDGED = 1000  # characters of each


class Reading(NamedTuple):
    format: str
    messages: Iterator[Message]


def read(log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    """Start on a file. Lines that are not speech are counted in `skipped` as the messages are drawn.

    LogError comes from here if the start of the file shows a fault, and otherwise from the messages.
    """
    check(options)
    with _naming(log):
        format, messages = _read(log, options, skipped)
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


def _read(log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    if log.path and log.is_database():
        format, found = databases.read(log.path, options)
        return Reading(format, speech(found, skipped))
    texts = log.texts(options.encoding)
    start = next(texts, "")
    if options.format in (None, "export") and not options.pattern and _is_document(start):
        format, found = documents.read(chain([start], texts), options.on_opt_outs)
        return Reading(format, speech(found, skipped))
    blocks = split_lines(chain([start], texts), skipped)
    head = _head(blocks)
    return _read_lines(head, chain(head, chain.from_iterable(blocks)), log, options, skipped)


def _is_document(start: str) -> bool:
    """Records that have a line each are read by line, so that a damaged one costs only itself."""
    return documents.is_json(start) and not _holds_records(_sample(start.split("\n")[:_SAMPLE], None))


def _holds_records(sample: list[str]) -> bool:
    return 2 * sum(line.startswith("{") and export.is_record(export.parse(line)) for line in sample) >= len(sample)


def _head(blocks: Iterator[list[str]]) -> list[str]:
    """The first lines: enough to judge by, and few enough to hold however long they are."""
    head: list[str] = []
    for block in blocks:
        if head or any(strip_formatting(line).strip() for line in block):
            head += block
        if len(head) > _SAMPLE or sum(map(len, head)) > 500 * _SAMPLE:
            break
    return head


def _sample(head: Iterable[str], width: int | None = _JUDGED) -> list[str]:
    cleaned = (strip_formatting(raw).rstrip()[:width].replace(shapes.NO_BREAK_SPACE, " ") for raw in head)
    return list(islice(filter(None, cleaned), _SAMPLE))


def _read_lines(
    head: list[str], lines: Iterator[str], log: LogFile, options: Options, skipped: Counter[str]
) -> Reading:
    format, whole = options.format, _sample(head, None)
    if not whole:
        return Reading("empty", iter(()))
    if options.pattern:
        return Reading("pattern", _matching(options.pattern, whole, lines, log, options, skipped))
    if format == "export" or (not format and _holds_records([line.lstrip() for line in whole])):
        if not any(export.is_record(export.parse(line)) for line in whole):
            raise _misfit("export", whole[0])
        records = map(export.parse, filter(str.strip, lines))
        return Reading("export", speech(export.messages(records, options.on_opt_outs), skipped))
    if format in text.FORMATS:
        return _read_text(head, lines, format, skipped)
    if rearrange := layout(_sample(head), options):
        head, lines = list(rearrange(head, Counter())), rearrange(lines, skipped)
    sample = _sample(head)
    if format and (line := recognition.misfit(sample, format)):
        raise _misfit(format, line)
    if not (format := format or (recognition.recognise(sample) if sample else "irc")):
        return _read_text(head, lines, None, skipped)
    stamps = (shapes.split_stamp(line[:_JUDGED])[0] or "" for line in text.plain(head))
    timeline = Timeline(log.path, options.date_order, stamps)
    return Reading(format, chatlog.messages(lines, shapes.shape_of(format, sample), timeline, skipped))


def _matching(
    written: str, sample: list[str], lines: Iterator[str], log: LogFile, options: Options, skipped: Counter[str]
) -> Iterator[Message]:
    pattern = chatlog.compile_pattern(written)
    matches = list(filter(None, map(pattern.match, sample)))
    if not matches:
        raise LogError(f"--pattern matches none of the first lines, such as:\n{_quoted(sample[len(sample) // 2])}")
    timeline = Timeline(log.path, options.date_order, (match.groupdict("").get("time", "") for match in matches))
    return chatlog.matching(lines, pattern, timeline, skipped)


def _read_text(head: list[str], lines: Iterator[str], format: str | None, skipped: Counter[str]) -> Reading:
    """The last resort. Unless the operator has said that it is text, it has to look like it."""
    head, lines = list(gutenberg.book(head, head, Counter())), gutenberg.book(lines, head, skipped)
    if not format:
        if (sample := _sample(head)) and (refusal := _not_text(sample)):
            raise LogError(refusal)
        format = "prose" if prose.is_prose(list(text.plain(head))) else "lines"
        lines = text.only_text(lines, skipped)
    return Reading(format, text.messages(head, lines, format))


def _not_text(sample: list[str]) -> str | None:
    if refusal := foreign.named(sample):
        return refusal
    if record := recognition.log_like(sample):
        return (
            f"this looks like a log, but its shape is not understood:\n{_quoted(record)}\n"
            "Describe it with --pattern, or give --format prose or --format lines if it is plain text"
        )
    return foreign.unlike_prose(sample)


def _misfit(format: str, line: str) -> LogError:
    return LogError(f"--format {format} does not fit lines such as:\n{_quoted(line)}\nDescribe them with --pattern")


def _quoted(line: str) -> str:
    return f"  {line[:200]}"

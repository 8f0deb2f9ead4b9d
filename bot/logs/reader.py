"""Reading one file. Its first lines decide the format, and the rest is streamed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import LogError
from ..message import Message, strip_formatting
from . import channels, chatlog, databases, documents, export, foreign, insertions, recognition, shapes, text
from .fields import valid_messages
from .options import Options
from .source import LogFile, split_lines
from .timeline import Timeline

_SAMPLE_LINES = 500
_SAMPLE_WIDTH = 1000  # characters of each line


class Reading(NamedTuple):
    format: str
    messages: Iterator[Message]


def read(log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    """Open a file. As its messages are iterated, the lines that are not speech are counted in `skipped`.

    A problem at the start of the file raises LogError here. A later problem raises it during the iteration.
    """
    check(options)

    def named(messages: Iterator[Message]) -> Iterator[Message]:
        with _errors_name(log):
            yield from messages

    with _errors_name(log):
        format, messages = _read(log, options, skipped)
    return Reading(format, named(messages))


def check(options: Options) -> None:
    """Raise LogError if the options are invalid, whatever the file."""
    if options.format and options.pattern:
        raise LogError("give either --format or --pattern, not both")
    if options.pattern:
        chatlog.compile_pattern(options.pattern)
    try:
        "a".encode(options.encoding)
    except (LookupError, ValueError):
        raise LogError(f"--encoding {options.encoding} is not a known text encoding") from None


@contextmanager
def _errors_name(log: LogFile) -> Iterator[None]:
    try:
        yield
    except LogError as error:
        raise LogError(f"{log.name}: {error}") from None


def _read(log: LogFile, options: Options, skipped: Counter[str]) -> Reading:
    if log.path and log.is_database():
        format, found = databases.read(log.path, options)
        return Reading(format, valid_messages(found, skipped))
    texts = log.texts(options.encoding)
    start = next(texts, "")
    may_be_json = options.format in (None, "export") and not options.pattern and documents.is_json(start)
    # JSON Lines are parsed line by line further down, so that a damaged record does not end the file.
    if may_be_json and not _is_json_lines(_sample(start.split("\n")[:_SAMPLE_LINES], None)):
        format, found = documents.read(chain([start], texts), options.on_opt_outs)
        return Reading(format, valid_messages(found, skipped))
    blocks = split_lines(chain([start], texts), skipped)
    head = _head(blocks)
    return _read_lines(head, chain(head, chain.from_iterable(blocks)), log, options, skipped)


def _is_json_lines(sample: list[str]) -> bool:
    return 2 * sum(line.startswith("{") and export.is_record(export.parse(line)) for line in sample) >= len(sample)


def _head(blocks: Iterator[list[str]]) -> list[str]:
    """Take the first lines of a file: enough for a sample, or fewer if they are very long."""
    head: list[str] = []
    for block in blocks:
        if head or any(strip_formatting(line).strip() for line in block):
            head += block
        if len(head) > _SAMPLE_LINES or sum(map(len, head)) > 500 * _SAMPLE_LINES:
            break
    return head


def _sample(head: Iterable[str], width: int | None = _SAMPLE_WIDTH) -> list[str]:
    """Return the first lines that are not blank, without colours and cut to `width`."""
    cleaned = (strip_formatting(raw).rstrip()[:width].replace(shapes.NO_BREAK_SPACE, " ") for raw in head)
    return list(islice(filter(None, cleaned), _SAMPLE_LINES))


def _read_lines(
    head: list[str], lines: Iterator[str], log: LogFile, options: Options, skipped: Counter[str]
) -> Reading:
    """Detect the format of a line-based file, and read it. `lines` is the whole file; `head` is a copy of its start."""
    format, uncut = options.format, _sample(head, None)
    if not uncut:
        return Reading("empty", iter(()))
    if options.pattern:
        return Reading("pattern", _matching(options.pattern, uncut, lines, log, options, skipped))
    if format == "export" or (not format and _is_json_lines([line.lstrip() for line in uncut])):
        if not any(export.is_record(export.parse(line)) for line in uncut):
            raise _misfit("export", uncut[0])
        records = map(export.parse, filter(str.strip, lines))
        return Reading("export", valid_messages(export.messages(records, options.on_opt_outs), skipped))
    if format in text.FORMATS:
        return _read_text(head, lines, format, log, skipped)
    head, lines = _with_timestamps_first(head, lines, options, skipped)
    sample = _sample(head)
    if not format and sample and (refusal := foreign.line_messenger(sample)):
        raise LogError(refusal)
    if format and (line := recognition.misfit(sample, format)):
        raise _misfit(format, line)
    if not (format := format or (recognition.recognise(sample) if sample else "irc")):
        return _read_text(head, lines, None, log, skipped)
    stamps = (shapes.split_stamp(line[:_SAMPLE_WIDTH])[0] or "" for line in text.plain(head))
    timeline = Timeline(log.path, options.date_order, stamps)
    return Reading(format, chatlog.messages(lines, shapes.shape_of(format, sample), timeline, skipped))


def _with_timestamps_first(
    head: list[str], lines: Iterator[str], options: Options, skipped: Counter[str]
) -> tuple[list[str], Iterator[str]]:
    """Make lines start with their timestamp, if the log puts a channel name first or the time last."""
    sample = _sample(head)
    if names := channels.in_first_column(sample):
        channel = channels.choose(names, options)
        return list(channels.only(channel, head, Counter())), channels.only(channel, lines, skipped)
    if insertions.has_clock_in_margin(sample):
        return list(insertions.with_clock_first(head)), insertions.with_clock_first(lines)
    return head, lines


def _matching(
    written: str, sample: list[str], lines: Iterator[str], log: LogFile, options: Options, skipped: Counter[str]
) -> Iterator[Message]:
    pattern = chatlog.compile_pattern(written)
    matches = list(filter(None, map(pattern.match, sample)))
    if not matches:
        raise LogError(f"--pattern matches none of the first lines, such as:\n  {sample[len(sample) // 2][:200]}")
    timeline = Timeline(log.path, options.date_order, (match.groupdict("").get("time", "") for match in matches))
    return chatlog.matching(lines, pattern, timeline, skipped)


def _read_text(
    head: list[str], lines: Iterator[str], format: str | None, log: LogFile, skipped: Counter[str]
) -> Reading:
    """Read a file as text with no author. Without --format, refuse a file that looks like a log, code or data."""
    lines = text.without_gutenberg_notes(lines, head, skipped)
    head = list(text.without_gutenberg_notes(head, head, Counter()))
    is_megahal = ".trn" in Path(log.name.lower()).suffixes
    if is_megahal or not format:
        head = list(text.without_comments(head, Counter(), is_megahal))
        lines = text.without_comments(lines, skipped, is_megahal)
    if not format:
        if sample := _sample(head):
            _refuse_unless_text(sample)
        format = "prose" if not is_megahal and text.is_prose(list(text.plain(head))) else "lines"
        lines = text.without_logs_or_markup(lines, skipped)
    return Reading(format, text.messages(head, lines, format))


def _refuse_unless_text(sample: list[str]) -> None:
    if refusal := foreign.known_kind(sample):
        raise LogError(refusal)
    if line := recognition.unreadable_log_line(sample):
        raise LogError(
            f"this looks like a log, but its shape is not understood:\n  {line[:200]}\n"
            "Describe it with --pattern, or give --format prose or --format lines if it is plain text"
        )
    if refusal := foreign.unlike_prose(sample):
        raise LogError(refusal)


def _misfit(format: str, line: str) -> LogError:
    return LogError(f"--format {format} does not fit lines such as:\n  {line[:200]}\nDescribe them with --pattern")

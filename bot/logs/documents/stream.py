"""Streaming the records of a JSON document, so that memory does not grow with its size."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import ijson

from ...errors import LogError
from ...message import REPLACEMENT

Record = dict[str, Any]
_Events = Iterator[tuple[str, Any]]


_MAX_RECORD = 1_000_000  # characters
_MAX_STRING = 16_000_000  # TwitchDownloader embeds pictures as long strings after the records.
_LISTS = ("messages", "comments")
_OPENS = ("start_map", "start_array")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_ESCAPE = re.compile(
    r"(?P<good>\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)"
    r"|\\x(?P<control>[0-9a-fA-F]{2})"  # Older versions of Telegram Desktop write \x01 for \u0001.
    r"|\\u[dD][89a-fA-F].."  # half of a surrogate pair
)


class _Input:
    """A UTF-8 file for ijson. It raises LogError after `allowance` characters; the caller resets that per record."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts, self._held = iter(texts), ""
        self.allowance = _MAX_RECORD

    def read(self, size: int) -> bytes:
        for text in self._texts if size else ():
            self.allowance -= len(text)
            if self.allowance < 0:
                raise LogError(f"this JSON has a value of over {_MAX_RECORD:,} characters, so it is not a chat export")
            whole, quote, rest = text.rpartition('"')  # Cutting at a quote never splits an escape.
            if quote:
                whole, self._held = self._held + whole + quote, rest
                return _encoded(whole)
            self._held += rest
        rest, self._held = self._held, ""
        return _encoded(rest)


def _encoded(text: str) -> bytes:
    """Encode JSON text, and mend the broken escapes and characters that would stop the parser."""
    if "\\ud" in text or "\\uD" in text or "\\x" in text:
        text = _ESCAPE.sub(_mended, text)
    with suppress(UnicodeEncodeError):
        return text.encode()
    return _SURROGATE.sub(REPLACEMENT, text).encode()


def _mended(escape: re.Match[str]) -> str:
    return rf"\u00{escape['control']}" if escape["control"] else escape["good"] or REPLACEMENT


def records(texts: Iterable[str]) -> Iterator[tuple[Record, object]]:
    """Yield each item in the document's list of messages, with a dict of the fields that came before the list."""
    source = _Input(texts)
    # `ijson.items` cannot give the header, and takes quadratic memory on deeply nested input.
    events = ijson.basic_parse(source, multiple_values=True)
    try:
        for event, value in events:
            source.allowance = _MAX_RECORD
            if event == "start_array":
                yield from _items({}, events, source)
            elif event == "start_map":
                yield from _document(events, source)
            else:
                yield {}, value
    except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
        cause = "".join(re.findall(r"(?:parse|lexical) error: ([ -~]*?)\.?(?:\n|\\n)", str(error))[:1])
        raise LogError(f"the JSON is cut short or damaged ({cause or 'a value is too deep or too large'})") from None


def _document(events: _Events, source: _Input) -> Iterator[tuple[Record, object]]:
    header: Record = {}
    for event, key in events:
        if event == "end_map":
            break
        if key in ("chats", "left_chats", "personal_information"):
            raise LogError(
                "this is the export of a whole Telegram account; export the one group, with Export chat history"
            )
        event, value = next(events)
        if key in _LISTS and event == "start_array":
            yield from _items(header, events, source)
            _skip_the_rest(events, source)
            return
        header[key] = _value(event, value, events)
    yield {}, header  # An object with no list of messages is itself a record.


def _items(header: Record, events: _Events, source: _Input) -> Iterator[tuple[Record, object]]:
    for event, value in events:
        if event == "end_array":
            return
        source.allowance = _MAX_RECORD
        yield header, _value(event, value, events)


def _skip_the_rest(events: _Events, source: _Input) -> None:
    depth = 1
    while depth:
        source.allowance = _MAX_STRING
        event, _ = next(events)
        depth += (event in _OPENS) - event.startswith("end_")


def _value(event: str, value: object, events: _Events) -> object:
    """Build the JSON value that starts with this event."""
    if event == "start_map":
        record = {}
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            record[key] = _value(event, value, events) if event in _OPENS else value
        return record
    if event == "start_array":
        items = []
        for event, value in events:
            if event == "end_array":
                break
            items.append(_value(event, value, events))
        return items
    return value

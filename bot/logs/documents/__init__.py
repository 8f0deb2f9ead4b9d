"""Reading JSON exports. The first records show which program wrote the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Protocol

from ...errors import LogError
from ...message import REPLACEMENT, Message
from .. import export
from ..fields import BAD_FIELD
from ..options import NOT_UNDERSTOOD, UNDECODABLE
from . import discord, matrix, telegram, twitch
from .stream import Record, records

_MAX_UNRECOGNISED = 5  # A file is refused if more than this many records come before the first recognised record.
_OPENING = re.compile(
    r'\s*+(?>(?:\[\s*+)*)(?:\{\s*+(?:"|\}\s*+(?:[,\]]|$))|(?<=[\[\s])\]\s*+$)|\s*+\[\s*+"[^"]*+"\s*+,'
)


class _Program(Protocol):
    """A module that reads one program's exports. `message` returns a Message, or the reason for skipping a record."""

    NAME: str

    def wrote(self, record: Any) -> bool: ...

    def is_private(self, header: Record) -> bool: ...

    def message(self, record: Any) -> Message | str: ...


_PROGRAMS: tuple[_Program, ...] = (discord, matrix, telegram, twitch)


def is_json(start: str) -> bool:
    return bool(_OPENING.match(start))


def read(texts: Iterable[str], on_opt_outs: Callable[[object], None]) -> tuple[str, Iterator[Message | str]]:
    """Return the name of the format, and for each record its message or the reason for skipping it."""
    found = records(texts)
    first = next(found, None)
    if not first:
        return "empty", iter(())
    passed = []
    for entry in chain([first], islice(found, _MAX_UNRECOGNISED)):
        passed.append(entry)
        if export.is_record(entry[1]):
            return "export", map(_decoded, export.messages((record for _, record in chain(passed, found)), on_opt_outs))
        for program in _PROGRAMS:
            if program.wrote(entry[1]):
                return program.NAME, map(_decoded, _messages(program, chain(passed, found)))
    raise LogError(
        "this is JSON, but not from blether, DiscordChatExporter, Element, Telegram or TwitchDownloader. "
        'Turn it into records such as {"nick": "kip", "text": "hello"}, one a line or in an array'
    )


def _messages(program: _Program, found: Iterable[tuple[Record, object]]) -> Iterator[Message | str]:
    all_damaged = True
    for header, record in found:
        if program.is_private(header):
            raise LogError("this is the export of a private chat, and those are never imported")
        try:
            yield program.message(record)
            all_damaged = False
        except (*BAD_FIELD, LookupError, AttributeError):
            yield NOT_UNDERSTOOD
    if all_damaged:
        raise LogError(f"this {program.NAME} export is damaged: every record has a missing or impossible field")


def _decoded(found: Message | str) -> Message | str:
    return UNDECODABLE if not isinstance(found, str) and REPLACEMENT in found.text + found.speaker.nick else found

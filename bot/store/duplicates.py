"""Recognising a line that a brain already has: from an earlier import, heard live, or heard by a second bot."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from sqlalchemy import Connection, Row, bindparam, or_, select, tuple_

from ..message import Message, fold_name
from . import speakers
from .bulk import among, given
from .sources import Source
from .tables import erased, lines, sources

DIGEST_BITS = 23  # SQLite stores a number of this size in three bytes.

# These replace a line id for a message that is skipped: it was erased, or it is not part of the erasure being restored.
WAS_ERASED, NOT_ASKED_FOR = 0, -1

TIME_ZONES = 15 * 3600  # seconds by which a log's times may be off, since its time zone is unknown
_CLOCK_ERROR = 90
_ECHO = 30  # two bots that hear the same line record times at most this many seconds apart
_DISTINCTIVE = 20  # A line of this many characters is unlikely to be typed twice in a day.

# A leading `nick,` is cut from a line only if the nick was known to be present, so comparisons ignore such prefixes.
_ADDRESSES = re.compile(r"(?:\S+[:,] +|@\S+ +)*")

_STORED = (
    select(lines, sources.c.live, sources.c.channel, sources.c.run)
    .join(sources, sources.c.id == lines.c.source)
    .where(
        tuple_(lines.c.speaker, lines.c.digest).in_(select(given("keys", "speaker", "digest"))),
        lines.c.brain == bindparam("brain"),
        or_(lines.c.source != bindparam("source"), lines.c.id <= bindparam("horizon")),
        or_(lines.c.time.is_(None), lines.c.time.between(bindparam("earliest"), bindparam("latest"))),
    )
    .order_by(lines.c.time, lines.c.id)  # log order, so that repeats of a line are matched first to first
)
_ERASED = select(erased).where(
    or_(erased.c.brain == bindparam("brain"), erased.c.erasure.is_(None)), among(erased.c.digest, "digests")
)
_ANY_ERASED = select(erased.c.brain).limit(1)


def _essence(text: str) -> str:
    if ", " not in text and ": " not in text and "@" not in text:
        return text
    return text[_ADDRESSES.match(text).end() :]  # type: ignore[union-attr]  # it matches any text


def digest(text: str) -> int:
    """Return a checksum of a line, ignoring any leading `nick:`. It is too short to reveal the text."""
    return crc32(_essence(text).encode()) % (1 << DIGEST_BITS)


def nick_digest(nick: str) -> int:
    return digest(fold_name(nick))


class _Claims:
    """A set of line ids, stored as a bitmap to save memory."""

    def __init__(self) -> None:
        self._blocks: dict[int, int] = {}

    def __contains__(self, number: int) -> bool:
        block, bit = divmod(number, 1024)
        return bool(self._blocks.get(block, 0) >> bit & 1)

    def add(self, number: int) -> None:
        block, bit = divmod(number, 1024)
        self._blocks[block] = self._blocks.get(block, 0) | 1 << bit


class Deduplicator:
    """Finds duplicates in one file, batch by batch. Each stored line matches only once, so real repeats are kept.

    For live chat it keeps no state, so a failed batch can be retried, and memory does not grow over a long run.
    """

    def __init__(self, restoring: int | None = None) -> None:
        """`restoring` is an erasure's number. If it is given, only the lines that it erased count as new."""
        self._restoring = restoring
        self._horizon: int | None = None  # the id of the last line that was stored before this file
        self._claimed = _Claims()
        self._passed = 0

    def known(
        self,
        connection: Connection,
        source: Source,
        ids: tuple[int, int, int],
        messages: Sequence[Message],
        digests: Sequence[int],
    ) -> dict[int, int]:
        """Map the index of each message that must not be stored to the id of the stored line that it duplicates.

        The id may also be `WAS_ERASED` or `NOT_ASKED_FOR`. `ids` is (brain id, source id, id of the last stored line).
        """
        brain, source_id, last_line = ids
        where = {"brain": brain, "source": source_id}
        if source.live:
            return _stored(connection, source, {**where, "horizon": 0}, messages, digests, _Claims())
        if self._horizon is None:
            self._horizon = last_line
        known: dict[int, int] = {}
        if self._horizon or last_line > self._passed:  # Otherwise the database holds only this file.
            known = _stored(connection, source, {**where, "horizon": self._horizon}, messages, digests, self._claimed)
        if connection.execute(_ANY_ERASED).first():
            erasures = _erasures(connection, brain, messages, digests)
            kept_out = (index for index, found in erasures.items() if None in found or self._restoring not in found)
            known = dict.fromkeys(kept_out, WAS_ERASED) | known
            if self._restoring:
                known = {index: NOT_ASKED_FOR for index in range(len(messages)) if index not in erasures} | known
        self._passed += len(messages) - len(known)
        return known


def _stored(
    connection: Connection,
    source: Source,
    where: dict[str, int],
    messages: Sequence[Message],
    digests: Sequence[int],
    claimed: _Claims,
) -> dict[int, int]:
    nicks = {nick: fold_name(nick) for nick in {message.speaker.nick for message in messages}}
    nick_of, ids_of = {}, defaultdict(list)
    for speaker in speakers.with_nicks(connection, source.place.network, nicks):
        nick_of[speaker.id] = fold_name(speaker.nick)
        ids_of[nick_of[speaker.id]].append(speaker.id)

    waiting: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, message in enumerate(messages):
        waiting[nicks[message.speaker.nick], digests[index]].append(index)
    times = [message.time for message in messages if message.time is not None]
    span = (min(times) - TIME_ZONES, max(times) + TIME_ZONES) if len(times) == len(messages) else (-(2**62), 2**62)
    keys = [(speaker, checksum) for nick, checksum in waiting for speaker in ids_of[nick]]

    rows = connection.execute(_STORED, {"keys": keys, "earliest": span[0], "latest": span[1], **where}).all()
    known = {}
    for exactly in (True, False):  # match equal times first, then close ones
        rows = [row for row in rows if row.id not in claimed]
        for row in rows:
            indexes = waiting[nick_of[row.speaker], row.digest]
            likely = (i for i in indexes if not exactly or messages[i].time == row.time)
            if (found := next((i for i in likely if _same_line(source, messages[i], row)), None)) is not None:
                indexes.remove(found)
                known[found] = row.id
                claimed.add(row.id)
    return known


def _erasures(
    connection: Connection, brain: int, messages: Sequence[Message], digests: Sequence[int]
) -> dict[int, set[int | None]]:
    """Map each erased message's index to the numbers of its erasures. None means that it can never be restored."""
    rows = defaultdict(list)
    for row in connection.execute(_ERASED, {"brain": brain, "digests": digests}):
        rows[row.nick_digest, row.digest].append(row)
    nicks = {nick: nick_digest(nick) for nick in {message.speaker.nick for message in messages}}
    return {
        index: found
        for index, message in enumerate(messages)
        if (suspects := rows.get((nicks[message.speaker.nick], digests[index])))
        and (found := {row.erasure for row in suspects if _same_time(message, row, TIME_ZONES)})
    }


def _same_line(source: Source, message: Message, row: Row[Any]) -> bool:
    if source.live:
        on_time = row.live and row.channel == source.place.channel and _same_time(message, row, _ECHO)
    else:
        # The files of one import share a time zone, so within an import the same text hours later is a new line.
        may_be_shifted = row.live or (row.run != source.run and len(row.text) >= _DISTINCTIVE)
        on_time = _same_time(message, row, TIME_ZONES if may_be_shifted else _CLOCK_ERROR)
    return bool(
        on_time
        and message.action == row.action
        and (message.text == row.text or _essence(message.text) == _essence(row.text))
    )


def _same_time(message: Message, row: Row[Any], slack: int) -> bool:
    """Whether the times agree within `slack` seconds. Without dates, compare the times of day, if both have one."""
    if message.time is not None and row.time is not None:
        return bool(abs(message.time - row.time) <= slack)
    return message.clock is None or row.clock is None or bool(abs(message.clock - row.clock) <= 1)

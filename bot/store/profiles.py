"""Keeping each brain's profile between replies, since it takes as long to make as ten of them."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection, Engine, func, select

from ..markov.corpus import Numbers
from ..markov.reply.profile import Profile
from ..markov.reply.values import Line
from .bulk import among
from .tables import lines

Sample = tuple[Sequence[Line], Sequence[tuple[str, Line]]]

_GROWTH = 1.1  # of a brain, from which its profile is made again
_SECONDS = 6 * 3600  # an import may add links and no line
_KEPT_LINES = 150_000  # that the profiles of one database were made from, at about 200 bytes each

_STORED = select(func.count()).where(among(lines.c.id, "ids"))


class _Entry(NamedTuple):
    profile: Profile
    ids: Numbers  # of the lines that it was made from
    size: int
    erasure: int | None
    made: float


# By database, and then by brain and hidden speakers, the least lately used first.
_entries: WeakKeyDictionary[Engine, dict[object, _Entry]] = WeakKeyDictionary()
_lock = threading.Lock()


def current(
    connection: Connection,
    brain: int,
    hidden: frozenset[int],
    size: int,
    erasure: int | None,
    sample: Callable[[], Sample],
) -> Profile:
    """One that owes nothing to an erased line. `erasure` changes whenever the brain loses any."""
    with _lock:
        entries = _entries.setdefault(connection.engine, {})
        entry = entries.pop((brain, hidden), None)
    if entry and (size > entry.size * _GROWTH or time.monotonic() > entry.made + _SECONDS):
        entry = None
    if entry and entry.erasure != erasure:
        is_whole = connection.scalar(_STORED, {"ids": entry.ids.tolist()}) == len(entry.ids)
        entry = entry._replace(erasure=erasure) if is_whole else None
    if not entry:
        runs, questions = sample()
        ids = np.array(
            [*{line.id for line in runs}.union(*((line.id, line.reply_to) for _, line in questions))], np.int64
        )
        entry = _Entry(Profile(runs, questions), ids, size, erasure, time.monotonic())
    with _lock:
        entries[brain, hidden] = entry
        while sum(len(each.ids) for each in entries.values()) > _KEPT_LINES:
            del entries[next(iter(entries))]
    return entry.profile

"""Sampling a brain for its profile, and keeping that between replies, since it takes as long to make as ten of them."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection, Engine, bindparam, func, or_, select

from ..markov.corpus import Numbers
from ..markov.reply.profile import Profile
from ..markov.reply.punctuation import QUESTION_MARKS
from ..markov.reply.values import Line
from .bulk import among, joined, numbers
from .links import asked, exchange
from .tables import bigrams, lines

_RUNS, _RUN = 20, 1000  # of lines, from all through the brain: within a run, most answers come with their messages
_SEARCHED = 200_000  # of the newest lines, for short questions
_QUESTION = 45  # characters

_GROWTH = 1.1  # of a brain, from which its profile is made again
_SECONDS = 6 * 3600  # an import may add links and no line
_KEPT_LINES = 150_000  # that the profiles of one database were made from

_ALL = select(joined(bigrams.c.line)).where(bigrams.c.first == bindparam("edge"))
_QUESTIONS = (
    select(asked.c.text, *lines.c["id", "text", "action", "reply_to", "speaker"])
    .select_from(exchange)
    .where(lines.c.id >= bindparam("since"), lines.c.brain == bindparam("brain"))
    .where(func.length(lines.c.text) <= _QUESTION, or_(*(lines.c.text.endswith(mark) for mark in QUESTION_MARKS)))
    .order_by(lines.c.id)
)
_STORED = select(func.count()).where(among(lines.c.id, "ids"))


class Subject(NamedTuple):
    brain: int
    edge: int  # the id of its word
    hidden: frozenset[int]  # speakers


class _Entry(NamedTuple):
    profile: Profile
    ids: Numbers  # of the lines that it was made from
    size: int
    revision: int
    made: float


_entries: WeakKeyDictionary[Engine, dict[Subject, _Entry]] = WeakKeyDictionary()  # the least lately used first
_lock = threading.Lock()


def current(
    connection: Connection, subject: Subject, size: int, revision: int, read: Callable[[Sequence[int]], list[Line]]
) -> Profile:
    """One that owes nothing to an erased line. `revision` rises with every erasure."""
    with _lock:
        entries = _entries.setdefault(connection.engine, {})
        entry = entries.pop(subject, None)
    if entry and (size > entry.size * _GROWTH or time.monotonic() > entry.made + _SECONDS):
        entry = None
    if entry and entry.revision != revision:
        is_whole = connection.scalar(_STORED, {"ids": entry.ids.tolist()}) == len(entry.ids)
        entry = entry._replace(revision=revision) if is_whole else None
    entry = entry or _Entry(*_make(connection, subject, read), size, revision, time.monotonic())
    with _lock:
        entries[subject] = entry
        while sum(len(each.ids) for each in entries.values()) > _KEPT_LINES:
            del entries[next(iter(entries))]
    return entry.profile


def _make(
    connection: Connection, subject: Subject, read: Callable[[Sequence[int]], list[Line]]
) -> tuple[Profile, Numbers]:
    ids = np.sort(numbers(connection.scalar(_ALL, {"edge": subject.edge})))
    runs = [line for run in np.array_split(ids, _RUNS) for line in read(run[:_RUN].tolist()) if not line.to_bot]
    questions = []
    if len(ids) > _RUNS * _RUN:
        rows = connection.execute(_QUESTIONS, {"since": int(ids[-_SEARCHED:][0]), "brain": subject.brain}).all()
        questions = [(message, Line(*line)) for message, *line, speaker in rows if speaker not in subject.hidden]
    used = {line.id for line in runs}.union(*((line.id, line.reply_to) for _, line in questions))
    return Profile(runs, questions), np.array(list(used), np.int64)

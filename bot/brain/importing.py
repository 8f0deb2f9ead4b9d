"""Storing one import in a brain. Its files are numbered, and each file arrives in batches."""

import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from ..errors import BletherError
from ..filters.input import InputFilter
from ..filters.own_lines import OwnLines
from ..markov.corpus import Corpus
from ..message import Message
from ..store.database import Connection, Database
from ..store.duplicates import Deduplicator
from ..store.forgetting import ErasureKind, list_erasures, restorable_from
from ..store.learning import (
    ERASED,
    FILE_REACH,
    LineIds,
    Outcome,
    Part,
    checksums_since,
    find_duplicates,
    latest_ids,
    learn,
)
from ..store.sources import Source
from .brain import Brain

__all__ = ["ERASED", "Import"]

_LONGEST_TRANSACTION = 5  # seconds


class Import:
    def __init__(self, brain: Brain, name: str = "", restore: int | None = None) -> None:
        """`restore` is the number of an earlier erasure. If it is given, only the lines erased then are imported."""
        if restore:
            check_restorable(brain.database, restore, brain.name)
        self._restore = restore
        self.database, self._policy = brain.database, brain.policy
        self._source = Source(
            brain.policy.place, False, name, int(time.time()), secrets.token_hex(8), brain.policy.retention
        )
        self._files: dict[int, tuple[Deduplicator, LineIds]] = {}
        self._transaction, self._deadline = ExitStack(), 0.0
        self._connection: Connection | None = None
        with self.database.reading() as connection:
            self._own_lines = OwnLines(checksums_since(connection).values())

    def input_filter(self) -> InputFilter:
        """Return a new filter. Each file needs its own, since a filter remembers earlier lines."""
        return InputFilter(self._policy, self._own_lines)

    def store(self, files: Mapping[int, Sequence[Message]], corpus: Corpus) -> Outcome:
        """Store a batch. Nothing is kept until `commit`, and a failure undoes everything since the last commit."""
        with self._transaction as transaction:
            connection, self._connection = self._connection, None
            if connection is None:
                connection = transaction.enter_context(self.database.writing())
                self._deadline = time.monotonic() + _LONGEST_TRANSACTION
            outcome = learn(connection, self._source, self._parts(files), corpus)
            self._transaction, self._connection = transaction.pop_all(), connection
        return outcome

    def should_commit(self) -> bool:
        """Whether time is up or another writer is waiting. Commits are rare, since each rewrites most of `bigrams`."""
        return time.monotonic() > self._deadline or self.database.is_awaited()

    def commit(self) -> None:
        self._connection = None
        self._transaction.close()

    def preview(self, file: int, messages: Sequence[Message]) -> list[str | None]:
        """Return the reason why each message would be skipped, or None where it would be stored."""
        with self.database.reading() as connection:
            known = find_duplicates(connection, self._policy.place, *self._parts({file: messages}))
        return [known.get(index) for index in range(len(messages))]

    def _parts(self, files: Mapping[int, Sequence[Message]]) -> list[Part]:
        earlier = {file: self._files.get(file) or (Deduplicator(self._restore), {}) for file in files}
        self._files = {file: (each, latest_ids(ids, FILE_REACH)) for file, (each, ids) in earlier.items()}
        return [Part(each, files[file], ids) for file, (each, ids) in self._files.items()]


def check_restorable(database: Database, number: int, brain: str) -> None:
    with database.reading() as connection:
        kinds = {each.number: ErasureKind(each.kind) for each in list_erasures(connection)}
        brains = restorable_from(connection, number)
    if number not in kinds:
        raise BletherError(f"there is no erasure {number}; `blether erasures` lists them")
    if not (kinds[number].is_restorable or kinds[number].is_final):
        raise BletherError(f"erasure {number} keeps no line out of an import; leave out --restore")
    if not brains:
        raise BletherError(f"the lines of erasure {number} never come back: their authors or moderators erased them")
    if brain not in brains:
        raise BletherError(f"erasure {number} took nothing from {brain}; give --channel as one of: {', '.join(brains)}")

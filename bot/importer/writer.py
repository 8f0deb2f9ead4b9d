"""Storing an import's batches in a second process, so that reading and storing each have a core."""

import multiprocessing
import signal
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from multiprocessing.connection import Connection as Pipe
from typing import Any, NamedTuple, Self

from ..brain.importing import Import
from ..errors import StoreError
from ..markov.corpus import Corpus, encode
from ..message import Message


class Stored(NamedTuple):
    learned: Counter[str]  # by nick
    skipped: Counter[str]  # by reason


class _Batch(NamedTuple):
    files: dict[int, list[tuple[Any, ...]]]  # each file's messages as columns, which pickle many times faster
    corpus: Corpus


class Writer:
    """The process ends when its pipe closes, so it cannot outlive an import that is killed by more than a batch."""

    def __init__(self, target: Import, on_stored: Callable[[Stored], None]) -> None:
        self._import, self._on_stored = target, on_stored
        self._busy = False

    def __enter__(self) -> Self:
        self._import.database.close()  # no connection may be carried across a fork; each side opens new ones
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=self._serve, args=(theirs,))
        self._process.start()
        theirs.close()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._collect()
        finally:
            self._pipe.close()
            self._process.join()

    def store(self, files: Mapping[int, Sequence[Message]]) -> None:
        """Hand over some messages, by the number of their file, once the last batch is stored."""
        columns = {number: list(zip(*messages, strict=True)) for number, messages in files.items() if messages}
        batch = _Batch(columns, encode(message.text for messages in files.values() for message in messages))
        self._collect()
        self._pipe.send(batch)
        self._busy = True

    def _collect(self) -> None:
        if not self._busy:
            return
        try:
            outcome = self._pipe.recv()
        except EOFError:
            outcome = StoreError("the process that stores the lines has died; import again to add the rest")
        self._busy = False
        if isinstance(outcome, StoreError):
            raise outcome
        self._on_stored(outcome)

    def _serve(self, pipe: Pipe) -> None:
        self._pipe.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the batch is finished, so that the summary is true
        with self._import.database, suppress(EOFError, OSError):
            while True:
                batch = pipe.recv()
                try:
                    pipe.send(self._store(batch))
                except StoreError as error:
                    pipe.send(error)

    def _store(self, batch: _Batch) -> Stored:
        files = {
            number: list(map(tuple.__new__, repeat(Message), zip(*columns, strict=True)))
            for number, columns in batch.files.items()
        }
        outcome = self._import.store(files, batch.corpus)
        return Stored(Counter([message.speaker.nick for message in outcome.learned]), outcome.skipped)

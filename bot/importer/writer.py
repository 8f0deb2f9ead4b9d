"""Storing an import's batches in a second process, so that reading and storing each have a CPU core."""

import multiprocessing
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection as Pipe
from typing import Any, NamedTuple, Self

from ..brain.importing import Import
from ..errors import StoreError
from ..markov.corpus import Corpus, encode
from ..message import Message

_POLL_SECONDS = 0.01  # While it waits for a batch, the writer checks this often whether it should commit.


class Stored(NamedTuple):
    learned: Counter[str]  # by nick
    skipped: Counter[str]  # by reason


class _Batch(NamedTuple):
    files: dict[int, list[tuple[Any, ...]]]  # each file's messages as columns, which pickle many times faster
    corpus: Corpus | None


class _Interrupts:
    """Delays Ctrl-C while a batch is handed over or counted, so that the summary matches what was stored."""

    def __init__(self) -> None:
        self._held = self.pending = False
        is_main = threading.current_thread() is threading.main_thread()
        self._applies = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def catch(self) -> None:
        if self._applies:
            signal.signal(signal.SIGINT, self._on_signal)

    def hold(self) -> None:
        self._held = True

    def release(self) -> None:
        self._held = False
        if self.pending:
            self._on_signal()

    def restore(self) -> None:
        if self._applies:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        self.release()

    def _on_signal(self, *_: object) -> None:
        self.pending = self._held
        if not self._held:
            self._held = True  # A second Ctrl-C must not interrupt the cleanup.
            raise KeyboardInterrupt


class Writer:
    """Runs the writing process, which ends when its pipe closes, so a killed import stores at most one more batch."""

    def __init__(self, target: Import, on_stored: Callable[[Stored], None]) -> None:
        self._import, self._on_stored = target, on_stored
        self._busy = self._failed = False
        self._interrupts = _Interrupts()

    def __enter__(self) -> Self:
        self._import.database.close()  # A connection must not cross a fork, so each process opens its own.
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=self._serve, args=(theirs,))
        self._interrupts.catch()
        self._process.start()
        theirs.close()
        return self

    def __exit__(self, *_: object) -> None:
        self._interrupts.hold()
        try:
            self._collect()
            if not self._failed:
                self._send(None)
                self._collect()
        finally:
            self._pipe.close()
            self._process.join()
            self._interrupts.restore()

    def store(self, files: Mapping[int, Sequence[Message]]) -> None:
        """Wait until the previous batch is stored, then hand over these messages, which are keyed by file number."""
        columns = {number: list(zip(*messages, strict=True)) for number, messages in files.items() if messages}
        # If the writer is still busy, tokenise the batch here instead of waiting idly.
        is_ahead = self._busy and not self._pipe.poll()
        batch = _Batch(columns, _encoded(files) if is_ahead else None)
        self._interrupts.hold()
        self._collect()
        if not self._interrupts.pending:
            self._send(batch)
        self._interrupts.release()

    def _send(self, batch: _Batch | None) -> None:
        """Send a batch, or None to ask the writing process to commit everything."""
        with self._noticing_failure():
            self._pipe.send(batch)
        self._busy = True

    def _collect(self) -> None:
        if not self._busy:
            return
        self._busy = False
        with self._noticing_failure():
            for outcome in self._pipe.recv():
                if isinstance(outcome, StoreError):
                    raise outcome
                self._on_stored(outcome)

    @contextmanager
    def _noticing_failure(self) -> Iterator[None]:
        self._failed = True
        try:
            yield
        except (EOFError, OSError):
            raise StoreError("the process that stores the lines has died; import again to add the rest") from None
        self._failed = False

    def _serve(self, pipe: Pipe) -> None:
        self._pipe.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, finish the batch so that it can be counted.
        with self._import.database, suppress(EOFError, OSError, StoreError):
            committed: list[Stored] = []
            try:
                self._answer(pipe, committed)
            except StoreError as error:
                pipe.send([*committed, error])
                pipe.recv()  # Keep the pipe open: the parent may send another batch before it sees the error.
            finally:
                self._import.commit()

    def _answer(self, pipe: Pipe, committed: list[Stored]) -> None:
        """Store each batch that arrives, and reply with the counts of the batches committed since the last reply."""
        pending: list[Stored] = []
        while True:
            while pending and not pipe.poll(_POLL_SECONDS):
                if self._import.should_commit():
                    self._commit(pending, committed)
            if batch := pipe.recv():
                pending.append(self._store(batch))
            if not batch or self._import.should_commit():
                self._commit(pending, committed)
            pipe.send(committed)
            committed.clear()

    def _commit(self, pending: list[Stored], committed: list[Stored]) -> None:
        self._import.commit()
        committed.extend(pending)
        pending.clear()

    def _store(self, batch: _Batch) -> Stored:
        files = {number: list(map(Message, *columns)) for number, columns in batch.files.items()}
        outcome = self._import.store(files, batch.corpus or _encoded(files))
        return Stored(Counter([message.speaker.nick for message in outcome.learned]), outcome.skipped)


def _encoded(files: Mapping[int, Sequence[Message]]) -> Corpus:
    return encode(message.text for messages in files.values() for message in messages)

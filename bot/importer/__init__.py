"""Importing logs into a brain. Lines pass the input filter, and each batch is stored while the next is read."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice

from ..admin.exporting import take_over
from ..brain import Brain
from ..brain.importing import Import
from ..errors import LogError
from ..logs.databases import brain_kind
from ..logs.options import Options
from ..logs.reader import read
from ..logs.source import LogFile
from ..message import Message
from .bridges import Bridges
from .writer import Stored, Writer

# Batch sizes are in bytes. Small batches let the writing process start early. In a large brain every batch touches
# many database pages, so batches grow with the brain. The cap limits how long a running bot waits for the write lock.
_FIRST_BATCH, _LARGEST_BATCH = 900_000, 2_600_000
_GROWTH = 4  # bytes added to a batch for each line in the brain
_LINE_COST = 40  # Apart from its text, each line costs as much work and memory as this many bytes of text.
_TALKERS = 20_000  # Only this many of the most talkative nicks are counted, to bound memory.
_STEP = 1000  # lines that are read and filtered at a time

Verdict = tuple[Message, Message | str]  # the line as read, and its learned form or the reason for skipping it
# A progress display, which yields its update function. It may start a thread, so enter it only after Writer has forked.
Progress = AbstractContextManager[Callable[[LogFile], None]]


@dataclass
class Summary:
    formats: Counter[str] = field(default_factory=Counter)  # files by format
    learned: int = 0
    talkers: Counter[str] = field(default_factory=Counter)  # lines by nick
    skipped: Counter[str] = field(default_factory=Counter)  # lines by reason
    bridges: Counter[str] = field(default_factory=Counter)  # relayed lines by the bridge's nick
    opt_outs: int = 0  # new opt-outs that were copied from an export
    refusals: list[str] = field(default_factory=list)


class Importer:
    def __init__(self, brain: Brain, logs: Sequence[LogFile], options: Options, restore: int | None = None) -> None:
        self._import, self._logs = Import(brain, _name(logs), restore), logs
        self._options = options._replace(target=(brain.policy.network.name, brain.policy.settings.name))
        self._restoring = restore is not None
        self._lines_before = brain.stats().lines
        self.summary = Summary()
        self._bridges = Bridges(self.summary.bridges)

    def preview(self) -> Iterator[tuple[Message, str | None]]:
        """Yield each line as it was read, with the reason why it would be skipped, or None."""
        for number, log in enumerate(self._logs):
            for verdicts in self._screen(log):
                reasons = iter(
                    self._import.preview(number, [line for _, line in verdicts if not isinstance(line, str)])
                )
                yield from ((message, line if isinstance(line, str) else next(reasons)) for message, line in verdicts)

    def learn(self, progress: Progress) -> None:
        if not self._restoring:  # With --restore the file is a backup, so its opt-outs are out of date.
            self._options = self._options._replace(on_opt_outs=self._take_over)
        with Writer(self._import, self._count) as writer, progress as on_progress:
            for batch in self._batches(on_progress):
                writer.store(batch)

    def _take_over(self, opt_outs: object) -> None:
        self.summary.opt_outs += take_over(self._import.database, self._options.target[0], opt_outs)

    def _count(self, stored: Stored) -> None:
        self.summary.learned += stored.learned.total()
        self.summary.talkers.update(stored.learned)
        if len(self.summary.talkers) > 2 * _TALKERS:
            self.summary.talkers = Counter(dict(self.summary.talkers.most_common(_TALKERS)))
        self.summary.skipped.update(stored.skipped)

    def _batches(self, on_progress: Callable[[LogFile], None]) -> Iterator[dict[int, list[Message]]]:
        batch: dict[int, list[Message]] = {}
        size, lines = 0, self._lines_before
        for number, log in enumerate(self._logs):
            for verdicts in self._screen(log):
                passed = [line for _, line in verdicts if not isinstance(line, str)]
                self.summary.skipped.update([line for _, line in verdicts if isinstance(line, str)])
                batch.setdefault(number, []).extend(passed)
                size, lines = size + _weight(passed), lines + len(passed)
                on_progress(log)
                if size >= min(_FIRST_BATCH + _GROWTH * lines, _LARGEST_BATCH):
                    yield batch
                    batch, size = {}, 0
        if size:
            yield batch

    def _screen(self, log: LogFile) -> Iterator[Sequence[Verdict]]:
        input_filter = self._import.input_filter()
        messages = self._read(log)
        while some := list(islice(messages, _STEP)):
            some = self._bridges.attribute(some, input_filter.refusal)
            yield [(message, input_filter.screen(message)) for message in map(input_filter.attribute, some)]

    def _read(self, log: LogFile) -> Iterator[Message]:
        """Yield a file's messages. An error is noted in the summary, and ends this file but not the import."""
        try:
            reading = read(log, self._options, self.summary.skipped)
            self.summary.formats[reading.format] += 1
            yield from reading.messages
        except LogError as error:
            self.summary.refusals.append(str(error))


def _name(logs: Sequence[LogFile]) -> str:
    """Describe the files for `blether imports`."""
    name = logs[0].name + (f" and {len(logs) - 1} more" if logs[1:] else "")
    kinds = {brain_kind(log.path) for log in logs if log.path and log.is_database()}
    return name + "".join(f" ({kind}: nobody's lines)" for kind in sorted(filter(None, kinds)))


def _weight(lines: Sequence[Message]) -> int:
    """Estimate the cost of storing lines, in bytes. A word counts as at least four bytes, since each word is a row."""
    text = "".join([line.text for line in lines]).encode()
    return max(len(text), 4 * text.count(b" ")) + _LINE_COST * len(lines)

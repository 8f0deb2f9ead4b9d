"""Logs into a brain: each line passes the learning rules, and is stored in a batch while the next ones are read."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from bot.chat.echoes import Echoes
from bot.chat.policy import Policy
from bot.chat.rules import Rules
from bot.config.settings import Channel, Network
from bot.errors import LogError
from bot.logs.files import LogFile
from bot.logs.reader import Options, read
from bot.message import Message
from bot.store import said
from bot.store.database import Database
from bot.store.duplicates import Sieve
from bot.store.learning import KNOWN, Part, foresee, learn
from bot.store.sources import Source

# A batch is large enough to be stored fast, and small enough that a running bot waits under a second for its turn.
_BATCH_LINES = 48_000
_BATCH_BYTES = 2_500_000
_STEP = 1000  # lines read between looks at the batch

Verdict = tuple[Message, Message | str]  # a line as it was read, and as it is learned or why it is not


@dataclass
class Summary:
    formats: Counter[str] = field(default_factory=Counter)  # files by format
    learned: Counter[str] = field(default_factory=Counter)  # lines by nick
    skipped: Counter[str] = field(default_factory=Counter)  # lines by reason
    refusals: list[str] = field(default_factory=list)


class Importer:
    def __init__(self, database: Database, network: Network, channel: Channel, options: Options) -> None:
        self._database, self._options = database, options
        with database.reading() as connection:
            self._policy = Policy.load(connection, network, channel)
            self._echoes = Echoes(said.since(connection).values())
        self.summary = Summary()

    def preview(self, logs: Sequence[LogFile]) -> Iterator[tuple[Message, str | None]]:
        """Each line as it was read, and why it would not be learned."""
        for log in logs:
            sieve = Sieve()
            for verdicts in self._screen(log):
                passed = [line for _, line in verdicts if not isinstance(line, str)]
                with self._database.reading() as connection:
                    known = foresee(connection, self._policy.place, Part(sieve, passed))
                reasons = (KNOWN if index in known else None for index in range(len(passed)))
                yield from ((message, line if isinstance(line, str) else next(reasons)) for message, line in verdicts)

    def learn(self, logs: Sequence[LogFile], name: str, on_progress: Callable[[LogFile], None]) -> None:
        source = Source(self._policy.place, False, name, int(time.time()), secrets.token_hex(8))
        storing: Future[None] | None = None
        skipped: Counter[str] = Counter()  # the writer's own, since the reader counts too
        try:
            with ThreadPoolExecutor(1) as writer:
                for batch in self._batches(logs, on_progress):
                    if storing:
                        storing.result()
                    storing = writer.submit(self._store, source, batch, skipped)
                if storing:
                    storing.result()
        finally:
            self.summary.skipped += skipped

    def _store(self, source: Source, batch: list[Part], skipped: Counter[str]) -> None:
        with self._database.writing() as connection:
            outcome = learn(connection, source, batch)
        self.summary.learned.update(message.speaker.nick for message in outcome.learned)
        skipped += outcome.skipped

    def _batches(self, logs: Sequence[LogFile], on_progress: Callable[[LogFile], None]) -> Iterator[list[Part]]:
        batch: dict[Sieve, list[Message]] = {}
        lines = size = 0
        for log in logs:
            sieve = Sieve()
            for verdicts in self._screen(log):
                passed = [line for _, line in verdicts if not isinstance(line, str)]
                self.summary.skipped.update(line for _, line in verdicts if isinstance(line, str))
                batch.setdefault(sieve, []).extend(passed)
                lines += len(passed)
                size += len("".join([line.text for line in passed]).encode())
                on_progress(log)
                if lines >= _BATCH_LINES or size >= _BATCH_BYTES:
                    yield [Part(*part) for part in batch.items()]
                    batch, lines, size = {}, 0, 0
        if lines:
            yield [Part(*part) for part in batch.items()]

    def _screen(self, log: LogFile) -> Iterator[Sequence[Verdict]]:
        """A file that cannot be read is noted, and does not stop the others."""
        rules = Rules(self._policy, self._echoes)
        try:
            reading = read(log, self._options, self.summary.skipped)
            self.summary.formats[reading.format] += 1
            messages = map(rules.attribute, reading.messages)
            while verdicts := [(message, rules.screen(message)) for message in islice(messages, _STEP)]:
                yield verdicts
        except LogError as error:
            self.summary.refusals.append(str(error))

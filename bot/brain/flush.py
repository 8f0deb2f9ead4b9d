"""The one transaction that stores what was heard live, and reads what other processes have changed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..message import Message
from ..store import directives, forgetting, reply_checksums
from ..store.database import Database
from ..store.directives import Directive
from ..store.duplicates import Deduplicator
from ..store.learning import Part, learn
from ..store.sources import Place, Source


@dataclass
class Batch:
    lines: dict[Place, list[Message]] = field(default_factory=lambda: defaultdict(list))
    directives: dict[Directive, bool] = field(default_factory=dict)  # True to set, False to lift
    checksums: list[int] = field(default_factory=list)  # of replies
    size: int = 0  # lines

    def __bool__(self) -> bool:
        return bool(self.size or self.directives or self.checksums)

    def add(self, place: Place, message: Message) -> None:
        self.lines[place].append(message)
        self.size += 1

    def extend(self, later: "Batch") -> None:
        for place, messages in later.lines.items():
            self.lines[place] += messages
        self.directives.update(later.directives)
        self.checksums += later.checksums
        self.size += later.size


class Position(NamedTuple):
    """How far the database's changes have been read."""

    revision: int = -1
    checksum: int = 0


class FlushResult(NamedTuple):
    position: Position
    directives: list[Directive] | None  # all of them, if any may have changed
    erased_from: list[str]  # brains
    checksums: list[int]
    learned: int
    skipped: Counter[str]


def flush(database: Database, batch: Batch, position: Position, run: str, now: int) -> FlushResult:
    learned, skipped = 0, Counter[str]()
    with (database.writing if batch else database.reading)() as connection:
        # Apply opt-ins, then lines, then opt-outs, so that accepted lines are not rejected.
        if lifted := [each for each, is_set in batch.directives.items() if not is_set]:
            directives.change(connection, remove=lifted)
        for place, messages in batch.lines.items():
            outcome = learn(connection, Source(place, True, "", now, run), [Part(Deduplicator(), messages)])
            learned += len(outcome.learned)
            skipped += outcome.skipped
        if added := [each for each, is_set in batch.directives.items() if is_set]:
            directives.change(connection, add=added)
        if batch.checksums:
            reply_checksums.add(connection, batch.checksums)

        revision = directives.revision(connection)
        changed = revision != position.revision
        current = directives.load(connection) if changed else None
        erased_from = forgetting.erased_since(connection, position.revision) if changed else []
        checksums = reply_checksums.since(connection, position.checksum)
    position = Position(revision, max(checksums, default=position.checksum))
    return FlushResult(position, current, erased_from, list(checksums.values()), learned, skipped)

"""The one transaction that stores what was heard live, and reads what other processes have changed."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..message import Deletion, Message
from ..store import directives, forgetting, links, opt_outs, reply_checksums
from ..store.database import Database
from ..store.directives import Directive
from ..store.duplicates import Deduplicator
from ..store.learning import Part, learn
from ..store.sources import Place, Source
from .deletions import erase_deleted
from .policy import Policy
from .renaming import forwarding


@dataclass
class Batch:
    lines: dict[Place, list[Message]] = field(default_factory=lambda: defaultdict(list))
    directives: dict[Directive, bool] = field(default_factory=dict)  # True to set, False to lift
    checksums: list[int] = field(default_factory=list)  # of replies
    deletions: list[tuple[Place, Deletion]] = field(default_factory=list)  # of lines that are stored already
    spare: list[Directive] = field(default_factory=list)  # to be lifted, unless their nick has lines
    retentions: dict[Place, int | None] = field(default_factory=dict)
    size: int = 0  # lines

    def __bool__(self) -> bool:
        return bool(self.size or self.directives or self.checksums or self.deletions or self.spare)

    @property
    def networks(self) -> set[str]:
        return {place.network for place in self.lines} | {each.network for each in self.directives}

    def add(self, policy: Policy, message: Message) -> None:
        self.lines[policy.place].append(message)
        self.retentions[policy.place] = policy.retention
        self.size += 1

    def delete(self, place: Place, deletion: Deletion) -> None:
        self.deletions.append((place, deletion))
        if messages := self.lines.get(place):
            self.lines[place] = [message for message in messages if not deletion.covers(message)]
            self.size -= len(messages) - len(self.lines[place])

    def extend(self, later: "Batch") -> None:
        for place, deletion in later.deletions:
            self.delete(place, deletion)
        for place, messages in later.lines.items():
            self.lines[place] += messages
        self.directives.update(later.directives)
        self.checksums += later.checksums
        self.retentions.update(later.retentions)
        self.spare += later.spare
        self.size += later.size


class Position(NamedTuple):
    """How far the database has been read and written."""

    revision: int = -1
    checksum: int = 0
    line_ids: Mapping[Place, links.LineIds] = {}  # of what was stored lately, which the next lines may answer


class FlushResult(NamedTuple):
    position: Position
    directives: list[Directive] | None  # all of them, if any may have changed
    erased_from: list[str]  # brains with lines newly erased or hidden, apart from what the batch deleted
    deleted: set[int]  # lines
    checksums: list[int]
    learned: int
    skipped: Counter[str]


def flush(database: Database, batch: Batch, position: Position, run: str, now: int) -> FlushResult:
    learned, skipped, line_ids = 0, Counter[str](), dict(position.line_ids)
    with (database.writing if batch else database.reading)() as connection:
        # Ask before deleting: these lines are known one by one, so there is no need to drop all text for them.
        stale = directives.revision(connection) != position.revision
        erased_from = forgetting.erased_since(connection, position.revision) if stale else []
        deleted = erase_deleted(connection, batch.deletions)
        with forwarding(connection, batch.networks):
            # Apply opt-ins, then lines, then opt-outs, so that accepted lines are not rejected.
            if lifted := [each for each, is_set in batch.directives.items() if not is_set]:
                opt_outs.remove(connection, lifted)
            for place, messages in batch.lines.items():
                ids = line_ids[place] = links.latest(line_ids.get(place, {}), links.LIVE_REACH)
                source = Source(place, True, "", now, run, batch.retentions.get(place))
                outcome = learn(connection, source, [Part(Deduplicator(), messages, ids)])
                learned += len(outcome.learned)
                skipped += outcome.skipped
            if added := [each for each, is_set in batch.directives.items() if is_set]:
                erased_from += opt_outs.add(connection, added)
            if batch.spare:
                opt_outs.remove_unused(connection, batch.spare)
        if batch.checksums:
            reply_checksums.add(connection, batch.checksums)

        revision = directives.revision(connection)
        current = directives.load(connection) if stale or batch.directives or batch.spare else None
        checksums = reply_checksums.since(connection, position.checksum)
    position = Position(revision, max(checksums, default=position.checksum), line_ids)
    return FlushResult(position, current, erased_from, deleted, list(checksums.values()), learned, skipped)

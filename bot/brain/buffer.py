"""Lines and directives that wait to be stored, and the transaction that stores them."""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ..consent.people import ACCOUNT
from ..consent.snapshot import DirectiveCache
from ..directives import Directive
from ..errors import StoreError
from ..filters.own_lines import OwnLines
from ..message import Deletion, Message, learned_forms
from ..policy import Policy
from ..store import directives, forgetting, speakers
from ..store.database import Connection, Database
from ..store.duplicates import Deduplicator
from ..store.forgetting import Cause, ErasureKind, Selection
from ..store.learning import (
    KEPT_CHECKSUMS,
    LIVE_REACH,
    LineIds,
    Part,
    add_checksums,
    checksums_since,
    latest_ids,
    learn,
)
from ..store.renaming import following_redirects
from ..store.sources import Place, Source


@dataclass
class Batch:
    lines: dict[Place, list[Message]] = field(default_factory=lambda: defaultdict(list))
    directives: dict[Directive, bool] = field(default_factory=dict)  # True to add the directive, False to remove it
    checksums: list[int] = field(default_factory=list)  # of the bot's replies, to recognise them if repeated
    deletions: list[tuple[Place, Deletion]] = field(default_factory=list)  # to apply to the lines already stored
    spare: dict[Directive, str] = field(default_factory=dict)  # to remove, unless the given nick has stored lines
    retentions: dict[Place, int | None] = field(default_factory=dict)
    size: int = 0  # the number of lines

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
        self.spare.update(later.spare)
        self.size += later.size


class Position(NamedTuple):
    """What a process saw at its last flush, so that the next flush reads only what has changed since."""

    revision: int = -1  # the database's counter of erasures and directive changes
    checksum: int = 0  # the row number of the last reply checksum that was read
    line_ids: Mapping[Place, LineIds] = {}  # recent lines' row ids by message id, to link answers to them


class FlushResult(NamedTuple):
    position: Position
    directives: list[Directive] | None  # every stored directive, or None if none has changed
    erased_from: list[str]  # brains with lines newly erased or hidden, apart from what the batch deleted
    deleted: set[int]  # the ids of the lines that the batch's deletions erased
    checksums: list[int]
    learned: int
    skipped: Counter[str]


class Buffer:
    """One process's unwritten lines, and its cache of directives and reply checksums. Its `Brain`s all share it."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database, self.clock = database, clock
        self.directives, self.own_lines = DirectiveCache(), OwnLines()
        self.learned = 0
        self.skipped: Counter[str] = Counter()
        self._waiting, self._position, self._run = Batch(), Position(), secrets.token_hex(8)
        self._revision = -1  # the database's change counter when `read_directives` last loaded the directives

    def learn(self, policy: Policy, message: Message) -> None:
        self._waiting.add(policy, message)

    def note_own_line(self, text: str, *, quote: bool = False) -> None:
        self._waiting.checksums += self.own_lines.add(text, quote=quote)
        del self._waiting.checksums[:-KEPT_CHECKSUMS]

    def read_directives(self) -> None:
        """Read the directives again if they have changed. This writes nothing."""
        with self.database.reading() as connection:
            if (revision := directives.revision(connection)) != self._revision:
                self.directives.update(self._waiting.directives, directives.load(connection))
                self._revision = revision

    def store(self) -> int:
        """Store what is waiting, on this thread, and return how many lines were new. A failure drops the lines."""
        batch, self._waiting = self._waiting, Batch(checksums=self._waiting.checksums)
        result = flush(self.database, batch, self._position, self._run, int(self.clock()))
        self._waiting = Batch()
        self._take_in(result)
        return result.learned

    def save_own_lines(self) -> None:
        """Store the checksums of recent replies. Failure is ignored, so that a read-only database can still reply."""
        if self._waiting.checksums:
            with suppress(StoreError), self.database.writing() as connection:
                add_checksums(connection, self._waiting.checksums)
            self._waiting.checksums.clear()

    def _take_in(self, result: FlushResult) -> None:
        self._position = result.position
        self.learned += result.learned
        self.skipped += result.skipped
        self.own_lines.update(result.checksums)
        if result.directives is not None:
            self.directives.update(self._waiting.directives, result.directives)


def flush(database: Database, batch: Batch, position: Position, run: str, now: int) -> FlushResult:
    learned, skipped, line_ids = 0, Counter[str](), dict(position.line_ids)
    with (database.writing if batch else database.reading)() as connection:
        # Look for erasures before applying the deletions. Otherwise each deletion would count as an erasure, and
        # channels would drop all their queued replies, not just the replies that used the deleted lines.
        stale = directives.revision(connection) != position.revision
        erased_from = forgetting.erased_since(connection, position.revision) if stale else []
        deleted = _erase_deleted(connection, batch.deletions)
        with following_redirects(connection, batch.networks):
            # Apply opt-ins, then lines, then opt-outs, so that a line said while opted in is always stored.
            if lifted := [each for each, is_set in batch.directives.items() if not is_set]:
                directives.lift(connection, lifted)
            for place, messages in batch.lines.items():
                ids = line_ids[place] = latest_ids(line_ids.get(place, {}), LIVE_REACH)
                source = Source(place, True, "", now, run, batch.retentions.get(place))
                outcome = learn(connection, source, [Part(Deduplicator(), messages, ids)])
                learned += len(outcome.learned)
                skipped += outcome.skipped
            if added := [each for each, is_set in batch.directives.items() if is_set]:
                erased_from += directives.impose(connection, added)
            if batch.spare:
                directives.lift_unused(connection, batch.spare)
        if batch.checksums:
            add_checksums(connection, batch.checksums)

        revision = directives.revision(connection)
        current = directives.load(connection) if stale or batch.directives or batch.spare else None
        checksums = checksums_since(connection, position.checksum)
    position = Position(revision, max(checksums, default=position.checksum), line_ids)
    return FlushResult(position, current, erased_from, deleted, list(checksums.values()), learned, skipped)


def _erase_deleted(connection: Connection, deletions: Iterable[tuple[Place, Deletion]]) -> set[int]:
    """Erase the lines that moderators have deleted, and return their ids."""
    lines: set[int] = set()
    for place, (who, since, _, text, checksums) in deletions:
        selection = Selection(brain=place.brain, channel=(place.network, place.channel), since=since)
        if who:
            found = speakers.matching(connection, place.network, [ACCOUNT + who.account if who.account else who.nick])
            selection = selection._replace(speakers=[each.id for each in found])
        if text is not None:
            selection = selection._replace(texts=learned_forms(text))
        if checksums is not None:
            selection = selection._replace(checksums=checksums, before=since + 1)
        chosen = forgetting.choose(connection, selection)
        forgetting.erase_within(connection, chosen, Cause(ErasureKind.DELETION, via=place.network))
        lines.update(chosen)
    return lines

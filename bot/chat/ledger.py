"""What the running bot has yet to store, and the one transaction that stores it and reads what others have changed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..message import Message
from ..store import marks, said
from ..store.database import Database
from ..store.duplicates import Sieve
from ..store.learning import Part, learn
from ..store.marks import Mark
from ..store.sources import Place, Source


@dataclass
class Backlog:
    lines: dict[Place, list[Message]] = field(default_factory=lambda: defaultdict(list))
    marks: dict[Mark, bool] = field(default_factory=dict)  # whether each is to be there
    said: list[int] = field(default_factory=list)
    size: int = 0  # lines

    def __bool__(self) -> bool:
        return bool(self.size or self.marks or self.said)

    def extend(self, later: "Backlog") -> None:
        for place, messages in later.lines.items():
            self.lines[place] += messages
        self.marks.update(later.marks)
        self.said += later.said
        self.size += later.size


class Position(NamedTuple):
    """How far the bot has read the database's changes."""

    revision: int = -1
    said: int = 0


class News(NamedTuple):
    position: Position
    marks: list[Mark] | None  # all of them, if any may have changed
    disturbed: bool  # something else has changed the database, so lines may have been erased
    said: list[int]
    learned: int
    skipped: Counter[str]


def exchange(database: Database, backlog: Backlog, position: Position, run: str, now: int) -> News:
    learned, skipped = 0, Counter[str]()
    with (database.writing if backlog else database.reading)() as connection:
        revision = marks.revision(connection)
        disturbed = revision != position.revision
        # Lines go between the marks that are lifted and those that are set: each was let through when it was said.
        if lifted := [mark for mark, is_there in backlog.marks.items() if not is_there]:
            marks.change(connection, remove=lifted)
        for place, messages in backlog.lines.items():
            outcome = learn(connection, Source(place, True, "", now, run), [Part(Sieve(), messages)])
            learned += len(outcome.learned)
            skipped += outcome.skipped
        if added := [mark for mark, is_there in backlog.marks.items() if is_there]:
            marks.change(connection, add=added)
        if backlog.said:
            said.add(connection, backlog.said)

        if backlog.marks:
            revision = marks.revision(connection)
        current = marks.load(connection) if revision != position.revision else None
        checksums = said.since(connection, position.said)
    position = Position(revision, max(checksums, default=position.said))
    return News(position, current, disturbed, list(checksums.values()), learned, skipped)

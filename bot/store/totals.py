"""Running totals for each brain, so that describing one does not mean reading it. They can be counted afresh."""

from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, func, select, text

from ..markov.corpus import Numbers
from . import tables as t
from .bulk import among, append

SOURCE, PERSON = "source", "person"  # lines, by the source's id and by the person's name
WHOLE = "whole"  # with these keys:
PEOPLE, WORDS, ONCE, USES = "people", "words", "once", "uses"

Totals = Counter[tuple[int, str, str]]  # by brain, kind and key

# An account is one person under any nick, and prose is nobody's.
person = func.coalesce(func.nullif(t.speakers.c.account, ""), func.nullif(t.speakers.c.folded, ""))

_NAMES = select(t.speakers.c.id, person).where(among(t.speakers.c.id, "ids"))
_LINES_BY = select(*t.totals.c["key", "count"]).where(
    t.totals.c.brain == bindparam("brain"), t.totals.c.kind == PERSON, among(t.totals.c.key, "names")
)
_ADD = text(
    "INSERT INTO totals (brain, kind, key, count) VALUES (:brain, :kind, :key, :count)"
    " ON CONFLICT (brain, kind, key) DO UPDATE SET count = totals.count + excluded.count"
)
_DROP_SPENT = delete(t.totals).filter_by(count=0, **{name: bindparam(name) for name in ("brain", "kind", "key")})


def count_lines(connection: Connection, lines: Iterable[tuple[int, int, int]], sign: int = 1) -> None:
    """Note new lines, or with a sign of -1 lines that go. Each is its brain, its speaker and its source."""
    grouped = Counter(lines)
    people = dict(connection.execute(_NAMES, {"ids": [speaker for _, speaker, _ in grouped]}).all())
    changes: Totals = Counter()
    for (brain, speaker, source), count in grouped.items():
        changes[brain, SOURCE, str(source)] += sign * count
        if name := people[speaker]:
            changes[brain, PERSON, name] += sign * count
    for brain in {brain for brain, _, _ in grouped}:
        names = [name for its, kind, name in changes if (its, kind) == (brain, PERSON)]
        before: dict[str, int] = dict(connection.execute(_LINES_BY, {"brain": brain, "names": names}).all())
        after = sum(before.get(name, 0) + changes[brain, PERSON, name] > 0 for name in names)
        changes[brain, WHOLE, PEOPLE] = after - len(before)
    _add(connection, changes)


def count_words(connection: Connection, brain: int, before: Numbers, after: Numbers) -> None:
    """Note that some words' counts have changed."""
    changes = {
        WORDS: (after > 0).sum() - (before > 0).sum(),
        ONCE: (after == 1).sum() - (before == 1).sum(),
        USES: after.sum() - before.sum(),
    }
    _add(connection, {(brain, WHOLE, key): int(change) for key, change in changes.items()})


def _add(connection: Connection, changes: Mapping[tuple[int, str, str], int]) -> None:
    rows = [{"brain": brain, "kind": kind, "key": key, "count": n} for (brain, kind, key), n in changes.items() if n]
    if rows:
        connection.execute(_ADD, rows)
    if falling := [key for key, change in changes.items() if change < 0]:
        connection.execute(_DROP_SPENT, [{"brain": brain, "kind": kind, "key": key} for brain, kind, key in falling])


def of_kind(connection: Connection, brain: int, kind: str) -> Counter[str]:
    return Counter(
        dict(connection.execute(select(*t.totals.c["key", "count"]).filter_by(brain=brain, kind=kind)).all())
    )


def are_right(connection: Connection) -> bool:
    return _due(connection) == {(brain, kind, key): n for brain, kind, key, n in connection.execute(select(t.totals))}


def recount(connection: Connection) -> None:
    connection.execute(delete(t.totals))
    append(connection, t.totals, [(*key, count) for key, count in _due(connection).items()])


def _due(connection: Connection) -> Totals:
    due: Totals = Counter()
    spoken = select(*t.lines.c["brain", "source"], person, func.count())
    spoken = spoken.join_from(t.lines, t.speakers, t.speakers.c.id == t.lines.c.speaker)
    for brain, source, name, lines, *_ in connection.execute(
        spoken.group_by(*t.lines.c["brain", "source"], t.speakers.c.id)
    ):
        due[brain, SOURCE, str(source)] += lines
        due[brain, PERSON, name] += lines if name else 0
    due.update([(brain, WHOLE, PEOPLE) for brain, kind, _ in +due if kind == PERSON])
    count = t.words.c["count"]
    vocabulary = select(t.words.c.brain, func.count(), func.count().filter(count == 1), func.sum(count))
    for brain, *figures in connection.execute(vocabulary.where(t.words.c.word > "").group_by(t.words.c.brain)):
        due.update({(brain, WHOLE, key): int(n) for key, n in zip((WORDS, ONCE, USES), figures, strict=True)})
    return +due

"""Restoring a backup. Lines come from the backup, while directives and erasures come from the database it replaces."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, select, update

from ..directives import Configured, Directive, Redirect
from . import directives, forgetting, sources
from . import tables as t
from .bulk import among, append, next_id
from .duplicates import nick_digest
from .forgetting import Erasure, ErasureKind
from .renaming import repeat_renames


class Newer(NamedTuple):
    """The data that is kept from the database being replaced. Its lines are not read, since they may be damaged."""

    state: Row[Any]
    runs: set[str]
    brains: dict[int, str]
    directives: list[Directive]
    erasures: list[Erasure]
    erased: Sequence[Row[Any]]
    reply_checksums: Sequence[Row[Any]]


def read_newer(connection: Connection) -> Newer:
    return Newer(
        connection.execute(select(t.state)).one(),
        set(connection.scalars(select(t.sources.c.run))),
        dict(connection.execute(select(*t.brains.c["id", "name"])).all()),
        directives.load(connection),
        forgetting.list_erasures(connection),
        connection.execute(select(t.erased)).all(),
        connection.execute(select(t.reply_checksums)).all(),
    )


def apply_newer(connection: Connection, newer: Newer) -> None:
    """Apply the replaced database's directives and erasures to a copy of a backup, and delete the erased lines.

    Normally they replace the backup's own. If the replaced database does not descend from the backup (say it was
    started afresh after a loss), it lacks the backup's opt-outs and erasures, so both sets are kept.
    """
    state = connection.execute(select(t.state)).one()
    supersedes = _grew_from_backup(connection, newer, state)
    repeat_renames(connection, [each for each in newer.directives if isinstance(each, Redirect)], newer.brains.values())

    brain_ids = {number: sources.register_brain(connection, name) for number, name in newer.brains.items()}
    offset = 0 if supersedes else next_id(connection, t.erasures) - 1
    erased = [(brain_ids.get(row.brain, 0), *row[1:-1], row.erasure and row.erasure + offset) for row in newer.erased]
    applied = set(map(tuple, connection.execute(select(t.erased))))
    lines = _matching_lines(connection, [row for row in erased if row not in applied], set(brain_ids.values()))

    if supersedes:
        for table in (t.directives, t.erasures, t.erased, t.reply_checksums):
            connection.execute(delete(table))
        append(connection, t.reply_checksums, newer.reply_checksums)
    append(connection, t.erased, erased)
    append(connection, t.erasures, [each._replace(number=each.number + offset) for each in newer.erasures])
    directives.change(connection, add=[d for d in newer.directives if supersedes or not isinstance(d, Configured)])
    forgetting.erase_within(connection, lines, None)
    latest = {name: max(getattr(state, name), getattr(newer.state, name)) for name in ("last_line", "revision")}
    connection.execute(update(t.state), latest)


def _grew_from_backup(connection: Connection, newer: Newer, state: Row[Any]) -> bool:
    """Whether `newer` descends from the backup: its counters are no lower, and the two share an import or a run.

    No shared run is required if the backup has none, or if `newer` has dropped a brain.
    """
    runs = set(connection.scalars(select(t.sources.c.run)))
    has_dropped = any(each.kind == ErasureKind.DROP for each in newer.erasures)  # Dropping a brain deletes its runs.
    is_related = runs & newer.runs or has_dropped or not runs
    return bool(is_related and newer.state.last_line >= state.last_line and newer.state.revision >= state.revision)


def _matching_lines(connection: Connection, erased: Sequence[tuple[Any, ...]], remaining: set[int]) -> list[int]:
    """Return the ids of the lines that match these rows of the `erased` table. `remaining` has the current brains' ids.

    A row matches lines in its own brain, and in any brain that is not in `remaining` because it was merged away.
    A row with no erasure number can never be restored, and matches in every brain.
    """
    anywhere = {row[1:-1] for row in erased}
    final = {row[1:-1] for row in erased if row[-1] is None}
    by_brain = {row[:-1] for row in erased}
    query = select(t.speakers.c.nick, *t.lines.c["id", "brain", "digest", "time", "clock"])
    query = query.where(t.speakers.c.id == t.lines.c.speaker, among(t.lines.c.digest, "digests"))
    found = []
    for nick, line, brain, *rest in connection.execute(query, {"digests": list({row[2] for row in erased})}):
        checksums = nick_digest(nick), *rest
        if (brain, *checksums) in by_brain or checksums in (final if brain in remaining else anywhere):
            found.append(line)
    return found

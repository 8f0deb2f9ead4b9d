"""Restoring a backup: its lines, under the directives and erasures of both it and the database that it replaces.

Nothing shows which database is the later one, or whether a missing directive was lifted. So a restore lifts nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, select, update

from ..directives import Configured, Directive, Imitable, Joined, Left, OptOut, Parted, Redirect, Setting
from ..errors import DatabaseLost
from ..message import fold_name
from . import directives, forgetting, learning, renaming, sources
from . import tables as t
from .bulk import among, append, next_id
from .database import Database
from .duplicates import nick_digest
from .forgetting import Erasure, ErasureKind


class Replaced(NamedTuple):
    """What is kept from the database that a backup replaces."""

    state: Row[Any]
    brains: dict[int, str]
    directives: list[Directive]
    erasures: list[Erasure]
    erased: Sequence[Row[Any]]
    reply_checksums: list[int]
    unforgotten: set[tuple[Any, ...]]  # checksums of the lines that it still has from people who opted out or forgot


def read_replaced(database: Database) -> Replaced:
    with database.reading() as connection:
        found = Replaced(
            connection.execute(select(t.state)).one(),
            dict(connection.execute(select(*t.brains.c["id", "name"])).all()),
            directives.load(connection),
            forgetting.list_erasures(connection),
            connection.execute(select(t.erased)).all(),
            list(learning.checksums_since(connection).values()),
            set(),
        )
    # The directives and erasures must be kept even if the lines are damaged.
    with suppress(DatabaseLost), database.reading() as connection:
        found.unforgotten.update(_unwilling_lines(connection, found.directives, found.erasures).values())
    return found


def carry_over(connection: Connection, replaced: Replaced) -> None:
    """Add the replaced database's directives and erasures to a copy of a backup, and delete the forgotten lines."""
    # Networks are renamed first, because a channel's redirect is stored under its network's new name.
    for each in sorted(replaced.directives, key=lambda each: (each.channel, each.network)):
        place = {"network": each.network, "channel": each.channel}
        if isinstance(each, Redirect) and not directives.load_kind(connection, Redirect, **place):
            renaming.rename(connection, each, replaced.brains.values())

    # The backup may have renames that the replaced database lacks.
    networks = [*{each.network for each in replaced.directives}, *sources.networks(connection)]
    with renaming.following_redirects(connection, networks):
        _merge_directives(connection, replaced.directives)
        numbers, later = _merge_erasures(connection, replaced.erasures)
        brains = {number: sources.register_brain(connection, name) for number, name in replaced.brains.items()}
        erased = {(brains.get(row.brain, 0), *row[1:-1], numbers.get(row.erasure)) for row in replaced.erased}
        new = list(erased - set(map(tuple, connection.execute(select(t.erased)))))
        append(connection, t.erased, new)
        forgetting.erase_within(connection, _matching_lines(connection, new, set(brains.values())), None)

    # A forget leaves no checksums of lines that were away at the time, as after an undone import.
    theirs = _unwilling_lines(connection, replaced.directives, later)
    forgetting.erase_within(connection, [line for line in theirs if theirs[line] not in replaced.unforgotten], None)

    known = set(learning.checksums_since(connection).values())
    learning.add_checksums(connection, [each for each in replaced.reply_checksums if each not in known])
    state = connection.execute(select(t.state)).one()
    latest = {name: max(getattr(state, name), getattr(replaced.state, name)) for name in ("last_line", "revision")}
    connection.execute(update(t.state), latest)


def _merge_directives(connection: Connection, current: Sequence[Directive]) -> None:
    """Keep the directives of both databases. Where two conflict, keep the current one. Consent needs both databases.

    The records of the config stay the backup's own, so that the next start notices any rename since the backup.
    """
    added = [each for each in current if not isinstance(each, Configured | Imitable | Redirect)]
    taken = set(map(_subject, added))
    withdrawn = set(directives.load_kind(connection, Imitable)).difference(current)
    outdated = [each for each in directives.load(connection) if _subject(each) in taken]
    directives.change(connection, add=added, remove=[*withdrawn, *outdated])


def _subject(directive: Directive) -> object:
    """Return a key that is equal for directives that conflict: two values of a setting, or joining and leaving."""
    if isinstance(directive, Setting | Joined | Left | Parted):
        return directive.network, directive.channel, isinstance(directive, Setting) and directive.name
    return directive


def _merge_erasures(connection: Connection, erasures: Sequence[Erasure]) -> tuple[dict[int, int], list[Erasure]]:
    """Add the erasures that the backup lacks. Return a map from old numbers to new, and the added erasures."""

    def identity(erasure: Erasure) -> object:
        # The first format's erasures are dated by the upgrade, which happens at another time for a backup.
        return erasure.via != "before the upgrade" and erasure.time, erasure.kind, erasure.who, erasure.via

    known, numbers, added = defaultdict(list), {}, []
    for each in forgetting.list_erasures(connection):
        known[identity(each)].append(each.number)
    for each in erasures:
        if same := known[identity(each)]:
            numbers[each.number] = number = same.pop(0)
            has_grown = update(t.erasures).filter_by(id=number).where(t.erasures.c.lines < each.lines)
            connection.execute(has_grown.values(brains=each.brains, lines=each.lines))
        else:
            numbers[each.number] = number = next_id(connection, t.erasures)
            connection.execute(insert(t.erasures).values((number, *each[1:])))
            added.append(each)
    return numbers, added


def _unwilling_lines(
    connection: Connection, asked: Sequence[Directive], erasures: Sequence[Erasure]
) -> dict[int, tuple[Any, ...]]:
    """Map line ids to checksums, for everybody whom `asked` opts out or who has a `!forgetme` among `erasures`."""
    forgotten = [
        OptOut(each.via, fold_name(name))
        for each in erasures
        if each.kind == ErasureKind.OWN
        for name in each.who.removesuffix(")").split(" (account:")
    ]
    renamed = {each.network: each.new_name for each in directives.load_kind(connection, Redirect, channel="")}
    by_network = directives.opt_outs_by_network([*asked, *forgotten])
    ids = [each.id for name in by_network for each in by_network[name].hidden(connection, renamed.get(name, name))]
    query = select(t.lines.c.id, t.speakers.c.folded, *t.lines.c["digest", "time", "clock"])
    query = query.where(t.speakers.c.id == t.lines.c.speaker, among(t.lines.c.speaker, "ids"))
    return {row.id: row[1:] for row in connection.execute(query, {"ids": ids})}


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

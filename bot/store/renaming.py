"""Filing what a network or a channel has under a new name, together with whatever that name has already."""

from collections.abc import Iterable

from sqlalchemy import Connection, select, update

from ..message import fold_name
from . import directives
from . import tables as t
from .directives import Directive, Kind

# They are about the old channel as a place on the server, and say nothing of the new one.
_STAYING = (Kind.PARTED, Kind.KICKED, Kind.RENAMED)


def brain_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(t.brains.c.name).order_by(t.brains.c.id)))


def is_in_use(connection: Connection, notice: Directive) -> bool:
    """Whether a notice still stands, and something has been stored under its old name all the same."""
    where = {"network": notice.network} | ({"channel": notice.channel} if notice.channel else {})
    there = directives.load(connection, **where)
    has_lines = connection.execute(select(t.sources.c.id).filter_by(**where).limit(1)).first()
    return notice in there and bool(has_lines or any(each.kind not in _STAYING for each in there))


def rename_network(connection: Connection, old: str, new: str) -> None:
    for table in (t.sources, t.speakers):
        connection.execute(update(table).filter_by(network=old).values(network=new))
    moving = [each for each in directives.load(connection, network=old) if each.channel or each.kind != Kind.RENAMED]
    directives.change(connection, add=[each._replace(network=new) for each in moving], remove=moving)


def rename_channel(connection: Connection, network: str, old: str, new: str) -> None:
    """`old` is folded, and `new` as typed."""
    folded = fold_name(new)
    connection.execute(update(t.sources).filter_by(network=network, channel=old).values(channel=folded))
    moving = [each for each in directives.load(connection, network=network, channel=old) if each.kind not in _STAYING]
    moved = [
        each._replace(channel=folded, subject=new if each.kind == Kind.JOINED else each.subject) for each in moving
    ]
    there = directives.load(connection, network=network, channel=folded)
    directives.change(connection, add=_unrivalled(moved, there), remove=moving)


def _unrivalled(moved: Iterable[Directive], there: Iterable[Directive]) -> list[Directive]:
    """What the new channel has set for itself stays, such as its key."""
    taken = {(each.kind, fold_name(each.subject)) for each in there}
    return [each for each in moved if (each.kind, fold_name(each.subject)) not in taken]

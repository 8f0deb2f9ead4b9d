"""Moving a network's or a channel's lines and directives to a new name, and merging them with any already there.

A `Redirect` is left under the old name. A bot whose config still has the old name does not join there, since it would
find no opt-outs or blocks under that name.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection, select, update

from ..directives import Directive, Joined, Kicked, Parted, Redirect, Setting
from ..message import fold_name
from . import brains, directives
from . import tables as t

# These directives describe the old channel on the server, so they do not move to the new channel.
_STAYING = Parted | Kicked | Redirect


def rename(connection: Connection, redirect: Redirect, staying: Collection[str]) -> dict[str, str]:
    """Rename a network or a channel, and map its brains' old names to new. Brains in `staying` are not renamed."""
    _add_redirect(connection, redirect)
    return _move(connection, redirect, staying)


@contextmanager
def following_redirects(connection: Connection, networks: Iterable[str]) -> Iterator[None]:
    """After the `with` block, move what it stored under an old name to the new name: a bot may lag behind a rename."""
    redirects = [each for name in networks for each in directives.load_kind(connection, Redirect, network=name)]
    staying = _brain_names(connection) if redirects else []
    yield
    for redirect in redirects:
        if _is_in_use(connection, redirect):
            _move(connection, redirect, staying)


def _add_redirect(connection: Connection, redirect: Redirect) -> None:
    """Add a redirect, point earlier redirects at the new name, and remove any redirect away from the new name."""
    if redirect.channel:
        earlier = [
            each for each in directives.load_kind(connection, Redirect, network=redirect.network) if each.channel
        ]
    else:
        earlier = directives.load_kind(connection, Redirect, channel="")
    fold = fold_name if redirect.channel else str
    names = redirect.old_name, fold(redirect.new_name)
    stale = [each for each in earlier if each.old_name in names or fold(each.new_name) == redirect.old_name]
    updated = [replace(each, new_name=redirect.new_name) for each in stale if each.old_name not in names]
    directives.change(connection, add=[redirect, *updated], remove=stale)


def _move(connection: Connection, redirect: Redirect, staying: Collection[str]) -> dict[str, str]:
    network, channel, new = redirect.network, redirect.channel, redirect.new_name
    names = [name for name in _brain_names(connection) if name not in staying]
    if channel:
        _move_channel(connection, network, channel, new)
        moved = {name: f"{network}/{fold_name(new)}" for name in names if name == f"{network}/{channel}"}
    else:
        _move_network(connection, network, new)
        defaults = tuple(f"{network}/{sign}" for sign in "#&+!")
        moved = {name: new + name.removeprefix(network) for name in names if name.startswith(defaults)}
    for origin, destination in moved.items():
        brains.merge(connection, origin, destination)
    return moved


def _move_network(connection: Connection, old: str, new: str) -> None:
    for table in (t.sources, t.speakers):
        connection.execute(update(table).filter_by(network=old).values(network=new))
    moving = [d for d in directives.load(connection, network=old) if d.channel or not isinstance(d, Redirect)]
    directives.change(connection, add=[replace(each, network=new) for each in moving], remove=moving)


def _move_channel(connection: Connection, network: str, old: str, new: str) -> None:
    """`old` is case-folded, and `new` is as typed. If both channels have a setting or a key, keep the new channel's."""
    folded = fold_name(new)
    connection.execute(update(t.sources).filter_by(network=network, channel=old).values(channel=folded))
    moving = [d for d in directives.load(connection, network=network, channel=old) if not isinstance(d, _STAYING)]
    moved = [
        replace(d, channel=folded, name=new) if isinstance(d, Joined) else replace(d, channel=folded) for d in moving
    ]
    taken = set(map(_slot, directives.load(connection, network=network, channel=folded)))
    directives.change(connection, add=[each for each in moved if _slot(each) not in taken], remove=moving)


def _slot(directive: Directive) -> object:
    """Return a key that is equal for directives of which a channel can have only one."""
    return (directive.kind, fold_name(directive.name)) if isinstance(directive, Setting | Joined) else directive


def _brain_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(t.brains.c.name).order_by(t.brains.c.id)))


def _is_in_use(connection: Connection, redirect: Redirect) -> bool:
    """Whether a redirect still exists, and something has been stored under its old name all the same."""
    where = {"network": redirect.network} | ({"channel": redirect.channel} if redirect.channel else {})
    there = directives.load(connection, **where)
    has_lines = connection.execute(select(t.sources.c.id).filter_by(**where).limit(1)).first()
    return redirect in there and bool(has_lines or any(not isinstance(each, _STAYING) for each in there))

"""Where lines came from: brains, and the imports and runs that fed them."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, union, update

from ..directives import Redirect
from .bulk import next_id
from .tables import brains, directives, lines, sources


class Place(NamedTuple):
    """A channel, by its network and case-folded name, and the brain that learns from it."""

    brain: str
    network: str
    channel: str


class Source(NamedTuple):
    place: Place
    live: bool
    name: str  # the names of the imported files; empty for live chat
    started: int
    run: str  # a random id for this import, or for this run of the bot
    retention: int | None = None  # how many seconds the lines are kept


class Import(NamedTuple):
    number: int
    started: int
    network: str
    channel: str
    name: str
    lines: int


_BRAIN = select(brains.c.id).where(brains.c.name == bindparam("name"))
_SOURCE = select(sources.c.id).filter_by(**{key: bindparam(key) for key in ("run", "network", "channel", "brain")})


def find_brain(connection: Connection, name: str) -> int:
    """Return a brain's id, or 0 if it has never learned. No row has the id 0."""
    return connection.scalar(_BRAIN, {"name": name}) or 0


def register_brain(connection: Connection, name: str) -> int:
    """Return a brain's id, and create the brain if it is new."""
    if not (brain := find_brain(connection, name)):
        brain = next_id(connection, brains)
        connection.execute(insert(brains).values(id=brain, name=name))
    return brain


def register(connection: Connection, source: Source) -> tuple[int, int]:
    """Return the ids of a source's brain and of the source, and create each if it is new."""
    brain = register_brain(connection, source.place.brain)
    key = {"run": source.run, "network": source.place.network, "channel": source.place.channel, "brain": brain}
    number = connection.scalar(_SOURCE, key)
    if not number:
        number = next_id(connection, sources)
        name = source.name.encode(errors="replace").decode()  # a file's name may be any bytes
        connection.execute(
            insert(sources).values(id=number, live=source.live, name=name, started=source.started, **key),
            {"retention": source.retention},
        )
    return brain, number


def list_imports(connection: Connection, brain: str) -> list[Import]:
    query = (
        select(sources.c.id, sources.c.started, sources.c.network, sources.c.channel, sources.c.name, func.count())
        .join_from(lines, sources, lines.c.source == sources.c.id)
        .where(~sources.c.live, lines.c.brain == find_brain(connection, brain))
        .group_by(sources.c.id)
        .order_by(sources.c.id)
    )
    return [Import(*row) for row in connection.execute(query)]


def places(connection: Connection) -> list[Place]:
    """Return every channel that a brain has learned from, together with that brain, oldest first."""
    query = select(brains.c.name, *sources.c["network", "channel"]).join(sources, sources.c.brain == brains.c.id)
    return list(dict.fromkeys(Place(*row) for row in connection.execute(query.order_by(sources.c.id))))


def retentions(connection: Connection) -> list[tuple[Place, int | None]]:
    """Return how many seconds each channel's lines are kept. This still applies after a channel leaves the config."""
    query = select(brains.c.name, *sources.c["network", "channel", "retention"]).distinct()
    rows = connection.execute(query.join(sources, sources.c.brain == brains.c.id))
    return [(Place(*row[:3]), row.retention) for row in rows]


def set_retention(connection: Connection, place: Place, seconds: int | None) -> None:
    where = {"brain": find_brain(connection, place.brain), "network": place.network, "channel": place.channel}
    connection.execute(update(sources).filter_by(**where).values(retention=seconds))


def networks(connection: Connection) -> set[str]:
    """Return the networks that lines or directives are stored under, whether or not the config has them."""
    in_use = select(directives.c.network).where(directives.c.kind != Redirect.kind)
    return set(connection.scalars(union(select(sources.c.network), in_use)))


def networks_of(connection: Connection, brain: str) -> set[str]:
    query = select(sources.c.network).distinct().join(brains, brains.c.id == sources.c.brain)
    return set(connection.scalars(query.where(brains.c.name == brain)))

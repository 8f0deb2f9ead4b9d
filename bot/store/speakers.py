"""Who said the lines: one row for each nick and account that have spoken together on a network."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, false, or_, select

from ..message import Speaker, fold_name
from .bulk import among, append, next_id
from .tables import lines, speakers


class StoredSpeaker(NamedTuple):
    id: int
    nick: str
    account: str  # folded, and empty where there is none


_ON_NETWORK = select(speakers.c.id, speakers.c.nick, speakers.c.account).filter_by(network=bindparam("network"))
_BY_NICK = _ON_NETWORK.where(among(speakers.c.folded, "nicks"))


def with_nicks(connection: Connection, network: str, nicks: Iterable[str]) -> list[StoredSpeaker]:
    """Everyone who has spoken under one of these nicks, in any case and with any account."""
    rows = connection.execute(_BY_NICK, {"network": network, "nicks": [fold_name(nick) for nick in nicks]})
    return [StoredSpeaker(*row) for row in rows.all()]


def matching(connection: Connection, network: str, patterns: Iterable[str]) -> list[StoredSpeaker]:
    """Everyone whom a nick pattern or `account:NAME` names. Hosts are not stored, so other masks name nobody."""
    query = _ON_NETWORK.where(or_(false(), *map(_condition, patterns)))
    return [StoredSpeaker(*row) for row in connection.execute(query, {"network": network}).all()]


def _condition(pattern: str) -> ColumnElement[bool]:
    pattern = fold_name(pattern).removesuffix("!*@*")
    if pattern.startswith("account:"):
        return (speakers.c.account == pattern.removeprefix("account:")) & (speakers.c.account != "")
    if "*" not in pattern and "?" not in pattern:
        return speakers.c.folded == pattern
    like = pattern.translate(str.maketrans({"*": "%", "?": "_", "%": "/%", "_": "/_", "/": "//"}))
    return speakers.c.folded.like(like, escape="/")


def enrol(connection: Connection, network: str, people: Iterable[Speaker]) -> dict[Speaker, int]:
    """The id for each, made if their nick and account are new together."""
    keys = {person: (person.nick, fold_name(person.account) if person.account else "") for person in people}
    ids = {(k.nick, k.account): k.id for k in with_nicks(connection, network, {person.nick for person in keys})}
    if new := [key for key in dict.fromkeys(keys.values()) if key not in ids]:
        first = next_id(connection, speakers)
        ids.update((key, number) for number, key in enumerate(new, first))
        append(connection, speakers, [(ids[n, a], network, n, fold_name(n), a) for n, a in new])
    return {person: ids[key] for person, key in keys.items()}


def drop_silent(connection: Connection, ids: Collection[int]) -> None:
    """Remove those of these speakers who have no line left."""
    silent = ~exists().where(lines.c.speaker == speakers.c.id)
    connection.execute(delete(speakers).where(among(speakers.c.id, "ids"), silent), {"ids": list(ids)})

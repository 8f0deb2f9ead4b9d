"""Who said the lines. There is a row for each combination of nick and account that has spoken on a network.

Anybody can take a nick, so rows are also split by `stay` (one visit, from join to leave) and by `since` (the time
before which the nick's lines were hidden when it spoke). One person may thus have several rows.
"""

from collections.abc import Callable, Collection, Container, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, delete, exists, false, or_, select, update

from ..message import Speaker, fold_name, nick_stem
from .bulk import among, append, elements, next_id
from .tables import lines, speakers


class StoredSpeaker(NamedTuple):
    id: int
    nick: str
    account: str  # case-folded; empty if the speaker was not logged in
    stay: int = 0
    since: int = 0
    first_nick: str = ""


AUTHOR = speakers.c.folded, speakers.c.account, speakers.c.first_nick  # the fields of an `Author`

_ON_NETWORK = select(*speakers.c[StoredSpeaker._fields]).filter_by(network=bindparam("network"))
_BY_NICK = _ON_NETWORK.where(among(speakers.c.folded, "nicks"))
# In a variant, one of the characters ^ _ ` | follows the stem. The index finds the range that they lie in.
_stem = cast(elements("stems"), Text)
_NEAR_STEMS = _ON_NETWORK.where(speakers.c.folded.between(_stem, _stem + "}"))


def with_nicks(connection: Connection, network: str, nicks: Iterable[str]) -> list[StoredSpeaker]:
    """Return everyone who has spoken under one of these nicks, ignoring case, with any account or none."""
    rows = connection.execute(_BY_NICK, {"network": network, "nicks": [fold_name(nick) for nick in nicks]})
    return [StoredSpeaker(*row) for row in rows.all()]


def with_stems(connection: Connection, network: str, nicks: Iterable[str]) -> list[StoredSpeaker]:
    """Like `with_nicks`, but `frank` also finds its variants, such as `frank_` and `frank|away`."""
    stems = set(map(nick_stem, nicks))
    rows = connection.execute(_NEAR_STEMS, {"network": network, "stems": list(stems)})
    return [StoredSpeaker(*row) for row in dict.fromkeys(rows.all()) if nick_stem(row.nick) in stems]


def with_accounts(connection: Connection, network: str, accounts: Iterable[str]) -> list[StoredSpeaker]:
    query = _ON_NETWORK.where(among(speakers.c.account, "accounts"))
    rows = connection.execute(query, {"network": network, "accounts": [fold_name(each) for each in accounts if each]})
    return [StoredSpeaker(*row) for row in rows.all()]


def of_stay(connection: Connection, network: str, stay: int) -> list[StoredSpeaker]:
    rows = connection.execute(_ON_NETWORK.filter_by(stay=stay), {"network": network}).all() if stay else []
    return [StoredSpeaker(*row) for row in rows]


def matching(connection: Connection, network: str, patterns: Iterable[str]) -> list[StoredSpeaker]:
    """Find speakers by nick pattern or `account:NAME`. Hosts are not stored, so a mask with a host matches nobody."""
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


def enrol(
    connection: Connection,
    network: str,
    people: Collection[Speaker],
    since: Callable[[str], int] = lambda _: 0,
    kept_stays: Container[int] = (),
) -> dict[Speaker, int]:
    """Return each speaker's id, adding rows as needed. `since(nick)` is used for a speaker whose `since` is None.

    When a nick returns on a new visit (`stay`), merge the rows of its earlier visits, except those in `kept_stays`.
    """
    keys = {}
    for each in people:
        account, boundary = fold_name(each.account or ""), since(each.nick) if each.since is None else each.since
        keys[each] = each.nick, account, 0 if account else each.stay, boundary, each.first_nick
    ids = {each[1:]: each.id for each in with_nicks(connection, network, {each.nick for each in people})}
    wanted = dict.fromkeys(keys.values())
    if new := [key for key in wanted if key not in ids]:
        ids.update((key, number) for number, key in enumerate(new, next_id(connection, speakers)))
        append(connection, speakers, [(ids[key], network, key[0], fold_name(key[0]), *key[1:]) for key in new])
        returned = {nick for nick, _, stay, _, _ in new if stay}
        for (nick, account, stay, boundary, first), number in [each for each in ids.items() if each[0] not in wanted]:
            if stay and nick in returned and stay not in kept_stays:
                _end_stay(connection, number, ids.setdefault((nick, account, 0, boundary, first), number))
    return {person: ids[key] for person, key in keys.items()}


def _end_stay(connection: Connection, speaker: int, usual: int) -> None:
    """Merge the row of a finished visit into the nick's `usual` row, so that reconnections do not pile up rows."""
    if speaker == usual:
        connection.execute(update(speakers).filter_by(id=speaker).values(stay=0))
    else:
        connection.execute(update(lines).filter_by(speaker=speaker).values(speaker=usual))
        connection.execute(delete(speakers).filter_by(id=speaker))


def newest(connection: Connection) -> int:
    return next_id(connection, speakers) - 1


def drop_silent(connection: Connection, ids: Collection[int]) -> None:
    """Delete any of these speakers who have no lines left."""
    silent = ~exists().where(lines.c.speaker == speakers.c.id)
    connection.execute(delete(speakers).where(among(speakers.c.id, "ids"), silent), {"ids": list(ids)})

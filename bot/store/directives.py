"""Storing directives (lasting requests, such as opt-outs and blocks), and finding whose lines the opt-outs cover."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from ..directives import Alias, Cutoff, Directive, LineCount, OptOut, Privacy
from ..message import Message, fold_name, nick_stem
from . import speakers
from . import tables as t
from .bulk import among
from .duplicates import TIME_ZONES
from .speakers import StoredSpeaker

AnyDirective = TypeVar("AnyDirective", bound=Directive)

_CLASSES = {each.kind: each for each in Directive.__subclasses__()}
_DELETE = delete(t.directives).filter_by(**{column.name: bindparam(column.name) for column in t.directives.c})


def load(connection: Connection, **where: str) -> list[Directive]:
    """Load the directives of a `network`, a `channel` or a `kind`, or with no condition all of them."""
    return [_from_row(*row) for row in connection.execute(select(t.directives).filter_by(**where)).all()]


def load_kind(connection: Connection, kind: type[AnyDirective], **where: str) -> list[AnyDirective]:
    return [each for each in load(connection, kind=kind.kind, **where) if isinstance(each, kind)]


def _from_row(network: str, channel: str, kind: str, fields: str) -> Directive:
    values = json.loads(fields)
    # JSON has no tuples, and a record must be hashable.
    values |= {name: tuple(map(tuple, value)) for name, value in values.items() if isinstance(value, list)}
    return _CLASSES[kind](network, channel=channel, **values)


def _to_row(directive: Directive) -> dict[str, str]:
    values = vars(directive).copy()
    place = {name: values.pop(name) for name in ("network", "channel")}
    return {**place, "kind": directive.kind, "fields": json.dumps(values, sort_keys=True, ensure_ascii=False)}


def change(connection: Connection, add: Iterable[Directive] = (), remove: Iterable[Directive] = ()) -> None:
    add = set(add)
    for statement, some in ((_DELETE, add.union(remove)), (insert(t.directives), add)):
        if some:
            connection.execute(statement, list(map(_to_row, some)))
    connection.execute(update(t.state).values(revision=t.state.c.revision + 1))


def revision(connection: Connection) -> int:
    """Return a number that rises whenever any process changes a directive or erases a line."""
    return int(connection.execute(select(t.state.c.revision)).scalar_one())


def impose(connection: Connection, new: Collection[Directive], *, count_lines: bool = True) -> list[str]:
    """Store directives, and return the names of the brains where they hide lines. Bots then drop cached lines."""
    change(connection, add=new)
    marked = revision(connection)
    for network in {each.network for each in new if isinstance(each, Privacy)}:
        ours = [each for each in new if each.network == network]
        # An alias extends an existing opt-out to another nick, so treat it here as an opt-out on that nick.
        added = OptOuts(OptOut(network, each.nick) if isinstance(each, Alias) else each for each in ours)
        stems = {each.id: nick_stem(each.nick) for each in added.hidden(connection, network)}
        keys = t.lines.c["speaker", "brain"]
        query = select(*keys, func.count().label("lines")).where(among(t.lines.c.speaker, "ids")).group_by(*keys)
        rows = connection.execute(query, {"ids": list(stems)}).all()
        brains = update(t.brains).where(t.brains.c.id.in_({row.brain for row in rows}))
        connection.execute(brains.values(last_erasure=marked))
        spoken = Counter[str]()
        for row in rows:
            spoken[stems[row.speaker]] += row.lines
        if count_lines:
            change(connection, add=[LineCount(network, name, spoken[nick_stem(name)]) for name in added.names])
    return list(connection.scalars(select(t.brains.c.name).filter_by(last_erasure=marked)))


def lift(connection: Connection, old: Collection[Directive]) -> None:
    """Remove directives, and the `LineCount` records of any nicks that are then no longer opted out."""
    change(connection, remove=old)
    for network in {each.network for each in old if isinstance(each, Privacy)}:
        left = OptOuts(load(connection, network=network, channel=""))
        change(connection, remove=[d for d in left.directives if isinstance(d, LineCount) and d.nick not in left.names])


def lift_unused(connection: Connection, spare: Mapping[Directive, str]) -> None:
    """Remove each directive in `spare`, unless the nick that it maps to has stored lines."""
    unused: list[Directive] = []
    for network in {each.network for each in spare}:
        nicks = {each: nick for each, nick in spare.items() if each.network == network}
        spoke = {nick_stem(each.nick) for each in speakers.with_stems(connection, network, nicks.values())}
        unused += [each for each, nick in nicks.items() if nick_stem(nick) not in spoke]
    lift(connection, unused)


class OptOuts:
    """One network's opt-outs. An opt-out covers every nick with the same `nick_stem` that is not logged in."""

    def __init__(self, directives: Iterable[Directive] = ()) -> None:
        self._by_stem: dict[str, tuple[Privacy, ...]] = {}
        self._by_account: dict[str, tuple[Privacy, ...]] = {}
        self._apply(dict.fromkeys(directives, True))

    def changed(self, changes: Mapping[Directive, bool]) -> "OptOuts":
        """Return a copy with directives added (True) or removed (False), without indexing the others again."""
        copy = OptOuts()
        copy._by_stem, copy._by_account = self._by_stem.copy(), self._by_account.copy()
        copy._apply(changes)
        return copy

    @property
    def directives(self) -> list[Privacy]:
        return [each for group in self._by_stem.values() for each in group]

    @cached_property
    def names(self) -> set[str]:
        """The nicks that are opted out."""
        return {each.nick for each in self.directives if self._is_in_force(each)}

    def on_nick(self, nick: str) -> Sequence[Privacy]:
        return self._by_stem.get(nick_stem(nick), ()) if self._by_stem else ()

    def of_account(self, account: str) -> Sequence[Privacy]:
        return self._by_account.get(fold_name(account), ())

    def covering(self, nick: str, account: str | None) -> Sequence[Privacy]:
        """Return the opt-outs and aliases that apply to a speaker."""
        if not account:
            return list(filter(self._is_in_force, self.on_nick(nick)))
        # An opt-out that belongs to another account does not apply, even if that account once used this nick.
        exact = (d for name in (nick, account) for d in self.covering(name, None) if d.nick == fold_name(name))
        return [*self.of_account(account), *(d for d in exact if not (isinstance(d, OptOut) and d.account))]

    def covers(self, nick: str, account: str | None) -> bool:
        return bool(self.covering(nick, account))

    def since(self, nick: str) -> int:
        """Return the latest time before which a nick's lines are hidden, or 0.

        Each stored speaker records the value that applied when they spoke, so a lower value marks hidden lines.
        """
        return max((each.before for each in self.on_nick(nick) if isinstance(each, Cutoff)), default=0)

    def hides(self, speaker: StoredSpeaker) -> bool:
        return speaker.since < self.since(speaker.nick) or self.covers(speaker.nick, speaker.account)

    def willing(self, messages: Sequence[Message], *, live: bool) -> Sequence[Message]:
        """Leave out messages by people who have opted out, and imported messages from a nick's hidden past."""
        if not self._by_stem:
            return messages
        people = {message.speaker for message in messages}
        since = {
            each: 0 if live else self.since(each.nick) for each in people if not self.covers(each.nick, each.account)
        }
        return [m for m in messages if m.speaker in since and (not since[m.speaker] or _is_after(m, since[m.speaker]))]

    def hidden(self, connection: Connection, network: str) -> list[StoredSpeaker]:
        found = speakers.with_stems(connection, network, self._by_stem)
        found += speakers.with_accounts(connection, network, [*self._by_account, *self.names])
        return [each for each in dict.fromkeys(found) if self.hides(each)]

    def _is_in_force(self, directive: Privacy) -> bool:
        if isinstance(directive, Alias):
            return any(isinstance(d, OptOut) and d.nick == directive.original for d in self.on_nick(directive.original))
        return isinstance(directive, OptOut)

    def _apply(self, changes: Mapping[Directive, bool]) -> None:
        for directive, is_set in changes.items():
            if isinstance(directive, Privacy):
                _update_index(self._by_stem, nick_stem(directive.nick), directive, is_set)
            if isinstance(directive, OptOut) and directive.account:
                _update_index(self._by_account, directive.account, directive, is_set)


def _update_index(index: dict[str, tuple[Privacy, ...]], key: str, directive: Privacy, is_set: bool) -> None:
    group = tuple(each for each in index.pop(key, ()) if each != directive) + (directive,) * is_set
    if group:
        index[key] = group


def _is_after(message: Message, since: int) -> bool:
    return (message.time or 0) >= since + (0 if message.exported else TIME_ZONES)


def opt_outs_by_network(everywhere: Iterable[Directive]) -> dict[str, OptOuts]:
    grouped = defaultdict(list)
    for each in everywhere:
        if isinstance(each, Privacy):
            grouped[each.network].append(each)
    return {network: OptOuts(group) for network, group in grouped.items()}

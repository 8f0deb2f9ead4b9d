"""Who must not be learned from, and whose stored lines must not be spoken from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from sqlalchemy import Connection, func, select, update

from ..message import Message, fold_name, nick_stem
from . import directives, speakers
from . import tables as t
from .bulk import among
from .directives import Directive, Kind
from .duplicates import TIME_ZONES
from .speakers import StoredSpeaker

OPT_OUTS = (Kind.OPT_OUT, Kind.OPERATOR_OPT_OUT)
BOUNDARIES = (Kind.HIDDEN, Kind.FORGOTTEN, Kind.ERASURE)
KINDS = (*OPT_OUTS, Kind.ALIAS, Kind.SPOKE, *BOUNDARIES)


class OptOuts:
    """One network's. An opt-out on a nick covers its fallbacks too, unless their holder is logged in."""

    def __init__(self, of_network: Iterable[Directive] = ()) -> None:
        self._by_stem: dict[str, tuple[Directive, ...]] = {}
        self._by_account: dict[str, tuple[Directive, ...]] = {}
        self._apply(dict.fromkeys(of_network, True))

    def changed(self, changes: Mapping[Directive, bool]) -> "OptOuts":
        """A copy with some directives set or lifted, made without going through the others."""
        copy = OptOuts()
        copy._by_stem, copy._by_account = self._by_stem.copy(), self._by_account.copy()
        copy._apply(changes)
        return copy

    @property
    def directives(self) -> list[Directive]:
        return [each for group in self._by_stem.values() for each in group]

    @cached_property
    def names(self) -> set[str]:
        return {each.subject for each in self.directives if self._is_in_force(each)}

    def on_nick(self, nick: str) -> Sequence[Directive]:
        return self._by_stem.get(nick_stem(nick), ()) if self._by_stem else ()

    def of_account(self, account: str) -> Sequence[Directive]:
        return self._by_account.get(fold_name(account), ())

    def covering(self, nick: str, account: str | None) -> Sequence[Directive]:
        if not account:
            return list(filter(self._is_in_force, self.on_nick(nick)))
        # A nick that some other account once used is no reason to leave this one out.
        exact = (d for name in (nick, account) for d in self.covering(name, None) if d.subject == fold_name(name))
        return [*self.of_account(account), *(each for each in exact if each.kind == Kind.ALIAS or not each.value)]

    def covers(self, nick: str, account: str | None) -> bool:
        return bool(self.covering(nick, account))

    def since(self, nick: str) -> int:
        """When a nick's lines begin that may be used. Speakers are stored with it, which marks off the earlier ones."""
        return max((int(each.value) for each in self.on_nick(nick) if each.kind in BOUNDARIES), default=0)

    def hides(self, speaker: StoredSpeaker) -> bool:
        return speaker.since < self.since(speaker.nick) or self.covers(speaker.nick, speaker.account)

    def willing(self, messages: Sequence[Message], *, live: bool) -> Sequence[Message]:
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

    def _is_in_force(self, directive: Directive) -> bool:
        if directive.kind == Kind.ALIAS:
            return any(
                each.kind in OPT_OUTS and each.subject == directive.value for each in self.on_nick(directive.value)
            )
        return directive.kind in OPT_OUTS

    def _apply(self, changes: Mapping[Directive, bool]) -> None:
        for directive, is_set in changes.items():
            if directive.kind in KINDS:
                _file(self._by_stem, nick_stem(directive.subject), directive, is_set)
            if directive.kind in OPT_OUTS and directive.value:
                _file(self._by_account, directive.value, directive, is_set)


def _file(index: dict[str, tuple[Directive, ...]], key: str, directive: Directive, is_set: bool) -> None:
    group = tuple(each for each in index.pop(key, ()) if each != directive) + (directive,) * is_set
    if group:
        index[key] = group


def _is_after(message: Message, since: int) -> bool:
    return (message.time or 0) >= since + (0 if message.exported else TIME_ZONES)


def by_network(everywhere: Iterable[Directive]) -> dict[str, OptOuts]:
    grouped = defaultdict(list)
    for each in everywhere:
        if each.kind in KINDS:
            grouped[each.network].append(each)
    return {network: OptOuts(group) for network, group in grouped.items()}


def add(connection: Connection, new: Collection[Directive], *, count_lines: bool = True) -> list[str]:
    """Store directives, and give the brains in which they hide lines. Running bots drop their text from those."""
    directives.change(connection, add=new)
    before = directives.revision(connection)
    for network in {each.network for each in new if each.kind in KINDS}:
        ours = [each for each in new if each.network == network]
        # An alias is made only for somebody who has opted out, so it can be read as an opt-out here.
        added = OptOuts(d._replace(kind=Kind.OPT_OUT, value="") if d.kind == Kind.ALIAS else d for d in ours)
        hidden = added.hidden(connection, network)
        query = select(*t.lines.c["speaker", "brain"], func.count().label("lines")).where(
            among(t.lines.c.speaker, "ids")
        )
        rows = connection.execute(query.group_by(*t.lines.c["speaker", "brain"]), {"ids": [s.id for s in hidden]}).all()
        brains = update(t.brains).where(t.brains.c.id.in_({row.brain for row in rows}))
        connection.execute(brains.values(last_erasure=before))
        stems, spoken = {each.id: nick_stem(each.nick) for each in hidden}, defaultdict[str, int](int)
        for row in rows:
            spoken[stems[row.speaker]] += row.lines
        counts = [Directive(network, "", Kind.SPOKE, name, str(spoken[nick_stem(name)])) for name in added.names]
        directives.change(connection, add=counts if count_lines else ())
    return list(connection.scalars(select(t.brains.c.name).filter_by(last_erasure=before)))


def remove(connection: Connection, old: Collection[Directive]) -> None:
    """Lift directives, with the counts that were kept for them."""
    directives.change(connection, remove=old)
    for network in {each.network for each in old if each.kind in KINDS}:
        left = OptOuts(directives.load(connection, network=network, channel=""))
        unused = [each for each in left.directives if each.kind == Kind.SPOKE and each.subject not in left.names]
        directives.change(connection, remove=unused)


def remove_unused(connection: Connection, spare: Collection[Directive]) -> None:
    """Lift those of these directives that are about a nick under which no line is stored."""
    unused: list[Directive] = []
    for network in {each.network for each in spare}:
        ours = [each for each in spare if each.network == network]
        found = speakers.with_stems(connection, network, (each.subject for each in ours))
        spoke = {nick_stem(each.nick) for each in found}
        unused += [each for each in ours if nick_stem(each.subject) not in spoke]
    remove(connection, unused)

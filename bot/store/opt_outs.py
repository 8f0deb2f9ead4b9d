"""Who must not be learned from, and whose stored lines must not be spoken from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, func, select, update

from ..message import Message, fold_name, nick_stem, with_fallbacks
from . import directives, speakers
from . import tables as t
from .bulk import among
from .directives import Directive, Kind
from .duplicates import TIME_ZONES
from .speakers import StoredSpeaker

OPT_OUTS = (Kind.OPT_OUT, Kind.OPERATOR_OPT_OUT)
BOUNDARIES = (Kind.HIDDEN, Kind.ERASURE)
KINDS = (*OPT_OUTS, Kind.ALIAS, Kind.SPOKE, *BOUNDARIES)


class OptOuts:
    """One network's. An opt-out on a nick covers its fallbacks too, unless their holder is logged in."""

    def __init__(self, of_network: Iterable[Directive]) -> None:
        self.directives = [each for each in of_network if each.kind in KINDS]
        self._by_stem: dict[str, list[Directive]] = defaultdict(list)
        self._by_account: dict[str, list[Directive]] = defaultdict(list)
        self._boundaries: dict[str, int] = {}
        roots = {each.subject for each in self.directives if each.kind in OPT_OUTS}
        for each in self.directives:
            stem = nick_stem(each.subject)
            if each.kind in OPT_OUTS or (each.kind == Kind.ALIAS and each.value in roots):
                self._by_stem[stem].append(each)
            if each.kind in OPT_OUTS and each.value:
                self._by_account[each.value].append(each)
            if each.kind in BOUNDARIES:
                self._boundaries[stem] = max(int(each.value), self._boundaries.get(stem, 0))
        self.names = {each.subject for group in self._by_stem.values() for each in group}

    def covering(self, nick: str, account: str | None) -> Sequence[Directive]:
        by_nick = self._by_stem.get(nick_stem(nick), []) if self._by_stem else []
        if not account:
            return by_nick
        # A nick that some other account once used is no reason to leave this one out.
        nick, account = fold_name(nick), fold_name(account)
        by_name = (*by_nick, *self._by_stem.get(nick_stem(account), ()))
        unowned = [d for d in by_name if d.subject in (nick, account) and (d.kind == Kind.ALIAS or not d.value)]
        return [*self._by_account.get(account, ()), *unowned]

    def covers(self, nick: str, account: str | None) -> bool:
        return bool(self.covering(nick, account))

    def since(self, nick: str) -> int:
        """When a nick's lines begin that may be used. Speakers are stored with it, which marks off the earlier ones."""
        return self._boundaries.get(nick_stem(nick), 0) if self._boundaries else 0

    def hides(self, speaker: StoredSpeaker) -> bool:
        return speaker.since < self.since(speaker.nick) or self.covers(speaker.nick, speaker.account)

    def willing(self, messages: Sequence[Message], *, live: bool) -> Sequence[Message]:
        if self._by_stem:
            unwilling = {each for each in {m.speaker for m in messages} if self.covers(each.nick, each.account)}
            messages = [message for message in messages if message.speaker not in unwilling]
        return messages if live or not self._boundaries else list(filter(self._is_recent, messages))

    def hidden(self, connection: Connection, network: str) -> list[StoredSpeaker]:
        found = speakers.with_nicks(connection, network, with_fallbacks([*self._by_stem, *self._boundaries]))
        found += speakers.with_accounts(connection, network, [*self._by_account, *self.names])
        return [each for each in dict.fromkeys(found) if self.hides(each)]

    def _is_recent(self, message: Message) -> bool:
        since = self.since(message.speaker.nick)
        return not since or (message.time or 0) >= since + (0 if message.exported else TIME_ZONES)


def by_network(everywhere: Iterable[Directive]) -> dict[str, OptOuts]:
    grouped = defaultdict(list)
    for each in everywhere:
        if each.kind in KINDS:
            grouped[each.network].append(each)
    return {network: OptOuts(group) for network, group in grouped.items()}


def add(connection: Connection, new: Collection[Directive]) -> list[str]:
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
        directives.change(connection, add=counts)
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
        found = speakers.with_nicks(connection, network, with_fallbacks(each.subject for each in ours))
        spoke = {nick_stem(each.nick) for each in found}
        unused += [each for each in ours if nick_stem(each.subject) not in spoke]
    remove(connection, unused)

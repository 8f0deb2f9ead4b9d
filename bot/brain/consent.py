"""What a person can do about their lines. An account proves who somebody is; a nick proves only the present stay.

Hiding needs no proof. Nobody can open, lift or destroy at once what they cannot prove is theirs.
"""

from collections.abc import Iterable, Sequence

from ..errors import BletherError
from ..message import Link, Speaker, fold_name, nick_stem
from ..store import directives as stored
from ..store import opt_outs, speakers
from ..store.database import Database
from ..store.speakers import StoredSpeaker, stay_name
from .brain import Brain
from .directives import Directive, Directives, Kind
from .people import ACCOUNT, plain_name
from .policy import Policy

MAX_NICKS = 20  # that one account's opt-out follows, since each is also kept out of replies


def account_of(speaker: Speaker) -> str:
    return fold_name(speaker.account or "")


def missing(policy: Policy, kind: Kind, speaker: Speaker, nicks: Iterable[str] = ()) -> list[Directive]:
    """The directives that a person still lacks, under their account's name and their nicks."""
    return _missing(policy.directives, policy.place.network, kind, speaker, nicks)


def _missing(held: Directives, network: str, kind: Kind, speaker: Speaker, nicks: Iterable[str]) -> list[Directive]:
    account = account_of(speaker)
    theirs = held.opt_outs.of_account(account) if account else held.opt_outs.on_nick(speaker.nick)
    theirs = held.of(kind) if kind == Kind.IMITABLE else theirs
    have = {each.subject for each in theirs if (each.kind, each.value) == (kind, account)}
    names = [n for n in dict.fromkeys(map(fold_name, (account, speaker.nick, *nicks))) if n and n not in have]
    names = names[: max(0, MAX_NICKS - len(have))] if account else names
    return [Directive(network, "", kind, name, account) for name in names]


def follow(policy: Policy, speaker: Speaker, old_nick: str | None = None, also: Iterable[str] = ()) -> list[Directive]:
    """The directives that take an opt-out to the account and the nicks that its owner is seen with."""
    opted_out = policy.directives.opt_outs
    if not (covering := opted_out.covering(old_nick or speaker.nick, speaker.account)):
        return []
    if speaker.account:
        imposed = all(each.kind == Kind.OPERATOR_OPT_OUT for each in covering)
        return missing(policy, Kind.OPERATOR_OPT_OUT if imposed else Kind.OPT_OUT, speaker, also)
    root = _root(max(covering, key=lambda each: each.kind == Kind.OPERATOR_OPT_OUT))
    nicks = {fold_name(nick) for nick in (speaker.nick, *also) if not opted_out.covers(nick, None)}
    return [Directive(policy.place.network, "", Kind.ALIAS, nick, root) for nick in sorted(nicks)]


def _root(directive: Directive) -> str:
    return directive.value if directive.kind == Kind.ALIAS else directive.subject


def opt_in(policy: Policy, speaker: Speaker, now: float) -> tuple[list[Directive], list[Directive]]:
    """The directives to set and to lift. Under a nick that is not proven, what was said until now stays hidden."""
    account, held = account_of(speaker), policy.directives.opt_outs
    covering = held.covering(speaker.nick, speaker.account)
    roots = {_root(each) for each in covering}
    imposed = {each.subject for each in policy.directives.of(Kind.OPERATOR_OPT_OUT) if not each.value}
    proven, unproven = [], []
    for each in held.directives:
        if each.kind in (*opt_outs.OPT_OUTS, Kind.HIDDEN) and account and account == _owner(each):
            proven.append(each)
        elif each.kind == Kind.OPT_OUT and not each.value and each.subject in roots:
            unproven.append(each)
    freed = {each.subject for each in (*proven, *unproven)}
    # An alias of an opt-out that stays can be lifted by itself, unless it is an operator's.
    unproven += [
        each
        for each in policy.directives.of(Kind.ALIAS)
        if each.value in freed or (each in covering and each.value not in imposed)
    ]
    stems = {nick_stem(each.subject) for each in unproven}
    outdated = [each for each in policy.directives.of(Kind.HIDDEN) if each.subject in stems]
    return [boundary(policy, Kind.HIDDEN, stem, now) for stem in sorted(stems)], [*proven, *unproven, *outdated]


def _owner(directive: Directive) -> str:
    """The account that may lift a directive: the one that set it, or else the one named as its nick."""
    return directive.subject if directive.kind == Kind.HIDDEN else directive.value or directive.subject


def boundary(policy: Policy, kind: Kind, nick: str, now: float) -> Directive:
    """A directive about all that a nick has said until now."""
    when = max(int(now), policy.directives.opt_outs.since(nick) + 1)
    return Directive(policy.place.network, "", kind, nick, str(when))


def last_opt_in(directives: Directives, nick: str) -> int:
    return max((int(each.value) for each in directives.of(Kind.HIDDEN) if each.subject == nick_stem(nick)), default=0)


def allow_imitation(policy: Policy, speaker: Speaker) -> list[Directive]:
    if speaker.account:
        return missing(policy, Kind.IMITABLE, speaker)
    if any(each.value == stay_name(speaker.stay) for each in policy.directives.of(Kind.IMITABLE)):
        return []
    return [Directive(policy.place.network, "", Kind.IMITABLE, fold_name(speaker.nick), stay_name(speaker.stay))]


def imitation_consents(directives: Directives, speaker: Speaker) -> list[Directive]:
    """Those that a person can take back: their account's and their stay's, and those on their names."""
    account = account_of(speaker)
    names, owners = {account, fold_name(speaker.nick)}, {account, stay_name(speaker.stay)} - {""}
    return [each for each in directives.of(Kind.IMITABLE) if each.value in owners or each.subject in names]


def identities(brain: Brain, speaker: Speaker) -> list[StoredSpeaker]:
    """The stored speakers that may be this person: by account, by this stay, or by a nick of either."""
    account, network = account_of(speaker), brain.policy.place.network
    with brain.database.reading() as connection:
        staying = [each.nick for each in speakers.of_stay(connection, network, speaker.stay)]
        by_nick = speakers.with_nicks(connection, network, filter(None, (speaker.nick, account, *staying)))
        return [each for each in by_nick if not each.account] + speakers.with_accounts(connection, network, [account])


def named(brain: Brain, nicks: Sequence[str]) -> list[StoredSpeaker]:
    """The stored speakers with one of these nicks, or with an account of that name."""
    network = brain.policy.place.network
    with brain.database.reading() as connection:
        by_account = speakers.with_accounts(connection, network, nicks)
        return speakers.with_nicks(connection, network, filter(None, nicks)) + by_account


def proven(
    candidates: Sequence[StoredSpeaker], speaker: Speaker, link: Link
) -> tuple[list[StoredSpeaker], list[StoredSpeaker]]:
    """The speakers all of whose lines are this person's, and those that share no more than a nick with them.

    Stored names are matched under the widest case mapping, so here the server's own has the last word.
    """
    account = link.fold(speaker.account or "")
    staying = [each for each in candidates if each.stay and each.stay == speaker.stay]
    own = [each for each in candidates if each.account or link.fold(each.nick) == account or each in staying]
    nicks = {link.fold(speaker.nick), *(link.fold(each.nick) for each in staying)}
    return own, [each for each in candidates if each not in own and link.fold(each.nick) in nicks]


def is_imitable(directives: Directives, speaker: StoredSpeaker, link: Link) -> bool:
    allowed = directives.of(Kind.IMITABLE)
    if any(each.value == (speaker.account or stay_name(speaker.stay)) for each in allowed):
        return True
    # An account speaks only for the nick of its own name. A bare nick's consent is from the first database format.
    owners = {fold_name(speaker.nick)} if link.has_accounts else {""}
    return not speaker.account and any(d.subject == fold_name(speaker.nick) and d.value in owners for d in allowed)


def opt_out_by_name(database: Database, network: str, name: str) -> None:
    """Opt somebody out on their behalf. Only the operator can lift that, or they when logged in."""
    name = plain_name(name).removeprefix(ACCOUNT)
    if not name or any(wildcard in name for wildcard in "*?!"):
        raise BletherError("an opt-out is for one nick or account; for a pattern, use `ignore` in the config")
    with database.writing() as connection:
        found = speakers.with_accounts(connection, network, [name])
        person, held = Speaker(name, name if found else None), Directives(stored.load(connection, network=network))
        opt_outs.add(connection, _missing(held, network, Kind.OPERATOR_OPT_OUT, person, (s.nick for s in found)))

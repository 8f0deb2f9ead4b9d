"""Whose lines and directives a person can speak for. An account proves who somebody is; a nick proves nothing more."""

from collections.abc import Iterable, Sequence

from ..errors import BletherError
from ..message import Link, Speaker, fold_name
from ..store import directives as stored
from ..store import speakers
from ..store.database import Database
from ..store.speakers import StoredSpeaker
from .brain import Brain
from .directives import Directive, Directives, Kind
from .people import ACCOUNT, plain_name
from .policy import Policy

MAX_NICKS = 20  # that one account's opt-out follows, since each is also kept out of replies


def account_of(speaker: Speaker) -> str:
    return fold_name(speaker.account or "")


def missing(
    directives: Directives, network: str, kind: Kind, speaker: Speaker, nicks: Iterable[str] = ()
) -> list[Directive]:
    """The directives that a person still lacks, under their account's name and their nicks."""
    account = account_of(speaker)
    held = {each.subject for each in directives.of(kind) if each.value == account}
    names = [n for n in dict.fromkeys(map(fold_name, (account, speaker.nick, *nicks))) if n and n not in held]
    names = names[: max(0, MAX_NICKS - len(held))] if account else names
    return [Directive(network, "", kind, name, account) for name in names]


def revocable(directives: Directives, kind: Kind, speaker: Speaker) -> list[Directive]:
    """The directives that a person may lift: their account's, and those on their names that no account has set."""
    account = account_of(speaker)
    names = {account, fold_name(speaker.nick)}
    return [each for each in directives.of(kind) if (each.value == account if each.value else each.subject in names)]


def follow(policy: Policy, speaker: Speaker) -> list[Directive]:
    """The directives that tie an opt-out to the account and nick that its owner is seen with now."""
    opted_out = policy.directives.opt_outs.covers(speaker.nick, speaker.account)
    return missing(policy.directives, policy.place.network, Kind.OPT_OUT, speaker) if opted_out else []


def identities(brain: Brain, speaker: Speaker) -> list[StoredSpeaker]:
    """The stored speakers that may be this person."""
    account, network = account_of(speaker), brain.policy.place.network
    with brain.database.reading() as connection:
        by_nick = speakers.with_nicks(connection, network, filter(None, (speaker.nick, account)))
        by_account = speakers.matching(connection, network, [ACCOUNT + account])
    return [each for each in by_nick if not each.account] + by_account


def named(brain: Brain, nicks: Sequence[str]) -> list[StoredSpeaker]:
    """The stored speakers with one of these nicks, or with an account of that name."""
    network = brain.policy.place.network
    with brain.database.reading() as connection:
        by_account = speakers.matching(connection, network, [ACCOUNT + nick for nick in nicks])
        return speakers.with_nicks(connection, network, filter(None, nicks)) + by_account


def proven(candidates: Sequence[StoredSpeaker], speaker: Speaker, link: Link) -> tuple[list[int], list[int]]:
    """The speakers all of whose lines are this person's, and those that share no more than the nick.

    Stored names are matched under the widest case mapping, so here the server's own has the last word.
    """
    account, nick = link.fold(speaker.account or ""), link.fold(speaker.nick)
    own, namesakes = [], []
    for each in candidates:
        name = link.fold(each.nick)
        if each.account or name == account or (name == nick and not link.has_accounts):
            own.append(each.id)
        elif name == nick:
            namesakes.append(each.id)
    return own, namesakes


def is_imitable(directives: Directives, speaker: StoredSpeaker) -> bool:
    allowed = directives.of(Kind.IMITABLE)
    if speaker.account:
        return any(each.value == speaker.account for each in allowed)
    # An account speaks only for the nick of its own name: the owner of any other could not take its consent back.
    return any(each.subject == fold_name(speaker.nick) and each.value in ("", each.subject) for each in allowed)


def opt_out_by_name(database: Database, network: str, name: str) -> None:
    """Opt somebody out on their behalf. Where they have an account, only that can opt in again."""
    name = plain_name(name).removeprefix(ACCOUNT)
    if not name or any(wildcard in name for wildcard in "*?!"):
        raise BletherError("an opt-out is for one nick or account; for a pattern, use `ignore` in the config")
    with database.writing() as connection:
        found = speakers.matching(connection, network, [ACCOUNT + name])
        person, held = Speaker(name, name if found else None), Directives(stored.load(connection, network=network))
        stored.change(connection, add=missing(held, network, Kind.OPT_OUT, person, (each.nick for each in found)))

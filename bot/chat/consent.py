"""Whose lines and wishes a person can speak for. An account proves who somebody is; a nick proves nothing more."""

from collections.abc import Iterable, Sequence

from ..errors import BletherError
from ..message import Link, Speaker, fold_name
from ..store import marks, speakers
from ..store.database import Connection
from ..store.marks import Kind, Mark
from ..store.speakers import Known
from .people import ACCOUNT, plain_name
from .policy import Register

MAX_NICKS = 20  # that one account's opt-out follows, since each is also kept out of replies


def account_of(speaker: Speaker) -> str:
    return fold_name(speaker.account or "")


def wish(register: Register, kind: Kind, network: str, speaker: Speaker, nicks: Iterable[str] = ()) -> list[Mark]:
    """The marks that are yet needed to say that a person wishes something, under their account's name and nicks."""
    account = account_of(speaker)
    held = {mark.subject for mark in register.of(kind) if mark.value == account}
    names = [
        name for name in dict.fromkeys(map(fold_name, (account, speaker.nick, *nicks))) if name and name not in held
    ]
    return [
        Mark(network, "", kind, name, account)
        for name in (names[: max(0, MAX_NICKS - len(held))] if account else names)
    ]


def revocable(register: Register, kind: Kind, speaker: Speaker) -> list[Mark]:
    """The marks that a person may lift: their account's, and those of their names that no account has set."""
    account = account_of(speaker)
    names = {account, fold_name(speaker.nick)}
    return [mark for mark in register.of(kind) if (mark.value == account if mark.value else mark.subject in names)]


def follow(register: Register, network: str, speaker: Speaker) -> list[Mark]:
    """The marks that tie an opt-out to the account and nick that its owner is seen with now."""
    opted_out = register.opt_outs.names and register.opt_outs.covers(speaker.nick, speaker.account)
    return wish(register, Kind.OPT_OUT, network, speaker) if opted_out else []


def identities(connection: Connection, network: str, speaker: Speaker) -> list[Known]:
    """The stored speakers that may be this person."""
    account = account_of(speaker)
    by_nick = speakers.with_nicks(connection, network, filter(None, (speaker.nick, account)))
    by_account = speakers.matching(connection, network, [ACCOUNT + account])
    return [known for known in by_nick if not known.account] + by_account


def proven(candidates: Sequence[Known], speaker: Speaker, link: Link) -> tuple[list[int], list[int]]:
    """The speakers all of whose lines are this person's, and those that share no more than the nick.

    Stored names are matched under the widest case mapping, so here the server's own has the last word.
    """
    account, nick = link.fold(speaker.account or ""), link.fold(speaker.nick)
    own, namesakes = [], []
    for known in candidates:
        name = link.fold(known.nick)
        if known.account or name == account or (name == nick and not link.has_accounts):
            own.append(known.id)
        elif name == nick:
            namesakes.append(known.id)
    return own, namesakes


def is_imitable(register: Register, known: Known) -> bool:
    allowed = register.of(Kind.IMITABLE)
    if known.account:
        return any(mark.value == known.account for mark in allowed)
    # An account speaks only for the nick of its own name: the owner of any other could not take its consent back.
    return any(mark.subject == fold_name(known.nick) and mark.value in ("", mark.subject) for mark in allowed)


def opt_out_by_name(connection: Connection, network: str, name: str) -> None:
    """Opt somebody out on their behalf. Where they have an account, only that can opt in again."""
    name = plain_name(name).removeprefix(ACCOUNT)
    if not name or any(wildcard in name for wildcard in "*?!"):
        raise BletherError("an opt-out is for one nick or account; for a pattern, use `ignore` in the config")
    found = speakers.matching(connection, network, [ACCOUNT + name])
    person = Speaker(name, name if found else None)
    register = Register.load(connection, network)
    marks.change(connection, add=wish(register, Kind.OPT_OUT, network, person, (known.nick for known in found)))

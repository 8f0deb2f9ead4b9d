"""What people can do about their own lines.

Hiding lines needs no proof of identity. Unhiding them, allowing their imitation or erasing them at once does. An
account proves that you own the lines said under it. Without an account, you own only the lines that you have said since
you joined. Such a visit, from join to leave, is called a stay.
"""

from collections.abc import Iterable, Sequence, Set

from ..directives import Alias, Hidden, Imitable, OptOut, PendingErasure, Privacy
from ..errors import BletherError
from ..message import Link, Speaker, fold_name
from ..store import directives, speakers
from ..store.database import Database
from ..store.forgetting import Selection, choose
from ..store.speakers import StoredSpeaker
from .people import ACCOUNT, plain_name
from .snapshot import Directives

MAX_NICKS = 20  # an account's opt-out covers at most this many nicks, since each is also kept out of replies


def account_of(speaker: Speaker) -> str:
    return fold_name(speaker.account or "")


def opt_out(
    current: Directives, network: str, speaker: Speaker, also: Iterable[str] = (), *, by_operator: bool = False
) -> list[OptOut]:
    """Return the opt-outs that a person still lacks, for their account's name, their nick and the nicks in `also`."""
    account = account_of(speaker)
    theirs = current.opt_outs.of_account(account) if account else current.opt_outs.on_nick(speaker.nick)
    have = {d.nick for d in theirs if isinstance(d, OptOut) and (d.account, d.by_operator) == (account, by_operator)}
    return [OptOut(network, name, account, by_operator) for name in _missing_names(speaker, also, have)]


def _missing_names(speaker: Speaker, also: Iterable[str], have: Set[str]) -> list[str]:
    names = dict.fromkeys(map(fold_name, (account_of(speaker), speaker.nick, *also)))
    missing = [name for name in names if name and name not in have]
    return missing[: max(0, MAX_NICKS - len(have))] if speaker.account else missing


def opt_out_by_name(database: Database, network: str, name: str) -> None:
    """Opt somebody out on their behalf. Only the operator, or the person when logged in, can undo this opt-out."""
    name = plain_name(name).removeprefix(ACCOUNT)
    if not name or any(wildcard in name for wildcard in "*?!"):
        raise BletherError("an opt-out is for one nick or account; for a pattern, use `ignore` in the config")
    with database.writing() as connection:
        found = speakers.with_accounts(connection, network, [name])
        speaker, current = (
            Speaker(name, name if found else None),
            Directives(directives.load(connection, network=network)),
        )
        directives.impose(connection, opt_out(current, network, speaker, (s.nick for s in found), by_operator=True))


def follow(
    current: Directives, network: str, speaker: Speaker, old_nick: str | None = None, also: Iterable[str] = ()
) -> Sequence[OptOut | Alias]:
    """If a person has opted out, return the directives that extend the opt-out to their account and other nicks."""
    if not (covering := current.opt_outs.covering(old_nick or speaker.nick, speaker.account)):
        return []
    if speaker.account:
        by_operator = all(isinstance(each, OptOut) and each.by_operator for each in covering)
        return opt_out(current, network, speaker, also, by_operator=by_operator)
    # Several opt-outs may cover the old nick. Extend the operator's, or else the person's own and not a similar nick's.
    own = OptOut(network, fold_name(old_nick or speaker.nick))
    original = _original_nick(max(covering, key=lambda d: (is_imposed(current, d), d == own, d.nick == own.nick)))
    nicks = sorted({fold_name(nick) for nick in (speaker.nick, *also)})
    new = (nick for nick in nicks if original not in map(_original_nick, current.opt_outs.covering(nick, None)))
    return [Alias(network, nick, original) for nick in new]


def is_imposed(current: Directives, directive: Privacy) -> bool:
    """Whether the operator has opted out the nick that an opt-out or alias comes from."""
    nick = _original_nick(directive)
    return any(isinstance(d, OptOut) and d.by_operator and d.nick == nick for d in current.opt_outs.on_nick(nick))


def has_account(directive: Privacy) -> bool:
    return isinstance(directive, OptOut) and bool(directive.account)


def _original_nick(directive: Privacy) -> str:
    return directive.original if isinstance(directive, Alias) else directive.nick


def opt_in(current: Directives, network: str, speaker: Speaker, now: float) -> tuple[list[Hidden], list[Privacy]]:
    """Return the directives to add and to remove. A nick's earlier lines stay hidden unless an account owns it.

    A person lifts only what is on their account or their exact nick. A similar nick or an alias may be somebody else.
    """
    account, opt_outs = account_of(speaker), current.of(OptOut)
    hidden = [each for each in current.of(Hidden) if not each.permanent]
    # An account may remove the opt-outs that it made, and any opt-out on the nick that equals the account's name.
    proven: list[Privacy] = [each for each in opt_outs if (each.account or each.nick) == account]
    proven += [each for each in hidden if each.nick == account]

    covering = current.opt_outs.covering(speaker.nick, speaker.account)
    exact = (each for each in covering if each.nick in (fold_name(speaker.nick), account) and each not in proven)
    unproven = [each for each in exact if not has_account(each) and not is_imposed(current, each)]
    staying = {each.nick for each in opt_outs if each not in proven and each not in unproven}
    freed = {each.nick for each in opt_outs} - staying
    unproven += [each for each in current.of(Alias) if each.original in freed]

    nicks = {each.nick for each in unproven}
    outdated = [each for each in hidden if each.nick in nicks]
    cutoffs = [Hidden(network, nick, cutoff(current, nick, now)) for nick in sorted(nicks)]
    return cutoffs, [*proven, *unproven, *outdated]


def cutoff(current: Directives, nick: str, now: float) -> int:
    """Return the time before which to hide a nick's lines: now, or later if needed to exceed the previous cutoff."""
    return max(int(now), current.opt_outs.since(nick) + 1)


def last_opt_in(current: Directives, nick: str) -> int:
    """Return when a nick last opted in with no account, or 0."""
    return max((d.before for d in current.of(Hidden) if d.nick == fold_name(nick) and not d.permanent), default=0)


def allow_imitation(current: Directives, network: str, speaker: Speaker) -> list[Imitable]:
    if account := account_of(speaker):
        have = {each.nick for each in current.of(Imitable) if each.account == account}
        return [Imitable(network, name, account) for name in _missing_names(speaker, (), have)]
    if any(each.stay == speaker.stay for each in current.of(Imitable)):
        return []
    return [Imitable(network, fold_name(speaker.nick), stay=speaker.stay)]


def imitation_consents(current: Directives, speaker: Speaker) -> list[Imitable]:
    """Return the imitation consents that a person can withdraw: given by their account or visit, or in their name."""
    names = account_of(speaker), fold_name(speaker.nick)
    return [d for d in current.of(Imitable) if d.nick in names or _was_given_by(d, account_of(speaker), speaker.stay)]


def is_imitable(current: Directives, speaker: StoredSpeaker, link: Link) -> bool:
    """Whether a stored speaker allows imitation. An account's consent also covers the nick of the same name."""
    account = speaker.account or (fold_name(speaker.nick) if link.has_accounts else "")
    return any(_was_given_by(each, account, speaker.stay) for each in current.of(Imitable))


def _was_given_by(consent: Imitable, account: str, stay: int) -> bool:
    return consent.account == account if consent.account else consent.stay == stay


def identities(database: Database, network: str, speaker: Speaker) -> list[StoredSpeaker]:
    """Return the stored speakers that may be this person: same account, or no account and one of their nicks."""
    account = account_of(speaker)
    with database.reading() as connection:
        staying = [each.nick for each in speakers.of_stay(connection, network, speaker.stay)]
        by_nick = speakers.with_nicks(connection, network, filter(None, (speaker.nick, account, *staying)))
        return [each for each in by_nick if not each.account] + speakers.with_accounts(connection, network, [account])


def named(database: Database, network: str, nicks: Sequence[str]) -> list[StoredSpeaker]:
    """Return the stored speakers with one of these nicks, or with an account of that name."""
    with database.reading() as connection:
        by_account = speakers.with_accounts(connection, network, nicks)
        return speakers.with_nicks(connection, network, filter(None, nicks)) + by_account


def proven(
    candidates: Sequence[StoredSpeaker], speaker: Speaker, link: Link
) -> tuple[list[StoredSpeaker], list[StoredSpeaker]]:
    """Split stored speakers into those proven to be this person, and those who only share a nick with the person.

    The proof is the same account, a nick equal to the account's name, or the same visit (`stay`). The store matches
    names under the widest case mapping, so nicks are compared again under the server's own.
    """
    account = link.fold(speaker.account or "")
    staying = [each for each in candidates if each.stay and each.stay == speaker.stay]
    own = [each for each in candidates if each.account or link.fold(each.nick) == account or each in staying]
    nicks = {link.fold(speaker.nick), *(link.fold(each.nick) for each in staying)}
    return own, [each for each in candidates if each not in own and link.fold(each.nick) in nicks]


def lines_to_erase(database: Database, erasure: PendingErasure) -> list[int]:
    """Return the lines, in any brain, that were said under exactly that nick with no account before the request."""
    with database.reading() as connection:
        found = speakers.with_nicks(connection, erasure.network, [erasure.nick])
        ids = [s.id for s in found if s.nick == erasure.nick and not s.account and s.since < erasure.before]
        return choose(connection, Selection(speakers=ids))

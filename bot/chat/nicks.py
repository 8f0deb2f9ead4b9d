"""Ties a person's new nick to their old nick, and carries opt-outs and ignores over to it.

Anybody can take any number of nicks, so there is a limit to the directives that one client can have stored.
"""

import re
from collections.abc import Collection, Iterable

from cachetools import FIFOCache, LRUCache

from .. import consent
from ..consent.people import People
from ..directives import Ignore, Imitable, Privacy
from ..message import Link, Speaker, fold_name, nick_stem
from ..policy import Policy
from .services import Services

_CLIENTS = 5000  # how many clients are remembered
_SPARE = 200  # the most directives kept, across all clients, beyond each client's first `consent.MAX_NICKS`

_SUFFIX = re.compile(r"[\W\d_].{0,11}")  # what follows "frank" in frank2 or frank-work


Personal = Privacy | Imitable | Ignore  # a directive about one nick


class NickTracker:
    def __init__(self, link: Link, services: Services) -> None:
        self._link, self._services = link, services
        self._last_nick = FIFOCache[str, str](_CLIENTS)  # the last nick of each opted-out or ignored user@host
        self._first_nick = LRUCache[str, str](_CLIENTS)  # each client's original nick, keyed by its later nicks
        self._counts = FIFOCache[int | str, int](_CLIENTS)  # how many directives each client has caused
        self._spare: dict[Personal, int | str] = {}  # directives over the limit, oldest first, with their clients

    def identify(self, policy: Policy, speaker: Speaker) -> Speaker:
        """Fill in the speaker's `stay`, `since` and `first_nick`, which identify a person better than a nick does."""
        stay = 0 if speaker.bridged else self._link.stay(speaker.nick)
        since = policy.directives.opt_outs.since(speaker.nick)
        return speaker._replace(stay=stay, since=since, first_nick=self._first_nick.get(fold_name(speaker.nick), ""))

    def earlier_nick(self, speaker: Speaker) -> str | None:
        """Return the opted-out or ignored nick last seen at this user@host, if the new nick extends its stem."""
        old, nick = self._last_nick.get(speaker.address, ""), fold_name(speaker.nick)
        if (stem := nick_stem(old)) and nick != old and nick.startswith(stem) and _SUFFIX.fullmatch(nick, len(stem)):
            return None if re.match(r"\d\d", nick[len(stem) - 1 :]) else old  # user10 does not extend user1.
        return None

    def remember(self, speaker: Speaker) -> None:
        if speaker.address:
            self._last_nick[speaker.address] = fold_name(speaker.nick)

    def follow(self, speaker: Speaker, old_nick: str, network: Policy, channels: Iterable[Policy]) -> None:
        """Note a change of nick, and extend any opt-out or ignore from `old_nick` to the speaker's present nick."""
        self._first_nick[fold_name(speaker.nick)] = self._first_nick.get(fold_name(old_nick), fold_name(old_nick))
        before = speaker._replace(nick=old_nick, mask=f"{old_nick}!{speaker.address}")
        self.add(speaker, consent.follow(network.directives, network.place.network, speaker, old_nick))
        for policy in channels:
            if before in policy.ignored and speaker not in policy.ignored:
                # Ignore the whole mask. With the nick alone, people could get others ignored by borrowing their nicks.
                matching = (d for d in policy.of(Ignore) if before in People([d.pattern], variants=True))
                origin = next((each.name for each in matching), fold_name(old_nick))
                self.add(
                    speaker,
                    [Ignore(policy.place.network, fold_name(speaker.mask), origin, channel=policy.place.channel)],
                )

    def add(self, speaker: Speaker, new: Collection[Personal]) -> None:
        """Store directives for a person.

        If a client with no account has caused over `consent.MAX_NICKS` directives, the rest go in `_spare`. When that
        is full, its oldest directive is removed, unless that directive's nick is in a channel or has stored lines.
        """
        client = speaker.stay or speaker.address or speaker.nick
        nick = fold_name(speaker.nick)
        for each in [each for each, by in self._spare.items() if _nick_of(each) == nick and by != client]:
            del self._spare[each]  # Another client now uses this nick, so the directive must not be evicted.
        if not new:
            return
        self.remember(speaker)
        self._services.buffer.change(add=new)
        count = self._counts[client] = self._counts.get(client, 0) + len(new)
        if count > consent.MAX_NICKS and not speaker.account:
            self._spare.update(dict.fromkeys(new, client))
        while len(self._spare) > _SPARE:
            del self._spare[oldest := next(iter(self._spare))]
            if not self._link.stay(_nick_of(oldest)):
                self._services.buffer.remove_if_unused(oldest, _nick_of(oldest))


def _nick_of(directive: Personal) -> str:
    return directive.pattern.partition("!")[0] if isinstance(directive, Ignore) else directive.nick

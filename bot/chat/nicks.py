"""Following people from one nick to the next, so that opt-outs and ignores go with them.

A nick costs nothing, so what one client can have stored this way is bounded.
"""

import re
from collections.abc import Collection, Iterable

from ..brain import consent
from ..brain.directives import Directive, Kind
from ..brain.people import People
from ..brain.policy import Policy
from ..message import Link, Speaker, fold_name
from .recent import Recent
from .services import Services

_CLIENTS = 5000  # that are remembered
_SPARE = 200  # directives kept for clients that are past `consent.MAX_NICKS`

_SUFFIX = re.compile(r"[\W\d_].{0,11}")  # frank2, frank|phone


class NickTracker:
    def __init__(self, link: Link, services: Services) -> None:
        self._link, self._services = link, services
        self._last_nick = Recent[str, str](_CLIENTS)  # by address, of those who are opted out or ignored
        self._counts = Recent[int | str, int](_CLIENTS)  # of directives, by client
        self._spare: dict[Directive, int | str] = {}  # oldest first

    def identify(self, policy: Policy, speaker: Speaker) -> Speaker:
        """A speaker with what the store needs to tell them from the nick's other holders."""
        stay = 0 if speaker.bridged else self._link.stay(speaker.nick)
        return speaker._replace(stay=stay, since=policy.directives.opt_outs.since(speaker.nick))

    def earlier_nick(self, speaker: Speaker) -> str | None:
        """For somebody who seems to have come back under a fallback, such as frank2."""
        old, nick = self._last_nick.get(speaker.address), fold_name(speaker.nick)
        if old and nick.startswith(old) and _SUFFIX.fullmatch(nick, len(old)):
            return None if re.match(r"\d\d", nick[len(old) - 1 :]) else old  # user10 is no fallback of user1
        return None

    def remember(self, speaker: Speaker) -> None:
        if speaker.address:
            self._last_nick[speaker.address] = fold_name(speaker.nick)

    def follow(self, speaker: Speaker, old_nick: str, network: Policy, channels: Iterable[Policy]) -> None:
        before = speaker._replace(nick=old_nick, mask=f"{old_nick}!{speaker.address}")
        self.add(speaker, consent.follow(network, speaker, old_nick))
        for policy in channels:
            if before in policy.ignored and speaker not in policy.ignored:
                # By the whole mask, or an ignored person could get others ignored by borrowing their nicks.
                matching = (d for d in policy.of(Kind.IGNORE) if before in People([d.subject], fallbacks=True))
                origin = next((each.value for each in matching), fold_name(old_nick))
                self.add(speaker, [policy.directive(Kind.IGNORE, fold_name(speaker.mask), origin)])

    def add(self, speaker: Speaker, new: Collection[Directive]) -> None:
        """Set directives for a person. Past `MAX_NICKS`, old ones go if their nick is absent and has no lines."""
        client = speaker.stay or speaker.address or speaker.nick
        nick = fold_name(speaker.nick)
        for each in [each for each, by in self._spare.items() if each.subject == nick and by != client]:
            del self._spare[each]  # somebody else wants it too
        if not new:
            return
        self.remember(speaker)
        self._services.buffer.change(add=new)
        count = self._counts[client] = self._counts.get(client, 0) + len(new)
        if count > consent.MAX_NICKS and not speaker.account:
            self._spare.update(dict.fromkeys(new, client))
        while len(self._spare) > _SPARE:
            del self._spare[oldest := next(iter(self._spare))]
            if not self._link.stay(oldest.subject.partition("!")[0]):
                self._services.buffer.remove_if_unused(oldest)

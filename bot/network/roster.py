"""Who is in each of the bot's channels. A user who leaves them all is dropped, since anybody may take the nick next."""

import re
import secrets
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from math import inf

from cachetools import FIFOCache

from ..message import Speaker
from .features import Features
from .line import Line

# WHOX replies echo this token. A reply without it is for another client of the bouncer, and may have other fields.
_WHOX_TOKEN = "735"
_WHOX_FIELDS = f"%tuhnfar,{_WHOX_TOKEN}"  # token, user, host, nick, flags, account, real name

_BOT_NAME = "blether (a bot"
_BOT_TAGS = frozenset({"bot", "draft/bot", "inspircd.org/bot"})
# Services and bouncer modules count as bots. Otherwise they and the bot would answer each other for ever.
_SERVICE = re.compile(r"\*.*|(nick|chan|memo|host|oper|bot|bouncer)serv", re.I)
_NETSPLIT = re.compile(r"\S+\.\S+ \S+\.\S+")  # in a netsplit, the QUIT reason is the names of two servers
_GATEWAY = 5  # a user@host seen with this many nicks is taken to be a gateway that different people share
_MAX_CHANNELS = 1000
_MAX_USERS = 200_000
_MAX_QUERIES = 1000
_CROWD = 5  # once this many WHO queries are waiting, a join triggers a WHO for the whole channel instead of the nick
_WHO_SECONDS = 30  # how long to wait for an answer


def real_name(owner: str) -> str:
    """The bot's real name, by which other blether bots recognise it on servers with no bot mode."""
    return f"{_BOT_NAME} run by {owner})" if owner else f"{_BOT_NAME})"


@dataclass(slots=True)
class User:
    nick: str
    address: str = ""  # user@host
    account: str | None = None
    bot: bool = False
    described: bool = False  # true once a WHO query would tell nothing new
    modes: dict[str, str] = field(default_factory=dict)  # status modes, by folded channel
    stay: int = field(default_factory=lambda: secrets.randbits(62) + 1)


class Sightings:
    """The case-folded nicks seen at each user@host. A nick stays on record through netsplits and reconnections.

    This reveals nick changes that the bot missed: if a new nick appears at a user@host whose earlier nick is gone,
    the user is taken to have changed nick.
    """

    def __init__(self) -> None:
        self._nicks = FIFOCache[str, set[str]](_MAX_USERS)

    def add(self, address: str, nick: str, is_present: Callable[[str], bool] = lambda _: True) -> list[str]:
        """Record a nick at a user@host. Remove and return the earlier nicks there that are no longer present."""
        nicks = self._nicks.setdefault(address, set())
        if nick in nicks or len(nicks) >= _GATEWAY:
            return []
        missing = sorted(each for each in nicks if not is_present(each))
        nicks.difference_update(missing)
        nicks.add(nick)
        return missing

    def remove(self, address: str, nick: str) -> None:
        nicks = self._nicks.get(address, set())
        nicks.discard(nick)
        if not nicks:
            self._nicks.pop(address, None)


class Channel(Mapping[str, Speaker]):
    """A live view of a channel's members, by folded nick."""

    def __init__(self, name: str, as_speaker: Callable[[User], Speaker]) -> None:
        self.name = name
        self.users: dict[str, User] = {}
        self._as_speaker = as_speaker

    def __getitem__(self, nick: str) -> Speaker:
        return self._as_speaker(self.users[nick])

    def __contains__(self, nick: object) -> bool:
        return nick in self.users

    def __iter__(self) -> Iterator[str]:
        return iter(self.users)

    def __len__(self) -> int:
        return len(self.users)


class Roster:
    def __init__(
        self,
        features: Features,
        capabilities: Collection[str],
        is_me: Callable[[str], bool],
        sightings: Sightings,
        on_nick: Callable[[Speaker, str], None],
    ) -> None:
        self.channels: dict[str, Channel] = {}
        self._users: dict[str, User] = {}
        self._features = features
        self._fold = features.fold
        self._capabilities = capabilities
        self._is_me, self._sightings, self._on_nick = is_me, sightings, on_nick

    @property
    def has_accounts(self) -> bool:
        told_at_first_sight = "extended-join" in self._capabilities or self._features.whox
        return "account-tag" in self._capabilities or ("account-notify" in self._capabilities and told_at_first_sight)

    def user(self, nick: str) -> User | None:
        return self._users.get(self._fold(nick))

    def status(self, nick: str, channel: str) -> str:
        """Return a user's status modes, such as "ov", in a channel. `channel` must be case-folded."""
        user = self.user(nick)
        return user.modes.get(channel, "") if user else ""

    def needs_who(self, nick: str) -> bool:
        """Whether WHO would tell more about a member of one of the bot's channels."""
        user = self.user(nick)
        return user is not None and not user.described

    def speaker(self, line: Line, channel: str = "") -> Speaker:
        """Return the sender of a line. `channel` must be case-folded, and is empty for a private message."""
        nick, _, address = line.source.partition("!")
        user = self.user(nick) or User(nick, address)
        if user.address != address:  # a different user@host may be a different person, so forget the account
            user.account, user.described = None, False
            self._set_address(user, address)
        account = line.tags.get("account") if "account-tag" in self._capabilities else self._account(user)
        bot = user.bot or not _BOT_TAGS.isdisjoint(line.tags) or bool(_SERVICE.fullmatch(nick))
        return Speaker(nick, account, line.source, bot, self._is_operator(user, channel))

    def handle(self, line: Line) -> None:
        match line.command, line.params:
            case "join", [channel, *details]:
                self._join(line, channel, details)
            case "part", [channel, *_]:
                self._leave(line.nick, self._fold(channel))
            case "kick", [channel, nick, *_]:
                self._leave(nick, self._fold(channel))
            case "quit", reason if user := self.user(line.nick):
                self._forget(user)
                if not _NETSPLIT.fullmatch("".join(reason)):
                    self._sightings.remove(user.address, self._fold(user.nick))
            case "nick", [nick, *_] if user := self.user(line.nick):
                speaker = self.speaker(line)
                self._rename(user, nick)
                if not self._is_me(nick):
                    account = speaker.account or self._account(user)
                    self._on_nick(Speaker(nick, account, f"{nick}!{user.address}"), line.nick)
            case "account", [account, *_] if user := self.user(line.nick):
                user.account = None if account == "*" else account
                self._set_address(user, line.source.partition("!")[2])
            case "chghost", [name, host] if user := self.user(line.nick):
                self._set_address(user, f"{name}@{host}")
            case "mode", [channel, *changes]:
                self._change_modes(self._fold(channel), changes)
            case "namreply", [*_, channel, names]:
                self._list_names(self._fold(channel), names)
            case "whoreply", [_, _, name, host, _, nick, flags, hops_and_name] if user := self.user(nick):
                known = user.account if user.address == f"{name}@{host}" else None
                self._describe(nick, f"{name}@{host}", flags, known, hops_and_name.partition(" ")[2])
            case "whospcrpl", [_, token, name, host, nick, flags, account, full_name] if token == _WHOX_TOKEN:
                self._describe(nick, f"{name}@{host}", flags, None if account == "0" else account, full_name)

    def _set_address(self, user: User, address: str) -> None:
        """Record a member's user@host, and report any nick change that this reveals."""

        def is_present(nick: str) -> bool:
            holder = self.user(nick)
            return holder is not None and holder.address in ("", address)

        key = self._fold(user.nick)
        if user.address != address:
            self._sightings.remove(user.address, key)
        user.address = address
        if address and not self._is_me(user.nick):
            for old_nick in self._sightings.add(address, key, is_present):
                self._on_nick(self._member(user, ""), old_nick)

    def _account(self, user: User) -> str | None:
        """Return the user's recorded account, or None without account-notify, since a log-out would go unnoticed."""
        return user.account if "account-notify" in self._capabilities else None

    def _is_operator(self, user: User, channel: str) -> bool:
        return not self._features.operator_modes.isdisjoint(user.modes.get(channel, ""))

    def _member(self, user: User, channel: str) -> Speaker:
        mask = user.address and f"{user.nick}!{user.address}"
        return Speaker(user.nick, self._account(user), mask, user.bot, self._is_operator(user, channel))

    def _join(self, line: Line, name: str, details: list[str]) -> None:
        nick, _, address = line.source.partition("!")
        channel = self._fold(name)
        if self._is_me(nick) and len(self.channels) < _MAX_CHANNELS:
            self._leave(nick, channel)
            self.channels[channel] = Channel(name, lambda user: self._member(user, channel))
        if not (user := self._add(nick, channel, "")):
            return
        if len(details) == 2:  # extended-join
            self._describe(nick, address, "", None if details[0] == "*" else details[0], details[1])
            user.described = "message-tags" in self._capabilities or not self._features.bot_mode
        user.bot = self.speaker(line).bot

    def _describe(self, nick: str, address: str, flags: str, account: str | None, name: str) -> None:
        if user := self.user(nick):
            user.account, user.described = account, True
            user.bot = name.startswith(_BOT_NAME) or self._features.bot_mode in set(flags[1:])
            self._set_address(user, address)

    def _list_names(self, channel: str, names: str) -> None:
        statuses = self._features.status_modes
        for entry in names.split(" "):
            mask = entry.lstrip("".join(statuses))
            modes = "".join(statuses[mark] for mark in entry.removesuffix(mask))
            self._add(mask.partition("!")[0], channel, modes)

    def _add(self, nick: str, channel: str, modes: str) -> User | None:
        if not nick or channel not in self.channels or len(self._users) >= _MAX_USERS:
            return None
        key = self._fold(nick)
        user = self.channels[channel].users[key] = self._users.setdefault(key, User(nick))
        user.modes[channel] = modes
        return user

    def _leave(self, nick: str, channel: str) -> None:
        if channel not in self.channels:
            return
        if self._is_me(nick):
            for key in list(self.channels[channel]):
                self._remove(key, channel)
            del self.channels[channel]
        else:
            self._remove(self._fold(nick), channel)

    def _remove(self, key: str, channel: str) -> None:
        if user := self.channels[channel].users.pop(key, None):
            del user.modes[channel]
            if not user.modes:
                del self._users[key]

    def _forget(self, user: User) -> None:
        for channel in list(user.modes):
            self._remove(self._fold(user.nick), channel)

    def _rename(self, user: User, nick: str) -> None:
        modes = dict(user.modes)
        self._forget(user)
        if former := self.user(nick):
            self._forget(former)
        key = self._fold(nick)
        self._sightings.remove(user.address, self._fold(user.nick))
        if user.address and not self._is_me(nick):
            self._sightings.add(user.address, key)
        user.nick, user.modes = nick, modes
        self._users[key] = user
        for channel in modes:
            self.channels[channel].users[key] = user

    def _change_modes(self, channel: str, changes: list[str]) -> None:
        for adding, mode, nick in self._features.mode_changes(changes):
            user = self.user(nick)
            if user and channel in user.modes and mode in self._features.status_modes.values():
                user.modes[channel] = user.modes[channel].replace(mode, "") + (mode if adding else "")


class WhoQueue:
    """WHO queries about channels and users. They are sent one at a time, because servers penalise them heavily."""

    def __init__(self, features: Features, roster: Roster) -> None:
        self._features = features
        self._roster = roster
        self._waiting: OrderedDict[str, None] = OrderedDict()
        self._busy_until = -inf

    def add(self, name: str, *, first: bool = False) -> None:
        if len(self._waiting) >= _MAX_QUERIES:
            self._waiting.popitem()
        self._waiting[name] = None
        if first:
            self._waiting.move_to_end(name, last=False)

    def add_newcomer(self, nick: str, channel: str) -> None:
        crowded = len(self._waiting) >= _CROWD
        self.add(channel if crowded else nick, first=crowded)

    def handle(self, line: Line) -> None:
        match line.command, line.params:
            case "endofwho", _:
                self._busy_until = -inf
            case "unknowncommand", params if "WHO" in params:
                self._busy_until = inf  # the server has no WHO, so never ask again

    def next_query(self, now: float) -> str | None:
        """Return the next WHO line that is still needed, or None until the last query is answered or times out."""
        while self._waiting and now >= self._busy_until:
            name, _ = self._waiting.popitem(last=False)
            if self._features.fold(name) in self._roster.channels:
                return self._ask(name, now)
            if (user := self._roster.user(name)) and not user.described:
                user.described = True  # set before the reply, or an unanswered WHO would be resent at each message
                return self._ask(name, now)
        return None

    def _ask(self, name: str, now: float) -> str:
        self._busy_until = now + _WHO_SECONDS
        return f"WHO {name} {_WHOX_FIELDS}" if self._features.whox else f"WHO {name}"

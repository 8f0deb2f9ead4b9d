"""A session on an IRC server or bouncer. It passes each line to helpers such as Login, Nick and Roster."""

import asyncio
from collections.abc import Callable, Mapping

from cachetools import FIFOCache

from ..config.settings import Network
from ..message import REPLACEMENT, Speaker
from .bouncer import Bouncer
from .history import PRIVATE, History, stamp
from .line import MAX_BYTES, Line, Multiline
from .login import Login
from .mutes import Mutes
from .nick import Nick
from .outbox import Outbox, Outgoing
from .retry import Lost, Refused
from .roster import Roster, WhoQueue
from .session import Context, Session

_LONGEST_ADDRESS = 12 + 1 + 64  # assume the longest user@host, since the server may cloak the bot at any time
_GREETING_SECONDS = 1  # how long to wait for the end of the MOTD, which comes after ISUPPORT
_OWN_IDS = 1000
_MAX_WARNINGS = 2000
_LOG_IN = "only logged-in users may speak, so set login"
# The numerics with which servers refuse a PRIVMSG, and the advice that is logged for each.
_REFUSED_SPEECH = {
    "cannotsendtochan": "ask its operators for voice",
    "408": "ask its operators for voice",
    "415": _LOG_IN,
    "nochanmodes": _LOG_IN,
    "486": _LOG_IN,
    "489": "ask its operators for voice",
    "531": "they take no private messages from the bot",
    "716": "they take no private messages from the bot",
}


class IrcSession(Session):
    def __init__(self, settings: Network, context: Context, write: Callable[[str], None], now: float) -> None:
        super().__init__(settings, context, write, now)
        self.login = Login(settings, write, self._log)
        self.nick = Nick(settings.nick, self.features, write, self._log, context.rng)
        self._bouncer = Bouncer(write, self._log)
        self._own_ids = FIFOCache[str, None](_OWN_IDS)  # the ids of the bot's latest messages
        self._reset()

    def _reset(self) -> None:
        """Reset what is known about the network. This also runs mid-session, when a bouncer reconnects to it."""
        self.features.reset()
        self.outbox = Outbox(self._settings.send_interval, self._note_unsent)
        self.roster = Roster(
            self.features, self.login.capabilities, self.nick.is_me, self._context.sightings, self._context.on_nick
        )
        self._who_queue = WhoQueue(self.features, self.roster)
        self._mutes = Mutes(self.features, self.roster, self.nick, self.outbox.add_command)
        self._history = History(self._write, self._context.clock)
        self._multiline = Multiline()
        self._parts = (self.login, self.nick, self.roster, self._who_queue, self._mutes, self._history)
        self._greeted_at = float("inf")
        self._marked_as_bot = False
        self._warned: set[tuple[str, str]] = set()
        self._parting.clear()
        self._joins.start_over()

    @property
    def ready(self) -> bool:
        return self._logged_in and self._bouncer.online

    @property
    def _logged_in(self) -> bool:
        return self.nick.registered and self.login.done

    @property
    def own_nick(self) -> str:
        return self.nick.current

    @property
    def has_accounts(self) -> bool:
        return self.roster.has_accounts

    @property
    def channels(self) -> Mapping[str, Mapping[str, Speaker]]:
        return self.roster.channels

    def start(self) -> None:
        self.login.start()

    def reconfigure(self, settings: Network) -> None:
        super().reconfigure(settings)
        self.nick.want(settings.nick)

    def stay(self, nick: str) -> int:
        user = self.roster.user(nick)
        return user.stay if user else 0

    def max_text_bytes(self, target: str, action: bool) -> int:
        me = self.roster.user(self.nick.current)
        address = (me.address if me else "").ljust(_LONGEST_ADDRESS)
        nick = max(self.nick.current, self._settings.nick, key=len)
        relayed = f":{nick}!{address} {Outgoing(target, '', action).line()}"
        return max(0, MAX_BYTES - len(relayed.encode(self._settings.encoding, "replace")))

    def _handle(self, line: Line, now: float) -> None:
        if not (whole := self._multiline.feed(line)):
            return
        line = whole
        self._bouncer.handle(line, now)
        if line.command == "privmsg":
            self._hear(line, now)
        elif line.command == "redact" and len(line.params) >= 2:  # a REDACT counts even in played-back history
            self._redact(*line.params[:2])
        elif line.command == "batch" or not self._history.in_batch(line):
            if line.command == "welcome" and self.nick.registered:
                self._began = now
                self.login.reset()
                self._reset()
            if not self.roster.channels:  # the roster's keys are folded, so the case mapping must not change later
                self.features.handle(line)
            for part in self._parts:
                part.handle(line)
            self._follow_server(line, now)
            self._follow_channels(line, now)

    def _hear(self, line: Line, now: float) -> None:
        nick = line.nick
        from_server = not nick or ("." in nick and nick == line.source)
        if len(line.params) != 2 or not self._logged_in or from_server:
            return
        message_id = line.tags.get("msgid") or None
        if self.nick.is_me(nick):
            if message_id:
                self._own_ids[message_id] = None
            return
        target, text = line.params
        if self.features.is_channel(target) and self._joins.is_wanted(target):
            key = self.features.fold(target)
            name = self.roster.channels[key].name if key in self.roster.channels else target
        elif self.nick.is_me(target):
            key, name = PRIVATE, None
        else:
            return
        text = "\n".join(map(self.nick.readdress, text.split("\n")))
        if not (message := self._message(self.roster.speaker(line, key), text)):
            return
        if self._history.is_playback(key, line, now):
            self._context.dropped["history"] += 1
            self._context.on_playback(name, message._replace(time=int(stamp(line) or self._context.clock())))
        elif REPLACEMENT in nick:  # different nicks could have decoded to this same text
            self._context.dropped["undecodable"] += 1
        elif self._mutes.covers(key, message.speaker):
            self._context.dropped["muted"] += 1
        else:
            if self.roster.needs_who(nick):
                self._who_queue.add(nick, first=True)
            reply_to = line.tags.get("+reply") or line.tags.get("+draft/reply") or None
            addressee = self.nick.current if reply_to in self._own_ids else ""
            message = message._replace(id=message_id, reply_to=reply_to, addressee=addressee)
            if name and message_id and "draft/message-redaction" in self.login.capabilities:
                self._context.redactable.add(key, message_id, message)
            self._context.on_message(name, message)

    def _redact(self, channel: str, message_id: str) -> None:
        key = self.features.fold(channel)
        if deletion := self._context.redactable.take(key, message_id):
            self._drop_answers(key, [message_id])
            self._context.on_deletion(channel, deletion)

    def _follow_server(self, line: Line, now: float) -> None:
        match line.command, line.params:
            case "welcome", [nick, *_]:
                self._greeted_at = now + _GREETING_SECONDS
                self._history.joined(PRIVATE, line, now)
                self._log.info(f"connected to {self._settings.host} as {nick}")
            case "endofmotd" | "nomotd", _:
                self._greeted_at = now
            case "passwdmismatch", _ if not self.nick.registered:
                raise Refused("the server wants another password; check the network's password setting")
            case "yourebannedcreep", [*_, reason]:
                raise Refused(f"banned from the server ({reason}); ask the network's staff")
            case "error", [*_, reason]:
                raise Lost(f"the server closed the connection ({reason})")

    def _follow_channels(self, line: Line, now: float) -> None:
        fold, is_me = self.features.fold, self.nick.is_me
        match line.command, line.params:
            case "join", [channel, *_] if is_me(line.nick):
                self._history.joined(fold(channel), line, now)
                self._joins.entered(channel)
                if self._joins.is_wanted(channel):
                    self._who_queue.add(channel)
                self.part_unwanted()
            case "join", [channel, *_] if self.roster.needs_who(line.nick):
                self._who_queue.add_newcomer(line.nick, channel)
            case "nick" | "quit", _:
                self.outbox.drop_target(fold(line.nick))  # or whoever takes the nick next would get its queued messages
            case "part", [channel, *_] if is_me(line.nick) and fold(channel) in self._parting:
                self._parting.remove(fold(channel))
            case "part", [channel, *_] if is_me(line.nick):
                self._thrown_out(channel, f"removed from {channel}")
                self._context.on_kick(channel)
            case "kick", [channel, nick, *_] if is_me(nick):
                self._thrown_out(channel, f"kicked from {channel} by {line.nick}")
                self._context.on_kick(channel)
            case "invite", [nick, channel, *_] if is_me(nick) and self.ready:
                self._context.on_invite(channel, self.roster.speaker(line))
            case "notice", [channel, _]:
                self._history.notice(fold(channel), line, now)
            case error, [_, channel, *_, reason] if line.is_error and self._joins.is_missing(channel):
                self._joins.refused(channel, error, reason)
            case error, [_, target, *_, reason] if error in _REFUSED_SPEECH:
                self._note_refusal(target, reason)
                self._warn_unsent(target, error, reason)

    def _warn_unsent(self, target: str, error: str, reason: str) -> None:
        """Warn that the server refused a message, once per channel and error. All private targets count as one."""
        where = f"in {target}" if self.features.is_channel(target) else "to somebody in private"
        key = self.features.fold(where), error
        if key not in self._warned and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(key)
            self._log.warning(f"cannot speak {where} ({reason}); {_REFUSED_SPEECH[error]}")

    def _may_ping(self) -> bool:
        return self.nick.registered

    def _do_due(self, now: float) -> None:
        self._bouncer.tick(now)
        if not self._bouncer.online:
            return
        if not self.ready and now - self._began >= self._settings.timeout:
            step = (
                "NickServ did not confirm the log-in" if self.nick.registered else "the server did not let the bot in"
            )
            raise Lost(f"{step} within {self._settings.timeout:g} s; check port, tls and login")
        self._history.ping_for_end()
        if now < self._greeted_at:
            return
        self.login.identify(self.nick.current, self.features.network)
        if self.ready:
            self._plan_commands(now)

    def _plan_commands(self, now: float) -> None:
        if self.features.bot_mode and not self._marked_as_bot:
            self._marked_as_bot = True
            self.outbox.add_command(f"MODE {self.nick.current} +{self.features.bot_mode}")
        joins = self._joins.requests(now, self.features.join_targets)
        for command in filter(None, (*joins, self.nick.claim(now), self._who_queue.next_query(now))):
            self.outbox.add_command(command)


class Dialect:
    """Makes the sessions and supplies the password for an IRC network. `TwitchDialect` overrides both."""

    def __init__(self, settings: Network, context: Context) -> None:
        self._settings, self._context = settings, context

    def session(self, settings: Network, write: Callable[[str], None], now: float) -> Session:
        return IrcSession(settings, self._context, write, now)

    async def password(self) -> str | None:
        """Return the argument of PASS for the next connection, or None to send no PASS. Overrides may raise Lost."""
        password = self._settings.password
        return f":{password.get_secret_value()}" if password else None  # the colon allows spaces in it

    async def watch_login(self) -> Lost:
        """Wait until the log-in expires, and return the error. An IRC log-in does not expire, so this never returns."""
        return await asyncio.Future[Lost]()

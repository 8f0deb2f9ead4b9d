"""The protocol for the length of one connection. Lines and the time come in, and lines go out: there is no socket."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from ..config.settings import Network
from ..message import Message, Speaker, strip_formatting
from .errors import Lost, Refused
from .features import Features
from .history import PRIVATE, History
from .joins import Joins
from .line import MAX_BYTES, UNDECODABLE, Line, fit, parse
from .log import RedactingLog
from .login import Login
from .nick import Nick
from .outbox import Outbox
from .roster import Roster
from .who_queue import WhoQueue

_ACTION = "\x01ACTION "
_LONGEST_ADDRESS = 12 + 1 + 64  # user@host; assume the longest, since the server may cloak the bot at any time
_GREETING_SECONDS = 1  # how long to wait for the end of the MOTD, by which the server has told its rules


@dataclass
class Context:
    """What every session of one network shares."""

    on_message: Callable[[str | None, Message], None]
    on_invite: Callable[[str, Speaker], None]
    log: RedactingLog
    joins: Joins
    rng: Random
    clock: Callable[[], float]
    dropped: Counter[str] = field(default_factory=Counter)


class Session:
    """`now` is always a time on a monotonic clock. A method that takes it may write, or raise Lost."""

    def __init__(self, settings: Network, context: Context, write: Callable[[str], None], now: float) -> None:
        self._settings = settings
        self._context = context
        self._log, self._joins = context.log, context.joins
        self._write = write
        self.features = Features()
        self.login = Login(settings, write, self._log)
        self.nick = Nick(settings.nick, self.features, write, self._log, context.rng)
        self.roster = Roster(self.features, self.login.capabilities, self.nick.is_me)
        self.outbox = Outbox(settings.send_interval)
        self._who_queue = WhoQueue(self.features, self.roster)
        self._history = History(write, context.clock)
        self._parts = (self.login, self.nick, self.roster, self._who_queue, self._history)
        self._began = self._last_heard = now
        self._greeted_at = float("inf")
        self._pinged = self._marked_as_bot = False
        self._parting: set[str] = set()
        self._muted: set[str] = set()
        self._joins.start_over()

    @property
    def ready(self) -> bool:
        return self.nick.registered and self.login.done

    def reconfigure(self, settings: Network) -> None:
        self._settings = settings
        self.outbox.interval = settings.send_interval
        self.nick.want(settings.nick)

    def receive(self, raw: bytes, now: float) -> None:
        self._last_heard, self._pinged = now, False
        line = parse(raw, self._settings.encoding)
        if line.command == "privmsg":
            self._hear(line, now)
        elif line.command == "batch" or not self._history.in_batch(line):
            if not self.roster.channels:  # the roster's keys are folded, so the case mapping must not change later
                self.features.handle(line)
            for part in self._parts:
                part.handle(line)
            self._follow_server(line, now)
            self._follow_channels(line, now)

    def tick(self, now: float) -> float:
        """Do what is due, and return the seconds until more may be."""
        self._check_timeouts(now)
        self._history.fence()
        if self.ready and now >= self._greeted_at:
            self._plan_commands(now)
        self._flush(now)
        return min(self.outbox.due() - now, self._settings.timeout / 8, _GREETING_SECONDS / 2)

    def max_text_bytes(self, target: str, action: bool) -> int:
        me = self.roster.user(self.nick.current)
        address = (me.address if me else "").ljust(_LONGEST_ADDRESS)
        nick = max(self.nick.current, self._settings.nick, key=len)
        relayed = f":{nick}!{address} {_privmsg(target, '', action)}"
        return max(0, MAX_BYTES - len(relayed.encode(self._settings.encoding, "replace")))

    def send(self, target: str, text: str, now: float, *, action: bool = False, urgent: bool = False) -> None:
        text = fit(text.replace("\x01", ""), self.max_text_bytes(target, action), self._settings.encoding)
        if not (self.ready and text.strip() and self._may_address(target)):
            return
        if urgent:
            self.outbox.add_urgent(self.features.fold(target), _privmsg(target, text, action))
        else:
            self.outbox.add_ordinary(self.features.fold(target), _privmsg(target, text, action), now)
        self._flush(now)

    def part_unwanted(self) -> None:
        for key, channel in self.roster.channels.items():
            if not self._joins.is_wanted(channel.name) and key not in self._parting:
                self._parting.add(key)
                self._joins.leaving(channel.name)
                self.outbox.drop_target(key)
                self.outbox.add_command(f"PART {channel.name}")
                self._log.info(f"leaving {channel.name}, which is not one of the bot's channels")

    def _may_address(self, target: str) -> bool:
        one_name = bool(target) and not target.startswith(":") and set(target).isdisjoint(" ,\r\n\0\x01")
        return one_name and (self._joins.is_wanted(target) or not self.features.is_channel(target))

    def _hear(self, line: Line, now: float) -> None:
        nick = line.nick
        if len(line.params) != 2 or not self.ready or self.nick.is_me(nick):
            return
        target, text = line.params
        if self.features.is_channel(target) and self._joins.is_wanted(target):
            key = self.features.fold(target)
            name = self.roster.channels[key].name if key in self.roster.channels else target
        elif self.nick.is_me(target):
            key, name = PRIVATE, None
        else:
            return
        action = text.startswith("\x01")
        if not nick or ("." in nick and nick == line.source) or (action and text[: len(_ACTION)].upper() != _ACTION):
            return  # a server speaking, or some other CTCP
        if self._history.is_playback(key, line, now):
            self._context.dropped["history"] += 1
        elif UNDECODABLE in text or UNDECODABLE in nick:
            self._context.dropped["undecodable"] += 1
        elif text := strip_formatting(text[len(_ACTION) :] if action else text):
            message = Message(self.roster.speaker(line, key), text, action, int(self._context.clock()))
            if self.roster.needs_who(nick):
                self._who_queue.add(nick, first=True)
            self._context.on_message(name, message)

    def _follow_server(self, line: Line, now: float) -> None:
        match line.command, line.params:
            case "ping", tokens:
                self._write(f"PONG :{tokens[0] if tokens else ''}")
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
                self.outbox.drop_target(fold(line.nick))  # whoever takes the nick next must not get their answers
            case "part", [channel, *_] if is_me(line.nick) and fold(channel) in self._parting:
                self._parting.remove(fold(channel))
            case "part", [channel, *_] if is_me(line.nick):
                self._thrown_out(channel, f"removed from {channel}")
            case "kick", [channel, nick, *_] if is_me(nick):
                self._thrown_out(channel, f"kicked from {channel} by {line.nick}")
            case "invite", [nick, channel, *_] if is_me(nick) and self.ready:
                self._context.on_invite(channel, self.roster.speaker(line))
            case "notice", [channel, _]:
                self._history.notice(fold(channel), line, now)
            case "cannotsendtochan", [_, channel, *_, reason]:
                self._warn_muted(channel, reason)
            case error, [_, channel, *_, reason] if line.is_error:
                self._joins.refused(channel, error, reason)

    def _warn_muted(self, channel: str, reason: str) -> None:
        key = self.features.fold(channel)
        if key in self.roster.channels and key not in self._muted:
            self._muted.add(key)
            self._log.warning(f"cannot speak in {channel} ({reason}); ask its operators for voice")

    def _thrown_out(self, channel: str, why: str) -> None:
        self._parting.discard(self.features.fold(channel))
        self.outbox.drop_target(self.features.fold(channel))
        self._joins.bar(channel, why)

    def _check_timeouts(self, now: float) -> None:
        timeout = self._settings.timeout
        if not self.ready and now - self._began >= timeout:
            step = (
                "NickServ did not confirm the log-in" if self.nick.registered else "the server did not let the bot in"
            )
            raise Lost(f"{step} within {timeout:g} s; check port, tls and login")
        if now - self._last_heard >= timeout:
            raise Lost(f"the server has been silent for {timeout:g} s")
        if now - self._last_heard >= timeout / 2 and self.ready and not self._pinged:
            self._pinged = True
            self._write("PING :alive")

    def _plan_commands(self, now: float) -> None:
        if self.features.bot_mode and not self._marked_as_bot:
            self._marked_as_bot = True
            self.outbox.add_command(f"MODE {self.nick.current} +{self.features.bot_mode}")
        joins = self._joins.requests(now, self.features.join_targets)
        for command in filter(None, (*joins, self.nick.claim(now), self._who_queue.next_query(now))):
            self.outbox.add_command(command)

    def _flush(self, now: float) -> None:
        while line := self.outbox.take(now):
            self._write(line)


def _privmsg(target: str, text: str, action: bool) -> str:
    return f"PRIVMSG {target} :{_ACTION}{text}\x01" if action else f"PRIVMSG {target} :{text}"

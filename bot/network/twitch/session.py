"""A session on Twitch, which has no nick changes, modes, WHO, history or private messages."""

import re
from collections.abc import Callable, Mapping
from itertools import islice
from math import inf

from cachetools import FIFOCache

from ...config.settings import Network
from ...message import Deletion, Speaker
from ...twitch import as_typed, event_kind, is_bot
from ..line import Line, fit
from ..outbox import Outgoing
from ..retry import Lost, Refused
from ..session import Context, Session
from .limits import LINE_SECONDS, Limits

_CAPABILITIES = "twitch.tv/commands twitch.tv/tags"
_TEXT_BYTES = 400  # Twitch takes 500 characters; this keeps the whole line, with its tag, within IRC's 512 bytes
_REPEAT_MARK = " (2)"  # appended to an answer that Twitch would otherwise refuse as a duplicate
_SECONDS_LEFT = re.compile(r"(\d{1,9}) more second")
_MESSAGE_ID = re.compile(r"[\w-]{1,40}", re.ASCII)
_MEMBERS = 1000  # Twitch does not list a large channel's members, so this many recent speakers stand in for them
_MESSAGES = 20_000
_LOOK_BACK_SECONDS = 15 * 60  # a ban, a time-out or a cleared chat erases the lines learned in this many seconds
_DELETABLE_SECONDS = 24 * 3600  # a deleted message is looked for among the lines learned in this many seconds
_RECONNECT_SECONDS = 5
_RATE_LIMIT_SECONDS = 30
_LOG_SECONDS = 60  # the least time between repeats of the same warning
_OPERATOR_BADGES = frozenset({"broadcaster", "moderator", "lead_moderator"})
_SHUT_OUT = frozenset({"msg_banned", "msg_channel_blocked", "msg_channel_suspended", "tos_ban"})


class TwitchSession(Session):
    has_private_messages = False

    def __init__(
        self, settings: Network, context: Context, write: Callable[[str], None], now: float, limits: Limits
    ) -> None:
        super().__init__(settings, context, write, now)
        self._limits = limits
        self.outbox.held_until = limits.held_until
        self.reconfigure(settings)
        self._welcomed = False
        self._leave_at = inf
        self._members: dict[str, FIFOCache[str, Speaker]] = {}
        self._authors = FIFOCache[str, str](_MESSAGES)  # nicks by message id
        self._tried: set[str] = set()  # channels whose JOIN has not been answered
        self._last_urgent: dict[str, Outgoing | None] = {}  # each channel's last line sent, if that was urgent
        self._logged = FIFOCache[str, float](_MEMBERS)  # when each warning was last logged

    @property
    def ready(self) -> bool:
        return self._welcomed

    @property
    def own_nick(self) -> str:
        return self._settings.nick

    @property
    def has_accounts(self) -> bool:
        return True

    @property
    def channels(self) -> Mapping[str, Mapping[str, Speaker]]:
        return self._members

    def start(self) -> None:
        self._write(f"CAP REQ :{_CAPABILITIES}")

    def reconfigure(self, settings: Network) -> None:
        super().reconfigure(settings)
        self.outbox.interval = max(settings.send_interval, LINE_SECONDS)

    def max_text_bytes(self, target: str, action: bool) -> int:
        return _TEXT_BYTES

    def hindrance(self, channel: str, now: float) -> str | None:
        limits = self._limits.channels[channel]
        if now < limits.timed_out_until:
            return "a moderator has timed me out"
        return f"the channel is in {limits.closed_by}" if limits.closed_by else super().hindrance(channel, now)

    def _may_address(self, target: str) -> bool:
        return self._joins.is_wanted(target)

    def _handle(self, line: Line, now: float) -> None:
        match line.command, line.params:
            case "welcome", _:
                self._welcomed = True
                self._log.info(f"connected to {self._settings.host} as {self.own_nick}")
            case "notice", ["*", text] if not self._welcomed:
                raise Refused(f"Twitch did not accept the token ({text}); run `blether login`, or check twitch.token")
            case "cap", [_, "NAK", *_]:
                raise Refused(f"the server lacks {_CAPABILITIES}, so it is not Twitch; check host")
            case "reconnect", _:
                self._leave_at = min(self._leave_at, now + _RECONNECT_SECONDS)
            case "join", [channel, *_] if line.nick == self.own_nick:
                self._members.setdefault(channel, FIFOCache(_MEMBERS))
                self._tried.discard(channel)
                self._joins.entered(channel)
                self.part_unwanted()
            case "part", [channel, *_] if line.nick == self.own_nick:
                self._members.pop(channel, None)
                if channel in self._parting:
                    self._parting.remove(channel)
                else:
                    self._thrown_out(channel, f"banned from {channel}")
            case _, [channel, *rest] if self._joins.is_wanted(channel):
                self._follow_channel(line, channel, rest[-1] if rest else "", now)

    def _follow_channel(self, line: Line, channel: str, text: str, now: float) -> None:
        limits = self._limits.channels[channel]
        match line.command:
            case "privmsg":
                self._hear(line, channel, text)
            case "clearmsg":
                self._delete_message(line, channel, text)
            case "clearchat" if text == self.own_nick:
                limits.time_out(_number(line, "ban-duration"), now)
                self._warn(f"a moderator has timed out or banned the bot in {channel}", now)
            case "clearchat":
                self._delete_recent(line, channel, text)
            case "roomstate":  # a later ROOMSTATE has only the modes that changed
                limits.modes |= {mode: _number(line, mode) for mode in limits.modes if mode in line.tags}
            case "userstate":
                limits.moderator = _is_moderator(line)
                limits.privileged = limits.moderator or "vip" in _badges(line)
                limits.subscriber = not _badges(line).isdisjoint({"subscriber", "founder"})
                if limits.moderator:  # a moderator is never timed out
                    limits.timed_out_until = -inf
            case "notice":
                self._follow_notice(line.tags.get("msg-id") or "", channel, text, now)

    def _hear(self, line: Line, channel: str, text: str) -> None:
        message_id = line.tags.get("id") or None
        if "!" not in line.source or line.nick == self.own_nick:
            return
        if message_id in self._authors or message_id in self._deleted:
            return  # Twitch may send a line twice, or after its deletion
        if (room := line.tags.get("source-room-id")) and room != line.tags.get("room-id"):
            self._context.dropped["shared chat"] += 1  # the line was copied here from another streamer's channel
            return
        account = line.tags.get("user-id") or None  # the user id stays the same when the user is renamed
        speaker = Speaker(line.nick, account, line.source, is_bot(line.nick, _badges(line)), _is_moderator(line))
        if message_id:
            self._authors[message_id] = speaker.nick
        if channel in self._members:
            self._members[channel][speaker.nick] = speaker
        if not (message := self._message(speaker, text)):
            return
        typed = _without_mention(as_typed(message.text), line)
        if kind := event_kind(typed, has_bits="bits" in line.tags, has_gif=bool(line.tags.get("gifs"))):
            self._context.dropped[kind] += 1
        elif typed:
            reply_to, addressee = (line.tags.get(f"reply-parent-{tag}") for tag in ("msg-id", "user-login"))
            message = message._replace(text=typed, id=message_id, reply_to=reply_to or None, addressee=addressee or "")
            self._context.on_message(channel, message)

    def _delete_message(self, line: Line, channel: str, text: str) -> None:
        message_id, nick = line.tags.get("target-msg-id") or "", line.tags.get("login") or ""
        self._drop_answers(channel, [message_id])
        speaker = self.channels.get(channel, {}).get(nick) or Speaker(nick)
        if nick and (message := self._message(speaker, text)):
            since = int(self._context.clock()) - _DELETABLE_SECONDS
            self._context.on_deletion(channel, Deletion(speaker, since, message_id, as_typed(message.text)))

    def _delete_recent(self, line: Line, channel: str, nick: str) -> None:
        """Erase the recent lines of a banned or timed-out nick. An empty `nick` means the whole chat was cleared."""
        if nick:
            self._drop_answers(channel, [key for key, author in self._authors.items() if author == nick])
        else:
            self.outbox.drop_ordinary(channel)
        speaker = Speaker(nick, line.tags.get("target-user-id") or None) if nick else None
        self._context.on_deletion(channel, Deletion(speaker, since=int(self._context.clock()) - _LOOK_BACK_SECONDS))

    def _follow_notice(self, cause: str, channel: str, text: str, now: float) -> None:
        if cause in _SHUT_OUT:
            self._members.pop(channel, None)
            self._thrown_out(channel, f"Twitch keeps the bot out of {channel}: {cause} ({text})")
        elif cause.startswith("msg_") or cause == "unrecognized_cmd":
            self._log.warning(f"Twitch refused a line in {channel}: {cause} ({text})")
            self._note_refusal(channel, cause)
            if cause == "msg_ratelimit":
                self._limits.pause(now + _RATE_LIMIT_SECONDS)
            elif cause == "msg_timedout":
                left = _SECONDS_LEFT.search(text)
                self._limits.channels[channel].time_out(int(left[1]) if left else inf, now)
                if refused := self._last_urgent.pop(channel, None):
                    self._limits.channels[channel].last_hash = 0  # a refused line does not count as said
                    self.send(refused, now)

    def _do_due(self, now: float) -> None:
        if not self._welcomed:
            if now - self._began >= self._settings.timeout:
                raise Lost(f"Twitch did not let the bot in within {self._settings.timeout:g} s; check port and tls")
            return
        if now >= self._leave_at or (self._leave_at < inf and not self.outbox):  # first empty the queue, if time allows
            raise Lost("Twitch asked the bot to reconnect")
        for wanted in islice(self._joins.due(now), self._limits.free_joins(now)):
            channel = wanted.name.lower()
            if channel in self._tried:
                self._log.warning(f"Twitch did not answer the request to join {channel}; check the name")
            self._tried.add(channel)
            self._limits.note_join(now)
            self._write(f"JOIN {channel}")

    def _say(self, message: Outgoing, now: float) -> None:
        channel, text, thread = message.target.lower(), message.text, ""
        limits = self._limits.channels[channel]
        parent = str(message.reply_to)
        if (author := self._authors.get(parent)) and parent not in self._deleted and _MESSAGE_ID.fullmatch(parent):
            thread = f"@reply-parent-msg-id={parent} "
            text = text.removeprefix(f"{author}: ")  # Twitch adds the author's name to a threaded reply
        if message.reply_to is not None and limits.is_duplicate(text, now):  # vary the answer so Twitch accepts it
            text = fit(text, _TEXT_BYTES - len(_REPEAT_MARK), self._settings.encoding) + _REPEAT_MARK
        if cause := limits.closed_by or (limits.is_duplicate(text, now) and "the rule against duplicates"):
            self._note_unsent(channel, cause)
            self._warn(f"a line was not sent to {channel} because of {cause}", now)
            return
        self._last_urgent[channel] = message if message.urgent else None
        self._limits.note_line(channel, text, now)
        self._write(thread + Outgoing(channel, text, message.action).line())

    def _warn(self, text: str, now: float) -> None:
        if now >= self._logged.get(text, -inf) + _LOG_SECONDS:
            self._logged[text] = now
            self._log.warning(text)


def _badges(line: Line) -> set[str]:
    return {badge.partition("/")[0] for badge in (line.tags.get("badges") or "").split(",")}


def _is_moderator(line: Line) -> bool:
    return line.tags.get("mod") == "1" or not _OPERATOR_BADGES.isdisjoint(_badges(line))


def _number(line: Line, tag: str) -> int:
    value = line.tags.get(tag) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def _without_mention(text: str, line: Line) -> str:
    """Return the text of a threaded reply without the "@Name " that Twitch puts before it."""
    first, _, rest = text.partition(" ")
    names = (line.tags.get(f"reply-parent-{tag}") for tag in ("user-login", "display-name"))
    return rest if any(name and first.lower() == f"@{name.lower()}" for name in names) else text

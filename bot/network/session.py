"""The protocol state of one connection. A session has no socket: it is given lines and the time, and writes lines.

This module has what IRC and Twitch share. The rest is in `irc_session` and `twitch.session`.
"""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random

from cachetools import FIFOCache

from ..config.settings import Network
from ..message import Deletion, Message, Speaker, learned_forms, strip_formatting, text_checksum
from .features import Features
from .joins import Joins
from .line import Line, fit, parse, split_action
from .log import RedactingLog
from .outbox import Outbox, Outgoing
from .retry import Lost
from .roster import Sightings

_TICK_SECONDS = 0.5
_REDACTABLE = 2000  # how many of each channel's latest messages are remembered in case of a REDACT
_DELETED_IDS = 20_000


class Redactable:
    """What to erase if one of a channel's latest messages is redacted.

    REDACT gives only a message's id. The database stores no message ids, so the speaker, the time and checksums of
    the text are kept here. The text itself is not kept, because it must not stay in memory after it is erased.
    """

    def __init__(self) -> None:
        self._channels: dict[str, FIFOCache[str, Deletion]] = {}  # by folded name, and then by message id

    def add(self, channel: str, message_id: str, message: Message) -> None:
        if channel not in self._channels:
            self._channels[channel] = FIFOCache(_REDACTABLE)
        checksums = frozenset(map(text_checksum, learned_forms(message.text)))
        self._channels[channel][message_id] = Deletion(message.speaker, message.time or 0, message_id, None, checksums)

    def take(self, channel: str, message_id: str) -> Deletion | None:
        return self._channels[channel].pop(message_id, None) if channel in self._channels else None

    def keep_channels(self, is_wanted: Callable[[str], bool]) -> None:
        self._channels = {name: deletions for name, deletions in self._channels.items() if is_wanted(name)}


@dataclass
class Context:
    """The callbacks and state of one network, which outlive each connection."""

    on_message: Callable[[str | None, Message], None]
    on_invite: Callable[[str, Speaker], None]
    log: RedactingLog
    joins: Joins
    rng: Random
    clock: Callable[[], float]
    dropped: Counter[str] = field(default_factory=Counter)
    redactable: Redactable = field(default_factory=Redactable)
    sightings: Sightings = field(default_factory=Sightings)
    on_kick: Callable[[str], None] = lambda _: None
    on_deletion: Callable[[str, Deletion], None] = lambda *_: None
    on_nick: Callable[[Speaker, str], None] = lambda *_: None  # called with the renamed speaker and the old nick
    on_playback: Callable[[str | None, Message], None] = lambda *_: None


class Session(ABC):
    """The base class for IRC and Twitch sessions.

    `now` is always a time on a monotonic clock. Any method that takes `now` may write lines or raise Lost.
    """

    has_private_messages = True

    def __init__(self, settings: Network, context: Context, write: Callable[[str], None], now: float) -> None:
        self._settings = settings
        self._context = context
        self._log, self._joins = context.log, context.joins
        self._write = write
        self.features = Features()
        self.outbox = Outbox(settings.send_interval, self._note_unsent)
        self._began = self._last_heard = now
        self._pinged = False
        self._parting: set[str] = set()
        self._refusals: dict[str, str] = {}  # why the server refused the last line, by folded channel
        self._deleted = FIFOCache[str, None](_DELETED_IDS)  # the ids of deleted messages
        self._joins.start_over()

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether the bot is on the network, and logged in if a log-in is configured."""

    @property
    @abstractmethod
    def own_nick(self) -> str: ...

    @property
    @abstractmethod
    def has_accounts(self) -> bool: ...

    @property
    @abstractmethod
    def channels(self) -> Mapping[str, Mapping[str, Speaker]]:
        """The members of each channel that the bot is in, by folded channel name and then by folded nick."""

    @abstractmethod
    def start(self) -> None:
        """Write the lines that must be sent before PASS and NICK."""

    @abstractmethod
    def max_text_bytes(self, target: str, action: bool) -> int: ...

    @abstractmethod
    def _handle(self, line: Line, now: float) -> None: ...

    @abstractmethod
    def _do_due(self, now: float) -> None:
        """Do the work that is triggered by time and not by a line, such as retrying a JOIN."""

    def stay(self, nick: str) -> int:
        return 0

    def hindrance(self, channel: str, now: float) -> str | None:
        return self._refusals.get(channel)

    def reconfigure(self, settings: Network) -> None:
        self._settings = settings
        self.outbox.interval = settings.send_interval

    def receive(self, raw: bytes, now: float) -> None:
        self._last_heard, self._pinged = now, False
        line = parse(raw, self._settings.encoding)
        if line.command == "ping":
            self._write(f"PONG :{line.params[0] if line.params else ''}")
        else:
            self._handle(line, now)

    def tick(self, now: float) -> float:
        """Do the work that is due, and return the seconds until the next call is needed."""
        self._do_due(now)
        self._keep_alive(now)
        self._flush(now)
        return min(self.outbox.due() - now, self._settings.timeout / 8, _TICK_SECONDS)

    def send(self, message: Outgoing, now: float) -> None:
        if self._answers_deleted(message) and not message.urgent:
            return
        size = self.max_text_bytes(message.target, message.action)
        text = fit(message.text.replace("\x01", ""), size, self._settings.encoding)
        if not (self.ready and text.strip() and self._may_address(message.target)):
            self._note_unsent(message.target, "it is empty, or the bot is not there")
            return
        self.outbox.add_message(self.features.fold(message.target), message._replace(text=text), now)
        self._flush(now)

    def part_unwanted(self) -> None:
        for channel in self.channels:
            if not self._joins.is_wanted(channel) and channel not in self._parting:
                self._parting.add(channel)
                self._joins.leaving(channel)
                self.outbox.drop_target(channel)
                self.outbox.add_command(f"PART {channel}")
                self._log.info(f"leaving {channel}, which is not one of the bot's channels")

    def _may_address(self, target: str) -> bool:
        one_name = bool(target) and not target.startswith(":") and set(target).isdisjoint(" ,\r\n\0\x01")
        return one_name and (self._joins.is_wanted(target) or not self.features.is_channel(target))

    def _message(self, speaker: Speaker, text: str) -> Message | None:
        """Turn the text of a PRIVMSG into a Message. Return None if it is empty or is a CTCP other than /me."""
        text, action = split_action(text)
        lines = tuple(map(strip_formatting, text.split("\n")))
        message = Message(
            speaker, " ".join(lines), action, int(self._context.clock()), lines=lines if lines[1:] else ()
        )
        return message if message.text else None

    def _drop_answers(self, channel: str, message_ids: Iterable[str]) -> None:
        """Record that messages were deleted, and drop the queued answers to them, except urgent answers."""
        self._deleted.update(dict.fromkeys(message_ids))
        self.outbox.drop_ordinary(channel, self._answers_deleted)

    def _answers_deleted(self, message: Outgoing) -> bool:
        return message.reply_to in self._deleted

    def _note_unsent(self, target: str, why: str) -> None:
        self._log.write(logging.DEBUG, f"no answer reached {target}: {why}")

    def _note_refusal(self, target: str, reason: str) -> None:
        self._note_unsent(target, f"the server refused it ({reason})")
        if self._joins.is_wanted(target):
            self._refusals[self.features.fold(target)] = f"the server refused my last line ({reason[:100]})"

    def _thrown_out(self, channel: str, why: str) -> None:
        self._parting.discard(self.features.fold(channel))
        self.outbox.drop_target(self.features.fold(channel))
        self._joins.bar(channel, why)

    def _keep_alive(self, now: float) -> None:
        timeout = self._settings.timeout
        if now - self._last_heard >= timeout:
            raise Lost(f"the server has been silent for {timeout:g} s")
        if now - self._last_heard >= timeout / 2 and self._may_ping() and not self._pinged:
            self._pinged = True
            self._write("PING :alive")

    def _may_ping(self) -> bool:
        return self.ready

    def _flush(self, now: float) -> None:
        while item := self.outbox.take(now):
            if isinstance(item, str):
                self._write(item)
            else:
                self._refusals.pop(self.features.fold(item.target), None)
                self._say(item, now)

    def _say(self, message: Outgoing, now: float) -> None:
        self._write(message.line())

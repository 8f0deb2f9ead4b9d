"""The record that defines a chat command, and the context that its handlers receive."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from cachetools import FIFOCache

from ...brain import Brain
from ...config.values import parse_duration
from ...directives import Directive
from ...message import Link, Speaker
from ...policy import Policy
from ...store.forgetting import Cause, Chosen, ErasureKind
from ..channel_bot import ChannelBot
from ..nicks import NickTracker
from ..responder import Answer, Private, Refusal
from ..services import Services
from ..write_buffer import SAVE_SECONDS

CONFIRM_SECONDS = 300
_CONFIRMATIONS = 500


class Rank(IntEnum):
    ANYONE = auto()
    OPERATOR = auto()
    ADMIN = auto()


class Scope(Enum):
    TALK = auto()  # works only in a channel, since the answer shows what was said there
    CHANNEL = auto()  # concerns one channel; in private, the first argument must name the channel
    NETWORK = auto()


class Command(NamedTuple):
    """A chat command. Its `at_once` handler runs before the next line is read, and `later` then runs as a task.

    `later` returns the answer. Without `later`, `at_once` returns it, and it is sent once the changes are stored.
    """

    name: str
    arguments: str
    purpose: str
    later: Callable[["CommandContext"], Awaitable[Answer]] | None = None
    at_once: Callable[["CommandContext"], str | Private | None] | None = None
    scope: Scope = Scope.TALK
    rank: Rank = Rank.ANYONE
    urgent: bool = False  # If true, the command ignores cooldowns, and its answer goes ahead of other queued lines.
    follow_up: bool = False  # If true, the command asks about the last answer, so it has a cooldown of its own.

    def usage(self, prefix: str) -> str:
        return f"{prefix}{self.name} {self.arguments}".rstrip()


class Confirmations:
    """Erasures that await `confirm`. Only the same nick, account and mask can confirm, and only once."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._asked = FIFOCache[object, tuple[float, Chosen]](_CONFIRMATIONS)

    def ask(self, context: "CommandContext", question: Chosen | None = None) -> None:
        for key in [key for key, (until, _) in self._asked.items() if until <= self._clock()]:
            del self._asked[key]  # An expired question may hold a whole brain's line ids.
        self._asked[self._key(context)] = self._clock() + CONFIRM_SECONDS, question or Chosen()

    def take(self, context: "CommandContext") -> Chosen | None:
        """Remove and return the question that awaits this person's `confirm`, or None if there is none in time."""
        until, question = self._asked.pop(self._key(context), (0, None))
        return question if self._clock() < until else None

    @staticmethod
    def _key(context: "CommandContext") -> object:
        channel = context.policy.place.channel if context.command.scope is Scope.CHANNEL else ""
        return context.command.name, channel, context.speaker.nick, context.speaker.account, context.speaker.mask


@dataclass
class CommandContext:
    command: Command
    words: str
    speaker: Speaker
    rank: Rank
    about: ChannelBot | None
    network_policy: Callable[[], Policy]
    link: Link
    services: Services
    confirmations: Confirmations
    nicks: NickTracker
    reload: Callable[[], Awaitable[bool]]
    in_private: bool = False

    @property
    def policy(self) -> Policy:
        """The current policy of the channel that the command is about, or else of the network."""
        return self.about.policy if self.about else self.network_policy()

    @property
    def network(self) -> str:
        return self.policy.place.network

    @property
    def brain(self) -> Brain:
        return self.channel.brain

    @property
    def prefix(self) -> str:
        return self.policy.settings.prefix

    @property
    def channel(self) -> ChannelBot:
        if self.about:
            return self.about
        if self.command.scope is Scope.TALK:
            raise Refusal("That works only in a channel.")
        raise Refusal(f"In private, name one of my channels first: {self.prefix}{self.command.name} #channel …")

    def start(self) -> Awaitable[Answer]:
        """Check the command and run its `at_once` handler now. Return an awaitable that gives the answer."""
        command = self.command
        try:
            if command.scope is not Scope.NETWORK:
                _ = self.channel
            if self.rank < command.rank:
                who = "my admins" if command.rank is Rank.ADMIN else "the channel's operators and my admins"
                raise Refusal(f"Only {who} can do that.")
            if self.words and not self._takes(self.words):
                raise Refusal(f"That takes no such words, so I did nothing. {self.misuse()}")
            done = command.at_once(self) if command.at_once else None
        except Refusal as refusal:
            return asyncio.sleep(0, str(refusal))
        if isinstance(done, Private):
            return asyncio.sleep(0, done)
        return command.later(self) if command.later else self.saved(done)

    def _takes(self, words: str) -> bool:
        """Whether the arguments suit a command that takes none, or one fixed word. Other commands check their own."""
        usage = self.command.arguments
        return words.lower() == usage.strip("[]") if re.fullmatch(r"(\[[a-z]+\])?", usage) else True

    def check_name(self) -> None:
        """Refuse a bridged speaker whose name is a nick in the channel, since bridged names are not verified."""
        if self.speaker.bridged and self.about and self.about.member(self.speaker.nick):
            raise Refusal("Somebody in the channel has that nick, so I can't do this for a relayed name. Ask an admin.")

    def misuse(self) -> Refusal:
        return Refusal(f"Usage: {self.command.usage(self.prefix)}")

    def switch(self) -> bool:
        """Return True if the argument is `on` and False if it is `off`. Refuse anything else."""
        if self.words.lower() not in ("on", "off"):
            raise self.misuse()
        return self.words.lower() == "on"

    def seconds(self, span: str) -> float:
        """Convert a duration such as `30m` to seconds, or refuse it."""
        try:
            return parse_duration(span).total_seconds()
        except ValueError as error:
            raise Refusal(f"Sorry, {error}.") from None

    def cause(self, kind: ErasureKind) -> Cause:
        return Cause(kind, self.speaker.nick, self.network, self.speaker.account)

    def change(self, add: Iterable[Directive] = (), remove: Iterable[Directive] = ()) -> None:
        self.services.buffer.change(add, remove)

    async def saved(self, done: str | None) -> str | None:
        if await self.services.buffer.flush(SAVE_SECONDS):
            return done
        return f"{done} (My database is not answering, so a restart before it does would undo this.)"

    async def settle(self) -> None:
        """Wait until every line heard so far is stored, so that an erasure does not miss any."""
        if self.about:
            self.about.learn_answered(*self.about.unlearned)  # Learn the lines that are still being answered, too.
        await self.services.buffer.save()

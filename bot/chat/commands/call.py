"""What a command is, and what it is given."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from ...config.durations import parse_duration
from ...errors import BletherError, StoreError
from ...message import Link, Speaker
from ...store.marks import Mark
from ..memory import Memory
from ..policy import Policy
from ..room import Room, Services

CONFIRM_SECONDS = 300
_SAVE_SECONDS = 15
_CONFIRMATIONS = 500

Answer = Awaitable[str | None]


class Refusal(BletherError):
    """A command cannot be done as asked. The message is the answer."""


class Rank(IntEnum):
    ANYONE = auto()
    OPERATOR = auto()
    ADMIN = auto()


class Scope(Enum):
    TALK = auto()  # in a channel only, since it shows what was said there
    CHANNEL = auto()  # about a channel, which in private is its first word
    NETWORK = auto()


class Command(NamedTuple):
    name: str
    arguments: str
    purpose: str
    handler: Callable[["Call"], Answer]
    scope: Scope = Scope.TALK
    rank: Rank = Rank.ANYONE
    urgent: bool = False  # never swallowed by a cooldown, and sent first

    def usage(self, prefix: str) -> str:
        return f"{prefix}{self.name} {self.arguments}".rstrip()


class Confirmations:
    """What people have been asked to confirm. Each is for one person as they appeared then, once."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._asked: dict[object, tuple[float, Callable[[], Answer]]] = {}

    def ask(self, call: "Call", action: Callable[[], Answer]) -> None:
        self._asked = {key: entry for key, entry in self._asked.items() if entry[0] > self._clock()}
        self._asked[self._key(call)] = self._clock() + CONFIRM_SECONDS, action
        if len(self._asked) > _CONFIRMATIONS:
            del self._asked[next(iter(self._asked))]

    def take(self, call: "Call") -> Callable[[], Answer] | None:
        until, action = self._asked.pop(self._key(call), (0, None))
        return action if self._clock() < until else None

    @staticmethod
    def _key(call: "Call") -> object:
        channel = call.policy.place.channel if call.command.scope is Scope.CHANNEL else ""
        return call.command.name, channel, call.speaker.nick, call.speaker.account, call.speaker.mask


@dataclass
class Call:
    command: Command
    words: str
    speaker: Speaker
    rank: Rank
    about: Room | None
    policy: Policy  # that room's, or else the network's
    link: Link
    services: Services
    confirmations: Confirmations
    reload: Callable[[], Awaitable[bool]]

    @property
    def memory(self) -> Memory:
        return self.services.memory

    @property
    def prefix(self) -> str:
        return self.policy.settings.prefix

    @property
    def room(self) -> Room:
        if self.about:
            return self.about
        if self.command.scope is Scope.TALK:
            raise Refusal("That works only in a channel.")
        raise Refusal(f"In private, name one of my channels first: {self.prefix}{self.command.name} #channel …")

    def begin(self) -> Answer:
        """Start the command now, so that what it changes holds for the very next line."""
        try:
            if self.command.scope is not Scope.NETWORK:
                _ = self.room
            if self.rank < self.command.rank:
                who = "my admins" if self.command.rank is Rank.ADMIN else "the channel's operators and my admins"
                raise Refusal(f"Only {who} can do that.")
            return self.command.handler(self)
        except Refusal as refusal:
            return self.answer(str(refusal))

    def check_name(self) -> None:
        """Anyone can take any name beyond a bridge, even one that is in use here."""
        if not self.speaker.mask and self.about and self.about.member(self.speaker.nick):
            raise Refusal("Somebody in the channel has that nick, so I can't do this for a relayed name. Ask an admin.")

    def misuse(self) -> Refusal:
        return Refusal(f"Usage: {self.command.usage(self.prefix)}")

    def switch(self) -> bool:
        """The argument `on` or `off`."""
        if self.words.lower() not in ("on", "off"):
            raise self.misuse()
        return self.words.lower() == "on"

    def seconds(self, span: str) -> float:
        """An argument such as `30m`."""
        try:
            return parse_duration(span).total_seconds()
        except ValueError as error:
            raise Refusal(f"Sorry, {error}.") from None

    async def answer(self, text: str) -> str:
        return text

    def change(self, done: str, add: Iterable[Mark] = (), remove: Iterable[Mark] = ()) -> Answer:
        """Change marks at once, and answer when they are stored."""
        self.memory.mark(add, remove)
        return self.saved(done)

    async def saved(self, done: str) -> str:
        if await self.memory.sync(_SAVE_SECONDS):
            return done
        return f"{done} (My database is not answering, so a restart before it does would undo this.)"

    async def settle(self) -> None:
        """Have every line heard so far stored, or an erasure would miss it."""
        if self.about:
            async with self.about.turn:
                pass  # a line that is being answered is learned when its answer is done
        if not await self.memory.sync(_SAVE_SECONDS):
            raise StoreError(self.memory.fault or "the database is busy")

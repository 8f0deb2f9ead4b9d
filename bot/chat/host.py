"""The bot on one network: its rooms, and what it does with each line that it hears there."""

import re
from collections.abc import Awaitable, Callable

from ..config.settings import Network
from ..errors import StoreError
from ..message import Link, Message, Speaker, fold_name
from ..store.marks import Kind
from . import consent
from .answers import Answers
from .commands import Request, parse
from .commands.call import Call, Confirmations, Rank, Scope
from .people import People
from .policy import Policy
from .room import Room, Services
from .rules import Reason

_ADDRESS = re.compile(r"(?:@([^\s:,]+)[:,]?|([^\s:,]+) ?[:,])\s*")


class Host:
    def __init__(
        self, settings: Network, link: Link, services: Services, reload: Callable[[], Awaitable[bool]]
    ) -> None:
        self._link, self._services, self._memory, self._reload = link, services, services.memory, reload
        self.rooms: dict[str, Room] = {}  # by folded name
        self.answers = Answers(link, services)
        self._confirmations = Confirmations(services.clock)
        self.configure(settings)

    def configure(self, settings: Network) -> None:
        """Take up new settings or marks, and be in the channels that they name."""
        self.settings, register = settings, self._memory.register(settings.name)
        self._private = Policy(settings, settings.channel(""), register)

        keys = {fold_name(c.name): (c.name, c.key and c.key.get_secret_value()) for c in settings.channels}
        keys |= {mark.channel: (mark.subject, mark.value or None) for mark in register.of(Kind.JOINED)}
        for mark in register.of(Kind.PARTED):
            keys.pop(mark.channel, None)
        before, self.rooms = self.rooms, {}
        for folded, (name, _) in keys.items():
            policy = Policy(settings, settings.channel(name), register)
            self.rooms[folded] = before.get(folded) or Room(policy, self._link, self._services)
            self.rooms[folded].adopt(policy)
        visited = (settings.channel(mark.channel) for mark in (*register.of(Kind.JOINED), *register.of(Kind.LEFT)))
        self.retentions = {each.brain: each.retention for each in (*visited, *settings.channels) if each.retention}
        self._link.set_channels({name: key or None for name, key in keys.values()})

    def follow_marks(self) -> None:
        if self._private.register is not self._memory.register(self.settings.name):
            self.configure(self.settings)

    def drop_text(self) -> None:
        for room in self.rooms.values():
            room.drop_text()

    def hear(self, channel: str | None, message: Message) -> None:
        """A line in a channel, or in private, where only commands count and they need no prefix."""
        if channel is not None:
            if room := self.rooms.get(fold_name(channel)):
                self._hear_in(room, room.rules.attribute(message))
        elif not message.speaker.bot and not message.action:
            self._obey(None, message.speaker, parse(message.text.strip().removeprefix(self.settings.prefix)))

    def invited(self, channel: str, speaker: Speaker) -> None:
        if self._rank(None, speaker) is Rank.ADMIN:
            self._obey(None, speaker, parse(f"join {channel}"))

    def _hear_in(self, room: Room, message: Message) -> None:
        speaker, text = message.speaker, message.text.strip()
        if speaker.account and (new := consent.follow(room.policy.register, self.settings.name, speaker)):
            self._memory.mark(add=new)
        if speaker.bot or message.action:
            room.keep(room.screen(message))
            return
        address = _ADDRESS.match(text)
        addressed = bool(address and self._link.fold(address[1] or address[2]) == self._link.fold(self._link.nick))
        text = text[address.end() :] if address and addressed else text
        prefix = room.policy.settings.prefix
        if text.startswith(prefix):
            request = parse(text.removeprefix(prefix))
        else:
            request = parse(text, only_opting=True) if addressed else None
        if request:
            self._memory.skipped[Reason.COMMAND] += 1
            self._obey(room, speaker, request)
            return
        line = room.screen(message)
        if (addressed or self._feels_like_it(room, text)) and self.answers.allow(room.policy, room, speaker):
            self.answers.start(self._converse(room, speaker if addressed else None, text, line))
        else:
            room.keep(line)

    def _feels_like_it(self, room: Room, text: str) -> bool:
        chance = room.policy.settings.chattiness
        return bool(chance) and self._services.rng.random() < chance and not room.rules.is_for_a_bot(text)

    async def _converse(self, room: Room, asker: Speaker | None, prompt: str, line: Message | None) -> None:
        """Answer, or with no asker join in. The line is learned afterwards, or it could be its own answer."""
        try:
            reply = room.reply(asker, prompt, addressed=bool(asker))
            await (self.answers.give(room.policy, room, asker, reply) if asker else reply)
        except StoreError:
            pass  # nobody is waiting for an unasked line
        finally:
            room.keep(line)

    def _obey(self, heard_in: Room | None, speaker: Speaker, request: Request | None) -> None:
        if not request:
            return
        command, words = request
        about, policy = heard_in, heard_in.policy if heard_in else self._private
        if not heard_in and command.scope is Scope.CHANNEL and words:
            channel, *rest = words.split(maxsplit=1)
            if about := self.rooms.get(fold_name(channel)):
                words = "".join(rest)
        rank = self._rank(about, speaker)
        urgent = command.urgent and rank >= command.rank
        if not self.answers.allow(policy, heard_in, speaker, urgent=urgent):
            return
        call = Call(
            command, words, speaker, rank, about, about.policy if about else policy,
            self._link, self._services, self._confirmations, self._reload,
        )  # fmt: skip
        if urgent and rank is Rank.ANYONE and self.answers.is_disruptive(policy, speaker):
            heard_in = None
        self.answers.start(self.answers.give(policy, heard_in, speaker, call.begin(), urgent=urgent))

    def _rank(self, room: Room | None, speaker: Speaker) -> Rank:
        if not speaker.mask:  # a bridged name
            return Rank.ANYONE
        if speaker in People(self.settings.admins, self._link.fold):
            return Rank.ADMIN
        member = room.member(speaker.nick) if room else None
        return Rank.OPERATOR if member and member.operator else Rank.ANYONE

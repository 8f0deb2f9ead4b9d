"""The bot on one network: its rooms, and what it does with each line that it hears there."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from bot.chat import consent
from bot.chat.commands import find_command
from bot.chat.commands.call import Call, Command, Confirmations, Rank, Refusal, Scope
from bot.chat.cooldowns import Cooldowns
from bot.chat.gate import Gate
from bot.chat.people import People
from bot.chat.policy import Policy
from bot.chat.room import Room, Services
from bot.chat.rules import Reason
from bot.config.settings import Network
from bot.errors import StoreError, describe_bug
from bot.message import Link, Message, Speaker, fold_name
from bot.store.marks import Kind

MAX_PENDING = 250  # answers under way on one network; as many again of the urgent kind

_ADDRESS = re.compile(r"(?:@([^\s:,]+)[:,]?|([^\s:,]+) ?[:,])\s*")

log = logging.getLogger("bot.chat")


class Host:
    def __init__(
        self, settings: Network, link: Link, services: Services, reload: Callable[[], Awaitable[bool]]
    ) -> None:
        self._link, self._services, self._memory, self._reload = link, services, services.memory, reload
        self.rooms: dict[str, Room] = {}  # by folded name
        self._private_cooldowns = Cooldowns()
        self._confirmations = Confirmations(services.clock)
        self._tasks: set[asyncio.Task[None]] = set()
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
        self._link.set_channels({name: key or None for name, key in keys.values()})

    def follow_marks(self) -> None:
        if self._private.register is not self._memory.register(self.settings.name):
            self.configure(self.settings)

    def drop_text(self) -> None:
        self._link.drop_queued()
        for room in self.rooms.values():
            room.drop_text()

    async def finish(self) -> None:
        """Wait for the answers that are under way."""
        await asyncio.gather(*self._tasks)

    def hear(self, channel: str | None, message: Message) -> None:
        """A line in a channel, or in private."""
        if channel is None:
            self._hear_privately(message)
        elif room := self.rooms.get(fold_name(channel)):
            self._hear_in(room, room.rules.attribute(message))

    def invited(self, channel: str, speaker: Speaker) -> None:
        if self._is_admin(speaker):
            self._dispatch(None, speaker, f"{self.settings.prefix}join {channel}")

    def _hear_in(self, room: Room, message: Message) -> None:
        speaker, text = message.speaker, message.text.strip()
        if speaker.account and (new := consent.follow(room.policy.register, self.settings.name, speaker)):
            self._memory.mark(add=new)
        if speaker.bot or message.action:
            room.hear(message)
            return
        address = _ADDRESS.match(text)
        addressed = bool(address and self._link.fold(address[1] or address[2]) == self._link.fold(self._link.nick))
        text = text[address.end() :] if address and addressed else text
        settings = room.policy.settings
        if text.startswith(settings.prefix) and self._dispatch(room, speaker, text):
            self._memory.skipped[Reason.COMMAND] += 1
        elif addressed and self._may_answer(room, speaker):
            self._start(self._converse(room, message, text))
        elif (
            settings.chattiness and self._services.rng.random() < settings.chattiness and self._may_join(room, message)
        ):
            self._start(self._converse(room, message, None))
        else:
            room.hear(message)

    def _hear_privately(self, message: Message) -> None:
        text = message.text.strip()
        if not message.speaker.bot and not message.action:
            self._dispatch(None, message.speaker, f"{self.settings.prefix}help" if text.lower() == "help" else text)

    def _may_join(self, room: Room, message: Message) -> bool:
        return not room.rules.is_for_a_bot(message.text) and self._may_answer(room, message.speaker)

    def _may_answer(self, room: Room | None, speaker: Speaker) -> bool:
        policy, now = room.policy if room else self._private, self._services.clock()
        if len(self._tasks) >= MAX_PENDING or now < policy.quiet_until or speaker in policy.ignored:
            return False
        cooldowns, settings = room.cooldowns if room else self._private_cooldowns, policy.settings
        return cooldowns.allow(speaker, now, settings.cooldown, settings.effective_channel_cooldown)

    async def _converse(self, room: Room, message: Message, prompt: str | None) -> None:
        """Answer a prompt, or with none join in unasked. The line is learned after, or it would be its own answer."""
        try:
            if prompt is None:
                await room.reply(None, message.text)
            else:
                await self._answer(room, message.speaker, room.reply(message.speaker, prompt, addressed=True), False)
        finally:
            room.hear(message)

    def _dispatch(self, heard_in: Room | None, speaker: Speaker, text: str) -> bool:
        """Carry out a command, and say whether it was one of ours."""
        policy = heard_in.policy if heard_in else self._private
        name, *rest = text.removeprefix(policy.settings.prefix).split(maxsplit=1) or [""]
        command = find_command(name) if text.startswith(policy.settings.prefix) else None
        if not command:
            return False
        room, words = heard_in, "".join(rest)
        if not heard_in and command.scope is Scope.CHANNEL and words:
            channel, *rest = words.split(maxsplit=1)
            if room := self.rooms.get(fold_name(channel)):
                words = "".join(rest)
        rank = self._rank(room, speaker)
        urgent = command.urgent and rank >= command.rank
        if len(self._tasks) < 2 * MAX_PENDING if urgent else self._may_answer(heard_in, speaker):
            call = Call(
                command, words, speaker, rank, room, (room.policy if room else policy),
                self._link, self._services, self._confirmations, self._reload,
            )  # fmt: skip
            # Somebody who is ignored keeps their rights, but cannot use them to make the bot talk in the channel.
            unheard = speaker in policy.ignored and rank < Rank.ADMIN
            self._start(self._answer(None if unheard else heard_in, speaker, _begin(command, call), urgent))
        return True

    def _rank(self, room: Room | None, speaker: Speaker) -> Rank:
        if self._is_admin(speaker):
            return Rank.ADMIN
        member = room.member(speaker.nick) if room and speaker.mask else None  # a bridged name has no mask
        return Rank.OPERATOR if member and member.operator else Rank.ANYONE

    def _is_admin(self, speaker: Speaker) -> bool:
        return bool(speaker.mask) and speaker in People(self.settings.admins, self._link.fold)

    async def _answer(self, room: Room | None, speaker: Speaker, work: Awaitable[str | None], urgent: bool) -> None:
        try:
            text = await work
        except Refusal as refusal:
            text = str(refusal)
        except StoreError as error:
            if not self._memory.fault:
                log.error("a command failed: %s", error)
            text = "That did not go through: I cannot use my database just now. Please try again later."
        if text and (room or speaker.mask):
            gate = room.gate(speaker) if room else Gate(self._private, speaker)
            for line in text.split("\n"):
                self._link.send(
                    room.name if room else speaker.nick, gate.release(line, addressed=bool(room)), urgent=urgent
                )
                self._memory.note_said(line)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(_reporting_bugs(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _begin(command: Command, call: Call) -> Awaitable[str | None]:
    """Start a command now, so that what it changes holds for the very next line."""
    try:
        call.check_rank()
        return command.handler(call)
    except Refusal as refusal:
        return call.answer(str(refusal))


async def _reporting_bugs(work: Awaitable[None]) -> None:
    try:
        await work
    except Exception as error:
        log.error("a line went unanswered because of a bug; please report it\n%s", describe_bug(error))

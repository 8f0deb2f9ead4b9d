"""One channel while the bot runs: what it learns there, and how it speaks there."""

import asyncio
import time
from collections.abc import Callable, Collection
from random import Random
from typing import NamedTuple

from ..markov.reply import Reply
from ..message import Link, Message, Speaker
from .cooldowns import Cooldowns
from .gate import Gate
from .memory import Memory
from .policy import Policy
from .rules import Rules
from .voice import Thread, find_reply

NOT_LEARNING = "learning is off"


class Services(NamedTuple):
    """What all rooms share."""

    memory: Memory
    rng: Random
    clock: Callable[[], float] = time.time
    on_reply: Callable[[float], None] = lambda _: None  # given the seconds that it took


class Room:
    def __init__(self, policy: Policy, link: Link, services: Services) -> None:
        self.name, self.policy = policy.settings.name, policy
        self._link, self._services, self._memory = link, services, services.memory
        self.rules = Rules(policy, self._memory.echoes, services.clock, self.member)
        self.cooldowns = Cooldowns()
        self.turn = asyncio.Lock()  # held while a reply is made, so that replies keep their order
        self.last_reply: Reply | None = None
        self._thread = Thread()

    def adopt(self, policy: Policy) -> None:
        if policy.place != self.policy.place:
            self._thread, self.last_reply = Thread(), None
        self.policy = policy
        self.rules.adopt(policy)

    def member(self, nick: str) -> Speaker | None:
        return self._link.members(self.name).get(self._link.fold(nick))

    def gate(self, asker: Speaker | None, label: str = "") -> Gate:
        room = self._link.max_text_bytes(self.name, action=True) - len(label.encode())
        return Gate(self.policy, asker, self._link.members(self.name), room)

    def screen(self, message: Message) -> Message | None:
        """A line as it is to be learned, by what holds at the moment that it is said."""
        line = self.rules.screen(message)
        if isinstance(line, Message) and self.policy.learning:
            return line
        self._memory.skipped[line if isinstance(line, str) else NOT_LEARNING] += 1
        if isinstance(line, Message):
            self._thread.topic.append(line.text)
        return None

    def keep(self, line: Message | None) -> None:
        if line:
            self._thread.topic.append(line.text)
            self._memory.learn(self.policy.place, line)

    def drop_text(self) -> None:
        """Let go of all text: some of it may have been forgotten. Line numbers give nothing away."""
        self._link.drop_queued(self.name)
        self._thread = Thread()
        self.last_reply = self.last_reply and self.last_reply._replace(text="", keywords=())

    async def reply(
        self,
        asker: Speaker | None,
        text: str,
        *,
        addressed: bool = False,
        insist: bool = False,
        only: Collection[int] | None = None,
        label: str = "",
    ) -> str | None:
        """Say something from the brain, or give the excuse for not doing so."""
        began = time.monotonic()
        async with self.turn:
            await self._memory.catch_up()
            gate, reply = await self._compose(asker, text, insist, only, label)
            if isinstance(reply, str):
                return reply
            line = gate.release(label + reply.text, addressed=addressed and not reply.action)
            self._link.send(self.name, line, action=reply.action)
            self._memory.note_said(reply.text, quote=reply.quote)
            self._thread.replies.append(reply.text)
            self.last_reply = reply
        self._services.on_reply(time.monotonic() - began)
        return None

    async def _compose(
        self, asker: Speaker | None, text: str, insist: bool, only: Collection[int] | None, label: str
    ) -> tuple[Gate, Reply | str]:
        policy, erasures, gate = self.policy, self._memory.erasures, self.gate(asker, label)
        prompt = self._thread.prompt(text, insist=insist)._replace(actions=not label)
        rng = Random(self._services.rng.getrandbits(64))
        reply = await self._memory.read(lambda connection: find_reply(connection, policy, gate, prompt, rng, only))
        if policy is self.policy and erasures == self._memory.erasures:
            return gate, reply
        return await self._compose(asker, text, insist, only, label)  # it may hold what has just been blocked or erased

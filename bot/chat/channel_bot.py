"""The bot in one channel: what it learns there, and the replies that it makes there."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Collection, Set
from random import Random

from ..brain import Brain
from ..brain.conversation import Conversation
from ..brain.directives import Kind
from ..brain.input_filter import InputFilter, Reason
from ..brain.output_filter import OutputFilter
from ..brain.policy import Policy
from ..markov.reply.values import Reply
from ..message import Deletion, Link, Message, Speaker
from .cooldowns import Cooldowns
from .services import Services
from .write_buffer import SAVE_SECONDS

HELD = "I am on hold here until my operator settles a change of name. My log says how."
NOT_LEARNING = "learning is off"

log = logging.getLogger("blether.chat")


class ChannelBot:
    def __init__(self, policy: Policy, link: Link, services: Services) -> None:
        self.name, self.policy, self.brain = policy.settings.name, policy, Brain(services.database, policy)
        self._link, self._services, self._buffer = link, services, services.buffer
        self.input_filter = InputFilter(policy, self._buffer.own_lines, services.clock, self.member, live=True)
        self.cooldowns, self.conversation = Cooldowns(), Conversation()
        self.replying = asyncio.Lock()  # so that replies keep their order
        self.last_reply: Reply | None = None
        self.unlearned: list[Message] = []  # lines that are being answered, and are learned afterwards
        self._drops, self._suggested_bridges = 0, False
        self._deleted: set[int] = set()  # since the latest reply was begun
        self._last_unasked = services.monotonic()
        self._quiet_until = services.monotonic() + policy.quiet_for(services.clock())

    def adopt(self, policy: Policy) -> None:
        if policy.place != self.policy.place:
            self.conversation, self.last_reply = Conversation(), None
        if policy.quiet_until != self.policy.quiet_until:
            self._quiet_until = self._services.monotonic() + policy.quiet_for(self._services.clock())
        if policy.is_stricter_than(self.policy):
            self._drop_replies()
        self.policy, self.brain = policy, Brain(self._services.database, policy)
        self.input_filter.adopt(policy)

    def drop_text(self) -> None:
        """Let go of all text, since some of it may have been erased. Line ids give nothing away."""
        self._drop_replies()
        self.conversation = Conversation()
        self.last_reply = self.last_reply and self.last_reply._replace(text="", keywords=())

    def delete(self, deletion: Deletion) -> Awaitable[None]:
        """Start erasing now. Queued replies wait until it is known which lines those were."""
        self.unlearned = [line for line in self.unlearned if not deletion.covers(line)]
        self.conversation.drop_topics()
        self._buffer.delete(self.brain, deletion)
        resume = self._link.pause_queued(self.name)

        async def finish() -> None:
            if not await self._buffer.flush(SAVE_SECONDS):
                self._drop_replies()
            resume()

        return finish()

    def drop_lines(self, lines: Set[int]) -> None:
        """Let go of the replies that were made from erased lines, and of no others."""
        self._link.drop_queued(self.name, lines)
        if self.replying.locked():
            self._deleted |= lines
        if self.last_reply and not lines.isdisjoint(self.last_reply.lines):
            self.last_reply = self.last_reply._replace(text="", keywords=())

    def quiet_for(self) -> float:
        """The seconds of quiet that are left."""
        return max(0.0, self._quiet_until - self._services.monotonic())

    def lift_expired_quiet(self) -> None:
        """Or it would hold again after a restart, if the clock were set back."""
        if self.policy.quiet_until and not self.quiet_for():
            self._buffer.change(remove=self.policy.of(Kind.QUIET))

    def feels_like_talking(self) -> bool:
        """Whether to join in unasked, on hearing a line."""
        chance, minutes = self.policy.settings.chattiness, self.policy.settings.unasked_minutes
        if minutes and self._services.monotonic() - self._last_unasked < minutes * 60:
            return False
        return self._services.rng.random() < chance if chance else bool(minutes)

    def note_unasked(self) -> None:
        self._last_unasked = self._services.monotonic()

    def member(self, nick: str) -> Speaker | None:
        return self._link.members(self.name).get(self._link.fold(nick))

    def output_filter(self, asker: Speaker | None, label: str = "") -> OutputFilter:
        max_bytes = self._link.max_text_bytes(self.name, action=True) - len(label.encode())
        return OutputFilter(self.policy, asker, self._link.members(self.name), max_bytes, self._link.nick)

    def screen(self, message: Message) -> Message | None:
        """A line as it is to be learned, by what holds at the moment that it is said."""
        line = self.input_filter.screen(message)
        if isinstance(line, Message) and self.policy.learning:
            return line
        if line is Reason.RELAYED and not self._suggested_bridges:
            self._suggested_bridges = True
            advice = "`<name> text` is not learned; if it comes from a relay, list that under `bridges`"
            log.warning("%s: %s", self.name, advice)
        self._buffer.skipped[line if isinstance(line, str) else NOT_LEARNING] += 1
        if isinstance(line, Message):
            self.conversation.topic.append(line.text)
        return None

    def learn(self, line: Message | None) -> None:
        if line:
            self.conversation.topic.append(line.text)
            self._buffer.learn(self.brain, line)

    def learn_answered(self, *lines: Message | None) -> None:
        """Unless they have been learned or deleted meanwhile."""
        for line in lines:
            if line and line in self.unlearned:
                self.unlearned.remove(line)
                self.learn(line)

    async def reply(
        self,
        asker: Speaker | None,
        text: str,
        *,
        insist: bool = False,
        only: Collection[int] | None = None,
        label: str = "",
    ) -> Reply | None:
        """The caller sends it before awaiting anything else, so that no erasure or block can come between."""
        if self.policy.held:  # its blocks and opt-outs may be under another name
            return None
        began, nick = time.monotonic(), asker.nick if asker else None
        async with self.replying:
            await (self._buffer.save() if self._buffer.is_deleting(self.brain) else self._buffer.catch_up())
            drops, reply = None, None
            # Again, if it may hold what was blocked or erased meanwhile.
            while drops != self._drops or (reply and not self._deleted.isdisjoint(reply.lines)):
                self._deleted.clear()
                drops, rng = self._drops, Random(self._services.rng.getrandbits(64))
                prompt = self.conversation.prompt(text, nick, self._services.monotonic(), insist=insist)
                prompt = prompt._replace(actions=not label)
                output = self.output_filter(asker, label)
                workers = self._services.steered if self.policy.settings.model else self._services.quick
                reply = await workers.run(self.brain.compose, prompt, output, rng, only, began)
        if reply:
            self.last_reply = reply
            self.conversation.note(text, reply.text, nick, self._services.monotonic())
            self._services.on_reply(time.monotonic() - began)
        return reply

    async def latest_reply(self) -> Reply | None:
        """A reply that is being made is waited for, unless a model makes it: that would hold up the command."""
        if not self.policy.settings.model:
            async with self.replying:
                pass
        return self.last_reply

    async def excuse(self) -> str:
        return HELD if self.policy.held else await self._services.quick.run(self.brain.excuse)

    def _drop_replies(self) -> None:
        """Those that are queued, and the one that is being made."""
        self._link.drop_queued(self.name)
        self._drops += 1

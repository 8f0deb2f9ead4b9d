"""The bot in one channel: what it learns there, and the replies that it makes there."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Collection, Set
from random import Random

from ..brain import Brain
from ..brain.replying import Conversation
from ..directives import Quiet
from ..errors import StoreError
from ..filters.input import Reason, is_command
from ..filters.output import OutputFilter
from ..markov.reply.values import Reply
from ..message import Deletion, Link, Message, Speaker
from ..policy import Policy
from .addressing import opening_name, without_name
from .cooldowns import Cooldowns
from .responder import Answer, Remix, Responder
from .services import Services
from .write_buffer import SAVE_SECONDS

log = logging.getLogger("blether.chat")


class ChannelBot:
    def __init__(self, policy: Policy, link: Link, services: Services, responder: Responder) -> None:
        self.name, self._responder = policy.settings.name, responder
        self._link, self._services, self._buffer = link, services, services.buffer
        self.brain = Brain(services.database, policy, buffer=services.buffer, find_member=self.member)
        self.cooldowns = Cooldowns()
        self.replying = asyncio.Lock()  # held while a reply is made, so that replies keep their order
        self.last_reply: Reply | None = None
        self.unlearned: list[Message] = []  # lines that are being answered, and are learned afterwards
        self._drops, self._suggested_bridges = 0, False
        self._deleted: set[int] = set()  # ids of the lines that were erased while the current reply was being made
        self._last_unasked, self._is_joining_in = services.monotonic(), False
        self._quiet_until = services.monotonic() + policy.quiet_for(services.clock())

    @property
    def policy(self) -> Policy:
        return self.brain.policy

    def adopt(self, policy: Policy) -> None:
        if policy.place != self.policy.place:
            self.last_reply = None
        if policy.quiet_until != self.policy.quiet_until:
            self._quiet_until = self._services.monotonic() + policy.quiet_for(self._services.clock())
        if policy.is_stricter_than(self.policy):
            self._drop_replies()
        self.brain.adopt(policy)

    def drop_text(self) -> None:
        """Drop the chat text that is held in memory, since some of it may have been erased. Line ids are kept."""
        self._drop_replies()
        self.brain.conversation = Conversation()
        self.last_reply = self.last_reply and self.last_reply._replace(text="", keywords=())

    def delete(self, deletion: Deletion) -> Awaitable[None]:
        """Start erasing what a moderator deleted. Queued replies are paused, as they may use the erased lines."""
        self.unlearned = [line for line in self.unlearned if not deletion.covers(line)]
        self.brain.conversation.drop_topics()
        self._buffer.delete(self.policy, deletion)
        resume = self._link.pause_queued(self.name)

        async def finish() -> None:
            if not await self._buffer.flush(SAVE_SECONDS):
                self._drop_replies()
            resume()

        return finish()

    def drop_lines(self, lines: Set[int]) -> None:
        """Drop the replies that were made from these erased lines."""
        self._link.drop_queued(self.name, lines)
        if self.replying.locked():
            self._deleted |= lines
        if self.last_reply and not lines.isdisjoint(self.last_reply.lines):
            self.last_reply = self.last_reply._replace(text="", keywords=())

    def quiet_for(self) -> float:
        """Return the seconds that are left of an operator's `!quiet`."""
        return max(0.0, self._quiet_until - self._services.monotonic())

    def lift_expired_quiet(self) -> None:
        """Remove a `!quiet` that has ended, or it would apply again if the clock went back before a restart."""
        if self.policy.quiet_until and not self.quiet_for():
            self._buffer.change(remove=self.policy.of(Quiet))

    def member(self, nick: str) -> Speaker | None:
        return self._link.members(self.name).get(self._link.fold(nick))

    def output_filter(self, asker: Speaker | None, label: str = "") -> OutputFilter:
        max_bytes = self._link.max_text_bytes(self.name, action=True) - len(label.encode())
        return OutputFilter(self.policy, asker, self._link.members(self.name), max_bytes, self._link.nick)

    def find_prompt(self, message: Message) -> str | None:
        """Return what a line says to the bot, without the bot's name, or None if it is not addressed to the bot."""
        text, settings, nick, fold = message.text.strip(), self.policy.settings, self._link.nick, self._link.fold
        threaded = fold(message.addressee) == fold(nick)
        # In a command or a line to somebody else, the bot's name is a mere mention unless it comes first.
        first_only = (
            settings.name_first
            or is_command(text, settings.prefix)
            or (not threaded and bool(message.addressee or self.member(opening_name(text, nick))))
        )
        if first_only and message.action:
            return None
        prompt = without_name(text, nick, fold, name_first=first_only)
        return text if prompt is None and threaded else prompt

    def hear(self, message: Message, prompt: str | None) -> None:
        """Learn a line that is not a command. Answer it first if `prompt` is given, or now and then unprompted."""
        speaker, called, line = message.speaker, prompt is not None, self._screen(message)
        text = message.text.strip() if prompt is None else prompt
        fixed = self.brain.notice(text, speaker.nick, self._services.monotonic())
        wanted = not speaker.bot and (called or (not message.action and not fixed and self._joins_in(text)))
        if not wanted or (delay := self._responder.turn(self.policy, self, speaker, asked=called)) is None:
            self._learn(line)
            return
        if not called:
            self._is_joining_in = True
        if line:
            self.unlearned.append(line)
        work = self._converse(speaker, text, line, fixed) if called else self._join_in(speaker, text, line)
        self._responder.start(work, self.policy, self, speaker, reply_to=message.id if called else None, delay=delay)

    def _screen(self, message: Message) -> Message | None:
        line = self.brain.screen(message)
        if line is Reason.RELAYED and not self._suggested_bridges:
            self._suggested_bridges = True
            advice = "`<name> text` is not learned; if it comes from a relay, list that under `bridges`"
            log.warning("%s: %s", self.name, advice)
        return line if isinstance(line, Message) else None

    def _joins_in(self, text: str) -> bool:
        """Whether to answer a line that is not addressed to the bot."""
        chance, minutes = self.policy.settings.chattiness, self.policy.settings.unasked_minutes
        if self._is_joining_in or self._is_hushed():
            return False
        if minutes and self._services.monotonic() - self._last_unasked < minutes * 60:
            return False
        is_due = self._services.rng.random() < chance if chance else bool(minutes)
        return is_due and not self.brain.input_filter.is_for_a_bot(text)

    def _is_hushed(self) -> bool:
        return self.brain.grave_talk.is_silent(self._services.monotonic())

    async def _converse(self, asker: Speaker, prompt: str, line: Message | None, fixed: str | None) -> Answer:
        """Answer `asker`. The line is learned afterwards, or it could be its own answer."""
        try:
            if fixed:
                return self.note_fixed(fixed)
            reply = await self.reply(asker, prompt)
        finally:
            self.learn_answered(line)
        return Remix(reply, addressed=True) if reply else await self.excuse()

    async def _join_in(self, speaker: Speaker, text: str, line: Message | None) -> Answer:
        """Answer a line unprompted. If no reply is found, no cooldown starts, so the next line can be answered."""
        try:
            reply = await self.reply(None, text)
        except StoreError:
            return None
        finally:
            self._is_joining_in = False
            self.learn_answered(line)
        if not reply or self._is_hushed():  # Something grave may have been said while the reply was being made.
            return None
        self._last_unasked = self._services.monotonic()
        self.cooldowns.note(speaker, self._last_unasked)
        return Remix(reply)

    def _learn(self, line: Message | None) -> None:
        if line:
            self.brain.conversation.topic.append(line.text)
            self.brain.keep(line)

    def learn_answered(self, *lines: Message | None) -> None:
        """Learn lines that were waiting for their answers, unless they have been learned or deleted meanwhile."""
        for line in lines:
            if line and line in self.unlearned:
                self.unlearned.remove(line)
                self._learn(line)

    async def reply(
        self,
        asker: Speaker | None,
        text: str,
        *,
        insist: bool = False,
        only: Collection[int] | None = None,
        label: str = "",
    ) -> Reply | None:
        """Make a reply. The caller must send it before any `await`, or an erasure or `!block` could miss it."""
        began, nick = time.monotonic(), asker.nick if asker else None
        async with self.replying:
            await (self._buffer.save() if self._buffer.is_deleting(self.policy) else self._buffer.catch_up())
            drops, reply = None, None
            # Make the reply again if something was blocked or erased while it was being made.
            while drops != self._drops or (reply and not self._deleted.isdisjoint(reply.lines)):
                self._deleted.clear()
                drops, rng = self._drops, Random(self._services.rng.getrandbits(64))
                prompt = self.brain.prompt(text, asker, self._services.monotonic(), insist=insist)
                prompt = prompt._replace(actions=not label, unasked=not asker)
                output = self.output_filter(asker, label)
                workers = self._services.steered if self.policy.settings.model else self._services.quick
                reply = await workers.run(self.brain.compose, prompt, output, rng, only, began)
        if reply:
            self.last_reply = reply
            self.brain.note_reply(prompt, reply, nick, self._services.monotonic())
            self._services.on_reply(time.monotonic() - began)
        return reply

    def note_fixed(self, fixed: str) -> str:
        """Make a fixed reply the latest one, so that `!why` and `!forget that` do not reach the reply before it."""
        self.last_reply = Reply(fixed)
        return fixed

    async def latest_reply(self) -> Reply | None:
        """Return the latest reply. Wait for a reply in progress, except from a language model, which is too slow."""
        if not self.policy.settings.model:
            async with self.replying:
                pass
        return self.last_reply

    async def excuse(self) -> str:
        return await self._services.quick.run(self.brain.excuse)

    def _drop_replies(self) -> None:
        """Drop the replies that are queued, and the reply that is being made."""
        self._link.drop_queued(self.name)
        self._drops += 1

"""Whether somebody is answered, and the answers that are under way on one network."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any

from ..errors import StoreError, describe_bug
from ..message import Link, Speaker
from .commands.call import Refusal
from .cooldowns import Cooldowns
from .gate import Gate
from .policy import Policy
from .room import Room, Services

MAX_PENDING = 250  # and as many again of the urgent kind
_PUBLIC_RUN = 4  # urgent answers to one person in a channel, with no pause, before the next go in private

log = logging.getLogger("blether.chat")


class Answers:
    def __init__(self, link: Link, services: Services) -> None:
        self._link, self._memory, self._clock = link, services.memory, services.clock
        self._private, self._urgent = Cooldowns(), Cooldowns()
        self._tasks: set[asyncio.Task[None]] = set()

    def allow(self, policy: Policy, room: Room | None, speaker: Speaker, *, urgent: bool = False) -> bool:
        """Whether to answer now. A yes starts the cooldowns."""
        if urgent:
            return len(self._tasks) < 2 * MAX_PENDING
        now, settings = self._clock(), policy.settings
        if len(self._tasks) >= MAX_PENDING or now < policy.quiet_until or speaker in policy.ignored:
            return False
        cooldowns = room.cooldowns if room else self._private
        return cooldowns.allow(speaker, now, settings.cooldown, settings.effective_channel_cooldown)

    def is_disruptive(self, policy: Policy, speaker: Speaker) -> bool:
        """Whether an urgent answer goes in private: a right is no way to make the bot talk in the channel."""
        run = self._urgent.note(speaker, self._clock())
        return speaker in policy.ignored or bool(policy.settings.cooldown and speaker.mask and run > _PUBLIC_RUN)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(_reporting_bugs(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def give(
        self, policy: Policy, room: Room | None, speaker: Speaker, work: Awaitable[str | None], *, urgent: bool = False
    ) -> None:
        """Send what some work has to say, or why it failed: in a room, or with none in private."""
        try:
            text = await work
        except Refusal as refusal:
            text = str(refusal)
        except StoreError as error:
            if not self._memory.fault:
                log.error("a command failed: %s", error)
            text = "That did not go through: I cannot use my database just now. Please try again later."
        if text and (room or speaker.mask):  # a bridged name has no mask, and is not to be written to
            line = (room.gate(speaker) if room else Gate(policy, speaker)).release(text, addressed=bool(room))
            self._link.send(room.name if room else speaker.nick, line, urgent=urgent)
            self._memory.note_said(text)


async def _reporting_bugs(work: Awaitable[object]) -> None:
    try:
        await work
    except Exception as error:
        log.error("a line went unanswered because of a bug; please report it\n%s", describe_bug(error))

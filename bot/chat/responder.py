"""Decides whether a request is answered, runs each answer as a task, and filters and sends every outgoing line."""

import asyncio
import logging
from collections.abc import Awaitable, Sequence
from operator import countOf
from typing import NamedTuple, Protocol

from ..errors import BletherError, StoreError, TooMuchWork, describe_bug
from ..filters.output import OutputFilter
from ..markov.reply.values import Reply
from ..message import Link, Speaker
from ..policy import Policy
from .cooldowns import MAX_WAIT_SECONDS, Cooldowns, Silence, client_key
from .services import Services

MAX_PENDING = 250  # the limit on unfinished answers on one network; urgent answers have twice this limit
_MAX_URGENT_EACH = 100  # the limit on one person's unfinished urgent answers, which no cooldown restricts
HINT = "hint"  # the cooldown kind for the help text that answers a private message that is not a command
_HINT_SECONDS = 600  # between hints to one person, who may be a bot that answers everything
_PUBLIC_RUN = 4  # After this many urgent answers in a row to one person, further answers are sent in private.

log = logging.getLogger("blether.chat")


class Refusal(BletherError):
    """Raised to decline a command. The exception's message is sent as the answer."""


class Remix(NamedTuple):
    """An answer that the Markov chain generated. A plain string answer is always addressed to the asker."""

    reply: Reply
    addressed: bool = False
    label: str = ""


class Private(NamedTuple):
    """Lines to send to the asker in private, even if they asked in a channel."""

    lines: Sequence[str]


Answer = Remix | Private | str | None


class Venue(Protocol):
    """The channel in which an answer is given."""

    name: str
    cooldowns: Cooldowns

    def quiet_for(self) -> float: ...
    def output_filter(self, asker: Speaker) -> OutputFilter: ...


class Responder:
    def __init__(self, link: Link, services: Services) -> None:
        self._link, self._buffer, self._clock = link, services.buffer, services.monotonic
        self._private, self._urgent = Cooldowns(), Cooldowns()
        self._tasks: dict[asyncio.Task[None], str] = {}  # each task's asker (`client_key`) if it is urgent, or ""

    def turn(
        self,
        policy: Policy,
        channel: Venue | None,
        speaker: Speaker,
        *,
        urgent: bool = False,
        asked: bool = True,
        kind: str = "",
    ) -> float | None:
        """Return the seconds that an answer must wait, or None for no answer. Cooldowns start only if `asked`."""
        turn: float | Silence
        if len(self._tasks) >= MAX_PENDING * (2 if urgent else 1):
            turn = Silence.BUSY
        elif urgent:
            turn = Silence.BUSY if countOf(self._tasks.values(), client_key(speaker)) >= _MAX_URGENT_EACH else 0
        elif channel and channel.quiet_for():
            turn = Silence.QUIET
        elif speaker in policy.ignored:
            turn = Silence.IGNORED
        else:
            turn = (channel.cooldowns if channel else self._private).take_turn(
                speaker,
                self._clock(),
                _HINT_SECONDS if kind == HINT else policy.settings.cooldown,
                policy.settings.effective_channel_cooldown,
                max_wait=MAX_WAIT_SECONDS if asked else 0,
                kind=kind,
                reserve=asked,
            )
        if not isinstance(turn, Silence):
            return turn
        if asked:
            self.note_silence(channel, speaker, turn)
        return None

    def note_silence(self, channel: Venue | None, speaker: Speaker, reason: str) -> None:
        log.debug("%s: no answer to %s: %s", channel.name if channel else "in private", speaker.nick, reason)

    def is_disruptive(self, policy: Policy, channel: Venue | None, speaker: Speaker) -> bool:
        """Whether to keep an urgent answer out of the channel, because the asker is ignored or keeps asking."""
        run, cooldown = self._urgent.note(speaker, self._clock()), policy.settings.cooldown
        if speaker not in policy.ignored and not (cooldown and not speaker.bridged and run > _PUBLIC_RUN):
            return False
        if self._link.has_private_messages or not channel:
            return True
        if isinstance(turn := channel.cooldowns.take_turn(speaker, self._clock(), cooldown, 0, max_wait=0), Silence):
            self.note_silence(channel, speaker, turn)
        return isinstance(turn, Silence)

    def start(
        self,
        work: Awaitable[Answer],
        policy: Policy,
        channel: Venue | None,
        asker: Speaker,
        *,
        urgent: bool = False,
        reply_to: str | int | None = None,
        delay: float = 0,
    ) -> None:
        """Run `work` as a task, and send its answer or error to `channel`, or in private if `channel` is None."""

        async def respond() -> None:
            try:
                self._send(await self._outcome(work), policy, channel, asker, urgent, reply_to, delay)
            except Exception as error:
                log.error("a line went unanswered because of a bug; please report it\n%s", describe_bug(error))

        task = asyncio.create_task(respond())
        self._tasks[task] = client_key(asker) if urgent else ""
        task.add_done_callback(self._tasks.pop)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def _outcome(self, work: Awaitable[Answer]) -> Answer:
        try:
            return await work
        except Refusal as refusal:
            return str(refusal)
        except TooMuchWork as error:
            return f"I can't do that just now: {error}."
        except StoreError as error:
            if not self._buffer.fault:
                log.error("a command failed: %s", error)
            return "That did not go through: I cannot use my database just now. Please try again later."

    def _send(
        self,
        answer: Answer,
        policy: Policy,
        channel: Venue | None,
        asker: Speaker,
        urgent: bool,
        reply_to: str | int | None,
        delay: float,
    ) -> None:
        if isinstance(answer, Private):
            for text in answer.lines:
                self._send(text, policy, None, asker, urgent, None, delay)
            return
        if not answer or (asker.bridged and not channel):  # On IRC, a bridged name may be somebody else's nick.
            if answer:
                self.note_silence(channel, asker, "it would have to be in private, and their name is relayed")
            return
        if isinstance(answer, str):
            self._buffer.note_own_line(answer)
            answer = Remix(Reply(answer), addressed=bool(channel))
        reply = answer.reply
        output = channel.output_filter(asker) if channel else OutputFilter(policy, asker)
        line = output.release(answer.label + reply.text, addressed=answer.addressed and not reply.action)
        self._link.send(
            channel.name if channel else asker.nick,
            line,
            action=reply.action,
            urgent=urgent,
            reply_to=reply_to,
            sources=reply.lines,
            delay=delay,
        )

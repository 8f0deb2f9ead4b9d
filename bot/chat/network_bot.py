"""The bot on one network. Each line that it hears is a command, a call for a reply, or just something to learn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Set

from ..brain import Brain, consent
from ..brain.directives import Directive, Kind
from ..brain.input_filter import Reason, is_command
from ..brain.people import People
from ..brain.policy import Policy
from ..config.settings import Network
from ..errors import StoreError
from ..message import Deletion, Link, Message, Speaker, fold_name
from .addressing import opening_name, without_name
from .channel_bot import ChannelBot
from .commands import Request, parse
from .commands.context import CommandContext, Confirmations, Rank, Scope
from .nicks import NickTracker
from .playback import Playback
from .responder import HINT, Answer, Remix, Responder
from .services import Services

_A_BOT = "they are a bot"
_HINT = (
    "I only chat in channels, and I keep nothing that is said here. In private I understand: "
    "help, privacy, optout, optin, forgetme, and imitation on or off."
)

log = logging.getLogger("blether.chat")


class NetworkBot:
    def __init__(
        self, settings: Network, link: Link, services: Services, reload: Callable[[], Awaitable[bool]]
    ) -> None:
        self._link, self._services, self._reload = link, services, reload
        self.channels: dict[str, ChannelBot] = {}  # by folded name
        self.responder = Responder(link, services)
        self._confirmations = Confirmations(services.monotonic)
        self._nicks = NickTracker(link, services)
        self._playback = Playback(services, self._nicks)
        self.configure(settings)
        for name in self._kicked_from() & self.channels.keys():
            log.warning("%s: staying out of %s after a kick, until an admin invites the bot", settings.name, name)

    def configure(self, settings: Network) -> None:
        """Take up new settings or directives, and be in the channels that they name."""
        self.settings, directives = settings, self._services.directives[settings.name]
        self._private = Brain(self._services.database, Policy(settings, settings.channel(""), directives))

        keys = {fold_name(c.name): (c.name, c.key and c.key.get_secret_value()) for c in settings.channels}
        keys |= {each.channel: (each.subject, each.value or None) for each in directives.of(Kind.JOINED)}
        for parted in (*directives.of(Kind.PARTED), *directives.of(Kind.RENAMED)):
            keys.pop(parted.channel, None)
        before, self.channels = self.channels, {}
        for folded, (name, _) in keys.items():
            policy = Policy(settings, settings.channel(name), directives)
            self.channels[folded] = before.get(folded) or ChannelBot(policy, self._link, self._services)
            self.channels[folded].adopt(policy)
        kicked_from = self._kicked_from()
        self._link.set_channels(
            {name: key or None for folded, (name, key) in keys.items() if folded not in kicked_from}
        )

    def follow_directives(self) -> None:
        old, new = self._private.policy.directives, self._services.directives[self.settings.name]
        if not new.differs_only_in_consent(old):
            self.configure(self.settings)
        elif new is not old:  # anybody can ask for these, and fast
            self._private = Brain(self._services.database, self._private.policy.with_consent(new))
            for channel in self.channels.values():
                channel.adopt(channel.policy.with_consent(new))

    def drop_text(self, brains: Collection[str]) -> None:
        for channel in self.channels.values():
            if not channel.policy.weights.keys().isdisjoint(brains):
                channel.drop_text()

    def drop_lines(self, lines: Set[int]) -> None:
        for channel in self.channels.values():
            channel.drop_lines(lines)

    def hear(self, name: str | None, message: Message) -> None:
        """A line in a channel, or in private, where only commands count and they need no prefix."""
        if name is not None:
            if channel := self.channels.get(fold_name(name)):
                self._hear_in(channel, self._identify(channel.input_filter.attribute(message)))
        elif message.speaker.bot:
            self.responder.note_silence(None, message.speaker, _A_BOT)
        else:
            self._hear_in_private(self._identify(message))

    def renamed(self, speaker: Speaker, old_nick: str) -> None:
        network, channels = self._private.policy, [channel.policy for channel in self.channels.values()]
        self._nicks.follow(self._nicks.identify(network, speaker), old_nick, network, channels)

    def played_back(self, name: str | None, message: Message) -> None:
        channel = self.channels.get(fold_name(name or ""))
        policy = (channel or self._private).policy
        message = channel.input_filter.attribute(message) if channel else message
        called = without_name(message.text.strip(), self._link.nick, self._link.fold)
        text, prefix = called or message.text.strip(), policy.settings.prefix
        is_for_us = called or text.startswith(prefix) or name is None
        if is_for_us and not message.action and (request := parse(text.removeprefix(prefix))):
            self._playback.hear(policy, message, request)

    def invited(self, channel: str, speaker: Speaker) -> None:
        if self._rank(None, speaker) is Rank.ADMIN:
            self._dispatch(None, speaker, parse(f"join {channel}"))

    def kicked(self, name: str) -> None:
        if fold_name(name) in self.channels:
            kick = Directive(self.settings.name, fold_name(name), Kind.KICKED, self.settings.nick)
            self._services.buffer.change(add=[kick])

    def deleted(self, name: str, deletion: Deletion) -> None:
        if channel := self.channels.get(fold_name(name)):
            self.responder.start(channel.delete(deletion), channel.policy, channel, Speaker(""))

    def _kicked_from(self) -> set[str]:
        kicks = self._services.directives[self.settings.name].of(Kind.KICKED)
        return {kick.channel for kick in kicks if kick.subject == self.settings.nick}

    def _identify(self, message: Message) -> Message:
        """The message with what is known of its speaker, whose opt-out or ignore follows them to this nick."""
        speaker = self._nicks.identify(self._private.policy, message.speaker)
        if old_nick := self._nicks.earlier_nick(speaker):
            self.renamed(speaker, old_nick)
        if speaker.account and (new := consent.follow(self._private.policy, speaker)):
            self._services.buffer.change(add=new)
        return message._replace(speaker=speaker)

    def _hear_in_private(self, message: Message) -> None:
        speaker, text, policy = message.speaker, message.text.strip(), self._private.policy
        text = without_name(text, self._link.nick, self._link.fold, name_first=True) or text
        if not message.action and (request := parse(text.removeprefix(self.settings.prefix))):
            self._dispatch(None, speaker, request)
        # A name with a star is a bouncer's module, which would take the hint for a command.
        elif speaker.nick[0] != "*" and (delay := self.responder.turn(policy, None, speaker, kind=HINT)) is not None:
            self.responder.start(asyncio.sleep(0, _HINT), policy, None, speaker, delay=delay)

    def _hear_in(self, channel: ChannelBot, message: Message) -> None:
        speaker, prefix, opt_outs = message.speaker, channel.policy.settings.prefix, channel.policy.directives.opt_outs
        if speaker in channel.policy.ignored or opt_outs.covers(speaker.nick, speaker.account):
            self._nicks.remember(speaker)
        channel.lift_expired_quiet()
        prompt = self._prompt(channel, message)
        called, text = prompt is not None, message.text.strip() if prompt is None else prompt
        if called:
            message = message._replace(addressee=self._link.nick)
        if speaker.bot or message.action:
            request = None
        elif text.startswith(prefix):
            request = parse(text.removeprefix(prefix))
        else:
            request = parse(text, only_spoken=True) if called else None
        if request:
            self._services.buffer.skipped[Reason.COMMAND] += 1
            self._dispatch(channel, speaker, request, message.id)
            return
        if speaker.bot and (called or text.startswith(prefix)):
            self.responder.note_silence(channel, speaker, _A_BOT)
        elif not called and text.startswith(prefix) and is_command(text, prefix):
            self.responder.note_silence(channel, speaker, "there is no such command; it may be another bot's")
        line = channel.screen(message)
        wanted = not speaker.bot and (called or (not message.action and self._joins_in(channel, text)))
        if not wanted or (delay := self.responder.turn(channel.policy, channel, speaker, asked=called)) is None:
            channel.learn(line)
            return
        if not called:
            channel.note_unasked()
        if line:
            channel.unlearned.append(line)
        work = self._converse(channel, speaker if called else None, text, line)
        reply_to = message.id if called else None
        self.responder.start(work, channel.policy, channel, speaker, reply_to=reply_to, delay=delay)

    def _prompt(self, channel: ChannelBot, message: Message) -> str | None:
        """What a line says to the bot, or None if it is no call."""
        text, settings, nick, fold = message.text.strip(), channel.policy.settings, self._link.nick, self._link.fold
        threaded = fold(message.addressee) == fold(nick)
        # In a command, or in a line to somebody else, the name is only spoken of.
        first_only = (
            settings.name_first
            or is_command(text, settings.prefix)
            or (not threaded and bool(message.addressee or channel.member(opening_name(text, nick))))
        )
        if first_only and message.action:
            return None
        prompt = without_name(text, nick, fold, name_first=first_only)
        return text if prompt is None and threaded else prompt

    def _joins_in(self, channel: ChannelBot, text: str) -> bool:
        return channel.feels_like_talking() and not channel.input_filter.is_for_a_bot(text)

    async def _converse(self, channel: ChannelBot, asker: Speaker | None, prompt: str, line: Message | None) -> Answer:
        """Answer, or with no asker join in. The line is learned afterwards, or it could be its own answer."""
        try:
            reply = await channel.reply(asker, prompt)
        except StoreError:
            if asker:
                raise
            return None
        finally:
            channel.learn_answered(line)
        if reply:
            return Remix(reply, addressed=bool(asker))
        return await channel.excuse() if asker else None

    def _dispatch(
        self,
        heard_in: ChannelBot | None,
        speaker: Speaker,
        request: Request | None,
        message_id: str | int | None = None,
    ) -> None:
        if not request:
            return
        command, words = request
        about, policy = heard_in, (heard_in or self._private).policy
        if not heard_in and command.scope is Scope.CHANNEL and words:
            name, *rest = words.split(maxsplit=1)
            if about := self.channels.get(fold_name(name)):
                words = "".join(rest)
        rank = self._rank(about, speaker)
        urgent = command.urgent and rank >= command.rank
        kind = command.name if command.follow_up else ""
        context = CommandContext(
            command, words, speaker, rank, about, about.brain if about else self._private,
            self._link, self._services, self._confirmations, self._nicks, self._reload, in_private=not heard_in,
        )  # fmt: skip
        if (delay := self.responder.turn(policy, heard_in, speaker, urgent=urgent, kind=kind)) is None:
            if command.name == "optout" and command.at_once:  # it holds even if it cannot be answered
                command.at_once(context)
            return
        if urgent and rank is Rank.ANYONE and self.responder.is_disruptive(policy, heard_in, speaker):
            heard_in = None
        self.responder.start(
            context.start(), policy, heard_in, speaker, urgent=urgent, reply_to=message_id, delay=delay
        )

    def _rank(self, channel: ChannelBot | None, speaker: Speaker) -> Rank:
        if speaker.bridged:
            return Rank.ANYONE
        if speaker in People(self.settings.admins, self._link.fold):
            return Rank.ADMIN
        member = channel.member(speaker.nick) if channel else None
        return Rank.OPERATOR if member and member.operator else Rank.ANYONE

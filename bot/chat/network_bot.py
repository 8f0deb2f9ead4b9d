"""The bot on one network. Each line that it hears is a command, a request for a reply, or just text to learn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Set

from cachetools import FIFOCache

from .. import consent
from ..config.settings import Network
from ..consent.people import People
from ..directives import Joined, Kicked, OptOut, Parted, Redirect
from ..filters.grave import fixed_reply
from ..filters.input import Reason, is_command
from ..message import Deletion, Link, Message, Speaker, fold_name
from ..policy import Policy
from .addressing import without_name
from .channel_bot import ChannelBot
from .commands import Request, parse, privacy
from .commands.context import CommandContext, Confirmations, Rank, Scope
from .nicks import NickTracker
from .responder import HINT, Responder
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
        """Apply new settings or directives, and join or leave channels to match."""
        self.settings, directives = settings, self._services.directives[settings.name]
        self._policy = Policy(settings, settings.channel(""), directives)  # for private messages

        keys = {fold_name(c.name): (c.name, c.key and c.key.get_secret_value()) for c in settings.channels}
        keys |= {each.channel: (each.name, each.key or None) for each in directives.of(Joined)}
        for parted in (*directives.of(Parted), *directives.of(Redirect)):
            keys.pop(parted.channel, None)
        before, self.channels = self.channels, {}
        for folded, (name, _) in keys.items():
            policy = Policy(settings, settings.channel(name), directives)
            self.channels[folded] = before.get(folded) or ChannelBot(policy, self._link, self._services, self.responder)
            self.channels[folded].adopt(policy)
        kicked_from = self._kicked_from()
        self._link.set_channels(
            {name: key or None for folded, (name, key) in keys.items() if folded not in kicked_from}
        )

    def follow_directives(self) -> None:
        old, new = self._policy.directives, self._services.directives[self.settings.name]
        if not new.differs_only_in_consent(old):
            self.configure(self.settings)
        elif new is not old:  # Anybody can opt out and in rapidly, so avoid rebuilding the policies for that.
            self._policy = self._policy.with_consent(new)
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
        """Handle a line in the channel `name`. None means in private, where only commands count, prefixed or not."""
        if name is not None:
            if channel := self.channels.get(fold_name(name)):
                for part in self._parts(channel, message):
                    self._hear_in(channel, self._identify(part))
        elif message.speaker.bot:
            self.responder.note_silence(None, message.speaker, _A_BOT)
        else:
            for part in self._parts(None, message):
                self._hear_in_private(self._identify(part))

    def renamed(self, speaker: Speaker, old_nick: str) -> None:
        network, channels = self._policy, [channel.policy for channel in self.channels.values()]
        self._nicks.follow(self._nicks.identify(network, speaker), old_nick, network, channels)

    def played_back(self, name: str | None, message: Message) -> None:
        channel = self.channels.get(fold_name(name or ""))
        for part in self._parts(channel, message) if channel or name is None else ():
            if request := self._request(channel, part):
                self._playback.hear(channel.policy if channel else self._policy, part, request)

    def invited(self, channel: str, speaker: Speaker) -> None:
        if self._rank(None, speaker) is Rank.ADMIN:
            self._dispatch(None, speaker, parse(f"join {channel}"))

    def kicked(self, name: str) -> None:
        if fold_name(name) in self.channels:
            kick = Kicked(self.settings.name, self.settings.nick, channel=fold_name(name))
            self._services.buffer.change(add=[kick])

    def deleted(self, name: str, deletion: Deletion) -> None:
        if channel := self.channels.get(fold_name(name)):
            self.responder.start(channel.delete(deletion), channel.policy, channel, Speaker(""))

    def _kicked_from(self) -> set[str]:
        kicks = self._services.directives[self.settings.name].of(Kicked)
        return {kick.channel for kick in kicks if kick.nick == self.settings.nick}

    def _parts(self, channel: ChannelBot | None, message: Message) -> list[Message]:
        """Return the message under its author's name, or else the lines of it that are privacy commands.

        The other lines beside such a command are dropped, unless they speak of a grave subject and may need an answer.
        """
        message = channel.brain.input_filter.attribute(message) if channel else message
        lines = [message._replace(text=line, lines=()) for line in message.lines]
        if not (commands := [line for line in lines if _is_about_privacy(self._request(channel, line))]):
            return [message]
        rest = message._replace(text=" ".join(line.text for line in lines if line not in commands))
        policy = channel.policy if channel else self._policy
        return [*commands, rest] if fixed_reply(rest.text, policy.settings) else commands

    def _request(self, channel: ChannelBot | None, message: Message) -> Request | None:
        """Return the command that a line gives, in a channel or in private."""
        text = message.text.strip()
        if message.speaker.bot or message.action:
            return None
        if not channel:
            text = without_name(text, self._link.nick, self._link.fold, name_first=True) or text
            return parse(text.removeprefix(self.settings.prefix))
        prompt, prefix = channel.find_prompt(message), channel.policy.settings.prefix
        if (text := text if prompt is None else prompt).startswith(prefix):
            return parse(text.removeprefix(prefix))
        return None if prompt is None else parse(text, only_spoken=True)

    def _identify(self, message: Message) -> Message:
        """Fill in what is known of the speaker, and extend any opt-out or ignore to their present nick."""
        speaker = self._nicks.identify(self._policy, message.speaker)
        if old_nick := self._nicks.earlier_nick(speaker):
            self.renamed(speaker, old_nick)
        if speaker.account and (new := consent.follow(self._policy.directives, self.settings.name, speaker)):
            self._services.buffer.change(add=new)
        return message._replace(speaker=speaker)

    def _hear_in_private(self, message: Message) -> None:
        speaker, text, policy = message.speaker, message.text.strip(), self._policy
        text = without_name(text, self._link.nick, self._link.fold, name_first=True) or text
        # "why should i live" is no command, but "block #chat kill myself" is.
        names_a_channel = any(fold_name(word) in self.channels for word in text.split()[1:2])
        fixed = None if names_a_channel else fixed_reply(text, policy.settings)
        if not fixed and (request := self._request(None, message)):
            self._dispatch(None, speaker, request)
            return
        answer, kind = (fixed, "") if fixed else (_HINT, HINT)
        # A nick such as `*status` is a bouncer's module, which would take the answer for a command.
        if speaker.nick[0] != "*" and (delay := self.responder.turn(policy, None, speaker, kind=kind)) is not None:
            self.responder.start(asyncio.sleep(0, answer), policy, None, speaker, delay=delay)

    def _hear_in(self, channel: ChannelBot, message: Message) -> None:
        speaker, prefix, opt_outs = message.speaker, channel.policy.settings.prefix, channel.policy.directives.opt_outs
        if speaker in channel.policy.ignored or opt_outs.covers(speaker.nick, speaker.account):
            self._nicks.remember(speaker)
        channel.lift_expired_quiet()
        prompt = channel.find_prompt(message)
        called, text = prompt is not None, message.text.strip() if prompt is None else prompt
        if request := self._request(channel, message):
            self._services.buffer.skipped[Reason.COMMAND] += 1
            self._dispatch(channel, speaker, request, message.id)
            return
        if speaker.bot and (called or text.startswith(prefix)):
            self.responder.note_silence(channel, speaker, _A_BOT)
        elif not called and text.startswith(prefix) and is_command(text, prefix):
            self.responder.note_silence(channel, speaker, "there is no such command; it may be another bot's")
        channel.hear(message._replace(addressee=self._link.nick) if called else message, prompt)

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
        about, policy = heard_in, heard_in.policy if heard_in else self._policy
        if not heard_in and command.scope is Scope.CHANNEL and words:
            name, *rest = words.split(maxsplit=1)
            if about := self.channels.get(fold_name(name)):
                words = "".join(rest)
        rank = self._rank(about, speaker)
        urgent = command.urgent and rank >= command.rank
        kind = command.name if command.follow_up else ""
        context = CommandContext(
            command, words, speaker, rank, about, lambda: self._policy,
            self._link, self._services, self._confirmations, self._nicks, self._reload, in_private=not heard_in,
        )  # fmt: skip
        if (delay := self.responder.turn(policy, heard_in, speaker, urgent=urgent, kind=kind)) is None:
            if command.name == "optout" and command.at_once:  # An opt-out takes effect even if it cannot be answered.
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


def _is_about_privacy(request: Request | None) -> bool:
    """Whether a line is a privacy command with no stray words, unlike "privacy is dead" in a private message."""
    return bool(request and request[0] in privacy.COMMANDS and request[1].lower() in ("", "confirm", "on", "off"))


_PLAYED_BACK = 2000  # how many opt-outs from playback are remembered


class Playback:
    """Obeys opt-outs in the history that a bouncer plays back. Other commands there are ignored."""

    def __init__(self, services: Services, nicks: NickTracker) -> None:
        self._services, self._nicks = services, nicks
        self._made = FIFOCache[str, list[OptOut]](_PLAYED_BACK)  # the opt-outs made from playback, keyed by mask

    def hear(self, policy: Policy, message: Message, request: Request) -> None:
        (command, words), speaker = request, message.speaker
        person = speaker.mask or speaker.nick
        if command.name == "optout" or (command.name, words.lower()) == ("forgetme", "confirm"):
            opted_in = consent.last_opt_in(policy.directives, speaker.nick)
            if opted_in <= (message.time or 0) and (
                new := consent.opt_out(policy.directives, policy.network.name, speaker)
            ):
                self._nicks.add(speaker, new)
                self._made[person] = new
        elif command.name == "optin":
            # Undo only an opt-out that playback made. Any other opt-out may be newer than this opt-in.
            self._services.buffer.change(remove=self._made.pop(person, []))

"""The values that every layer passes around. This module knows no other part of the bot."""

import re
from collections.abc import Callable, Mapping, Set
from typing import NamedTuple, Protocol

NICK_CHARACTER = r"[\w\[\]\\`^{|}-]"
FALLBACK_ENDINGS = "_`^"
UNDECODABLE = "\N{REPLACEMENT CHARACTER}"  # stands for bytes that are not valid in their encoding

_FORMATTING = re.compile(
    r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?"  # colour by number
    r"|\x04(?:[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?)?"  # colour by hex
    r"|\x1b\[[0-9;]*[A-Za-z]"  # terminal escape
    r"|[\x00-\x08\x0a-\x1f\x7f-\x9f]"
)


class Speaker(NamedTuple):
    """Who said a line, as far as that is known. Prose has the empty nick."""

    nick: str
    account: str | None = None
    mask: str = ""  # nick!user@host
    bot: bool = False
    operator: bool = False  # of the channel where the line was said
    bridged: bool = False  # a name that a bridge relays, which proves nothing and cannot be written to
    stay: int = 0  # see `Link.stay`
    since: int | None = None  # the nick's latest unproven opt-in or pending erasure, if that has been looked up

    @property
    def address(self) -> str:
        """user@host, where that is known."""
        return self.mask.partition("!")[2]


class Message(NamedTuple):
    """One line of speech, heard live or read from a log."""

    speaker: Speaker
    text: str  # formatting codes removed, otherwise as typed
    action: bool = False
    time: int | None = None  # Unix seconds
    clock: int | None = None  # minutes past midnight, where a log gives the time of day but no date
    exported: bool = False  # the text is in its learned form already
    id: str | int | None = None  # tells it from the other lines of its channel or file
    reply_to: str | int | None = None  # the id of the line that it answers
    addressee: str = ""  # the nick that it is said to, where that is known from more than the text
    to_bot: bool = False


class Deletion(NamedTuple):
    """What a moderator has taken out of a channel: one line, or all of a person's or the channel's latest."""

    speaker: Speaker | None  # None for everybody
    since: int  # Unix seconds
    id: str | None = None  # of the one line
    text: str | None = None  # of the one line, since the store does not know it by its id

    def covers(self, message: Message) -> bool:
        if self.text is not None:
            return message.id == self.id
        who, author = self.speaker, message.speaker
        same = not who or (who.account == author.account if who.account else who.nick == author.nick)
        return same and (message.time or 0) >= self.since


class Link(Protocol):
    """What the chat layer may know of a network, and do there. Used on the event loop only."""

    @property
    def nick(self) -> str:
        """The nick that the bot has now."""

    @property
    def has_accounts(self) -> bool:
        """Whether the server says who is logged in to which account."""

    @property
    def has_private_messages(self) -> bool:
        """Where there are none, a line to a nick is dropped."""

    def fold(self, name: str) -> str:
        """A nick or channel name under the server's case mapping."""

    def members(self, channel: str) -> Mapping[str, Speaker]:
        """Who is in a channel, by folded nick."""

    def stay(self, nick: str) -> int:
        """A number for one person's unbroken time in the bot's channels, under any nick. 0 if they are in none."""

    def hindrance(self, channel: str) -> str | None:
        """Why a line would not reach a channel now, as far as that is known."""

    def max_text_bytes(self, target: str, action: bool) -> int:
        """How many bytes of text reach others whole in one line."""

    def send(
        self,
        target: str,
        text: str,
        *,
        action: bool = False,
        urgent: bool = False,
        reply_to: str | int | None = None,
        sources: tuple[int, ...] = (),
        delay: float = 0,
    ) -> None:
        """Queue a line. An urgent one goes first, and is not dropped for being late.

        `reply_to` is the id of the message that it answers, and `sources` are the stored lines that it was made from.
        """

    def drop_queued(self, target: str, sources: Set[int] | None = None) -> None:
        """Drop a target's lines that are not urgent, or those made from any of `sources`, which have been erased."""

    def pause_queued(self, target: str) -> Callable[[], None]:
        """Hold back a target's lines that are not urgent, until the function returned is called."""

    def set_channels(self, channels: Mapping[str, str | None]) -> None:
        """Be in these channels, given with their keys, and in no others."""

    def rejoin(self, channel: str) -> None:
        """Try a wanted channel again now, even after a kick or a ban."""


def fold_name(name: str) -> str:
    """A nick or channel name under the widest case mapping: names that any server equates are equal here."""
    name = name.lower()
    return name if name.isalnum() else name.replace("[", "{").replace("]", "}").replace("\\", "|").replace("~", "^")


def nick_stem(nick: str) -> str:
    """A folded nick without what a client adds when its own is taken."""
    return fold_name(nick).rstrip(FALLBACK_ENDINGS) or fold_name(nick)


def strip_formatting(text: str) -> str:
    """Text without colours, styles or any control character but the tab."""
    return text if text.isprintable() else _FORMATTING.sub("", text)

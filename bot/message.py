"""The values that every layer passes around. This module imports no other part of the bot."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Set
from functools import lru_cache
from typing import NamedTuple, Protocol
from zlib import crc32

NICK_CHARACTER = r"[\w\[\]\\`^{|}-]"
MAX_NAME = 300  # characters
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"  # stands for bytes that are not valid in their encoding

_FALLBACK_ENDINGS = "_`^"  # what clients append to a nick that is taken
_NICK = f"{NICK_CHARACTER}+"
# A name that opens a line, as in `@ann hello` or `ann: hello`.
ADDRESS = re.compile(rf"@({_NICK}(?:\.{_NICK})*)(?:[:,]\s*|\s+|$)|({_NICK}+) ?[:,：，](?:\s+|$|(?=\w))")

_FORMATTING = re.compile(
    r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?"  # colour by number
    r"|\x04(?:[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?)?"  # colour by hex
    r"|\x1b\[[0-9;]*[A-Za-z]"  # terminal escape
    r"|[\x00-\x08\x0a-\x1f\x7f-\x9f]"
)


class Speaker(NamedTuple):
    """Who said a line. Text with no author has an empty nick."""

    nick: str
    account: str | None = None
    mask: str = ""  # nick!user@host
    bot: bool = False
    operator: bool = False  # is an operator of the channel where the line was said
    bridged: bool = False  # a bridge relayed the name, so it is unverified and cannot get private messages
    stay: int = 0  # identifies the person's present visit to the bot's channels; see `Link.stay`
    since: int | None = None  # lines said under this nick before this time are hidden; None if not looked up
    first_nick: str = ""  # the folded nick that this client started with, or empty if it has not changed nick

    @property
    def address(self) -> str:
        """user@host, or the empty string if that is unknown."""
        return self.mask.partition("!")[2]


class Message(NamedTuple):
    """One line of speech, heard live or read from a log."""

    speaker: Speaker
    text: str  # formatting codes removed, otherwise as typed
    action: bool = False
    time: int | None = None  # Unix seconds
    clock: int | None = None  # minutes past midnight, where a log gives the time of day but no date
    exported: bool = False  # whether the line was exported from a bot's database, so that its text is already clean
    id: str | int | None = None  # unique within its channel or file
    reply_to: str | int | None = None  # the id of the line that it answers
    addressee: str = ""  # the nick that the line is said to, if known from a reply tag or the like
    to_bot: bool = False
    lines: tuple[str, ...] = ()  # the lines of a multiline message, which `text` joins with spaces


class Deletion(NamedTuple):
    """A request to delete one message in a channel, one person's recent messages, or everybody's recent messages."""

    speaker: Speaker | None  # None for everybody
    since: int  # Unix seconds; older lines are left alone
    id: str | None = None  # set if a single message was deleted
    text: str | None = None  # the deleted message's text, which is needed because message ids are not stored
    checksums: Set[int] | None = None  # replaces `text`: the `text_checksum` of each of the text's `learned_forms`

    def covers(self, message: Message) -> bool:
        if self.text is not None or self.checksums is not None:
            return message.id == self.id
        who, author = self.speaker, message.speaker
        same = not who or (who.account == author.account if who.account else who.nick == author.nick)
        return same and (message.time or 0) >= self.since


class Link(Protocol):
    """The chat layer's view of a network. Use it only on the event loop."""

    @property
    def nick(self) -> str:
        """The nick that the bot has now."""

    @property
    def has_accounts(self) -> bool:
        """Whether the server says who is logged in to which account."""

    @property
    def has_private_messages(self) -> bool:
        """Whether the network has private messages. If not, a line sent to a nick is dropped."""

    def fold(self, name: str) -> str:
        """A nick or channel name under the server's case mapping."""

    def members(self, channel: str) -> Mapping[str, Speaker]:
        """Return the channel's members, keyed by folded nick."""

    def stay(self, nick: str) -> int:
        """Return an id for a person's visit, or 0 if absent. It lasts, across nicks, until they leave every channel."""

    def hindrance(self, channel: str) -> str | None:
        """Why the bot cannot speak in a channel now, or None if no reason is known."""

    def max_text_bytes(self, target: str, action: bool) -> int:
        """How many bytes of text fit in one line without being cut by the server."""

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
        """Queue a line. An urgent line is sent first, and never expires.

        `reply_to` is the id of the message being answered. `sources` are the ids of the stored lines behind `text`.
        """

    def drop_queued(self, target: str, sources: Set[int] | None = None) -> None:
        """Drop the queued lines that were made from `sources`, except urgent lines.

        With no `sources`, drop all of a target's lines that are not urgent.
        """

    def pause_queued(self, target: str) -> Callable[[], None]:
        """Hold back a target's lines, except urgent lines, until the returned function is called."""

    def set_channels(self, channels: Mapping[str, str | None]) -> None:
        """Join the channels in this mapping of name to channel key, and leave all other channels."""

    def rejoin(self, channel: str) -> None:
        """Try to join a channel again now, even after a kick or a ban."""


def learned_forms(text: str) -> list[str]:
    """Return every form in which a line may be stored: whole, and with each leading `nick:` cut off in turn."""
    forms = [text.strip()]
    while match := ADDRESS.match(forms[-1]):
        forms.append(forms[-1][match.end() :])
    return forms


def text_checksum(text: str) -> int:
    """Return 16 bits: enough to tell apart one person's lines within a second, but too few to reveal the text."""
    return crc32(text.encode(errors="replace")) & 0xFFFF


def fold_name(name: str) -> str:
    """Lower-case a nick or channel name, so that names which any server treats as equal become equal."""
    name = name.lower()
    return name if name.isalnum() else name.replace("[", "{").replace("]", "}").replace("\\", "|").replace("~", "^")


def nick_stem(nick: str) -> str:
    """Return what the variants of a nick share: `Frank__` and `frank|away` give `frank`.

    Different people may share a stem, as `ABC|ann` and `ABC|bob` do. So it may hide somebody, but it proves nothing.
    """
    folded = fold_name(nick)
    return folded.partition("|")[0].rstrip(_FALLBACK_ENDINGS) or folded.rstrip(_FALLBACK_ENDINGS) or folded


def as_nick(name: str) -> str:
    """Make a name from another service fit to be a nick: spaces become underscores, and invisible characters go."""
    return _as_nick(name[: MAX_NAME + 1])


@lru_cache(maxsize=4096)
def _as_nick(name: str) -> str:
    name = strip_formatting(name)
    visible = name if name.isascii() else "".join(c for c in name if unicodedata.category(c) != "Cf")
    return "_".join(visible.split())


def strip_formatting(text: str) -> str:
    """Text without colours, styles or any control character but the tab."""
    return text if text.isprintable() else _FORMATTING.sub("", text)

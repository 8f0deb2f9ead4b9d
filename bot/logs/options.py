"""Import options and the reasons for skipping a line. The CLI loads this module at start-up, so keep it light."""

from collections.abc import Callable
from typing import NamedTuple

CLIENTS = (
    "irc", "irssi", "weechat", "znc", "soju", "hexchat", "mirc", "limnoria", "eggdrop", "ii", "thelounge", "textual",
    "ubuntu", "konversation", "irccloud", "quassel", "chatterino", "twitch", "pidgin", "whatsapp",
)  # fmt: skip
FORMATS = (*CLIENTS, "prose", "lines", "export")
DATE_ORDERS = ("dmy", "mdy", "ymd")

EVENT = "event"
NOTICE = "notice"
EMPTY = "empty"
COMMAND = "command"
COMMENT = "comment"
MEDIA = "media or deleted"
FORWARDED = "forwarded"
NOT_SPEECH = "quotation, code or spoiler"
PRIVATE = "for operators only"
ELSEWHERE = "another channel"
LICENCE = "Project Gutenberg's notes"
NOT_UNDERSTOOD = "not understood"
UNDECODABLE = "undecodable"


class Options(NamedTuple):
    format: str | None = None  # one of FORMATS
    pattern: str | None = None  # a regex with the groups nick and text, and optionally time and action
    encoding: str = "utf-8"
    date_order: str | None = None  # one of DATE_ORDERS
    from_channel: str | None = None  # the channel to take from a file that holds several
    target: tuple[str, str] = ("", "")  # the (network, channel) to import into; the default for from_channel
    on_opt_outs: Callable[[object], None] = lambda _: None  # receives the `opt_outs` field of an exported record

"""Directives: what people and operators have asked for, kept across restarts. Each kind is a record of its own.

Nicks, accounts and channels are folded unless a field says otherwise, and times are Unix seconds.
"""

from dataclasses import dataclass, field
from typing import ClassVar

ERASURE_DELAY = 7 * 24 * 3600


@dataclass(frozen=True)
class Directive:
    kind: ClassVar[str]  # the name that it is stored and listed under
    network: str
    channel: str = field(default="", kw_only=True)  # empty if it holds for the whole network


# What people ask about their own lines


@dataclass(frozen=True)
class OptOut(Directive):
    kind = "opt-out"
    nick: str
    account: str = ""  # the account that owns the opt-out, if the person was logged in
    by_operator: bool = False  # If so, only the operator or the account can lift it.


@dataclass(frozen=True)
class Alias(Directive):
    """Extends an opt-out to a nick that its owner was seen changing to."""

    kind = "alias"
    nick: str
    original: str  # the nick of the opt-out


@dataclass(frozen=True)
class LineCount(Directive):
    """How many lines a nick had when it opted out. This helps to tell a name from an ordinary word."""

    kind = "line-count"
    nick: str
    lines: int


@dataclass(frozen=True)
class Hidden(Directive):
    """Keeps a nick's earlier lines out of replies and imports, as after an opt-in with no account."""

    kind = "hidden"
    nick: str
    before: int
    permanent: bool = False  # If so, not even the account of that name can lift it.


@dataclass(frozen=True)
class PendingErasure(Directive):
    """A `!forgetme` with no proof but a nick. The lines are hidden, and erased later unless an admin cancels."""

    kind = "erasure"
    nick: str  # as it is stored with the lines, not folded
    before: int

    @property
    def due(self) -> int:
        return self.before + ERASURE_DELAY


@dataclass(frozen=True)
class Imitable(Directive):
    """Consent to imitation. It covers the lines of an account, or else those of one stay."""

    kind = "imitable"
    nick: str
    account: str = ""
    stay: int = 0


Cutoff = Hidden | PendingErasure  # hides what a nick said before some time
Privacy = OptOut | Alias | LineCount | Cutoff  # decides whose lines are learned and used


# What a channel's operators ask for


@dataclass(frozen=True)
class Ignore(Directive):
    kind = "ignore"
    pattern: str  # a nick, a mask or `account:NAME`
    name: str  # what the operator typed, which may lead to several patterns


@dataclass(frozen=True)
class Block(Directive):
    kind = "block"
    phrase: str


@dataclass(frozen=True)
class Quiet(Directive):
    kind = "quiet"
    since: float
    until: float


@dataclass(frozen=True)
class NotLearning(Directive):
    kind = "not-learning"


@dataclass(frozen=True)
class Setting(Directive):
    kind = "setting"
    name: str
    value: float


# Which channels the bot is in


@dataclass(frozen=True)
class Joined(Directive):
    """An admin added this channel from chat."""

    kind = "joined"
    name: str  # as typed
    key: str = ""


@dataclass(frozen=True)
class Parted(Directive):
    """An admin told the bot to leave this channel, which the config lists."""

    kind = "parted"


@dataclass(frozen=True)
class Left(Directive):
    """The bot has left this channel, which was added from chat. Its lines still expire."""

    kind = "left"


@dataclass(frozen=True)
class Kicked(Directive):
    kind = "kicked"
    nick: str  # the bot's, as in its config, since bots may share a database


# Changes of name


@dataclass(frozen=True)
class Redirect(Directive):
    """Stays under the old name of a network or channel that has been renamed."""

    kind = "renamed"
    new_name: str  # as typed

    @property
    def old_name(self) -> str:
        return self.channel or self.network


@dataclass(frozen=True)
class Unrelated(Directive):
    """The operator has said that this network or channel is new, and not a renamed one."""

    kind = "unrelated"


@dataclass(frozen=True)
class Configured(Directive):
    """What a config file last said about a network. It is compared with the config to detect a rename."""

    kind = "config"
    file: str
    name: str  # the network's name in that file, which a rename does not change
    host: str
    port: int
    bouncer_user: str
    nick: str
    brains: tuple[tuple[str, str], ...]  # each channel with its brain, including channels that it used to list

"""Directives: what people and operators have asked for, kept across restarts. Each kind is a record of its own.

Nicks, accounts and channels are folded unless a field says otherwise, and times are Unix seconds.
"""

from dataclasses import dataclass, field
from typing import ClassVar

ERASURE_DELAY = 7 * 24 * 3600


@dataclass(frozen=True)
class Directive:
    kind: ClassVar[str]  # the name under which this type of directive is stored and listed
    network: str
    channel: str = field(default="", kw_only=True)  # empty if the directive applies to the whole network


# What people ask about their own lines


@dataclass(frozen=True)
class OptOut(Directive):
    kind = "opt-out"
    nick: str
    account: str = ""  # the account that owns the opt-out, if the person was logged in
    by_operator: bool = False  # If true, only the bot's operator or the account's owner can lift the opt-out.


@dataclass(frozen=True)
class Alias(Directive):
    """Extends an opt-out to a nick that its owner changed to, or is guessed to have changed to."""

    kind = "alias"
    nick: str
    original: str  # the nick that opted out


@dataclass(frozen=True)
class LineCount(Directive):
    """How many lines a nick had said when it opted out. This helps to tell if the nick is also an ordinary word."""

    kind = "line-count"
    nick: str
    lines: int


@dataclass(frozen=True)
class Hidden(Directive):
    """Keeps a nick's lines from before a time out of replies and imports. Opting in with no account adds this."""

    kind = "hidden"
    nick: str
    before: int
    permanent: bool = False  # If true, even somebody logged in to the account named `nick` cannot unhide the lines.


@dataclass(frozen=True)
class PendingErasure(Directive):
    """A `!forgetme` for lines matched only by nick. They are hidden now, and erased later unless an admin cancels."""

    kind = "erasure"
    nick: str  # as it is stored with the lines, not folded
    before: int

    @property
    def due(self) -> int:
        return self.before + ERASURE_DELAY


@dataclass(frozen=True)
class Imitable(Directive):
    """Consent to `!imitate`. It covers an account's lines, or with no account those of one visit (`Link.stay`)."""

    kind = "imitable"
    nick: str
    account: str = ""
    stay: int = 0


Cutoff = Hidden | PendingErasure  # the directives that hide what a nick said before some time
Privacy = OptOut | Alias | LineCount | Cutoff  # the directives that decide whose lines are learned and used


# What a channel's operators ask for


@dataclass(frozen=True)
class Ignore(Directive):
    kind = "ignore"
    pattern: str  # a nick, a mask or `account:NAME`
    name: str  # what the operator typed; one `!ignore` may add several patterns under the same name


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
    nick: str  # the configured nick of the bot that was kicked, since several bots may share a database


# Changes of name


@dataclass(frozen=True)
class Redirect(Directive):
    """Records that a network or channel was renamed. The record is stored under the old name."""

    kind = "renamed"
    new_name: str  # as typed

    @property
    def old_name(self) -> str:
        return self.channel or self.network


@dataclass(frozen=True)
class Unrelated(Directive):
    """The operator has confirmed that this network or channel is new, although it looks like a rename."""

    kind = "unrelated"


@dataclass(frozen=True)
class Configured(Directive):
    """What a config file last said about a network. It is compared with the config to detect a rename."""

    kind = "config"
    file: str
    name: str  # the network's name in that file; unlike `network`, this is not updated by a rename
    host: str
    port: int
    bouncer_user: str
    nick: str
    brains: tuple[tuple[str, str], ...]  # (channel, brain) pairs, including channels that the file no longer lists

"""Recognises lines from muted people, which some channels show to their operators as if they were ordinary lines.

With mode +z (Solanum, OFTC), operators get the lines that +m, a ban or a quiet would stop. With +U (Ergo), they get
the lines of everybody without voice. The bot asks for a channel's modes only while it is an operator there.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ..message import Speaker
from .features import Features
from .line import Line
from .nick import Nick
from .roster import Roster

_LISTS = {"b", "q"}  # bans and quiets
_FLAGS = ""  # stands for a plain `MODE #channel` query, which asks for the modes that are not lists
_MAX_ENTRIES = 2000


@dataclass
class _Modes:
    flags: set[str] = field(default_factory=set)
    entries: set[tuple[str, str]] = field(default_factory=set)  # bans and quiets, as ("b" or "q", folded mask)
    asked: set[str] = field(default_factory=set)  # the queries that were sent: _FLAGS, or a letter of _LISTS
    known: set[str] = field(default_factory=set)  # the queries that were answered in full


class Mutes:
    def __init__(self, features: Features, roster: Roster, nick: Nick, ask: Callable[[str], None]) -> None:
        self._features, self._roster, self._nick, self._ask = features, roster, nick, ask
        self._channels: dict[str, _Modes] = {}

    def handle(self, line: Line) -> None:
        if not self._features.op_moderation_mode:
            return
        match line.command, line.params:
            case "join", [channel, *_] if self._nick.is_me(line.nick):
                self._channels = {key: each for key, each in self._channels.items() if key in self._roster.channels}
                self._channels[self._features.fold(channel)] = _Modes()
            case "namreply", [*_, channel, _]:
                self._update(channel)
            case "mode", [channel, *changes]:
                self._update(channel, changes)
            case "channelmodeis", [_, channel, *changes]:
                self._update(channel, changes, completes=_FLAGS)
            case "banlist", [_, channel, mask, *_]:
                self._update(channel, ["+b", mask])
            case "728", [_, channel, "q", mask, *_] | [_, channel, mask, *_]:
                self._update(channel, ["+q", mask])
            case "344", [_, channel, mask, *_]:  # OFTC's numerics for the quiet list
                self._update(channel, ["+q", mask])
            case "endofbanlist", [_, channel, *_]:
                self._update(channel, completes="b")
            case "729" | "345", [_, channel, *_]:
                self._update(channel, completes="q")

    def covers(self, channel: str, speaker: Speaker) -> bool:
        """Whether a speaker may be muted in a (case-folded) channel where the bot is an operator.

        Until the channel's modes have arrived, every speaker without voice or higher status counts as muted.
        """
        modes = self._channels.get(channel)
        if not modes or not self._bot_is_operator(channel) or self._roster.status(speaker.nick, channel):
            return False
        if _FLAGS in modes.known and self._features.op_moderation_mode not in modes.flags:
            return False
        if self._features.op_moderation_mode == "U" or "m" in modes.flags or not modes.known >= {_FLAGS, *_LISTS}:
            return True
        return any(self._matches(mask, speaker) for _, mask in modes.entries)

    def _update(self, name: str, changes: list[str] | None = None, completes: str | None = None) -> None:
        channel = self._features.fold(name)
        if not (modes := self._channels.get(channel)):
            return
        for adding, mode, argument in self._features.mode_changes(changes or []):
            if mode not in _LISTS:
                (modes.flags.add if adding else modes.flags.discard)(mode)
            elif not adding:
                modes.entries.discard((mode, self._features.fold(argument)))
            elif len(modes.entries) < _MAX_ENTRIES:
                modes.entries.add((mode, self._features.fold(argument)))
        if completes is not None:
            modes.known.add(completes)
        if self._bot_is_operator(channel):
            lists_matter = self._features.op_moderation_mode == "z" and "z" in modes.flags
            needed = {_FLAGS, *_LISTS} if lists_matter else {_FLAGS}
            for letter in sorted(needed - modes.asked):
                self._ask(f"MODE {name} {letter}".rstrip())
            modes.asked |= needed

    def _bot_is_operator(self, channel: str) -> bool:
        return bool(self._roster.status(self._nick.current, channel).replace("v", ""))  # Ergo counts half-ops too

    def _matches(self, mask: str, speaker: Speaker) -> bool:
        subject: str | None = speaker.mask
        negated = mask.startswith(("$~", "$^"))  # case folding turns ~ into ^
        if mask.startswith("$"):
            kind, _, mask = mask[1 + negated :].partition(":")
            if kind.partition("$")[0] != "a":
                return True  # the bot can check only $a (account), so it assumes that other extended bans match
            subject, mask = speaker.account, mask or "*"
        pattern = mask.partition("$")[0].replace("[", "[[]")  # a ban may end in $#channel, which forwards the user
        return negated != bool(subject and fnmatchcase(self._features.fold(subject), pattern))

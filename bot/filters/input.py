"""What is learned, and in what form. Live chat and imported logs pass through these same rules."""

import re
import time
from collections.abc import Callable
from enum import StrEnum

from ..markov.links import Linker
from ..message import ADDRESS, NICK_CHARACTER, REPLACEMENT, Message, Speaker, as_nick, fold_name
from ..policy import Policy
from ..store import learning
from .grave import is_crisis
from .own_lines import OwnLines
from .sensitive import NAMES_A_SECRET, looks_secret

MAX_CHARACTERS = 1000
_MAX_WALK = 10_000  # the limit for text rebuilt from another bot's Markov chain, which may join several lines

_SPEAKERS = 400  # The latest 400 to 800 speakers are remembered, to recognise lines addressed to them.
_REPEAT_LINES = 500  # The latest 500 to 1,000 lines are checked for repeats.
_REPEAT_SECONDS = 3600
_REPEATS = 2  # how many copies of a line are learned
_DISTINCTIVE = 20  # A line this long is a repeat whoever said it before; a shorter line only if the same nick did.

_NICK = f"{NICK_CHARACTER}+"
_PLAIN_ADDRESS = re.compile(rf"(?![\d-]){_NICK}:\s+", re.ASCII)
# Words before a colon that are not nicks. `password:` must stay, or the secret after it would not be recognised.
_LABEL = re.compile(
    r"note|error|warning|edit|update|ps|btw|fyi|example|eg|question|answer|q|d|re|tip|hint|todo|usage|also|so|ok"
    rf"|\S*(?:{NAMES_A_SECRET}|[-_i]key|nickserv)",
    re.IGNORECASE,
)
# `@word` is a command to another bot if the word is listed here. Otherwise `@word text` addresses a person.
_AT_COMMAND = re.compile(
    r"seen|help|list|karma|tell|later|weather|wz?|quote|grab|g|google|wiki|define|dict|calc|time|ping|load|reload|config"
    r"|(?:de)?op|(?:de)?voice|kick|k?ban|unban|login|identify|register|whoami|learn|forget|roll|bug|more|pl|type|hoogle"
)
_COMMAND = re.compile(
    r"""!\s?\w | [.~?%$@][a-z][\w-]*(?:\s|$) | [;:][a-z]{3,}(?:\s|$) | s/[^/]+/
      | /(?i:msg|query|join|j|part|leave|quit|exit|nick|me|whois|who|away|topic|mode|kick|ban|invite|notice|ns|cs|server
            |connect|oper|pass|auth|login|quote|raw|window|win|buffer|clear|names|list|help|ignore)(?:\s|$)""",
    re.VERBOSE,
)
_RELAYED = re.compile(r"(?:\[[^\]]{1,32}\] )?<([^<>]{1,64})> (.*)")
_PASTED = re.compile(
    r"(?:\[[^\]]{1,32}\] ?|\(?\d[\d:./TZ+ -]{3,30}(?i:[ap]m)?\)? ){0,2}<(?!3\b|[-=/])[^<>]{1,64}>[:\s]+\S"
)
# How clients show the speaker of a pasted line. A plain `olga: text` is left out, since that is said to olga.
_SHOWN_NICK = rf"[@+%~&]?({NICK_CHARACTER}{{1,64}})"
_QUOTED = re.compile(
    rf"""[<\[(] \ ? {_SHOWN_NICK} [>\])] (?=[:\s])                         # <olga>, [olga] or (olga)
       | (?<![^\s\])]) {_SHOWN_NICK} (?= > | \t | \ +[|│]\s )              # olga>, or a column
       | (?<![^\s\])]) \*{{1,3}} [\s|│]+ {_SHOWN_NICK} (?=\s)              # * olga
       | \d:\d\d (?i:\ ?[ap]m)? [\])]? [\s|│-]* {_SHOWN_NICK} (?=\ ?:\s)   # [12:01] olga:
    """,
    re.VERBOSE,
)
_QUOTE_MARK = re.compile(r"[>\])*|│\t]|:\d\d")  # A line with none of these skips the slower `_QUOTED` search.
_RELAYED_ACTION = re.compile(r"\* (\S{1,64}) (.*)")
_MASK_SYNTAX = re.compile("[!@*?,:]+")  # A relayed name must not be mistaken for a mask or for `account:NAME`.


class Reason(StrEnum):
    OWN = "the bot's own words"
    BOT = "another bot"
    IGNORED = "ignored"
    UNWILLING = learning.OPTED_OUT
    COMMAND = "command"
    EMPTY = "empty"
    UNDECODABLE = "undecodable"
    TOO_LONG = learning.TOO_LONG
    TOO_OLD = "older than retention"
    SECRET = "secret or contact detail"
    BLOCKED = "blocked word"
    CRISIS = "suicide or self-harm"
    REPEAT = "repeat"
    RELAYED = "relayed or pasted"


def is_command(text: str, prefix: str) -> bool:
    """Whether a line looks like a command to this bot or to another bot."""
    if text.startswith(prefix) and text[len(prefix) : len(prefix) + 1].isalnum():
        return True
    return _COMMAND.match(text) is not None


def relayed(message: Message) -> Message:
    """Attribute a bridge's line to the person whom it relays. If it relays nobody, mark it as a bot's."""
    speech = _RELAYED.fullmatch(message.text)
    match = speech or _RELAYED_ACTION.fullmatch(message.text)
    if not match or not (name := _MASK_SYNTAX.sub("_", as_nick(match[1]).lstrip("@+"))):
        return message._replace(speaker=message.speaker._replace(bot=True))
    lines = tuple(line.removeprefix(message.text[: match.start(2)]) for line in message.lines)
    action = message.action or not speech
    return message._replace(speaker=Speaker(name, bridged=True), text=match[2], action=action, lines=lines)


class InputFilter:
    """Filters one channel or file. It remembers earlier lines, to detect nicks, repeats and what each line answers."""

    def __init__(
        self,
        policy: Policy,
        own_lines: OwnLines,
        clock: Callable[[], float] = time.time,
        find_member: Callable[[str], Speaker | None] = lambda _: None,
        *,
        live: bool = False,
    ) -> None:
        self._live = live
        self._own_lines, self._clock, self._find_member = own_lines, clock, find_member
        self._around: dict[str, Speaker] = {}  # by folded nick
        self._around_before: dict[str, Speaker] = {}
        self._seen: dict[int, tuple[int, int]] = {}  # each line's count and last time, keyed by its hash
        self._seen_before: dict[int, tuple[int, int]] = {}
        self._linker = Linker()
        self.adopt(policy)

    def adopt(self, policy: Policy) -> None:
        self._policy = policy
        self._verdicts: dict[Speaker, Reason | None] = {}
        # The bot falls back on its nick with underscores or digits when that is taken.
        own = rf"(?:{re.escape(policy.network.nick)}_*|{re.escape(policy.network.nick[:6])}\d{{3}})"
        self._own_nick = re.compile(own, re.IGNORECASE)
        self._own_paste = re.compile(rf"<\s?[@+%~&]?{own}>", re.IGNORECASE)

    def attribute(self, message: Message) -> Message:
        """If a message came through one of the `bridges`, attribute it to the person who wrote it."""
        bridges = self._policy.bridges
        if not bridges.patterns or message.exported or message.speaker not in bridges:
            return message
        return relayed(message)

    def screen(self, message: Message) -> Message | Reason:
        """Return the line in the form in which it is to be learned, or the reason why it is not learned."""
        speaker, text, action, time, clock, exported, _, _, addressee, to_bot, _ = message
        text, for_a_bot = text.strip(), False
        if speaker.nick and not exported and not action and len(text) <= MAX_CHARACTERS:
            text, for_a_bot, name = self._unaddressed(text)
            addressee = addressee or name
        number, reply_to = self._linker.link(message, addressee)
        if reason := self._reason(message, text, for_a_bot):
            return reason
        if addressee and self._own_nick.fullmatch(addressee):  # The bot's lines are not stored, so link to nothing.
            reply_to, to_bot = None, True
        return Message(speaker, text, action, time, clock, exported, number, reply_to, addressee, to_bot)

    def is_for_a_bot(self, text: str) -> bool:
        return self._unaddressed(text.strip())[1]

    def _reason(self, message: Message, text: str, for_a_bot: bool) -> Reason | None:
        speaker, policy = message.speaker, self._policy
        try:
            refusal = self._verdicts[speaker]
        except KeyError:
            refusal = self._meet(speaker)
        if refusal:
            return refusal
        if len(text) > MAX_CHARACTERS and (len(text) > _MAX_WALK or not message.exported or speaker.nick):
            return Reason.TOO_LONG
        if REPLACEMENT in message.text and not message.exported:
            return Reason.UNDECODABLE
        if looks_secret(text):
            return Reason.SECRET
        if for_a_bot:
            return Reason.COMMAND
        if not text:
            return Reason.EMPTY
        if not message.exported and (self._own_lines.found_in(text) or ("<" in text and self._own_paste.search(text))):
            return Reason.OWN
        if speaker.nick and not message.exported and self._quotes_somebody(message.text, text):
            return Reason.RELAYED
        for line in message.lines:  # These rules look at how a line starts or ends, which joining the lines hides.
            rest, for_a_bot, _ = self._unaddressed(line.strip())
            if looks_secret(rest):
                return Reason.SECRET
            if for_a_bot or self._quotes_somebody(line, rest):
                return Reason.COMMAND if for_a_bot else Reason.RELAYED
        if policy.blocks(text):
            return Reason.BLOCKED
        if policy.settings.careful and is_crisis(text):
            return Reason.CRISIS
        retention = policy.settings.retention
        if retention and message.time is not None and message.time < self._clock() - retention.total_seconds():
            return Reason.TOO_OLD
        is_chat = speaker.nick and not message.exported
        return Reason.REPEAT if is_chat and self._is_repeat(speaker.nick, text, message.time or 0) else None

    def _quotes_somebody(self, typed: str, unaddressed: str) -> bool:
        """Whether a line pastes somebody else's words, as in `<olga> hi`.

        The quoted nick must be opted out or in the channel, except that in live chat any leading `<name>` counts.
        """
        opt_outs = self._policy.directives.opt_outs
        if not (self._live or opt_outs.names) or not _QUOTE_MARK.search(typed):
            return False
        if self._live and _PASTED.match(unaddressed):
            return True
        names = map("".join, _QUOTED.findall(typed))
        return any(opt_outs.covers(name, None) or self._find_member(name) for name in names)

    def _meet(self, speaker: Speaker) -> Reason | None:
        if max(len(self._verdicts), len(self._around)) >= _SPEAKERS:
            self._verdicts, self._around, self._around_before = {}, {}, self._around
        self._around[fold_name(speaker.nick)] = speaker
        verdict = self._verdicts[speaker] = self.refusal(speaker)
        return verdict

    def refusal(self, speaker: Speaker) -> Reason | None:
        """Return the reason why nothing that this speaker says is learned, or None."""
        if self._own_nick.fullmatch(speaker.nick):
            return Reason.OWN
        if speaker.bot:
            return Reason.BOT
        if speaker in self._policy.ignored:
            return Reason.IGNORED
        return Reason.UNWILLING if self._policy.directives.opt_outs.covers(speaker.nick, speaker.account) else None

    def _unaddressed(self, text: str) -> tuple[str, bool, str]:
        """Cut off the names that open a line. Return the rest, whether it is meant for a bot, and the first name."""
        first = ""
        while match := ADDRESS.match(text):
            name = match[1] or match[2]
            addressee = (
                self._find_member(name) or self._around.get(key := fold_name(name)) or self._around_before.get(key)
            )
            is_learned_from = addressee and self._verdicts.get(addressee, Reason.BOT) is None
            if not is_learned_from and not self._own_nick.fullmatch(name):
                if self._is_bot_or_ignored(addressee or Speaker(name)):
                    return text, True, first or name
                if not addressee and not self._names_a_stranger(match):
                    break
            text, first = text[match.end() :], first or name
        return text, is_command(text, self._policy.settings.prefix), first

    def _names_a_stranger(self, address: re.Match[str]) -> bool:
        """Whether an unknown opening word is a nick: `word:` and `@word text` are, except for labels and commands."""
        if _LABEL.fullmatch(address[1] or address[2]):
            return False
        if address[2]:
            return bool(_PLAIN_ADDRESS.fullmatch(address[0]))
        is_alone = address.end() == len(address.string)
        return not (is_alone or self._policy.settings.prefix == "@" or _AT_COMMAND.fullmatch(address[1]))

    def _is_bot_or_ignored(self, speaker: Speaker) -> bool:
        return (speaker.bot and speaker not in self._policy.bridges) or speaker in self._policy.ignored

    def _is_repeat(self, nick: str, text: str, now: int) -> bool:
        key = hash(text.lower() if len(text) >= _DISTINCTIVE else (nick, text.lower()))
        count, last = self._seen.get(key) or self._seen_before.get(key) or (0, now)
        count = count + 1 if now - last <= _REPEAT_SECONDS else 1
        if len(self._seen) >= _REPEAT_LINES:
            self._seen, self._seen_before = {}, self._seen
        self._seen[key] = count, now
        return count > _REPEATS

"""What the bot may say: nothing blocked or harmful, no profanity, no links, no commands and no highlights."""

import re
from collections.abc import Callable, Collection, Set
from copy import copy
from typing import Self

from ..markov.reply.values import Prompt
from ..markov.tokens import fold
from ..message import NICK_CHARACTER, Speaker, fold_name, strip_formatting
from ..policy import Policy
from . import grave
from .input import is_command
from .profanity import profanity_of

_IRC_BYTES = 400
_INVISIBLE = "\u200b"
_UNFOLD = str.maketrans("{}|", "[]\\")
_NAME = re.compile(f"{NICK_CHARACTER}+")
_WORD = re.compile(r"[^\W_]+")
_DRIVES_A_BOT = re.compile(r"[!#$%&*+,./=>?@\\^`|~-]|[:;](?!\S{1,2}(?:\s|$))")  # `:)` and `;-)` do not match.
# Twitch and bridges ping whoever follows an `@`, present or not. A mask or the path of a URL pings nobody.
_PING = re.compile(rf"@(?:(?<![A-Za-z0-9/*?]@)(?={NICK_CHARACTER})|(?=everyone|here))")
_LINK = re.compile(
    r"""\w:// | \bwww\.\w | \b(?:mailto|magnet|xmpp):\S
      | \w\.(?:com|org|net|edu|gov|info|biz|io|dev|app|xyz|chat|ly|gg|me|tv|co|uk|de|fr|nl|eu|ru|cn|jp|br|au|ca)\b
      | (?<![\w./-])[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/""",
    re.VERBOSE | re.IGNORECASE,
)


class OutputFilter:
    """Filters one answer. `present` holds the nicks in the channel, and `max_bytes` limits the answer's size."""

    def __init__(
        self,
        policy: Policy,
        asker: Speaker | None = None,
        present: Collection[str] = (),
        max_bytes: int = _IRC_BYTES,
        own_nick: str = "",
    ) -> None:
        self._policy, self._max_bytes, self._own_nick = policy, max_bytes, fold_name(own_nick)
        self._bystanders = {fold_name(nick) for nick in present} - {fold_name(asker.nick) if asker else ""}
        self._address = ""
        self._risks: Set[str] = frozenset()
        self._may_approve = True
        if asker and self._may_name(asker):
            self._address = f"{asker.nick}: "

    def answering(self, prompt: Prompt) -> Self:
        """Return a copy that also refuses what would be harmful as an answer to this prompt."""
        output = copy(self)
        if self._policy.settings.careful:
            output._risks = grave.risks_in([*prompt.topic, prompt.text], wary=prompt.wary)
            output._may_approve = prompt.insist  # `!say` asks for words, and not for an opinion.
        return output

    def shunned(self, opted_out: Set[str]) -> set[str]:
        """Return the nicks that a reply should avoid if it can. They are not banned, since any word can be a nick."""
        return name_forms(self._bystanders | opted_out)

    def is_clean(self, text: str) -> bool:
        """Whether a text is free of blocked words, and of profanity unless that is allowed."""
        settings = self._policy.settings
        return not self._policy.blocks(text) and (
            settings.profanity or not profanity_of(settings.language).found_in(text)
        )

    def tolerates(self, text: str) -> bool:
        """Whether a text has no `@name`, and no blocked words, profanity or links except as the settings allow."""
        is_linkless = self._policy.settings.links or not _LINK.search(text)
        # After risky talk the likeliest drafts are often harmful, and would crowd all others out of the search.
        is_safe = not self._risks or self.is_harmless(text)
        return is_linkless and is_safe and not _PING.search(text) and self.is_clean(text)

    def is_harmless(self, text: str) -> bool:
        """Whether a text keeps off grave subjects. This is too slow to be asked of every draft of every reply."""
        return not self._policy.settings.careful or grave.is_harmless(text, self._risks)

    def permits(self, text: str) -> bool:
        """Whether a text passes `tolerates`, fits in one line, would trigger no other bot, and eggs nobody on."""
        if not self._may_approve and grave.is_blanket_approval(text):
            return False
        fits = len(f"{self._address}{text}".encode(self._policy.network.encoding, "replace")) <= self._max_bytes
        return fits and not self._drives_a_bot(text) and self.tolerates(text)

    def release(self, text: str, *, addressed: bool) -> str:
        """Return the line to send: without formatting or highlights, and unable to trigger another bot."""
        text = replace_names(strip_formatting(text).strip(), self._without_highlight)
        if self._drives_a_bot(text):
            return f"{self._address}… {text}" if addressed else f"… {text}"
        return self._address + text if addressed else text

    def _without_highlight(self, name: str) -> str:
        if fold_name(name) == self._own_nick:  # Keep the bot's nick intact, since people may copy a command with it.
            return name
        return name[0] + _INVISIBLE + name[1:] if fold_name(name) in self._bystanders else name

    def _may_name(self, asker: Speaker) -> bool:
        opted_out = self._policy.directives.opt_outs.covers(asker.nick, asker.account)
        is_plain = _NAME.fullmatch(asker.nick) and not self._drives_a_bot(asker.nick)
        return bool(is_plain) and not opted_out and self.is_clean(asker.nick)

    def _drives_a_bot(self, text: str) -> bool:
        return bool(_DRIVES_A_BOT.match(text)) or is_command(text, self._policy.settings.prefix)


def name_forms(names: Set[str]) -> set[str]:
    """Return the folded nicks, and the words that the chain stores for them."""
    return {*names, *(fold(name.translate(_UNFOLD)) for name in names if not name.isalnum())}


def replace_names(text: str, replacement: Callable[[str], str]) -> str:
    """Apply `replacement` to each possible nick. Clients differ on where nicks end, so try `a_b`, then `a` and `b`."""
    for pattern in (_NAME, _WORD):
        text = pattern.sub(lambda match: replacement(match[0]), text)
    return text

"""The features that a server announces in ISUPPORT (numeric 005). The defaults come from RFC 1459."""

import re
import string
from collections.abc import Iterator

from .line import Line

_UPPER, _LOWER = string.ascii_uppercase, string.ascii_lowercase
_CASE_MAPPINGS = {
    "rfc1459": str.maketrans(_UPPER + "[]\\~", _LOWER + "{}|^"),
    "strict-rfc1459": str.maketrans(_UPPER + "[]\\", _LOWER + "{}|"),
    "rfc1459-strict": str.maketrans(_UPPER + "[]\\", _LOWER + "{}|"),
    "ascii": str.maketrans(_UPPER, _LOWER),
}
_DEFAULTS = {
    "CASEMAPPING": "rfc1459",
    "CHANMODES": "beI,k,l,",
    "CHANTYPES": "#&",
    "PREFIX": "(ov)@+",
    "STATUSMSG": "",
    "BOT": "",
    "NETWORK": "",
    "NICKLEN": "",
    "TARGMAX": "",
    "UTF8MAPPING": "",
    "WHOX": None,
}


class Features:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._adopt(dict(_DEFAULTS))

    def handle(self, line: Line) -> None:
        if line.command != "featurelist":
            return
        tokens = self._tokens
        for token in line.params[1:]:
            name, _, value = token.removeprefix("-").partition("=")
            if name in _DEFAULTS:
                tokens[name] = _DEFAULTS[name] if token.startswith("-") else value
        self._adopt(tokens)

    def _adopt(self, tokens: dict[str, str | None]) -> None:
        self._tokens = tokens
        value = {name: text or "" for name, text in tokens.items()}
        self._case_mapping = None if value["UTF8MAPPING"] else _CASE_MAPPINGS.get(value["CASEMAPPING"])
        self.network = value["NETWORK"]
        self._channel_types = tuple(value["CHANTYPES"])
        self._status_marks = tuple(value["STATUSMSG"])
        modes, _, marks = value["PREFIX"].removeprefix("(").partition(")")
        self.status_modes = dict(zip(marks, modes, strict=False))  # maps "@" to "o", highest rank first
        self.operator_modes = frozenset(modes[: modes.find("o") + 1])
        lists, keys, limits, flags, *_ = [*value["CHANMODES"].split(","), "", "", ""]
        # The mode that shows muted users' lines to operators: +z or +U. Without a quiet list, +z means "TLS only".
        self.op_moderation_mode = "z" if "z" in flags and "q" in lists else "U" if "U" in flags else ""
        self._with_argument = {"+": modes + lists + keys + limits, "-": modes + lists + keys}
        self.bot_mode = value["BOT"][:1]
        self.whox = tokens["WHOX"] is not None
        self.nick_length = _limit(r"^", value["NICKLEN"])
        self.join_targets = _limit(r"\bJOIN:", value["TARGMAX"])

    def fold(self, name: str) -> str:
        # With UTF8MAPPING, or a mapping that is not in _CASE_MAPPINGS (rfc7613, rfc8265), all of Unicode is folded.
        return name.translate(self._case_mapping) if self._case_mapping else name.lower()

    def is_channel(self, target: str) -> bool:
        """Whether a target is a whole channel. A nick is not, and nor is "@#chat", which reaches only operators."""
        has_status_mark = target.startswith(self._status_marks) and target.startswith(self._channel_types, 1)
        return target.startswith(self._channel_types) and not has_status_mark

    def mode_changes(self, words: list[str]) -> Iterator[tuple[bool, str, str]]:
        """Yield (adding, mode letter, argument or "") for each change in a MODE line, such as ["+ob", nick, mask]."""
        arguments, sign = iter(words), "+"
        for mode in next(arguments, ""):
            if mode in "+-":
                sign = mode
            else:
                yield sign == "+", mode, next(arguments, "") if mode in self._with_argument[sign] else ""


def _limit(before: str, value: str) -> int | None:
    """Return the number that follows the regex `before` in an ISUPPORT value, or None if there is none."""
    found = re.search(before + "([1-9][0-9]{0,5})", value)
    return int(found[1]) if found else None

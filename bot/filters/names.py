"""Keeping the names of opted-out people out of replies, without losing ordinary words that are used as nicks."""

import re
from collections.abc import Set
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..consent.snapshot import Directives
from ..directives import LineCount
from ..message import NICK_CHARACTER, fold_name, nick_stem
from ..policy import Policy
from ..store import directives
from ..store.database import Connection
from ..store.reading import MAX_COUNTED, last_line, word_uses
from .output import replace_names

_DETERMINERS = ("the", "a", "an", "my", "your", "our", "their", "his", "its", "any", "some")
_DETERMINED = 0.1  # A word is a common noun if this share of its uses follow a determiner.
_MENTIONS = 3  # A nick counts as an ordinary word if it is used at least this often,
_MENTIONS_A_LINE = 50  # and at least this often for each line that the nick has said.
_MENTIONS_IF_KNOWN = 10  # Up to this many uses for each line said, a capitalised word is taken as the name.
_UNCOUNTED = 20  # the number of lines assumed for a nick that has no `LineCount`

_NAME = f"{NICK_CHARACTER}+"
_AS_A_NAME = re.compile(
    rf"""(?: (?<![\w@])@ | <[ @+]?(?={_NAME}>) | ^(?={_NAME}\ ?[:,：]) | ,\ (?={_NAME}[.!?]*$)
           | \b(?:thanks|thank\ you|thx|ty|hi|hey|hello|bye|sorry|welcome|cc|ping)[,\ ]\ ?(?={_NAME}(?:$|\ ?[^\w\ ]))
           | \b(?:ask|asked|tell|told)\ (?!(?:{"|".join(_DETERMINERS)}|me|you|him|her|us|them|it|if|for|about)\b)
         )(?P<name>{_NAME})""",
    re.VERBOSE | re.IGNORECASE,
)
_CAPITALISED = re.compile(rf"(?<=[^\W\d_] )(?P<name>[A-Z][a-z]{NICK_CHARACTER}*)")
_STAND_IN = "someone"


class HiddenNames(NamedTuple):
    everywhere: Set[str] = frozenset()  # nicks that are not ordinary words
    where_addressed: Set[str] = frozenset()  # nicks that are also ordinary words, and are hidden only as in `nick: hi`
    where_capitalised: Set[str] = frozenset()  # the ordinary words that are also hidden if capitalised mid-sentence

    def anonymise(self, text: str) -> str:
        if self.everywhere:
            text = replace_names(text, lambda name: _STAND_IN if _is_among(name, self.everywhere) else name)
        for pattern, names in ((_AS_A_NAME, self.where_addressed), (_CAPITALISED, self.where_capitalised)):
            for match in reversed(list(pattern.finditer(text))) if names else ():
                if _is_among(match["name"], names):
                    text = text[: match.start("name")] + _STAND_IN + text[match.end("name") :]
        return text


def _is_among(name: str, names: Set[str]) -> bool:
    return fold_name(name) in names or nick_stem(name) in names


_found: WeakKeyDictionary[Directives, dict[str, tuple[object, HiddenNames]]] = WeakKeyDictionary()


def hidden_names(connection: Connection, policy: Policy, brain: str | None = None) -> HiddenNames:
    names, brain = policy.directives.opt_outs.names, brain or policy.place.brain
    if not names:
        return HiddenNames()
    # The look-up is slow with many names, so the cache lasts for one more learned line for every ten names.
    state = directives.revision(connection), last_line(connection) // (len(names) // 10 + 1)
    by_brain = _found.setdefault(policy.directives, {})
    if brain not in by_brain or by_brain[brain][0] != state:
        by_brain[brain] = state, _look_up(connection, policy, brain, names)
    return by_brain[brain][1]


def _look_up(connection: Connection, policy: Policy, brain: str, names: Set[str]) -> HiddenNames:
    counted = {nick_stem(d.nick): d.lines for d in sorted(policy.directives.of(LineCount), key=lambda d: d.lines)}
    names = {*names, *map(nick_stem, names)}  # Each is judged by itself: `the|dude` is a name, but `the` is a word.
    spoken = {name: counted.get(nick_stem(name), _UNCOUNTED) for name in names}
    determiners = _DETERMINERS if policy.settings.language == "english" else ()
    words = {
        name: count
        for name, (count, determined) in word_uses(connection, brain, names, determiners).items()
        if (determined >= min(_DETERMINED * count, MAX_COUNTED) and count > spoken[name])
        or count >= max(_MENTIONS, _MENTIONS_A_LINE * spoken[name])
    }
    mostly_names = {name for name, count in words.items() if count <= _MENTIONS_IF_KNOWN * spoken[name]}
    return HiddenNames(names - words.keys(), words.keys(), mostly_names)

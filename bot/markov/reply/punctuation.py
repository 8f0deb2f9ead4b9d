"""Where sentences end, whether a text looks finished, and what is left of it without punctuation."""

import re

from ..tokens import is_unspaced, spaced

QUESTION_MARKS = ("?", "？", "؟")

_FACE = re.compile(r"[:;=]['^-]?[()\[\]]+(?!\w)|(?<!\S)[()][:;](?!\S)")
_BRACKETS = dict(zip("([{（【「『《〈", ")]}）】」』》〉", strict=True))
_BRACKET = re.compile(f"[{re.escape(''.join([*_BRACKETS, *_BRACKETS.values()]))}]")
# Which of a kind opens a quotation differs between languages, so each kind need only come in twos.
_QUOTES = [re.compile(kind) for kind in ('"', "[“”„]", "[«»]", "`", r"(?<!\w)['‘’]|['‘’](?!\w)")]
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]+")  # \w leaves out the vowel signs of Indic scripts
_LOOSE_END = re.compile(r"\w[,:;，、：；-]$|\s[,&-]$")


def is_question(text: str) -> bool:
    return text.rstrip("!").endswith(QUESTION_MARKS)


def with_full_stop(text: str) -> str:
    """The text as one that another sentence can follow."""
    last = text.rpartition(" ")[2]
    if not text[-1].isalnum():
        return text
    return text + ("。" if is_unspaced(text[-1]) else "." if last == last.lower() else " …")  # it may be an emote


def is_finished(text: str) -> bool:
    """Whether brackets and quotes are balanced, and the last mark does not promise more."""
    text = _FACE.sub("", text)
    expected: list[str] = []
    for bracket in _BRACKET.findall(text):
        if bracket in _BRACKETS:
            expected.append(_BRACKETS[bracket])
        elif not expected or expected.pop() != bracket:
            return False
    return not (expected or _LOOSE_END.search(text) or any(len(kind.findall(text)) % 2 for kind in _QUOTES))


def bare(text: str) -> str:
    """The words with a space on each side of each, so that `in` finds one text in another however it was typed."""
    return " ".join(["", *(_WORD.findall(spaced(text).casefold()) or text.split()), ""])

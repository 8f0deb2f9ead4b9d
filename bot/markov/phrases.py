"""Finding phrases as whole words, whatever their case and accents, and whatever punctuation stands between them."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from .tokens import UNSPACED, is_unspaced, skeleton, words

_LETTER = r"[^\W_]"
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_WILDCARD = re.compile(rf"{_LETTER}\*$")
_SINGLE_LETTERS = re.compile(rf"(?<!{_LETTER}){_LETTER}(?:[\W_]{{1,3}}{_LETTER}(?!{_LETTER})){{2,}}")


def normalise_phrase(phrase: str) -> str:
    """Return the form in which a blocked phrase is stored, which is the same however it was typed."""
    return " ".join(_parts(phrase, wildcards=True))


def _parts(phrase: str, wildcards: bool) -> list[str]:
    """Split a phrase into words. With `wildcards`, a word keeps the star that ends it."""
    return [
        word + "*" * bool(wildcards and _WILDCARD.search(typed) and not is_unspaced(typed))
        for typed in skeleton(phrase).split()
        for word in words(typed)
    ]


class Phrases:
    """Finds phrases in linear time. A phrase's regex is run only on a text that contains the phrase's longest word."""

    def __init__(self, phrases: Iterable[str], *, wildcards: bool = False) -> None:
        self._searches = [search for phrase in phrases if (search := _compile(phrase, wildcards))]

    def found_in(self, text: str) -> bool:
        if not self._searches:
            return False
        text = _set_apart(skeleton(text))
        return any(pattern.search(text) for cue, pattern in self._searches if cue in text)


class SpelledOut:
    """Rejoins the `known` words where a text spells them out, as in `w o r d` or `w.o.r.d`."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = sorted({word for word in known if len(word) > 1}, key=lambda word: (-len(word), word))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self._known)))

    def join(self, text: str) -> str:
        return _SINGLE_LETTERS.sub(self._read, text) if self._known else text

    def _read(self, run: re.Match[str]) -> str:
        # The match may include a one-letter word, as in "a w o r d", so a known word can be anywhere in it.
        joined, found = self._pattern.subn(r" \g<0> ", "".join(filter(str.isalnum, run[0])))
        return joined if found else run[0]


class Blocks(Phrases):
    """Phrases that are also found when spelled out, and in which `*` stands for the rest of a word."""

    def __init__(self, phrases: Collection[str]) -> None:
        super().__init__(phrases, wildcards=True)
        self._spelled = SpelledOut(re.findall(f"{_LETTER}+", skeleton(" ".join(phrases))))

    def found_in(self, text: str) -> bool:
        if not self._searches:
            return False
        joined = self._spelled.join(text := skeleton(text))
        return super().found_in(text) or (joined != text and super().found_in(joined))


@lru_cache(maxsize=4096)  # a channel's phrases are compiled again each time that its `Policy` is reloaded
def _compile(phrase: str, wildcards: bool) -> tuple[str, re.Pattern[str]] | None:
    typed = _parts(phrase, wildcards)
    if not typed:
        return None
    tails = [f"{_LETTER}*+" if _WILDCARD.search(word) else "" for word in typed]
    parts = [_set_apart(word[:-1] if tail else word).strip() for word, tail in zip(typed, tails, strict=True)]
    # The lookbehind comes after the first word, so that the regex engine can skip ahead to that word's first letter.
    first, *rest = (re.escape(part).replace("'", "['’]") for part in parts)
    start = f"(?<!{_LETTER}{first})" if re.match(_LETTER, parts[0]) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, parts[-1][-1]) else ""
    # A word of the phrase may be all punctuation, like the gaps between words. To keep the search linear, atomic groups
    # prevent backtracking, and such a word at the phrase's start is tried only once in each stretch of punctuation.
    if rest and not re.search(_LETTER, parts[0]):
        first = rf"(?<![\W_])(?>[\W_]*?{first})"
    gap = r"[\W_]*?" if is_unspaced(phrase) else r"[\W_]+?"
    later = "".join(f"(?>{gap}{part}){tail}" for part, tail in zip(rest, tails[1:], strict=True))
    pattern = first + start + tails[0] + later + end
    return max((piece for part in parts for piece in part.split("'")), key=len), re.compile(pattern)


def _set_apart(text: str) -> str:
    """Put spaces around each character of a script like Chinese, where a word may start or end at any character."""
    return text if text.isascii() else _UNSPACED_CHARACTER.sub(r" \g<0> ", text)

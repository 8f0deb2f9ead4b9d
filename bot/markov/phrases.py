"""Finding phrases as whole words, whatever their case and accents, and whatever punctuation stands between them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .tokens import UNSPACED, is_unspaced, skeleton, words

_LETTER = r"[^\W_]"
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


def normalise_phrase(phrase: str) -> str:
    """Return the form in which a blocked phrase is stored, which is the same however it was typed."""
    return " ".join(words(skeleton(phrase)))


class Phrases:
    """Searches in time linear in the text. A text that lacks a phrase's longest word is not searched for it."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._searches = [search for search in map(_compile, phrases) if search]

    def found_in(self, text: str) -> bool:
        if not self._searches:
            return False
        text = _set_apart(skeleton(text))
        return any(pattern.search(text) for cue, pattern in self._searches if cue in text)


@lru_cache(maxsize=4096)  # a channel's phrases are asked for again at each change of a directive
def _compile(phrase: str) -> tuple[str, re.Pattern[str]] | None:
    parts = [_set_apart(word).strip() for word in words(skeleton(phrase))]
    if not parts:
        return None
    # The look back follows the first word, so that the search can skip ahead to that word's first letter.
    first, *rest = (re.escape(part).replace("'", "['’]") for part in parts)
    start = f"(?<!{_LETTER}{first})" if re.match(_LETTER, parts[0]) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, parts[-1][-1]) else ""
    # A part may be all punctuation, like the gaps. So each is taken where it first fits and never tried further on,
    # and one that opens the phrase is looked for only from the start of a run of punctuation.
    if rest and not re.search(_LETTER, parts[0]):
        first = rf"(?<![\W_])(?>[\W_]*?{first})"
    gap = r"[\W_]*?" if is_unspaced(phrase) else r"[\W_]+?"
    pattern = first + start + "".join(f"(?>{gap}{part})" for part in rest) + end
    return max((piece for part in parts for piece in part.split("'")), key=len), re.compile(pattern)


def _set_apart(text: str) -> str:
    """In a script without spaces, a word may start or end at any character."""
    return text if text.isascii() else _UNSPACED_CHARACTER.sub(r" \g<0> ", text)

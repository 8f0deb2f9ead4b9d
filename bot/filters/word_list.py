"""Finding the entries of a long word list in a short text, in a time that hardly depends on the list's length."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import chain

# This table puts ASCII in lower case and turns punctuation into spaces. $ and @ stay, since they stand in for letters.
_ASCII_WORDS = re.sub(rb"[^a-z0-9$@]", b" ", bytes(range(256)).lower())
# Letters that people type for each other become the same. Invisible characters and optional marks are dropped.
_VARIANTS = dict(zip("ёأإآةىیک\u0901", "еاااهييك\u0902", strict=True))
_VARIANT_OR_OPTIONAL = re.compile(f"[{''.join(_VARIANTS)}\u00ad\u200b\u0301\u0307\u0640\u064b-\u0652\u093c]")
_SINGLE_LETTERS = re.compile(r"(?: \S(?= )){3,}")
_LONGEST_SPELLED = 16
_FIRST_WORD = re.compile(r" ?\S+ ?")


class WordList:
    """Holds patterns from `to_pattern`. A banned pattern does not count where it is part of an innocent pattern."""

    def __init__(self, banned: Collection[str], innocent: Collection[str]) -> None:
        self._bare, self._innocent = set(map(str.strip, banned)), sorted(innocent)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_start: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pattern in banned:
            if pattern[0] == pattern[-1] == " ":
                self._by_word[max(pattern.split(), key=len)].append(pattern)
            else:
                start = pattern[:2] if pattern[0] == " " else pattern[0]
                self._by_start[start].append((_FIRST_WORD.findall(pattern)[0], pattern))
        # The hundreds of texts that are tried for one reply have most of their words in common.
        self._candidates = lru_cache(maxsize=8192)(self._find_candidates)

    def found_in(self, words: list[str]) -> bool:
        may_be_spelled = list(map(len, words)).count(1) > 2
        if not may_be_spelled and not any(map(self._candidates, words)):
            return False
        text = f" {' '.join(words)} "
        if may_be_spelled and any(map(self._spells_out, _SINGLE_LETTERS.findall(text))):
            return True
        found = set(filter(text.__contains__, chain.from_iterable(map(self._candidates, words))))
        return bool(found) and any(map(self._without_innocent(text).__contains__, found))

    def _find_candidates(self, word: str) -> list[str]:
        """Return the patterns that may match in a text that has this word."""
        padded = f" {word} "
        starts = self._by_start.keys() & {padded[:2], *word}
        partial = [pattern for start in starts for first, pattern in self._by_start[start] if first in padded]
        return self._by_word.get(word, []) + partial

    def _without_innocent(self, text: str) -> str:
        for pattern in self._innocent:
            while pattern in text:  # Neighbours share a space, so one pass can leave every second match.
                text = text.replace(pattern, pattern.replace(pattern.strip(), "_"))
        return text

    def _spells_out(self, run: str) -> bool:
        """Whether a run of single letters holds a banned word. It may start with a real word, as in `a w o r d`."""
        letters = run.replace(" ", "")
        sizes = range(3, min(len(letters), _LONGEST_SPELLED) + 1)
        return any(letters[start : start + size] in self._bare for size in sizes for start in range(len(letters) - 2))


def to_pattern(entry: str) -> str:
    """Return the substring to look for: the entry's words between spaces, less the space at an end that has `*`."""
    return " " * (entry[0] != "*") + " ".join(split_words(entry)) + " " * (entry[-1] != "*")


def split_words(text: str) -> list[str]:
    """Split a text into case-folded words. Accents stay, since they tell `coño` from `cono`."""
    if text.isascii():  # The ASCII path is several times faster, and each reply needs hundreds of calls.
        return text.encode().translate(_ASCII_WORDS).decode().split()
    text = unicodedata.normalize("NFKC", text).casefold()
    return _word().findall(_VARIANT_OR_OPTIONAL.sub(lambda match: _VARIANTS.get(match[0], ""), text))


@cache
def _word() -> re.Pattern[str]:
    """Compile the regex for a word. Text without spaces is cut only where katakana or an alphabet starts or ends."""
    katakana = "\u30a1-\u30fa\u30fc"
    unspaced = "\u0e01-\u0e4e\u1100-\u11ff\u3005\u3041-\u3096\u3400-\u9fff\uac00-\ud7a3"
    # Python does not count the vowel marks of Devanagari and Thai as letters, so their ranges are named.
    return re.compile(rf"(?:[^\W_{katakana}{unspaced}]|[$@\u0900-\u0963])+|[{katakana}]+|[{unspaced}]+|🖕")

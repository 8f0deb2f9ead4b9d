"""Recognising the bot's own words when somebody repeats them. Only checksums are kept, never text."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from ..markov.tokens import skeleton, spaced
from ..store.learning import KEPT_CHECKSUMS

_WORD = re.compile(r"\w+")
_DISTINCTIVE = 4  # A line of fewer words than this is too common to look for inside other lines.
_LONGEST = 127
_RECENT = 100


class OwnLines:
    """Checksums of the bot's lines. Each packs a hash of the first three words, the word count and a hash of all words.

    The first hash finds where a bot's line may start inside a longer line, and the other two parts confirm the match.
    """

    def __init__(self, checksums: Iterable[int] = ()) -> None:
        self._checksums: dict[int, None] = {}  # oldest first
        self._lengths: dict[int, tuple[int, ...]] = {}  # word counts, keyed by the hash of the first three words
        self._recent: deque[int] = deque(maxlen=_RECENT)
        self.update(checksums)

    def update(self, checksums: Iterable[int]) -> None:
        for checksum in checksums:
            self._checksums[checksum] = None
            opening, length = checksum >> 31, checksum >> 24 & _LONGEST
            if length not in (lengths := self._lengths.get(opening, ())):
                self._lengths[opening] = (*lengths, length)
        if len(self._checksums) > KEPT_CHECKSUMS * 1.5:
            newest = list(self._checksums)[-KEPT_CHECKSUMS:]
            self._checksums, self._lengths = {}, {}
            self.update(newest)

    def add(self, text: str, *, quote: bool = False) -> list[int]:
        """Remember a line that the bot said, and return the checksums to store.

        People also say short lines, and a `quote` repeats a learned line, so these two match only a whole message,
        are not stored, and are soon forgotten.
        """
        words = _words(text)[:_LONGEST]
        if quote or len(words) < _DISTINCTIVE:
            self._recent.append(_whole(text, words))
            return []
        self.update(checksums := [_checksum(words)])
        return checksums

    def drop_recent(self) -> None:
        self._recent.clear()

    def found_in(self, text: str) -> bool:
        if not self._lengths and not self._recent:
            return False
        words = _words(text)
        if _whole(text, words) in self._recent:
            return True
        return not self._lengths.keys().isdisjoint(_openings(words)) and any(
            _checksum(words[start : start + length]) in self._checksums
            for start, opening in enumerate(_openings(words))
            for length in self._lengths.get(opening, ())
        )


def _words(text: str) -> list[bytes]:
    return " ".join(_WORD.findall(spaced(skeleton(text)))).encode().split()


def _whole(text: str, words: Sequence[bytes]) -> int:
    """Hash a line's words. A line with no words, such as a smiley, is hashed as typed."""
    return hash((*words,)) if words else hash(text)


def _openings(words: Sequence[bytes]) -> Iterator[int]:
    """Return a hash of every run of three consecutive words."""
    return map(crc32, words[2:], map(crc32, words[1:], map(crc32, words)))


def _checksum(words: Sequence[bytes]) -> int:
    return next(_openings(words)) << 31 | len(words) << 24 | crc32(b" ".join(words)) & 0xFFFFFF

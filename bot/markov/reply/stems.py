"""Other forms of a word. The brain stores no stems, so the language can change without anything being rebuilt."""

from collections.abc import Sequence

import Stemmer

from .values import Chain

_STEMMED = 12  # words of a prompt
_SHORTEST_STEM = 3


def find_relatives(chain: Chain, words: Sequence[str], language: str) -> dict[str, list[str]]:
    """For the longer words, the known words with the same stem."""
    if language == "none":
        return {}
    stemmer = Stemmer.Stemmer(language, 0)
    longest = sorted(filter(str.isalpha, words), key=len, reverse=True)[:_STEMMED]
    stems = {word: stem for word in longest if len(stem := stemmer.stemWord(word)) >= _SHORTEST_STEM}
    by_stem: dict[str, list[str]] = {}
    for word in filter(str.isalpha, chain.completions(sorted({_prefix(*entry) for entry in stems.items()}))):
        by_stem.setdefault(stemmer.stemWord(word), []).append(word)
    return {word: by_stem.get(stem, []) for word, stem in stems.items()}


def _prefix(word: str, stem: str) -> str:
    """Where to look for relatives. A stem need not be the start of its word: happy gives happi, and häuser haus."""
    return next((stem[:end] for end in range(len(stem), _SHORTEST_STEM - 1, -1) if word.startswith(stem[:end])), stem)

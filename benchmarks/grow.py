"""A larger corpus from a smaller one, with a vocabulary that grows as a real one does."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

_RARE = 3  # occurrences
_RENAMED = 0.6  # the share of the rare words that each round replaces
_WORD = re.compile(r"[A-Za-z]{3,}")


def grow(lines: list[tuple[str, str]], times: int) -> Iterator[tuple[str, str]]:
    """The lines, then rounds in which each is crossed with another at a shared word, with new rare words and nicks."""
    yield from lines
    rng = Random(0)
    counts = Counter(word for _, text in lines for word in _WORD.findall(text))
    pieces = [text.split() for _, text in lines]
    tails: dict[str, list[tuple[int, int]]] = {}
    for number, words in enumerate(pieces):
        if words:
            tails.setdefault(words[len(words) // 2], []).append((number, len(words) // 2))
    regulars = {nick for nick, _ in Counter(nick for nick, _ in lines).most_common(200)}
    for turn in range(1, times):
        ending = chr(ord("a") + turn % 26) * (1 + turn // 26) + "x"
        new = {word: word + ending for word, count in counts.items() if count <= _RARE and rng.random() < _RENAMED}
        for (nick, _), words in zip(lines, pieces, strict=True):
            if words:
                other, place = rng.choice(tails[words[len(words) // 2]])
                text = " ".join(words[: len(words) // 2] + pieces[other][place:])
                renamed = _WORD.sub(lambda match, new=new: new.get(match[0], match[0]), text)
                yield nick if nick in regulars else nick + ending, renamed

"""What may be repeated of what people have said. Text that is nobody's, such as a book, is not private."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from ..tokens import EDGE, is_unspaced
from .punctuation import bare
from .values import Author, Chain, Line, headcount

YOUNG = 200  # lines; a smaller brain may have nothing new to say
GROWN = 2000  # lines; a smaller brain has too few words that two people have said
LONGEST_RUN = 8  # words that only one person has said in a row
LONGEST_SAYING = 6
_SAYING_PEOPLE = 5
_CODE_DIGITS = 4


class Novelty:
    """For one reply. The words that were `asked` are not volunteered, whoever has said them."""

    def __init__(self, chain: Chain, asked: Collection[str], *, insisted: bool) -> None:
        self._chain, self._asked, self._is_grown = chain, frozenset(asked), chain.size >= GROWN
        self._is_private = dict.fromkeys(asked if insisted else (), False)

    def private(self, words: Iterable[str]) -> set[str]:
        """Those that only one person has said: any word in a grown brain, and else what may be a code.

        A word that was asked is said back if anybody who may be heard has used it, so that nobody can feed the bot one.
        """
        suspects = {w for w in words if self._is_grown or w in self._asked or sum(map(str.isdigit, w)) >= _CODE_DIGITS}
        if new := suspects - self._is_private.keys():
            found = self._chain.people(new)
            for word in new:
                people = found.get(word, ())
                self._is_private[word] = not (people if word in self._asked else _is_shared(people))
        return {word for word in suspects if self._is_private[word]}

    def has_private_run(self, words: Sequence[str]) -> bool:
        if not self._is_grown:
            return False
        length = (LONGEST_RUN + 1) * (2 if sum(map(is_unspaced, words)) > len(words) / 2 else 1)
        for start in range(len(words) - length + 1):
            lines, all_read = self._holding(words[start : start + length])
            if (lines or not all_read) and not _is_shared(_people(lines)):
                return True
        return False

    def is_quote(self, words: Sequence[str]) -> bool:
        """Whether they are found in a line, however that was typed, and whoever said it."""
        if len(words) < 2:
            return True
        lines, all_read = self._holding(words)
        return bool(lines) or not all_read

    def is_saying(self, words: Sequence[str]) -> bool:
        """Whether it is short, and several people have said just this: "np", or "good morning"."""
        if len(words) > LONGEST_SAYING:
            return False
        plain = bare(" ".join(words))
        lines, _ = self._chain.lines_with(list(pairwise([EDGE, *words, EDGE])))
        return headcount(_people(line for line in lines if bare(line.text) == plain)) >= _SAYING_PEOPLE

    def _holding(self, words: Sequence[str]) -> tuple[list[Line], bool]:
        # A line that differs only in a smiley or a dash is still the same line.
        pairs = list(pairwise(words))
        pairs = [pair for pair in pairs if all(any(map(str.isalnum, word)) for word in pair)] or pairs
        plain = bare(" ".join(words))
        # The inner pairs alone are tried first, since "install linux" is a piece of "install linux-mint" too.
        for probes in filter(None, (pairs[1:-1], pairs)):
            suspects, all_read = self._chain.lines_with(probes)
            if (lines := [line for line in suspects if plain in bare(line.text)]) or all_read:
                break
        return lines, all_read


def _people(lines: Iterable[Line]) -> set[Author]:
    return {line.author for line in lines if not line.to_bot}


def _is_shared(people: Collection[Author]) -> bool:
    return headcount(people) > 1 or any(not author.nick for author in people)

"""Plain walks: each word is drawn from what followed its context, with no scoring and no filter.

A *place* is a line's id and a position in that line, packed into one number. A context's places are the positions just
after its occurrences. Drawing one of them uniformly draws the next word with its transition probability, and the line
shows how that word was typed.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest
from random import Random
from typing import Protocol

from .corpus import Numbers
from .tokens import EDGE, fold, join, split

Context = tuple[str, ...]

POSITIONS = 1 << 16  # a place is line * POSITIONS + position
TOGETHER = 2000  # how many walks advance together, so that they can share each query to the index


class Index(Protocol):
    """The queries that walks make of a brain."""

    def counts(self) -> Mapping[str, int]:
        """How often each word was said, including `EDGE`, the line boundary."""

    def places(self, terms: Sequence[Context]) -> list[Numbers]:
        """For each word or pair of words, the sorted positions just after it, as line id * POSITIONS + position."""

    def texts(self, lines: Collection[int]) -> Mapping[int, str]:
        """The text of each line."""


def context_of(history: Sequence[str], length: int) -> Context:
    """The last words of a history, or all of it if it is too short."""
    return tuple(history[-length:]) if length else ()


class Walker:
    """Generates walks. It caches the positions of each word or pair that it looks up, at 8 bytes an occurrence."""

    def __init__(self, index: Index, rng: Random) -> None:
        self._index, self._rng = index, rng
        self._places: dict[Context, Numbers] = {}

    def knows(self, context: Context) -> bool:
        """Whether anything has followed the context."""
        return len(self._find([context], known=False)[context] if context else self._weights[0]) > 0

    def walks(self, opening: Sequence[str], length: int, count: int, most: int) -> Iterator[str]:
        """Yield `count` lines that add up to `most` words to `opening`. `knows` must be true of its `length` words."""
        for done in range(0, count, TOGETHER):
            walks = [list(opening) for _ in range(min(TOGETHER, count - done))]
            going = [(walk, context_of([fold(piece) for piece in opening], length)) for walk in walks]
            for _ in range(most):
                drawn = self._draw([context for _, context in going])
                steps, going = zip(going, drawn, strict=True), []
                for (walk, context), piece in steps:
                    if piece != EDGE:
                        walk.append(piece)
                        going.append((walk, context_of((*context, fold(piece)), length)))
                if not going:
                    break
            yield from map(_text, walks)

    def _draw(self, contexts: Sequence[Context]) -> list[str]:
        if contexts[0]:
            return self._pieces(self._draw_places(contexts))
        # With no context, draw each word by its frequency, and take its spelling from a random occurrence.
        words, weights = self._weights
        drawn = self._rng.choices(words, cum_weights=weights, k=len(contexts))
        typed = iter(self._pieces([place - 1 for place in self._draw_places([(w,) for w in drawn if w != EDGE])]))
        return [EDGE if word == EDGE else next(typed) for word in drawn]

    @cached_property
    def _weights(self) -> tuple[list[str], list[int]]:
        counts = self._index.counts()
        return list(counts), list(accumulate(counts.values()))

    def _draw_places(self, contexts: Sequence[Context]) -> list[int]:
        places = self._find(contexts, known=True)
        return [int(found[self._rng.randrange(len(found))]) for found in map(places.__getitem__, contexts)]

    def _find(self, contexts: Sequence[Context], known: bool) -> dict[Context, Numbers]:
        terms: dict[Context, list[Context]] = {context: list(pairwise(context)) or [context] for context in contexts}
        if new := list({term for some in terms.values() for term in some if term not in self._places}):
            self._places.update(zip(new, self._index.places(new), strict=True))
        return {context: _in_a_row([self._places[term] for term in some], known) for context, some in terms.items()}

    def _pieces(self, places: Sequence[int]) -> list[str]:
        texts = self._index.texts({place // POSITIONS for place in places})
        pieces = {line: [*split(text), EDGE] for line, text in texts.items()}
        return [pieces[place // POSITIONS][place % POSITIONS] for place in places]


def _in_a_row(terms: Sequence[Numbers], known: bool) -> Numbers:
    """The positions in the last array that the earlier arrays lead up to, word by word. If `known`, a match exists."""
    (back, rarest), *others = sorted(enumerate(reversed(terms)), key=lambda term: len(term[1]))
    found = rarest + back if back else rarest
    for back, places in others:
        if len(found) <= known:  # No candidate is left, or only one, which must be the known match.
            break
        wanted = found - back
        found = found[places.take(places.searchsorted(wanted), mode="clip") == wanted]
    return found


def _text(walk: Sequence[str]) -> str:
    """Join the tokens. A token that was typed with no space after it gets a space if it would merge with the next."""
    pieces = [piece for piece in walk if piece != EDGE]
    return join(
        piece if len(split(join([piece, after]))) == 2 else join([piece])
        for piece, after in zip_longest(pieces, pieces[1:], fillvalue="")
    )

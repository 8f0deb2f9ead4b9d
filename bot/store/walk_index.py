"""A brain as plain walks and the estimators read it. The lines of `hidden` speakers never count."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, select

from ..markov.corpus import Numbers
from ..markov.walks import POSITIONS, Context
from .bigrams import word_ids
from .bulk import among, given, joined, numbers, stream
from .sources import find_brain
from .tables import bigrams, lines
from .transitions import hidden_lines, transitions

_term = given("terms", "number", "first", "second")


def _places_where(ahead: int, *conditions: ColumnElement[bool]) -> Select[int, str]:
    """Each term's number and its places."""
    place = cast(bigrams.c.line, BigInteger) * POSITIONS + bigrams.c.position + ahead
    listed = select(joined(place)).where(*conditions)
    return select(_term.c.number, listed.scalar_subquery())


# A row's position is that of its second word.
_PLACES = {
    1: _places_where(0, bigrams.c.first == _term.c.first),
    2: _places_where(1, bigrams.c.first == _term.c.first, bigrams.c.second == _term.c.second),
}
_TEXTS = select(lines.c.id, lines.c.text).where(among(lines.c.id, "ids"))


class StoredIndex:
    """An `Index` over one snapshot of a brain."""

    def __init__(self, connection: Connection, brain: str, hidden: Collection[int] = ()) -> None:
        self._connection, self._name, self._hidden = connection, brain, hidden
        self._brain = find_brain(connection, brain)
        theirs = connection.scalars(hidden_lines(self._brain, hidden)).all()
        # By line id. The last entry stands for every later line.
        self._shown = np.ones(max(theirs, default=0) + 2, bool)
        self._shown[list(theirs)] = False

    def counts(self) -> dict[str, int]:
        return dict(transitions(self._connection, self._name, (), self._hidden))

    def places(self, terms: Sequence[Context]) -> list[Numbers]:
        words = list({word for term in terms for word in term})
        ids = dict(zip(words, word_ids(self._connection, self._brain, words).tolist(), strict=True))
        found = {}
        for length, query in _PLACES.items():
            if asked := sorted((ids[t[0]], ids[t[-1]], n) for n, t in enumerate(terms) if len(t) == length):
                rows = self._connection.execute(query, {"terms": [(n, first, second) for first, second, n in asked]})
                found.update({number: self._unhidden(listed) for number, listed in rows})
        return [found[number] for number in range(len(terms))]

    def texts(self, lines: Collection[int]) -> dict[int, str]:
        return dict(self._connection.execute(_TEXTS, {"ids": sorted(lines)}).all())

    def _unhidden(self, listed: str | None) -> Numbers:
        places = numbers(listed)
        places.sort()
        return places[self._shown.take(places // POSITIONS, mode="clip")] if self._hidden else places


def newest_first(connection: Connection, brain: str, hidden: Collection[int] = ()) -> Iterator[str]:
    """The text of each line, in flat memory."""
    query = select(lines.c.text).filter_by(brain=find_brain(connection, brain))
    query = query.where(~among(lines.c.speaker, "hidden")).params(hidden=list(hidden))
    return (text for (text,) in stream(connection, query, lines.c.id.desc()))

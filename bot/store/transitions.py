"""Reading a brain as a plain Markov chain. Lines by the speakers whose ids are in `hidden` are never counted."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, pairwise

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Select, bindparam, cast, func, intersect, select, tuple_

from ..markov import tokens
from ..markov.corpus import Numbers, encode
from ..markov.reply.privacy import Persons
from ..markov.reply.values import Author
from ..markov.tokens import EDGE
from ..markov.walks import POSITIONS, Context
from .bulk import among, given, joined, numbers, stream
from .counts import word_ids
from .sources import find_brain
from .speakers import AUTHOR
from .tables import bigrams, lines, speakers, words

OTHERS = " "  # stands for all the words that are not shown; no real word has a space

_ASKED, _AUTHORS = 40, 100  # Look up authors for this many of the commonest words, and this many lines each.
_SHARED_LINES = 5000  # With `shared`, a context of more than two words is sought in only this many newest lines.


def transitions(
    connection: Connection,
    brain: str,
    context: Sequence[str],
    hidden: Collection[int] = (),
    *,
    shared: bool = False,
    asker: Author | None = None,
) -> list[tuple[str, int]]:
    """Count the words that follow the case-folded `context`, commonest first. `EDGE` marks a line's start or end.

    With `shared`, the rarest words, and words that only one person has said in this context, are summed as `OTHERS`.
    The `asker` does not count as a person, or they could post a guess to confirm what somebody else has said.
    """
    number = find_brain(connection, brain)
    if context:
        counts = _followers(connection, number, context, hidden, shared, asker)
    else:
        counts = _unigrams(connection, number, hidden)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def hidden_lines(brain: int, hidden: Collection[int]) -> Select[int]:
    theirs = select(lines.c.id).where(among(lines.c.speaker, "hidden"), lines.c.brain == brain)
    return theirs.params(hidden=list(hidden))


def _unigrams(connection: Connection, brain: int, hidden: Collection[int]) -> dict[str, int]:
    counts = Counter[str](dict(connection.execute(select(*words.c["word", "count"]).filter_by(brain=brain)).all()))
    theirs = encode(connection.scalars(hidden_lines(brain, hidden).with_only_columns(lines.c.text)))
    counts -= Counter(dict(zip(theirs.words, theirs.counts().tolist(), strict=True)))
    return counts


def _followers(
    connection: Connection,
    brain: int,
    context: Sequence[str],
    hidden: Collection[int],
    shared: bool,
    asker: Author | None,
) -> dict[str, int]:
    ids = word_ids(connection, brain, context).tolist()
    if 0 in ids:
        return {}
    if len(ids) > 2:
        said = list(_in_texts(context, connection.execute(_lines_with(ids, brain, hidden, shared))))
        counts: dict[str, int] = Counter(word for word, _ in said)
        return _only_shared(counts, said, asker) if shared else counts
    query = select(bigrams.c.second).filter_by(first=ids[-1])
    if len(ids) == 2:
        pair = bigrams.alias()
        places = select(pair.c.line, pair.c.position + 1).where(pair.c.first == ids[0], pair.c.second == ids[1])
        query = query.where(tuple_(bigrams.c.line, bigrams.c.position).in_(places))
    if hidden:
        query = query.where(bigrams.c.line.not_in(hidden_lines(brain, hidden)))
    counted = query.add_columns(func.count().label("times")).group_by(bigrams.c.second).subquery()
    named = select(words.c.word, counted.c.times, words.c.id).join_from(counted, words, words.c.id == counted.c.second)
    rows = connection.execute(named).all()
    counts = {word: times for word, times, _ in rows}
    if not shared:
        return counts
    authors = _authors(ids, hidden)
    commonest = sorted(rows, key=lambda row: (-row.times, row.word))[:_ASKED]
    said = [(row.word, Author(*names)) for row in commonest for names in connection.execute(authors, {"word": row.id})]
    return _only_shared(counts, said, asker)


def _authors(ids: Sequence[int], hidden: Collection[int]) -> Select[str, str, str]:
    """Build a query for some authors who have said the word id `word` (a bind parameter) after the context `ids`."""
    query = select(*AUTHOR).select_from(bigrams).filter_by(first=ids[-1], second=bindparam("word"))
    if len(ids) == 2:
        before = select(bigrams.alias()).filter_by(first=ids[0], second=ids[1], line=bigrams.c.line)
        query = query.where(before.filter_by(position=bigrams.c.position - 1).exists())
    query = query.join(lines, lines.c.id == bigrams.c.line).join(speakers, speakers.c.id == lines.c.speaker)
    return query.where(~among(speakers.c.id, "hidden")).params(hidden=list(hidden)).limit(_AUTHORS)


def _only_shared(counts: dict[str, int], said: Sequence[tuple[str, Author]], asker: Author | None) -> dict[str, int]:
    """Sum as `OTHERS` the words that fewer than two people besides `asker` have said. `said` has (word, author)."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(word for word, _ in said))}
    persons = Persons([author for _, author in said], asker)
    is_shared = persons.share(np.array([numbers[word] for word, _ in said], np.int64), np.arange(len(said)))
    shown = {word: counts[word] for word in compress(numbers, is_shared)}
    others = sum(counts.values()) - sum(shown.values())
    return shown | ({OTHERS: others} if others else {})


def _lines_with(ids: Sequence[int], brain: int, hidden: Collection[int], shared: bool) -> Select[*tuple[str, ...]]:
    """Build a query for the text and author of each line that contains every adjacent pair of words in `ids`."""
    # Intersect the pairs' lines, because a join for each pair would multiply the rows when a line repeats words.
    holding = (select(bigrams.c.line).filter_by(first=first, second=second) for first, second in set(pairwise(ids)))
    query = select(lines.c.text, *AUTHOR).where(lines.c.id.in_(intersect(*holding)))
    query = query.join_from(lines, speakers, speakers.c.id == lines.c.speaker)
    if hidden:
        query = query.where(lines.c.id.not_in(hidden_lines(brain, hidden).correlate(None)))
    return query.order_by(lines.c.id.desc()).limit(_SHARED_LINES) if shared else query


def _in_texts(context: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[tuple[str, Author]]:
    """Yield each word that follows the context, with its author. Each row is a line's text and its author's names."""
    wanted, size = list(context), len(context)
    for text, *names in rows:
        said = [EDGE, *tokens.words(text), EDGE]
        yield from ((said[at], Author(*names)) for at in range(size, len(said)) if said[at - size : at] == wanted)


_term = given("terms", "number", "first", "second")


def _places_where(ahead: int, *conditions: ColumnElement[bool]) -> Select[int, str]:
    """Build a query that lists, for each word or pair in `terms`, where the word after each occurrence stands.

    Each location is one integer: line id * POSITIONS + position in the line. `ahead` is added to the position.
    """
    place = cast(bigrams.c.line, BigInteger) * POSITIONS + bigrams.c.position + ahead
    listed = select(joined(place)).where(*conditions)
    return select(_term.c.number, listed.scalar_subquery())


# A bigram's position is that of its second word, so the word after a pair is one position further on.
_PLACES = {
    1: _places_where(0, bigrams.c.first == _term.c.first),
    2: _places_where(1, bigrams.c.first == _term.c.first, bigrams.c.second == _term.c.second),
}
_TEXTS = select(lines.c.id, lines.c.text).where(among(lines.c.id, "ids"))


class StoredIndex:
    """The queries that random walks need (the `Index` protocol), answered from one snapshot of a brain."""

    def __init__(self, connection: Connection, brain: str, hidden: Collection[int] = ()) -> None:
        self._connection, self._name, self._hidden = connection, brain, hidden
        self._brain = find_brain(connection, brain)
        theirs = connection.scalars(hidden_lines(self._brain, hidden)).all()
        # `_shown[id]` is False for a hidden line. The last entry is True, and stands for all higher line ids.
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
    """Yield the text of each line that is not hidden, newest first, without loading them all into memory."""
    query = select(lines.c.text).filter_by(brain=find_brain(connection, brain))
    query = query.where(~among(lines.c.speaker, "hidden")).params(hidden=list(hidden))
    return (text for (text,) in stream(connection, query, lines.c.id.desc()))

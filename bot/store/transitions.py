"""Reading a brain as a plain chain. The lines of `hidden` speakers never count."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from sqlalchemy import Connection, Select, func, select, tuple_

from bot.markov.corpus import encode
from bot.store.bigrams import word_ids
from bot.store.bulk import among
from bot.store.sources import find_brain
from bot.store.tables import bigrams, lines, words


def transitions(
    connection: Connection, brain: str, context: Sequence[str], hidden: Collection[int] = ()
) -> list[tuple[str, int]]:
    """What follows these folded words, commonest first. The edge opens a context, and ends a line."""
    number = find_brain(connection, brain)
    counts = _followers(connection, number, context, hidden) if context else _unigrams(connection, number, hidden)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def hidden_lines(brain: int, hidden: Collection[int]) -> Select[int]:
    theirs = select(lines.c.id).where(among(lines.c.speaker, "hidden"), lines.c.brain == brain)
    return theirs.params(hidden=list(hidden))


def _unigrams(connection: Connection, brain: int, hidden: Collection[int]) -> dict[str, int]:
    counts = Counter[str](dict(connection.execute(select(*words.c["word", "count"]).filter_by(brain=brain)).all()))
    theirs = encode(connection.scalars(hidden_lines(brain, hidden).with_only_columns(lines.c.text)))
    return counts - Counter(dict(zip(theirs.words, theirs.counts().tolist(), strict=True)))


def _followers(connection: Connection, brain: int, context: Sequence[str], hidden: Collection[int]) -> dict[str, int]:
    ids = word_ids(connection, brain, context).tolist()
    if 0 in ids:
        return {}
    query = select(bigrams.c.second, func.count().label("times")).filter_by(first=ids[-1]).group_by(bigrams.c.second)
    for back, (first, second) in enumerate(reversed(list(pairwise(ids))), 1):
        pair = bigrams.alias()
        places = select(pair.c.line, pair.c.position + back).where(pair.c.first == first, pair.c.second == second)
        query = query.where(tuple_(bigrams.c.line, bigrams.c.position).in_(places))
    if hidden:
        query = query.where(bigrams.c.line.not_in(hidden_lines(brain, hidden)))
    counted = query.subquery()
    named = select(words.c.word, counted.c.times).join_from(counted, words, words.c.id == counted.c.second)
    return dict(connection.execute(named).all())

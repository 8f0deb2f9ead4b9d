"""Keeping `words` and `bigrams` in step with `lines`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, delete, select, tuple_, update

from ..markov.corpus import Corpus, Numbers, encode
from . import totals
from .bulk import among, append, given, joined, next_id, numbers
from .tables import bigrams, words

_WORD_IDS = select(words.c.word, words.c.id).where(words.c.brain == bindparam("brain"), among(words.c.word, "words"))
# Each word comes after a dot, so that a list of only the empty word is not empty.
_COUNTS = _WORD_IDS.with_only_columns(joined("." + words.c.word), joined(words.c.id), joined(words.c["count"]))
_changes = given("changes", "id", "change")
_RECOUNT = update(words).where(words.c.id == _changes.c.id).values(count=words.c["count"] + _changes.c.change)
_DROP_UNUSED = delete(words).where(among(words.c.id, "ids"), words.c["count"] <= 0)
_DROP_ROWS = delete(bigrams).where(tuple_(*bigrams.c).in_(select(given("rows", *bigrams.c.keys()))))


def by_brain(lines: Iterable[Sequence[Any]]) -> Iterator[tuple[int, list[int], Corpus]]:
    """Rows of id, brain and text, as the arguments of `add` or `remove` for each brain among them."""
    brains: dict[int, dict[int, str]] = defaultdict(dict)
    for number, brain, text in lines:
        brains[brain][number] = text
    return ((brain, list(texts), encode(texts.values())) for brain, texts in brains.items())


def word_ids(connection: Connection, brain: int, wanted: Sequence[str]) -> Numbers:
    """The id of each word in a brain, or 0 where it has none."""
    known: dict[str, int] = dict(connection.execute(_WORD_IDS, {"brain": brain, "words": wanted}).all())
    return np.array([known.get(word, 0) for word in wanted], np.int64)


def rows_of(corpus: Corpus, ids: Numbers, line_ids: Sequence[int]) -> NDArray[np.int32]:
    """The `bigrams` rows of some lines, in key order, which is the fast order to write them in."""
    order = _key_order(corpus, ids)
    tokens = ids.astype(np.int32)[corpus.tokens]
    line, position = corpus.places()
    rows = np.stack([tokens[:-1], tokens[1:], np.array(line_ids, np.int32)[line], position], axis=1, dtype=np.int32)
    return rows.take(order, axis=0)


def _key_order(corpus: Corpus, ids: Numbers) -> Numbers:
    # Pack each row's index into the low bits of its key: integers sort several times faster than rows.
    rank, size = np.argsort(np.argsort(ids))[corpus.tokens], len(corpus.tokens)
    pairs = (rank[:-1] * len(ids) + rank[1:]) % (2**62 // size)
    order: Numbers = np.sort(pairs * size + np.arange(size - 1)) % size
    return order


def add(connection: Connection, brain: int, line_ids: Sequence[int], corpus: Corpus) -> None:
    counts = corpus.counts()
    ids = _recount(connection, brain, corpus.words, counts)
    if (new := np.flatnonzero(ids == 0)).size:
        # Common words first: small numbers take fewer bytes in every row that holds them.
        new = new[np.argsort(-counts[new], kind="stable")]
        ids[new] = next_id(connection, words) + np.arange(len(new))
        columns = zip(ids[new].tolist(), new.tolist(), counts[new].tolist(), strict=True)
        append(connection, words, [(number, brain, corpus.words[index], count) for number, index, count in columns])
    append(connection, bigrams, rows_of(corpus, ids, line_ids))


def remove(connection: Connection, brain: int, line_ids: Sequence[int], corpus: Corpus) -> None:
    ids = _recount(connection, brain, corpus.words, -corpus.counts())
    connection.execute(_DROP_ROWS, {"rows": rows_of(corpus, ids, line_ids).tolist()})
    connection.execute(_DROP_UNUSED, {"ids": ids.tolist()})


def _recount(connection: Connection, brain: int, wanted: Sequence[str], changes: Numbers) -> Numbers:
    """Change the counts of those words that the brain has, and give the ids as `word_ids` does."""
    found, found_ids, counts = connection.execute(_COUNTS, {"brain": brain, "words": wanted}).one()
    index = {word: number for number, word in enumerate(wanted)}
    places = [] if found is None else [index[word[1:]] for word in found.split(" ")]  # no word has a space
    ids, before = np.zeros(len(wanted), np.int64), np.zeros(len(wanted), np.int64)
    ids[places], before[places] = numbers(found_ids), numbers(counts)
    totals.count_words(connection, brain, before[1:], (before + changes)[1:])  # the first is the edge
    known = np.argsort(ids)[np.count_nonzero(ids == 0) :]
    connection.execute(_RECOUNT, {"changes": np.column_stack([ids[known], changes[known]]).tolist()})
    return ids

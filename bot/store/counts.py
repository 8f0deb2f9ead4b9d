"""Keeping the derived tables `words`, `bigrams` and `totals` in step with `lines`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, delete, func, select, text, tuple_, update

from ..markov.corpus import Corpus, Numbers, encode
from . import tables as t
from .bulk import among, append, given, joined, next_id, numbers
from .tables import bigrams, words

_WORD_IDS = select(words.c.word, words.c.id).where(words.c.brain == bindparam("brain"), among(words.c.word, "words"))
# Prefix each word with a dot, so that the joined string is not empty when the only word is the empty word (`EDGE`).
_COUNTS = _WORD_IDS.with_only_columns(joined("." + words.c.word), joined(words.c.id), joined(words.c["count"]))
_changes = given("changes", "id", "change")
_RECOUNT = update(words).where(words.c.id == _changes.c.id).values(count=words.c["count"] + _changes.c.change)
_DROP_UNUSED = delete(words).where(among(words.c.id, "ids"), words.c["count"] <= 0)
_DROP_ROWS = delete(bigrams).where(tuple_(*bigrams.c).in_(select(given("rows", *bigrams.c.keys()))))


def by_brain(lines: Iterable[Sequence[Any]]) -> Iterator[tuple[int, list[int], Corpus]]:
    """Group rows of id, brain and text by brain, as the arguments of `add_bigrams` and `remove_bigrams`."""
    brains: dict[int, dict[int, str]] = defaultdict(dict)
    for number, brain, said in lines:
        brains[brain][number] = said
    return ((brain, list(texts), encode(texts.values())) for brain, texts in brains.items())


def word_ids(connection: Connection, brain: int, wanted: Sequence[str]) -> Numbers:
    """Return the id of each word in a brain, or 0 for a word that the brain does not have."""
    known: dict[str, int] = dict(connection.execute(_WORD_IDS, {"brain": brain, "words": wanted}).all())
    return np.array([known.get(word, 0) for word in wanted], np.int64)


def rows_of(corpus: Corpus, ids: Numbers, line_ids: Sequence[int]) -> NDArray[np.int32]:
    """Build the `bigrams` rows of some lines, sorted by primary key because that order is the fastest to insert."""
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


def add_bigrams(connection: Connection, brain: int, line_ids: Sequence[int], corpus: Corpus) -> None:
    counts = corpus.counts()
    ids = _recount(connection, brain, corpus.words, counts)
    if (new := np.flatnonzero(ids == 0)).size:
        # Give common words the lowest ids, since small integers take fewer bytes in each `bigrams` row.
        new = new[np.argsort(-counts[new], kind="stable")]
        ids[new] = next_id(connection, words) + np.arange(len(new))
        columns = zip(ids[new].tolist(), new.tolist(), counts[new].tolist(), strict=True)
        append(connection, words, [(number, brain, corpus.words[index], count) for number, index, count in columns])
    append(connection, bigrams, rows_of(corpus, ids, line_ids))


def remove_bigrams(connection: Connection, brain: int, line_ids: Sequence[int], corpus: Corpus) -> None:
    ids = _recount(connection, brain, corpus.words, -corpus.counts())
    connection.execute(_DROP_ROWS, {"rows": rows_of(corpus, ids, line_ids).tolist()})
    connection.execute(_DROP_UNUSED, {"ids": ids.tolist()})


def _recount(connection: Connection, brain: int, wanted: Sequence[str], changes: Numbers) -> Numbers:
    """Change the counts of the words that the brain has, and return each word's id, or 0 if it is new."""
    found, found_ids, counts = connection.execute(_COUNTS, {"brain": brain, "words": wanted}).one()
    index = {word: number for number, word in enumerate(wanted)}
    places = [] if found is None else [index[word[1:]] for word in found.split(" ")]  # no word has a space
    ids, before = np.zeros(len(wanted), np.int64), np.zeros(len(wanted), np.int64)
    ids[places], before[places] = numbers(found_ids), numbers(counts)
    count_words(connection, brain, before[1:], (before + changes)[1:])  # skip word 0, the line boundary marker
    known = np.argsort(ids)[np.count_nonzero(ids == 0) :]
    connection.execute(_RECOUNT, {"changes": np.column_stack([ids[known], changes[known]]).tolist()})
    return ids


SOURCE, PERSON = "source", "person"  # kinds of total that count lines, by source id and by speaker name
WHOLE = "whole"  # the kind of total that describes a whole brain, under the four keys below
PEOPLE, WORDS, ONCE, USES = "people", "words", "once", "uses"  # `ONCE` counts words used once; `USES`, all uses.

Totals = Counter[tuple[int, str, str]]  # by brain, kind and key

# Statistics identify a speaker by account, or else by nick. For text with no author, this name is NULL.
_speaker_name = func.coalesce(func.nullif(t.speakers.c.account, ""), func.nullif(t.speakers.c.folded, ""))

_NAMES = select(t.speakers.c.id, _speaker_name).where(among(t.speakers.c.id, "ids"))
_LINES_BY = select(*t.totals.c["key", "count"]).where(
    t.totals.c.brain == bindparam("brain"), t.totals.c.kind == PERSON, among(t.totals.c.key, "names")
)
_ADD = text(
    "INSERT INTO totals (brain, kind, key, count) VALUES (:brain, :kind, :key, :count)"
    " ON CONFLICT (brain, kind, key) DO UPDATE SET count = totals.count + excluded.count"
)
_DROP_SPENT = delete(t.totals).filter_by(count=0, **{name: bindparam(name) for name in ("brain", "kind", "key")})


def count_lines(connection: Connection, lines: Iterable[tuple[int, int, int]], sign: int = 1) -> None:
    """Add lines to the totals, or subtract them if `sign` is -1. Each line is given as (brain, speaker, source)."""
    grouped = Counter(lines)
    people = dict(connection.execute(_NAMES, {"ids": [speaker for _, speaker, _ in grouped]}).all())
    changes: Totals = Counter()
    for (brain, speaker, source), count in grouped.items():
        changes[brain, SOURCE, str(source)] += sign * count
        if name := people[speaker]:
            changes[brain, PERSON, name] += sign * count
    for brain in {brain for brain, _, _ in grouped}:
        names = [name for its, kind, name in changes if (its, kind) == (brain, PERSON)]
        before: dict[str, int] = dict(connection.execute(_LINES_BY, {"brain": brain, "names": names}).all())
        after = sum(before.get(name, 0) + changes[brain, PERSON, name] > 0 for name in names)
        changes[brain, WHOLE, PEOPLE] = after - len(before)
    _add_totals(connection, changes)


def count_words(connection: Connection, brain: int, before: Numbers, after: Numbers) -> None:
    """Update a brain's word totals, given some words' counts before and after a change."""
    changes = {
        WORDS: (after > 0).sum() - (before > 0).sum(),
        ONCE: (after == 1).sum() - (before == 1).sum(),
        USES: after.sum() - before.sum(),
    }
    _add_totals(connection, {(brain, WHOLE, key): int(change) for key, change in changes.items()})


def _add_totals(connection: Connection, changes: Mapping[tuple[int, str, str], int]) -> None:
    rows = [{"brain": brain, "kind": kind, "key": key, "count": n} for (brain, kind, key), n in changes.items() if n]
    if rows:
        connection.execute(_ADD, rows)
    if falling := [key for key, change in changes.items() if change < 0]:
        connection.execute(_DROP_SPENT, [{"brain": brain, "kind": kind, "key": key} for brain, kind, key in falling])


def totals_of(connection: Connection, brain: int, kind: str) -> Counter[str]:
    return Counter(
        dict(connection.execute(select(*t.totals.c["key", "count"]).filter_by(brain=brain, kind=kind)).all())
    )


def totals_are_right(connection: Connection) -> bool:
    return _expected_totals(connection) == {
        (brain, kind, key): n for brain, kind, key, n in connection.execute(select(t.totals))
    }


def recount_totals(connection: Connection) -> None:
    connection.execute(delete(t.totals))
    append(connection, t.totals, [(*key, count) for key, count in _expected_totals(connection).items()])


def _expected_totals(connection: Connection) -> Totals:
    due: Totals = Counter()
    spoken = select(*t.lines.c["brain", "source"], _speaker_name, func.count())
    spoken = spoken.join_from(t.lines, t.speakers, t.speakers.c.id == t.lines.c.speaker)
    for brain, source, name, lines, *_ in connection.execute(
        spoken.group_by(*t.lines.c["brain", "source"], t.speakers.c.id)
    ):
        due[brain, SOURCE, str(source)] += lines
        due[brain, PERSON, name] += lines if name else 0
    due.update([(brain, WHOLE, PEOPLE) for brain, kind, _ in +due if kind == PERSON])
    count = t.words.c["count"]
    vocabulary = select(t.words.c.brain, func.count(), func.count().filter(count == 1), func.sum(count))
    for brain, *figures in connection.execute(vocabulary.where(t.words.c.word > "").group_by(t.words.c.brain)):
        due.update({(brain, WHOLE, key): int(n) for key, n in zip((WORDS, ONCE, USES), figures, strict=True)})
    return +due

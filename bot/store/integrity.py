"""Checking `words` and `bigrams` against `lines`, and making them again from those.

The rows that the lines call for and the rows that are stored are each summed to one checksum, so memory stays flat.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, cast, delete, func, select

from ..errors import StoreError
from ..markov.corpus import Corpus
from . import bigrams, totals
from . import tables as t
from .bulk import pages
from .database import Database
from .forgetting import note_erasure

_PRIME = 2**31 - 1
_FACTORS = (433_494_437, 87_178_291, 297_121_507, 179_424_673)  # small enough that no sum overflows 64 bits


class Report(NamedTuple):
    lines: int
    words: int
    bigrams: int
    faults: list[str]  # `rebuild` mends them all


def verify(database: Database) -> Report:
    with database.reading() as connection:
        _check_file(database, connection)
        lines = due = row_sum = word_sum = 0
        for brain, line_ids, corpus in _batches(connection):
            rows = bigrams.rows_of(corpus, bigrams.word_ids(connection, brain, corpus.words), line_ids).astype("int64")
            lines += len(line_ids)
            due += len(rows)
            row_sum += int(_checksum(*rows.T).sum())
            word_sum += int(_checksum(rows[:, 0]).sum())

        stored, stored_row_sum = connection.execute(
            select(func.count(), func.sum(_checksum(*(cast(column, BigInteger) for column in t.bigrams.c))))
        ).one()
        count = t.words.c["count"]
        words, unused, stored_word_sum = connection.execute(
            select(
                func.count(),
                func.count().filter(count <= 0),
                func.sum(_checksum(cast(t.words.c.id, BigInteger)) * count),
            )
        ).one()
        totals_agree = totals.are_right(connection)

    faults = []
    if unused or word_sum != (stored_word_sum or 0):
        faults.append("the words do not agree with the lines")
    if (due, row_sum) != (stored, stored_row_sum or 0):
        faults.append(f"the bigrams do not agree with the lines ({stored:,} stored, {due:,} due)")
    if not (faults or totals_agree):  # they are counted from the words too
        faults.append("the totals do not agree with the lines and words")
    return Report(lines, words, stored, faults)


def rebuild(database: Database) -> None:
    """In one transaction: replies come from the old rows until the new ones are whole."""
    with database.reading() as connection:
        _check_file(database, connection)
    with database.writing() as connection:
        connection.execute(delete(t.bigrams))
        connection.execute(delete(t.words))
        for brain, line_ids, corpus in _batches(connection):
            bigrams.add(connection, brain, line_ids, corpus)
        totals.recount(connection)
        # A word that no line called for may have come from an erased one.
        note_erasure(connection)


def _checksum(*numbers: Any) -> Any:
    """Of arrays and of SQL columns alike. It is squared, or two rows could swap a value and leave the sum as it was."""
    mixed = sum((number + 1) * factor for number, factor in zip(numbers, _FACTORS, strict=False)) % _PRIME
    return mixed * mixed % _PRIME


def _batches(connection: Connection) -> Iterator[tuple[int, list[int], Corpus]]:
    for page in pages(connection, select(*t.lines.c["id", "brain", "text"])):
        yield from bigrams.by_brain(page)


def _check_file(database: Database, connection: Connection) -> None:
    if database.path and connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
        raise StoreError(f"{database.name} is damaged; restore a backup")

"""Helpers that pass many values in one statement. They hide the differing syntax of SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Integer,
    Row,
    Select,
    Subquery,
    Table,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from ..markov.corpus import Numbers

Rows = Sequence[Sequence[object]] | NDArray[np.integer]

_ROWS_A_STATEMENT = 128
_ROWS_A_PAGE = 10_000

# Without an adapter, sqlite3 searches for one at each NULL, which takes a fifth of the time of storing a line.
sqlite3.register_adapter(type(None), lambda _: None)


class _Elements(FunctionElement[Any]):
    """A JSON array as a table with the one column `value`."""

    name = "elements"
    inherit_cache = True


class _Item(FunctionElement[int]):
    """The integer at a given index of a JSON array."""

    type = Integer()
    inherit_cache = True


@compiles(_Elements)
def _spell_elements(element: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    function = "json_each" if compiler.dialect.name == "sqlite" else "json_array_elements_text"
    return f"{function}({compiler.process(element.clauses, **options)})"


@compiles(_Item)
def _spell_item(element: _Item, compiler: SQLCompiler, **options: Any) -> str:
    array, index = (compiler.process(clause, **options) for clause in element.clauses)
    item = f"json_extract({array}, '$[{index}]')" if compiler.dialect.name == "sqlite" else f"{array}::json ->> {index}"
    return f"CAST({item} AS INTEGER)"


def elements(name: str) -> ColumnElement[Any]:
    """Build a column of the values in a list, which is passed later as the bind parameter `name`."""
    return _Elements(bindparam(name, type_=JSON)).table_valued("value").c.value


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Build `column IN (...)` for a list of any length, which is passed later as the bind parameter `name`."""
    return column.in_(select(cast(elements(name), column.type)))


def given(name: str, *columns: str) -> Subquery:
    """Build a subquery with these columns from the bind parameter `name`, which is a list of rows of integers."""
    row = elements(name)
    return select(*(_Item(row, literal_column(str(i))).label(column) for i, column in enumerate(columns))).subquery()


def joined(column: ColumnElement[Any]) -> ColumnElement[str]:
    """Aggregate a column into one space-separated string, which is many times faster to fetch than rows."""
    return func.aggregate_strings(cast(column, Text), " ")


def numbers(listed: str | None) -> Numbers:
    """Parse a string of space-separated integers, as `joined` produces. None gives an empty array."""
    return np.fromstring(listed or "", np.int64, sep=" ")


def append(connection: Connection, table: Table, rows: Rows) -> None:
    """Insert rows, bypassing SQLAlchemy's work for each row. A row has every column, in the table's order."""
    target = f"{table.name} ({', '.join(column.name for column in table.columns)})"
    if connection.dialect.name != "sqlite":
        with connection.connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
            for row in _grouped(rows, 1):
                copy.write_row(row)
        return
    # Use only two statement sizes for each table, since SQLite caches every statement that it compiles.
    whole = len(rows) - len(rows) % _ROWS_A_STATEMENT
    with closing(connection.connection.cursor()) as cursor:
        for some, size in ((rows[:whole], _ROWS_A_STATEMENT), (rows[whole:], 1)):
            slots = ",".join([f"({','.join('?' * len(table.columns))})"] * size)
            # OR FAIL spares SQLite a journal for each statement; a failure rolls back the whole transaction anyway.
            cursor.executemany(f"INSERT OR FAIL INTO {target} VALUES {slots}", _grouped(some, size))


def _grouped(rows: Rows, size: int) -> Any:
    """Flatten each group of `size` rows into one list of values."""
    if isinstance(rows, np.ndarray):
        return map(np.ndarray.tolist, rows.reshape(-1, size * rows.shape[1]))
    return (list(chain.from_iterable(rows[start : start + size])) for start in range(0, len(rows), size))


def stream(
    connection: Connection, query: Select[*tuple[Any, ...]], key: ColumnElement[int]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yield a query's rows in the order of `key`, without loading them all into memory."""
    return chain.from_iterable(pages(connection, query.order_by(key)))


def pages(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Yield a query's rows a page at a time, so that they are never all in memory."""
    with connection.execute(query, execution_options={"yield_per": _ROWS_A_PAGE}) as result:
        yield from result.partitions(_ROWS_A_PAGE)


def next_id(connection: Connection, table: Table) -> int:
    return int(connection.scalar(select(func.max(table.c.id))) or 0) + 1

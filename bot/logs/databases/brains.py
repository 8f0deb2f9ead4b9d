"""Reading the databases ("brains") of the Markov bots cobe and Hailo.

They hold only n-gram counts, so lines with the same counts are rebuilt from them. The lines have no author.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, pairwise, repeat
from sqlite3 import Connection

from ...errors import LogError
from ...message import Message, Speaker
from ..fields import MAX_TEXT, one_line
from ..options import Options
from .walks import BOUNDARY, Graph

_LEFT_OVER = "n-gram in no whole line"

_TOKENS_HELD = 20_000
_PREFIX, _POSTFIX = 1, 2  # In Hailo, a prefix has no space after it and a postfix none before. An infix is both.


def cobe(connection: Connection, _: Options) -> Iterator[Message | str]:
    """Read a cobe brain. Each node is an n-gram, and lines start and end at the node whose tokens are all empty."""
    columns = _token_columns(connection, "nodes")
    empty = " AND ".join(f"{column} = (SELECT id FROM tokens WHERE text = '')" for column in columns)
    root = _one(connection, f"SELECT id FROM nodes WHERE {empty}")
    edges = f"""SELECT CASE prev_node WHEN :root THEN {BOUNDARY} ELSE prev_node END,
            CASE next_node WHEN :root THEN {BOUNDARY} ELSE next_node END, edges.count, 2 * {columns[-1]} + has_space
        FROM edges JOIN nodes ON nodes.id = next_node WHERE edges.count > 0 AND prev_node {{}} :root
        ORDER BY prev_node, next_node, has_space"""
    graph = Graph(chain.from_iterable(connection.execute(edges.format(test), {"root": root}) for test in ("=", "<>")))
    in_capitals = _info(connection, "tokenizer") == "MegaHAL"

    @lru_cache(maxsize=_TOKENS_HELD)
    def piece(label: int) -> str:
        token, has_space = divmod(label, 2)
        text = str(_one(connection, "SELECT text FROM tokens WHERE id = ?", token))[:MAX_TEXT]
        return " " * has_space + (text.lower() if in_capitals else text)

    return _lines(graph, lambda walk: "".join(map(piece, walk)))


def hailo(connection: Connection, _: Options) -> Iterator[Message | str]:
    """Read a Hailo brain. Each node is an n-gram (a row of `expr`), and the empty token marks both ends of a line."""
    columns = _token_columns(connection, "expr")
    empty = _one(connection, "SELECT id FROM token WHERE text = '' ORDER BY id")
    following = [f"here.{column}" for column in columns[1:]] + ["token_id"]
    shifted = " AND ".join(f"next.{column} = {value}" for column, value in zip(columns, following, strict=True))
    starts = f"SELECT {BOUNDARY}, expr_id, count, expr_id FROM prev_token WHERE token_id = ? AND count > 0 ORDER BY 2"
    steps = f"""SELECT expr_id, coalesce(next.id, {BOUNDARY}), count, token_id
        FROM next_token JOIN expr here ON here.id = expr_id LEFT JOIN expr next ON {shifted}
        WHERE count > 0 ORDER BY expr_id, token_id"""
    graph = Graph(chain(connection.execute(starts, [empty]), connection.execute(steps)))
    opening = f"SELECT {', '.join(columns)} FROM expr WHERE id = ?"
    space = "" if _info(connection, "tokenizer_class").endswith("Chars") else " "

    @lru_cache(maxsize=_TOKENS_HELD)
    def token(number: int) -> tuple[bool, str, bool]:
        """Return whether a token joins the previous token, its text, and whether it joins the next token."""
        spacing, text = _row(connection, "SELECT spacing, text FROM token WHERE id = ?", number)
        return spacing in (_POSTFIX, _PREFIX + _POSTFIX), str(text)[:MAX_TEXT], spacing in (_PREFIX, _PREFIX + _POSTFIX)

    def text(walk: list[int]) -> str:
        tokens = [token(number) for number in (*_row(connection, opening, walk[0]), *walk[1:])]
        return tokens[0][1] + "".join([b[1] if a[2] or b[0] else space + b[1] for a, b in pairwise(tokens)])

    return _lines(graph, text)


def _lines(graph: Graph, text: Callable[[list[int]], str]) -> Iterator[Message | str]:
    nobody = Speaker("")
    for walk in graph.walks():
        # `exported` keeps the input filter from dropping repeats or a leading `nick:`, which would change the counts.
        yield Message(nobody, one_line(text(walk)).strip(), exported=True)
    yield from repeat(_LEFT_OVER, graph.unused)


def _token_columns(connection: Connection, table: str) -> list[str]:
    """List a table's token columns. There are as many as the order of the brain's chain."""
    order = _one(connection, "SELECT count(*) FROM pragma_table_info(?) WHERE name GLOB 'token*_id'", table)
    return [f"token{position}_id" for position in range(int(str(order)))]


def _info(connection: Connection, attribute: str) -> str:
    return str(dict(connection.execute("SELECT attribute, text FROM info")).get(attribute, ""))


def _one(connection: Connection, query: str, *parameters: object) -> object:
    return _row(connection, query, *parameters)[0]


def _row(connection: Connection, query: str, *parameters: object) -> tuple[object, ...]:
    if row := connection.execute(query, parameters).fetchone():
        return tuple(row)
    raise LogError("the brain is damaged: it lacks a token or an n-gram that it refers to")

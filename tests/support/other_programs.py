"""Other programs' SQLite files, as bytes. In a brain, `<token` has no space before it, and `token>` none after."""

import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from itertools import count


def database(**tables):
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, (columns, rows) in tables.items():
            connection.execute(f"CREATE TABLE {name} ({columns})")
            connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns.split(',')))})", rows)
        connection.commit()
        return connection.serialize()


def ngrams(lines, order):
    padded = [[""] * order + line + [""] * order for line in lines]
    return Counter(tuple(line[i : i + order + 1]) for line in padded for i in range(len(line) - order))


def _numbering():
    return defaultdict(count(1).__next__)


def _columns(order):
    return ", ".join(f"token{position}_id" for position in range(order))


def cobe(lines, order):
    tokens, nodes, edges = _numbering(), _numbering(), Counter()
    for gram, times in ngrams(lines, order).items():
        ids = tuple(tokens[token.lstrip("<")] for token in gram)
        edges[nodes[ids[:-1]], nodes[ids[1:]], bool(gram[-2] and gram[-1]) and gram[-1][0] != "<"] += times
    return database(
        info=("attribute, text", [("order", order), ("tokenizer", "Cobe")]),
        tokens=("text, id", tokens.items()),
        nodes=(f"id, {_columns(order)}", [(number, *ids) for ids, number in nodes.items()]),
        edges=("prev_node, next_node, has_space, count", [(*edge, times) for edge, times in edges.items()]),
    )


def hailo(lines, order):
    tokens, expressions, before, after = _numbering(), _numbering(), Counter(), Counter()
    for line in lines:
        ids = [tokens[token] for token in ["", *line, ""]]
        for start in range(1, len(ids) - order):
            expression = expressions[tuple(ids[start : start + order])]
            before[expression, ids[start - 1]] += 1
            after[expression, ids[start + order]] += 1
    spaced = [(n, token.endswith(">") + 2 * token.startswith("<"), token.strip("<>")) for token, n in tokens.items()]
    return database(
        info=("attribute, text", [("markov_order", order)]),
        token=("id, spacing, text", spaced),
        expr=(f"id, {_columns(order)}", [(number, *ids) for ids, number in expressions.items()]),
        next_token=("expr_id, token_id, count", [(*link, times) for link, times in after.items()]),
        prev_token=("expr_id, token_id, count", [(*link, times) for link, times in before.items()]),
    )

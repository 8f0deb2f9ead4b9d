"""Reading what is typed or piped in, and printing tables and JSON. People's text is never cut or read as markup."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence

import click

from ..errors import BletherError
from ..message import strip_formatting

_LONGEST_LINE = 4096  # characters; no prompt or chat line uses more


class ClosedInput(io.RawIOBase):
    """Replaces `sys.stdin`, which is None if standard input was closed, so that reading it gives a clear error."""

    def readable(self) -> bool:
        return True

    def readinto(self, _: object) -> int:
        raise BletherError("standard input is closed, and this command reads it")


def piped_lines() -> Iterator[str]:
    """Yield each line of standard input, cut to `_LONGEST_LINE` characters."""
    while line := sys.stdin.readline(_LONGEST_LINE):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(_LONGEST_LINE)
        yield line


def typed_lines(prompt: str) -> Iterator[str]:
    """Yield the input's non-blank lines until it ends. The prompt is shown only if the input is a terminal."""
    lines = piped_lines()
    if sys.stdin.isatty():
        import readline  # noqa: F401  # gives `input` its line editing

        lines = iter(lambda: input(prompt), None)
    try:
        yield from filter(None, map(str.strip, lines))
    except (EOFError, KeyboardInterrupt):
        return


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, with numeric columns aligned to the right and None shown as a dash."""
    from rich.cells import cell_len

    columns = []
    for values in zip(headers, *rows, strict=True):
        numeric = any(isinstance(value, int | float) for value in values)
        cells = [_cell(value) for value in values]
        width = max(map(cell_len, cells))
        gaps = (" " * (width - cell_len(cell)) for cell in cells)
        columns.append([gap + cell if numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    click.echo("\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True)))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, allow_nan=False, indent=2))


def print_json_strings(strings: Iterable[str]) -> None:
    """Print a list in the same layout as `print_json`, but print each item as soon as it is produced."""
    separator = "["
    for string in strings:
        print(separator, json.dumps(string, ensure_ascii=False), sep="\n  ", end="")
        separator = ","
    click.echo("[]" if separator == "[" else "\n]")


def print_records(fields: Sequence[str], rows: Sequence[Sequence[object]], as_json: bool) -> None:
    """Print the rows as a JSON list of objects, or else as a table. An empty table is not printed."""
    if as_json:
        print_json([dict(zip(fields, row, strict=True)) for row in rows])
    elif rows:
        print_table([field.replace("_", " ") for field in fields], rows)


def _cell(value: object) -> str:
    match value:
        case None:
            return "-"
        case list():
            return ", ".join(map(_cell, value)) or "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.1f}" if abs(value) >= 100 else f"{value:#.4g}" if value else "0"
    return strip_formatting(str(value)).replace("\t", " ")

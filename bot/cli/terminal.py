"""Reading what a person types, or what is piped in."""

import io
import sys
from collections.abc import Iterator

from ..errors import BletherError

_LONGEST_LINE = 4096  # characters; no prompt or chat line uses more


class ClosedInput(io.RawIOBase):
    """Stands in for a standard input that was closed, for which Python has only None."""

    def readable(self) -> bool:
        return True

    def readinto(self, _: object) -> int:
        raise BletherError("standard input is closed, and this command reads it")


def piped_lines() -> Iterator[str]:
    """Each line of standard input. Only the start of a long one is kept."""
    while line := sys.stdin.readline(_LONGEST_LINE):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(_LONGEST_LINE)
        yield line


def typed_lines(prompt: str) -> Iterator[str]:
    """The lines that are not blank, until the input ends. Only a terminal is prompted."""
    lines = piped_lines()
    if sys.stdin.isatty():
        import readline  # noqa: F401  # gives `input` its line editing

        lines = iter(lambda: input(prompt), None)
    try:
        yield from filter(None, map(str.strip, lines))
    except (EOFError, KeyboardInterrupt):
        return

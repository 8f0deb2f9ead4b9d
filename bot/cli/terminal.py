"""Reading what a person types, or what is piped in."""

import sys
from collections.abc import Iterator


def typed_lines(prompt: str) -> Iterator[str]:
    """The lines that are not blank, until the input ends. Only a terminal is prompted."""
    if interactive := sys.stdin.isatty():
        import readline  # noqa: F401  # gives `input` its line editing
    while True:
        try:
            line = input(prompt if interactive else "")
        except (EOFError, KeyboardInterrupt):
            return
        if line.strip():
            yield line.strip()

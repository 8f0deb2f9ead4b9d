"""Unpacking and decoding a file or pipe, a block at a time."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import LogError
from .options import UNDECODABLE

MAX_LINE = 1_000_000  # characters
_BLOCK = 1 << 16
_SQLITE = "SQLite format 3\0"
_ISO_2022 = "\x1b$"  # This escape starts Japanese or Korean text, whose bytes would otherwise pass for ASCII.
_ODD_CONTROLS = re.compile(r"[\x00\x05\x06\x0e\x10\x12-\x15\x17-\x1a\x1c]+")  # control codes that IRC never uses


@dataclass
class LogFile:
    name: str
    path: Path | None = None  # None for standard input
    size: int | None = None  # bytes on disk; None for a pipe
    position: int = 0  # bytes on disk read so far

    def is_database(self) -> bool:
        if self.path and self.size:
            with suppress(OSError), self.path.open("rb") as file:  # `texts` reports an unreadable file later.
                return file.read(len(_SQLITE)) == _SQLITE.encode()
        return False

    def texts(self, encoding: str) -> Generator[str, None, None]:
        """Yield the text a block at a time. A byte that does not decode becomes a lone surrogate."""
        try:
            with ExitStack() as stack:
                raw = stack.enter_context(self.path.open("rb")) if self.path else sys.stdin.buffer
                stream = io.TextIOWrapper(_unpacked(raw), encoding, errors="surrogateescape")
                stack.callback(stream.detach)  # Closing the wrapper would close standard input.
                text = stream.read(_BLOCK)
                _refuse_binary(text)
                while text:
                    self.position = raw.tell() if self.size else 0
                    yield text.replace("\ufeff", "")  # Files joined with cat have BOMs in the middle too.
                    text = stream.read(_BLOCK)
        except UnicodeError:
            raise LogError(f"the text is not {encoding}; give the right --encoding") from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or f"the archive is cut short or corrupt ({error})"
            raise LogError(f"cannot be read: {cause}") from None


def split_lines(texts: Iterable[str], skipped: Counter[str]) -> Generator[list[str], None, None]:
    """Yield the lines of each block of text. A line that did not decode is counted in `skipped` and left blank."""
    unfinished = ""
    for text in texts:
        lines = text.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > MAX_LINE:
            raise LogError(f"a line is longer than {MAX_LINE:,} characters, so this is neither a log nor prose")
        unfinished = lines.pop()
        yield lines if not lines or (_decoded(text) and _decoded(lines[0])) else _decodable(lines, skipped)
    yield _decodable([unfinished], skipped)


def is_text(text: str) -> bool:
    """Whether the text is free of lone surrogates, which stand for bytes that did not decode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _decoded(text: str) -> bool:
    return is_text(text) and _ISO_2022 not in text


def _decodable(lines: list[str], skipped: Counter[str]) -> list[str]:
    for index, line in enumerate(lines):
        if not _decoded(line):
            skipped[UNDECODABLE] += 1
            lines[index] = ""
    return lines


def _unpacked(raw: IO[bytes]) -> Any:
    """Decompress a stream if it needs it. The first bytes decide, since a pipe has no file name."""
    stream = raw if isinstance(raw, io.BufferedReader) else io.BufferedReader(raw)  # type: ignore[type-var]
    start = stream.peek(6)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(stream)
    if start.startswith(b"\xfd7zXZ\x00"):
        return lzma.open(stream)
    return bz2.open(stream) if re.match(rb"BZh[1-9]", start) else stream


def _refuse_binary(start: str) -> None:
    if start.startswith(_SQLITE):
        raise LogError("this is an SQLite database, which cannot be read packed or from a pipe; name the plain file")
    if f"{_ISO_2022})C" in start or 5 * sum(_ISO_2022 in line for line in start.split("\n")) > start.count("\n"):
        raise LogError("this is ISO-2022 text; give --encoding iso2022_jp, or iso2022_kr if it is Korean")
    # A crash can leave a run of NULs in a good log, so only a NUL in the first line proves that a file is binary.
    if "\0" in start.partition("\n")[0] or len(_ODD_CONTROLS.findall(start)) > 2 + len(start) // 100:
        raise LogError(
            "this is a binary file, or text in another encoding. For Windows' Unicode text, give --encoding utf-16. "
            "Unpack any archive other than gz, bz2 and xz first"
        )

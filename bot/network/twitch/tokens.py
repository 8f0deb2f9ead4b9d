"""The file that holds the bot's tokens. A refresh token works only once, so its replacement must never be lost."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..retry import Refused

_RESERVED_BYTES = 4096


class Tokens(NamedTuple):
    access_token: str
    refresh_token: str

    @classmethod
    def from_json(cls, data: Any) -> "Tokens | None":
        match data:
            case {"access_token": str(access), "refresh_token": str(refresh)}:
                both = access + refresh
                return cls(access, refresh) if both.isascii() and both.isprintable() else None
        return None


class TokenFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._next = path.with_name(f"{path.name}.new")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this lock around `load` and `replace`, or two processes could spend the same refresh token."""
        try:
            with _opened(self.path.parent) as folder:
                fcntl.flock(folder, fcntl.LOCK_EX)
                yield
        except OSError as error:
            raise Refused(f"cannot use {self.path} ({error.strerror}); check twitch.token_file") from None

    def load(self) -> Tokens | None:
        if _read(self._next):  # an earlier run crashed after writing the new file and before renaming it
            self._commit()
        return _read(self.path)

    def replace(self, fetch: Callable[[], Tokens]) -> Tokens:
        """Store the tokens that `fetch` returns. Disk space is reserved first, so a full disk cannot lose them."""
        self._next.unlink(missing_ok=True)
        with open(self._next, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            try:
                file.write(b" " * _RESERVED_BYTES)
                file.seek(0)
                os.fsync(file.fileno())
                tokens = fetch()
            except BaseException:
                self._next.unlink()
                raise
            file.write(json.dumps(tokens._asdict()).encode())
            file.truncate()
            os.fsync(file.fileno())
        self._commit()
        return tokens

    def _commit(self) -> None:
        self._next.replace(self.path)
        with _opened(self.path.parent) as folder:
            os.fsync(folder)


def _read(path: Path) -> Tokens | None:
    with suppress(FileNotFoundError, ValueError):
        return Tokens.from_json(json.loads(path.read_bytes()))
    return None


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)

"""The files of an open SQLite database.

SQLite goes on writing to a file that has been deleted or replaced, and reports success.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import DatabaseGone

_ADVICE = "nothing more can be stored. To restore a backup, stop blether first"


class Files:
    def __init__(self, path: Path) -> None:
        self._database = path.absolute()
        self.log, self._index = (Path(f"{path.resolve()}{suffix}") for suffix in ("-wal", "-shm"))
        self._opened = {self._database: _identity(self._database)}
        self.note_write()

    @contextmanager
    def watching_side_files(self) -> Iterator[None]:
        """For as long as a connection is open, since SQLite removes them with the last one."""
        database = self._opened
        self._opened = database | {each: _identity(each) for each in (self.log, self._index)}
        self.note_write()
        try:
            yield
        finally:
            self._opened = database

    def require_in_place(self) -> None:
        for path, opened in self._opened.items():
            if (found := _identity(path)) != opened:
                raise DatabaseGone(f"{path} was {'replaced' if found else 'deleted'} while in use; {_ADVICE}")

    def has_stray_log(self) -> bool:
        """Whether our log is left beside another file, or none, into which the next program would play it."""
        database, log = (_identity(each) == self._opened.get(each) for each in (self._database, self.log))
        return log and not database

    def note_write(self) -> None:
        self._written = self._times()

    def was_touched(self) -> bool:
        """Whether the file has changed since our last write, and not by way of the log."""
        database, log = self._times()
        return database != self._written[0] and log == self._written[1]

    def overwritten(self) -> DatabaseGone:
        return DatabaseGone(f"{self._database} was overwritten while in use, and is damaged; {_ADVICE}")

    def _times(self) -> list[int | None]:
        return [found.st_mtime_ns if (found := _status(each)) else None for each in (self._database, self.log)]


def _identity(path: Path) -> tuple[int, int] | None:
    return (found.st_dev, found.st_ino) if (found := _status(path)) else None


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None

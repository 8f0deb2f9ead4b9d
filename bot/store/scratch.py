"""Folders for unfinished copies of a database. No forget reaches such a copy, so it must not outlive its process.

A process holds a lock on its folder, and the system releases the lock even if the process is killed.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Literal, get_args

Purpose = Literal["backup", "restore", "blether"]


@contextmanager
def scratch_file(purpose: Purpose, parent: Path | None = None) -> Iterator[Path]:
    """Yield an unused path in a new folder under `parent`, which is by default the temporary folder."""
    sweep(parent)
    with TemporaryDirectory(prefix=f"{purpose}-", suffix=".partial", dir=parent) as folder, ExitStack() as stack:
        with suppress(OSError):  # Where a folder cannot be locked, `sweep` cannot lock it either, and leaves it.
            _lock(stack, Path(folder), fcntl.LOCK_SH)
        yield Path(folder, "partial").absolute()


def sweep(parent: Path | None = None) -> None:
    """Delete the copies that killed processes left in the temporary folder, and under `parent`."""
    with suppress(OSError):
        for purpose in get_args(Purpose):
            for copy in Path(parent or gettempdir()).glob(f"{purpose}-*.partial/partial"):
                with suppress(OSError), ExitStack() as stack:
                    _lock(stack, copy.parent, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(copy.parent)
    if parent:
        sweep()


def _lock(stack: ExitStack, folder: Path, kind: int) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    stack.callback(os.close, descriptor)
    fcntl.flock(descriptor, kind)

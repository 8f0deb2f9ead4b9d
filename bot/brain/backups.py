"""Backups by the clock. The folder is the only record: each file's name says when it was made."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ..config.settings import Backups
from ..errors import StoreError
from ..store.copying import back_up
from ..store.database import Database


def rotate(database: Database, settings: Backups, now: float) -> Path | None:
    """Make a backup if one is due, and delete those that have had their time. Gives the new one."""
    pattern = f"{Path(database.name).stem.replace('%', '%%')}-auto-%Y%m%dT%H%M%SZ.db"
    path = settings.folder / datetime.fromtimestamp(now, UTC).strftime(pattern)
    try:
        ages = _ages(settings.folder, pattern, now)
        try:
            if any(age < settings.interval.total_seconds() for age in ages.values()):
                return None
            back_up(database, path)
            ages[path] = 0
            return path
        finally:
            _prune(settings, ages, now)
    except OSError as error:
        raise StoreError(f"cannot use {settings.folder}: {error.strerror}") from None


def _ages(folder: Path, pattern: str, now: float) -> dict[Path, float]:
    """One from the future, after the clock was set back, neither puts off the next nor stays for ever."""
    ages = {}
    for path in folder.glob("*.db"):
        with suppress(ValueError):  # somebody else's file
            ages[path] = abs(now - datetime.strptime(path.name, pattern).replace(tzinfo=UTC).timestamp())
    return ages


def _prune(settings: Backups, ages: dict[Path, float], now: float) -> None:
    """The newest stays however old it is: while backups fail, it may be the only sound copy."""
    lifetime = settings.lifetime.total_seconds()
    for rank, path in enumerate(sorted(ages, key=ages.__getitem__)):
        if rank >= settings.keep or (rank and ages[path] >= lifetime):
            path.unlink(missing_ok=True)
    for killed in settings.folder.glob("backup-*.partial"):
        if now - killed.stat().st_mtime >= max(lifetime, 3600):  # a younger one may still be being written
            shutil.rmtree(killed)

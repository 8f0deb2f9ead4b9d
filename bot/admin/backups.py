"""Making scheduled backups, and restoring a backup."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ..config.settings import Backups
from ..errors import StoreError
from ..store import forgetting
from ..store.copying import back_up, move
from ..store.database import Database
from ..store.restoring import Replaced
from ..store.scratch import scratch_file


def rotate(database: Database, settings: Backups, now: float) -> Path | None:
    """Make a backup if one is due and return its path. Delete backups that have expired."""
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
            _prune(settings, ages)
    except OSError as error:
        raise StoreError(f"cannot use {settings.folder}: {error.strerror}") from None


def _ages(folder: Path, pattern: str, now: float) -> dict[Path, float]:
    """Return each scheduled backup's age in seconds. Use the absolute age, in case the clock went back."""
    ages = {}
    for path in folder.glob("*.db"):
        with suppress(ValueError):  # This file is not a scheduled backup.
            ages[path] = abs(now - datetime.strptime(path.name, pattern).replace(tzinfo=UTC).timestamp())
    return ages


def _prune(settings: Backups, ages: dict[Path, float]) -> None:
    """Delete expired and surplus backups. Keep the newest, which may be the only sound copy if backups are failing."""
    lifetime = settings.lifetime.total_seconds()
    for rank, path in enumerate(sorted(ages, key=ages.__getitem__)):
        if rank >= settings.keep or (rank and ages[path] >= lifetime):
            path.unlink(missing_ok=True)


def restore(backup: Database, path: Path, replaced: Replaced | None, now: float) -> tuple[int, Path | None]:
    """Replace the SQLite file at `path` with a backup. Return the number of lines, and the old file's new name."""
    path = path.resolve()
    kept = path.with_name(f"{path.stem}-replaced-{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%S.%fZ}.db")
    with scratch_file("restore", path.parent) as partial:
        with Database(str(partial)) as destination:
            lines = move(backup, destination, replaced)
            forgetting.scrub(destination)
        # SQLite removes a readable database's -wal file on the last close, so a leftover means that it is in use.
        if replaced and Path(f"{path}-wal").exists():
            raise StoreError(f"{path} is in use, so nothing was restored; stop the bot and try again")
        # Move the -wal and -shm files too, or SQLite would replay the old write-ahead log into the restored file.
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{kept}{suffix}")
        partial.rename(path)
    return lines, kept if kept.exists() else None

"""Making scheduled backups, and keeping a restored backup from undoing what people have asked for since."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..config.settings import Backups
from ..directives import Imitable, OptOut, Privacy
from ..errors import StoreError
from ..store import directives, forgetting
from ..store.copying import back_up
from ..store.database import Database
from ..store.forgetting import Cause, ErasureKind, add_final, final_erasures, matching_lines
from ..store.renaming import repeat_renames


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
            _prune(settings, ages, now)
    except OSError as error:
        raise StoreError(f"cannot use {settings.folder}: {error.strerror}") from None


def _ages(folder: Path, pattern: str, now: float) -> dict[Path, float]:
    """Return each backup's age in seconds. Use the absolute age, in case the clock went back."""
    ages = {}
    for path in folder.glob("*.db"):
        with suppress(ValueError):  # This file is not a scheduled backup.
            ages[path] = abs(now - datetime.strptime(path.name, pattern).replace(tzinfo=UTC).timestamp())
    return ages


def _prune(settings: Backups, ages: dict[Path, float], now: float) -> None:
    """Delete old backups, except the newest: while backups fail, it may be the only sound copy."""
    lifetime = settings.lifetime.total_seconds()
    for rank, path in enumerate(sorted(ages, key=ages.__getitem__)):
        if rank >= settings.keep or (rank and ages[path] >= lifetime):
            path.unlink(missing_ok=True)
    for killed in settings.folder.glob("backup-*.partial"):
        if now - killed.stat().st_mtime >= max(lifetime, 3600):  # A newer folder may still be in use.
            shutil.rmtree(killed)


class Carried(NamedTuple):
    opt_outs: int
    withdrawals: int  # of consent to imitation
    lines: int  # lines that were erased again


def carry_consent(current: Database, restored: Database) -> Carried:
    with current.reading() as connection:
        with restored.writing() as copy:
            repeat_renames(connection, copy)
        now = set(directives.load(connection, channel=""))
        erased = final_erasures(connection)
    with restored.writing() as connection:
        then = set(directives.load(connection, channel=""))
        new = [each for each in now - then if isinstance(each, Privacy)]
        withdrawn = [each for each in then - now if isinstance(each, Imitable)]
        directives.impose(connection, new, count_lines=False)
        directives.change(connection, remove=withdrawn)
        lines = matching_lines(connection, erased)
    count = forgetting.erase(restored, lines, Cause(ErasureKind.AGAIN, via="a restore"))
    with restored.writing() as connection:
        add_final(connection, erased)  # This covers the lines that the backup lacks.
    forgetting.scrub(restored)
    people = {(each.network, each.account or each.stay) for each in withdrawn}
    return Carried(sum(isinstance(each, OptOut) for each in new), len(people), count)

"""What becomes of an open database when its files are changed under it, and who may write beside whom."""

import fcntl
import os
import shutil
import sqlite3

import pytest
from sqlalchemy import event

from blether.errors import DatabaseGone, StoreError
from blether.store.brains import verify
from blether.store.database import Database
from tests.support.databases import stored_texts, teach


@pytest.fixture
def path(tmp_path):
    return tmp_path / "brain.db"


@pytest.fixture
def other(tmp_path):
    with Database(str(tmp_path / "other.db")) as database:
        teach(database, [f"line {number} of another brain" for number in range(2000)])
    return tmp_path / "other.db"


@pytest.mark.parametrize("suffix", ["", "-wal", "-shm"])
def test_nothing_is_written_to_a_deleted_file(path, suffix):
    with Database(str(path)) as database:
        path.with_name(path.name + suffix).unlink()
        with pytest.raises(DatabaseGone, match=f"brain.db{suffix} was deleted"):
            teach(database, ["hello"])
    assert path.exists() == bool(suffix)


def test_a_write_is_not_reported_as_stored_if_the_file_went_meanwhile(path):
    with Database(str(path)) as database, pytest.raises(DatabaseGone), database.writing():
        path.unlink()


def test_a_file_that_is_moved_into_place_is_left_whole_and_so_is_the_old_one(path, other):
    with Database(str(path)) as database:
        teach(database, ["hello"])
        old = path.rename(path.with_name("old.db"))
        other.rename(path)
        with pytest.raises(DatabaseGone, match="was replaced"):
            teach(database, ["lost"])
    with Database(str(path)) as new, Database(str(old)) as moved:
        assert len(stored_texts(new)) == 2000
        assert stored_texts(moved) == ["hello"]
        assert not verify(new).faults


def test_a_file_that_is_copied_over_it_is_noticed(path, other):
    with Database(str(other)) as database:
        teach(database, ["hello"])
        Database(str(path)).close()
        shutil.copyfile(path, other)
        with pytest.raises(DatabaseGone, match="overwritten"):
            teach(database, ["lost"])


def test_a_file_that_is_only_touched_is_still_written(path):
    with Database(str(path)) as database:
        os.utime(path, (0, 0))
        teach(database, ["hello"])
        assert stored_texts(database) == ["hello"]


def is_locked(path):
    with path.with_name(f"{path.name}-wal").open("rb") as log:
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_every_statement_that_can_checkpoint_runs_under_the_lock(path):
    seen = set()

    def note(statement):
        if statement.startswith(("COMMIT", "VACUUM", "PRAGMA wal_checkpoint")):
            seen.add((statement, is_locked(path)))

    with Database(str(path)) as database:
        event.listen(database._engine, "checkout", lambda connection, *_: connection.set_trace_callback(note))
        with database.writing():
            pass
        database.rewrite()
        database.empty_log()
        assert not is_locked(path)
    assert seen == {("COMMIT", True), ("VACUUM", True), ("PRAGMA wal_checkpoint(TRUNCATE)", True)}


def test_no_write_or_checkpoint_starts_while_another_holds_the_lock(path):
    with Database(str(path), patience=0) as database, path.with_name("brain.db-wal").open("rb") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        for work in (lambda: teach(database, ["hello"]), database.rewrite, database.empty_log):
            with pytest.raises(StoreError, match="another program is writing"):
                work()
        assert stored_texts(database) == []


def test_an_old_sqlite_is_refused_before_a_file_is_made(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 32, 3))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.3\d or later"):
        Database(str(path))
    assert not path.exists()

import sqlite3
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from blether.errors import StoreError
from blether.store import directives
from blether.store.brains import verify
from blether.store.database import Database
from tests.store import workers
from tests.support.databases import contents, stored_texts, teach


def test_a_new_file_and_its_side_files_are_private(tmp_path):
    with Database(str(tmp_path / "odd name?#%20.db")) as database:
        teach(database, ["hello"])
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert modes == {f"odd name?#%20.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}


def foreign(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("CREATE TABLE lines (text); CREATE TABLE alembic_version (version_num)")


def newer(path):
    Database(str(path)).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("UPDATE blether_version SET version_num = '9999'")


def cut_short(path):
    Database(str(path)).close()
    path.write_bytes(path.read_bytes()[:10_000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (foreign, "not a blether database"),
        (newer, "newer release"),
        (cut_short, "restore a backup"),
        (lambda path: path.write_text("<ann> this is a log\n"), "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_use_is_refused_untouched(tmp_path, make, message):
    path = tmp_path / "brain.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Database(str(path))
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}


@pytest.mark.parametrize(
    ("change", "message"),
    [("DROP TABLE blether_version", "not a blether"), ("UPDATE blether_version SET version_num = '9999'", "newer")],
)
def test_foreign_and_newer_tables_are_refused_untouched(database, location, change, message):
    teach(database, ["hello"])
    before = contents(database)
    with database.writing() as connection:
        connection.exec_driver_sql(change)
    with pytest.raises(StoreError, match=message):
        Database(location)
    assert contents(database) == before


def test_a_database_is_made_only_if_that_is_wanted(location, tmp_path):
    for _ in range(2):
        with pytest.raises(StoreError, match="there is no blether database"):
            Database(location, create=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["missing/brain.db", ".", "x" * 300])
def test_a_place_that_cannot_hold_a_file_is_named(tmp_path, name):
    with pytest.raises(StoreError, match=str(tmp_path)):
        Database(str(tmp_path / name))


def test_postgresql_must_speak_utf8(postgresql):
    with pytest.raises(StoreError, match="UTF8"):
        Database(postgresql.new_database("ENCODING 'LATIN1' TEMPLATE template0"))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://blether:hunter2@127.0.0.1:{port}/missing",
        "postgresql://blether@127.0.0.1:{port}/missing?password=hunter2",
        "postgresql://blether:p@hunter2@127.0.0.1:{port}/missing",
        "postgresql://blether:hunter2/missing",
        "mysql://blether:hunter2@127.0.0.1:{port}/missing",
    ],
)
def test_an_error_shows_no_password(postgresql, url):
    with pytest.raises(StoreError) as caught:
        Database(url.format(port=postgresql.port))
    assert "hunter2" not in str(caught.value)


def test_an_error_shows_no_chat_text(database):
    with pytest.raises(StoreError) as caught, database.writing() as connection:
        connection.exec_driver_sql("INSERT INTO words VALUES (1, 1, 'zanzibar', 1), (2, 1, 'zanzibar', 1)")
    assert "zanzibar" not in str(caught.value)


def test_a_reader_has_a_snapshot_and_never_waits(database):
    with database.reading() as reader:
        before = directives.revision(reader)
        with database.writing() as writer:
            directives.change(writer)
            assert stored_texts(database) == []
        assert directives.revision(reader) == before


def test_a_writer_gives_up_clearly_and_can_try_again(database, location):
    with Database(location, patience=0.05) as hasty:
        with database.writing(), pytest.raises(StoreError, match="another program is writing"):
            teach(hasty, ["too soon"])
        teach(hasty, ["now"])
    assert stored_texts(database) == ["now"]


def test_a_full_disk_loses_nothing_that_was_stored(tmp_path):
    with Database(str(tmp_path / "brain.db")) as database:
        teach(database, ["before"])
        with database.connect() as connection:  # the only one in the pool
            connection.exec_driver_sql("PRAGMA max_page_count = 1").all()
        with pytest.raises(StoreError, match="full"):
            teach(database, [f"line {number}" for number in range(2000)])
        with database.connect() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 100000").all()
        teach(database, ["after"])
        assert stored_texts(database) == ["before", "after"]
        assert verify(database).faults == []


def test_work_goes_on_after_postgresql_restarts(postgresql):
    with Database(postgresql.new_database()) as database:
        teach(database, ["before"])
        postgresql.stop()
        try:
            with pytest.raises(StoreError):
                teach(database, ["meanwhile"])
        finally:
            postgresql.start()
        teach(database, ["after"])
        assert stored_texts(database) == ["before", "after"]


def test_a_waiting_writer_gets_in_between_back_to_back_transactions(database, location):
    turns, done = [], threading.Event()

    def hog():
        with Database(location) as other:
            while not done.is_set():
                with other.writing():
                    turns.append("hog")
                    time.sleep(0.15)

    with ThreadPoolExecutor() as pool:
        hogging = pool.submit(hog)
        try:
            for _ in range(4):
                while turns[-1:] != ["hog"] and not hogging.done():
                    time.sleep(0.01)
                with database.writing():
                    turns.append("bot")
        finally:
            done.set()
        hogging.result()
    assert turns.count("hog") <= 12  # 4 on an idle machine


def test_several_processes_can_start_on_one_new_database_and_write_to_it(location):
    names, start = ["ann", "bob", "cat", "dan"], workers.processes.Barrier(4)
    with ExitStack() as stack:
        started = [stack.enter_context(workers.running(workers.learn, location, name, 5, start)) for name in names]
        assert [workers.reported(reports) for _, reports in started] == [list(range(5))] * 4
    with Database(location) as database:
        expected = [text for name in names for number in range(5) for text in workers.batch(name, number)]
        assert sorted(stored_texts(database)) == sorted(expected)
        assert verify(database).faults == []

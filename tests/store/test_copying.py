import stat

import pytest

from blether.admin.brains import merge
from blether.directives import OptOut
from blether.errors import StoreError
from blether.message import Message, Speaker
from blether.store import bulk, copying, directives
from blether.store.brains import verify
from blether.store.copying import back_up, move
from blether.store.database import Database
from blether.store.learning import OPTED_OUT, add_checksums
from tests.store import workers
from tests.support.databases import PLACE, contents, forget, hear, stored_texts, teach


@pytest.fixture
def full(database, monkeypatch):
    """Rows in every table, and more than a page of some."""
    monkeypatch.setattr(bulk, "_ROWS_A_PAGE", 3)
    teach(database, ["the cat sat", "back\\slash\t\\N 日本語", "zanzibar"])
    hear(database, [Message(Speaker("Bob", "bob"), "waves", action=True, time=2**33)])
    forget(database, for_good=True, phrase="zanzibar")
    with database.writing() as connection:
        directives.change(connection, add=[OptOut("local", "zoe")])
        add_checksums(connection, [2**62])
    teach(database, ["the cat sat"], place=PLACE._replace(brain="other"))
    merge(database, "other", PLACE.brain)
    assert all(contents(database).values())
    return database


@pytest.fixture(params=["to sqlite", "to postgresql"])
def empty(request, tmp_path):
    is_file = request.param == "to sqlite"
    with Database(str(tmp_path / "new.db") if is_file else request.getfixturevalue("postgresql").new_database()) as new:
        yield new


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "it's a copy?.db"


def rows(database):
    """Whether a scrub is due belongs to a file, not to its rows."""
    found = contents(database)
    return {**found, "state": [row[:-1] for row in found["state"]]}


def test_a_backup_is_one_private_file_with_every_row_and_no_erased_text(full, file):
    back_up(full, file)
    assert list(file.parent.iterdir()) == [file]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert b"zanzibar" not in file.read_bytes()
    with Database(str(file)) as restored:
        assert rows(restored) == rows(full)
        assert teach(restored, ["and it goes on learning"]).learned


def test_a_backup_and_a_check_are_consistent_beside_a_writer(database, location, file):
    with workers.running(workers.learn, location, "ann") as (_, reports):
        reports.recv()
        back_up(database, file)
        assert verify(database).faults == []
    with Database(str(file)) as restored:
        report = verify(restored)
    assert report.faults == [] and report.lines and report.lines % workers.BATCH == 0


@pytest.mark.parametrize("when", ["before", "meanwhile"])
def test_a_backup_never_overwrites(full, file, monkeypatch, when):
    if when == "before":
        file.write_text("precious")
    monkeypatch.setattr(copying.os, "fsync", lambda _: file.write_text("precious"))
    with pytest.raises(StoreError, match="exists"):
        back_up(full, file)
    assert {path: path.read_text() for path in file.parent.iterdir()} == {file: "precious"}


def test_a_backup_that_fails_leaves_nothing(full, file, monkeypatch):
    def fail(_):
        assert not file.exists()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(copying.os, "fsync", fail)
    with pytest.raises(StoreError, match="No space left"):
        back_up(full, file)
    assert not list(file.parent.iterdir())


def test_a_move_copies_every_row(full, empty):
    before = contents(full)
    assert move(full, empty) == 3
    assert rows(empty) == rows(full) and contents(full) == before
    assert teach(empty, ["still out"], nick="zoe").skipped == {OPTED_OUT: 1}
    assert teach(empty, ["the cat goes on"]).learned
    assert verify(empty).faults == []


def test_a_move_is_refused_by_a_database_that_has_so_much_as_an_opt_out(full, new_location):
    with Database(new_location()) as used:
        with used.writing() as connection:
            directives.change(connection, add=[OptOut("local", "yan")])
        for destination in (used, full):
            before = contents(destination)
            with pytest.raises(StoreError, match="not empty"):
                move(full, destination)
            assert contents(destination) == before


def test_a_move_that_a_running_bot_overtakes_moves_nothing_and_can_be_tried_again(full, empty, monkeypatch):
    def append_and_learn(connection, table, page):
        bulk.append(connection, table, page)
        if table.name == "directives":
            teach(full, ["too late"])

    before = contents(empty)
    monkeypatch.setattr(copying, "append", append_and_learn)
    with pytest.raises(StoreError, match="stop the bot"):
        move(full, empty)
    assert contents(empty) == before
    monkeypatch.undo()
    move(full, empty)
    assert stored_texts(empty)[-1] == "too late"

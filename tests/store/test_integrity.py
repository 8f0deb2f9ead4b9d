import pytest

from blether.errors import StoreError
from blether.store import bulk
from blether.store.brains import Report, rebuild, verify
from blether.store.database import Database
from blether.store.sources import Place
from tests.support.databases import model, teach


def test_a_sound_database_is_counted(database):
    assert verify(database) == Report(0, 0, 0, [])
    teach(database, ["a b", "b c d"])
    assert verify(database) == Report(lines=2, words=5, bigrams=7, faults=[])


def test_each_kind_of_disagreement_is_found_and_mended(database, monkeypatch):
    monkeypatch.setattr(bulk, "_ROWS_A_PAGE", 2)
    teach(database, ["a b", "c d", "a d"])
    teach(database, ["a b"], place=Place("other", "local", "#other"))
    sound = model(database)
    for damage, parts in [
        ("DELETE FROM bigrams WHERE line = 2 AND position = 1", ["bigrams"]),
        ("INSERT INTO bigrams VALUES (1, 1, 99, 0)", ["bigrams"]),
        ("UPDATE bigrams SET line = 3 - line WHERE line < 3 AND position = 1", ["bigrams"]),
        ("UPDATE bigrams SET position = 9 WHERE line = 1 AND position = 1", ["bigrams"]),
        ("UPDATE words SET count = 3 - count WHERE brain = 1 AND word IN ('a', 'b')", ["words"]),
        ("INSERT INTO words VALUES (99, 1, 'stale', 0)", ["words"]),
        ("UPDATE words SET word = 'x' WHERE word = 'c'", ["words", "bigrams"]),
        ("UPDATE words SET brain = 2 WHERE word = 'c'", ["words", "bigrams"]),
        ("DELETE FROM words", ["words", "bigrams"]),
    ]:
        with database.writing() as connection:
            connection.exec_driver_sql(damage)
        assert [fault.split()[1] for fault in verify(database).faults] == parts, damage
        rebuild(database)
        assert verify(database).faults == []
        assert model(database) == sound


def test_a_damaged_file_is_reported_and_not_written_to(tmp_path):
    path = tmp_path / "brain.db"
    with Database(str(path)) as database:
        teach(database, ["hello"], nick="quentin")
    damaged = path.read_bytes().replace(b"quentinquentin", b"quentinQUENTIN")  # its index no longer agrees
    path.write_bytes(damaged)
    for work in (verify, rebuild):
        with Database(str(path)) as database, pytest.raises(StoreError, match="restore a backup"):
            work(database)
    assert path.read_bytes() == damaged

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from blether.errors import StoreError
from blether.message import Message, Speaker
from blether.store import reading, reply_checksums, upgrade
from blether.store.database import Database
from blether.store.integrity import verify
from blether.store.learning import ERASED, KNOWN, OPTED_OUT
from blether.store.tables import metadata
from tests.store.workers import next_release
from tests.support.databases import PLACE, contents, teach


def test_the_migrations_make_the_tables_as_they_are_defined(database):
    new = contents(database)
    with database.writing() as connection:
        metadata.drop_all(connection)
        connection.exec_driver_sql(f"DROP TABLE {upgrade.VERSION_TABLE}")
        upgrade.run_migrations(connection)
    assert contents(database) == new
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": upgrade.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        # Alembic compares neither keys nor how rows are stored.
        for name, table in metadata.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            if database.path:
                options = inspect(connection).get_table_options(name)
                assert options.get("sqlite_with_rowid", True) == table.dialect_options["sqlite"]["with_rowid"]


def test_a_database_of_the_first_format_still_works(tmp_path):
    path = tmp_path / "brain.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("first_format.sql").read_text("utf-8"))
    lines = [
        Message(Speaker("ann"), "The cat sat.", time=1700000000),
        Message(Speaker("bob"), "Café, 日本語 :)", clock=61),
        Message(Speaker("Ann", "ann"), "pats the cat", action=True, time=1700000120),
    ]
    with Database(str(path)) as database:
        assert verify(database).faults == []
        with database.reading() as connection:
            assert [m._replace(id=None, reply_to=None) for m, _ in reading.messages(connection, PLACE.brain)] == lines
            assert reply_checksums.since(connection) == {1: 2**40}
        unwanted = [Message(Speaker("bob"), "erased line", time=1700000060), Message(Speaker("zoe"), "leave me out")]
        assert teach(database, lines + unwanted).skipped == {KNOWN: 3, ERASED: 1, OPTED_OUT: 1}


def install(monkeypatch, release):
    for name, value in release.items():
        monkeypatch.setattr(upgrade, name, value)


def test_an_upgrade_that_fails_changes_nothing(database, location, tmp_path, monkeypatch):
    teach(database, ["hello"])
    before = contents(database)
    install(monkeypatch, next_release(tmp_path, "op.execute('SELECT * FROM nowhere')"))
    with pytest.raises(StoreError, match="nowhere"):
        Database(location)
    monkeypatch.undo()
    with Database(location) as reopened, reopened.reading() as connection:
        assert not inspect(connection).has_table("later")
        assert contents(reopened) == before


def test_after_an_upgrade_the_older_release_writes_no_more(database, location, tmp_path, monkeypatch):
    install(monkeypatch, next_release(tmp_path, "pass"))
    with Database(location) as upgraded:
        assert teach(upgraded, ["from the new release"]).learned
    monkeypatch.undo()
    with pytest.raises(StoreError, match="upgraded by a newer release"):
        teach(database, ["from the old release"])

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from blether.consent import is_imitable
from blether.consent.snapshot import Directives
from blether.directives import (
    Alias,
    Block,
    Configured,
    Hidden,
    Ignore,
    Imitable,
    Joined,
    Kicked,
    Left,
    LineCount,
    NotLearning,
    OptOut,
    Parted,
    PendingErasure,
    Quiet,
    Redirect,
    Setting,
)
from blether.errors import StoreError
from blether.message import Message, Speaker
from blether.store import directives, reading, speakers, upgrade
from blether.store.brains import verify
from blether.store.database import Database
from blether.store.learning import ERASED, KNOWN, OPTED_OUT, checksums_since
from blether.store.tables import metadata
from tests.store.workers import next_release
from tests.support.chat import ListLink
from tests.support.databases import PLACE, contents, stored_texts, teach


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


def thaw(folder, name, more=""):
    path = folder / "brain.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name(name).read_text("utf-8") + more)
    return path


def test_a_database_of_the_first_format_still_works(tmp_path):
    path = thaw(tmp_path, "first_format.sql")
    lines = [
        Message(Speaker("ann"), "The cat sat.", time=1700000000),
        Message(Speaker("bob"), "Café, 日本語 :)", clock=61),
        Message(Speaker("Ann", "ann"), "pats the cat", action=True, time=1700000120),
    ]
    with Database(str(path)) as database:
        assert verify(database).faults == []
        with database.reading() as connection:
            assert [m._replace(id=None, reply_to=None) for m, _ in reading.messages(connection, PLACE.brain)] == lines
            assert checksums_since(connection) == {1: 2**40}
        unwanted = [Message(Speaker("bob"), "erased line", time=1700000060), Message(Speaker("zoe"), "leave me out")]
        assert teach(database, lines + unwanted).skipped == {KNOWN: 3, ERASED: 1, OPTED_OUT: 1}


def test_a_database_of_the_second_format_keeps_every_line_and_directive(tmp_path):
    with Database(str(thaw(tmp_path, "second_format.sql"))) as database:
        assert verify(database).faults == []
        assert stored_texts(database) == ["an old line of dee", "the cat sat", "the dog ran", "cy said this"]
        assert teach(database, ["a secret thing"], nick="hal").skipped == {ERASED: 1}
        with database.writing() as connection:
            found = directives.load(connection)
            directives.change(connection, remove=found)
            assert directives.load(connection) == []  # The migration wrote each row exactly as the store does.
    now, brains = 1_800_000_000, (("#chat", "local/#chat"), ("#other", "local/#other"))
    assert set(found) == {
        Configured("local", "/srv/blether/config.yaml", "local", "127.0.0.1", 6697, "", "blether", brains),
        Imitable("local", "ann", "ann"),
        Imitable("local", "bob", stay=3),
        Hidden("local", "cy", now),
        PendingErasure("local", "dee", now),
        OptOut("local", "dee"),
        OptOut("local", "eve", "eve"),
        OptOut("local", "frank"),
        Alias("local", "zzz", "frank"),
        OptOut("local", "gus", by_operator=True),
        *(LineCount("local", nick, int(nick == "dee")) for nick in ("dee", "eve", "frank", "zzz", "gus")),
        Block("local", "cafe", channel="#chat"),
        Ignore("local", "troll", "troll", channel="#chat"),
        Setting("local", "max_words", 12, channel="#chat"),
        NotLearning("local", channel="#other"),
        Quiet("local", now, now + 3600, channel="#other"),
        Parted("local", channel="#other"),
        Joined("local", "#Locked", "sesame", channel="#locked"),
        Kicked("local", "blether", channel="#locked"),
        Left("local", channel="#gone"),
        Redirect("local", "#new", channel="#old"),
        Joined("local", "#new", channel="#new"),
        # The network "maybe" was on hold as a possible rename of "local".
        OptOut("maybe", "ivy", by_operator=True),
        OptOut("local", "ivy", by_operator=True),
        LineCount("maybe", "ivy", 0),
    }


@pytest.mark.parametrize("accounts", [False, True])
def test_a_bare_nicks_consent_to_imitation_survives_on_a_network_without_accounts(tmp_path, accounts):
    more = "INSERT INTO marks VALUES ('local', '', 'imitable', 'bob', '');"
    more += "" if accounts else "UPDATE speakers SET account = ''"
    with Database(str(thaw(tmp_path, "first_format.sql", more))) as database, database.reading() as connection:
        current = Directives(directives.load(connection))
        everybody = speakers.with_nicks(connection, "local", ["ann", "bob"])
    imitable = [each.nick for each in everybody if is_imitable(current, each, ListLink(accounts))]
    assert imitable == ([] if accounts else ["bob"])


def test_directives_are_converted_on_either_database(database, location):
    with database.writing() as connection:
        metadata.drop_all(connection)
        connection.exec_driver_sql(f"DROP TABLE {upgrade.VERSION_TABLE}")
        upgrade.run_migrations(connection, "0002")
        connection.exec_driver_sql("INSERT INTO speakers VALUES (4, 'net', 'Bob', 'bob', '', 0, 0)")
        rows = "('net', '', 'imitable', 'bob', ''), ('net', '', 'forgotten', 'zoë', '50')"
        connection.exec_driver_sql(f"INSERT INTO directives VALUES {rows}")
    with Database(location) as upgraded, upgraded.reading() as connection:
        assert set(directives.load(connection)) == {Imitable("net", "bob", stay=-4), Hidden("net", "zoë", 50, True)}


def test_no_migration_imports_the_bots_own_code():
    sources = [path.read_text() for path in Path(__file__).parents[2].glob("migrations/versions/0*.py")]
    assert len(sources) == len(upgrade.FORMATS)
    assert not re.search(r"(?m)^\s*(from|import) (blether|bot|\.)", "".join(sources))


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

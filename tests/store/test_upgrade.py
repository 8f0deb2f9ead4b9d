import re
import sqlite3
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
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
    Unrelated,
)
from blether.errors import StoreError
from blether.message import Message, Speaker
from blether.store import directives, forgetting, reading, speakers, upgrade
from blether.store.brains import verify
from blether.store.database import Database
from blether.store.learning import ERASED, KNOWN, OPTED_OUT, checksums_since
from blether.store.tables import metadata
from tests.store import workers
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


def test_a_database_of_the_third_format_keeps_every_line_and_directive(tmp_path):
    with Database(str(thaw(tmp_path, "third_format.sql"))) as database:
        assert verify(database).faults == []
        assert stored_texts(database) == ["an old line of dee", "the cat sat", "the dog ran"]
        assert teach(database, ["a secret thing"], nick="hal").skipped == {ERASED: 1}
        with database.writing() as connection:
            assert [each.kind for each in forgetting.list_erasures(connection)] == ["forgetme", "forget phrase"]
            found = directives.load(connection)
            directives.change(connection, remove=found)
            assert directives.load(connection) == []  # Each row is still exactly as the store would write it.
    now, brains = 1_800_000_000, (("#chat", "local/#chat"), ("#other", "local/#other"))
    assert set(found) == {
        Configured("local", "/srv/blether/config.yaml", "local", "127.0.0.1", 6697, "", "blether", brains),
        Imitable("local", "ann", "ann"),
        Hidden("local", "cy", now),
        PendingErasure("local", "dee", now),
        OptOut("local", "dee"),
        OptOut("local", "eve", "eve"),
        OptOut("local", "frank"),
        Alias("local", "zzz", "frank"),
        OptOut("local", "gus", by_operator=True),
        *(LineCount("local", nick, int(nick in ("dee", "eve"))) for nick in ("dee", "eve", "frank", "zzz", "gus")),
        Block("local", "cafe", channel="#chat"),
        Ignore("local", "troll", "troll", channel="#chat"),
        Setting("local", "max_words", 12, channel="#chat"),
        NotLearning("local", channel="#chat"),
        Quiet("local", now, now + 3600, channel="#chat"),
        Parted("local", channel="#other"),
        Joined("local", "#Locked", "sesame", channel="#locked"),
        Kicked("local", "blether", channel="#locked"),
        Left("local", channel="#gone"),
        Redirect("local", "#new", channel="#old"),
        Unrelated("other"),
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
    database.close()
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
    database.close()
    install(monkeypatch, next_release(tmp_path, "op.execute('SELECT * FROM nowhere')"))
    with pytest.raises(StoreError, match="nowhere"):
        Database(location)
    monkeypatch.undo()
    with Database(location) as reopened, reopened.reading() as connection:
        assert not inspect(connection).has_table("later")
        assert contents(reopened) == before


def test_after_an_upgrade_the_older_release_writes_no_more(database, location, tmp_path, monkeypatch):
    database.close()
    install(monkeypatch, next_release(tmp_path, "pass"))
    with Database(location) as upgraded:
        assert teach(upgraded, ["from the new release"]).learned
    monkeypatch.undo()
    with pytest.raises(StoreError, match="upgraded by a newer release"):
        teach(database, ["from the old release"])


def test_a_database_is_not_upgraded_under_an_older_bot(location, tmp_path, monkeypatch):
    with workers.running(workers.learn, location, "ann") as (process, reports):
        reports.recv()
        install(monkeypatch, next_release(tmp_path, "pass"))
        with pytest.raises(StoreError, match="stop every bot of the older release"):
            Database(location)
        assert process.is_alive()
    with Database(location) as upgraded:
        assert teach(upgraded, ["from the new release"]).learned


def test_an_upgrade_waits_for_a_program_that_is_about_to_close(database, location, tmp_path, monkeypatch):
    install(monkeypatch, next_release(tmp_path, "pass"))
    threading.Timer(0.3, database.close).start()
    with Database(location) as upgraded:
        assert not upgraded.is_older


def test_bots_of_a_new_release_can_start_together(database, location, tmp_path):
    database.close()
    release, start = next_release(tmp_path, "pass"), workers.processes.Event()
    with ExitStack() as stack:
        bots = [stack.enter_context(workers.running(workers.migrate, location, release, start))[0] for _ in range(3)]
        start.set()
        for bot in bots:
            bot.join()
        assert [bot.exitcode for bot in bots] == [0] * 3


def test_a_role_that_cannot_write_does_not_hold_up_an_upgrade(postgresql, tmp_path, monkeypatch):
    url = postgresql.new_database()
    with Database(url) as database, database.writing() as connection:
        connection.exec_driver_sql("CREATE ROLE monitor LOGIN")
    install(monkeypatch, next_release(tmp_path, "pass"))
    with psycopg.connect(url, user="monitor"), Database(url) as upgraded:
        assert not upgraded.is_older

"""What the commands do to a database of an older format."""

import sqlite3
from contextlib import closing

import psycopg
import pytest

from blether.store import upgrade
from blether.store.database import Database
from blether.store.tables import metadata
from tests.store.test_upgrade import thaw


def connect(location):
    return closing((psycopg if "://" in location else sqlite3).connect(location))


def stored_format(location):
    with connect(location) as connection:
        return connection.execute(f"SELECT * FROM {upgrade.VERSION_TABLE}").fetchone()[0]


@pytest.fixture
def older(blether, location):
    blether.configure(top={"database": location})
    with Database(location) as database:
        blether("backup", "copy.db")
        with database.writing() as connection:
            metadata.drop_all(connection)
            connection.exec_driver_sql(f"DROP TABLE {upgrade.VERSION_TABLE}")
            upgrade.run_migrations(connection, "0002")
    return location


@pytest.mark.parametrize("command", ["check", "health"])
def test_check_and_health_upgrade_nothing(blether, older, command):
    blether(command)
    assert stored_format(older) == "0002"


@pytest.mark.parametrize("name", ["first", "second", "third"])
@pytest.mark.parametrize("command", [["check"], ["health"], ["export", "--from", "brain.db"]])
def test_a_file_that_is_only_read_keeps_every_byte(blether, name, command):
    before = (path := thaw(blether.folder, f"{name}_format.sql")).read_bytes()
    assert blether.attempt(*command).stderr == ""
    assert path.read_bytes() == before


def test_a_command_upgrades_only_once_the_older_bot_has_stopped(blether, older):
    with connect(older) as idle_bot:
        idle_bot.execute("SELECT * FROM state").fetchall()
        idle_bot.commit()
        for command in (["stats"], ["run"]):
            assert "stop every bot" in blether.refusal(*command)
        blether("check")
        blether("health")
    assert stored_format(older) == "0002"
    blether("verify")
    assert stored_format(older) == upgrade.FORMATS[-1]

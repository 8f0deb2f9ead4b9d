import sys

import pytest

from blether.cli import main
from blether.store.database import Database
from tests.support.databases import model, teach, write_config


@pytest.fixture
def blether(location, tmp_path, monkeypatch, capsys):
    """Runs a command beside a config, and gives its exit status, output and errors."""
    write_config(tmp_path, location)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["blether", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_verify_fails_until_a_rebuild(blether, database):
    teach(database, ["the cat sat"])
    sound = (0, f"{database.name} is sound: 1 lines, 4 words, 4 bigrams.\n", "")
    assert blether("verify") == sound
    with database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM bigrams WHERE position = 1")
    status, _, errors = blether("verify")
    assert status == 1 and "3 stored, 4 due" in errors and "--rebuild" in errors
    assert blether("verify", "--rebuild") == sound


def test_a_backup_is_restored_with_move(blether, database, new_location):
    teach(database, ["the cat sat"])
    assert blether("backup", "copy.db")[0] == 0
    status, _, errors = blether("backup", "copy.db")
    assert status == 1 and "never overwrites" in errors
    destination = new_location()
    assert blether("move", "--from", "copy.db", destination)[0] == 0
    with Database(destination) as restored:
        assert model(restored) == model(database)


def test_a_backup_that_cannot_be_written_names_the_cause(blether, database):
    assert blether("backup", "config.yaml/copy.db") == (
        1,
        "",
        "blether: cannot write config.yaml/copy.db: Not a directory\n",
    )


def test_move_shows_no_password(blether, database, postgresql):
    teach(database, ["the cat sat"])
    url = postgresql.new_database().replace("blether@", "blether:hunter2@")
    moved, again = blether("move", url), blether("move", url)
    assert moved[0] == 0 and again[0] == 1 and "not empty" in again[2]
    assert "hunter2" not in repr([moved, again])
    with Database(url) as new:
        assert model(new) == model(database)


@pytest.mark.parametrize("location", ["brain.db"])
@pytest.mark.parametrize("typo", ["postgresql:/blether:hunter2@127.0.0.1/x", "dbname=x password=hunter2", ""])
def test_a_mistyped_url_does_not_become_a_file(blether, database, tmp_path, typo):
    before = set(tmp_path.iterdir())
    status, _, errors = blether("move", typo)
    assert status == 2 and "hunter2" not in errors
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("command", [["verify"], ["backup", "copy.db"], ["move", "new.db"]])
def test_a_database_that_is_not_there_is_not_taken_for_an_empty_one(blether, tmp_path, command):
    status, _, errors = blether(*command)
    assert status == 1 and "there is no blether database" in errors
    assert [file.name for file in tmp_path.iterdir()] == ["config.yaml"]

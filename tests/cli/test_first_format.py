"""Consent and backups from 0.1.0, in which zoe has opted out and has no lines, and an operator erased one of bob's."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from blether.message import Speaker
from blether.store.database import Database
from tests.support.chat import Chat

FIRST_FORMAT = Path(__file__).parents[1] / "store/first_format.sql"
BOB, ZOE = Speaker("bob", mask="bob!b@host"), Speaker("zoe", "zoe", mask="zoe!z@host")


def write(path, more=""):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(FIRST_FORMAT.read_text("utf-8") + more)
    return path


@contextmanager
def chatting(blether, **options):
    with Database(str(blether.folder / "brain.db")) as database, closing(Chat(database, **options)) as chat:
        yield chat


def test_an_opt_out_that_either_may_have_made_needs_both_to_lift_it(blether):
    write(blether.folder / "brain.db", "INSERT INTO marks VALUES ('local', '', 'opt-out', 'bob', '')")
    with chatting(blether) as chat:
        assert "My operator" in chat.ask(BOB, "!optin")
    assert "Their own still holds" in blether("directives", "--lift", "opt-out", "bob")
    assert "only they" in blether.refusal("directives", "--lift", "opt-out", "bob")
    with chatting(blether) as chat:
        chat.say(BOB, "not yet")
        assert "opted in" in chat.ask(BOB, "!optin")
        chat.say(BOB, "now gladly")
        assert "now gladly" in chat.stored() and "not yet" not in chat.stored()


def test_one_that_shows_no_sign_of_an_operator_is_the_persons_alone(blether):
    write(blether.folder / "brain.db")
    assert "only they" in blether.refusal("directives", "--lift", "opt-out", "zoe")
    with chatting(blether) as chat:
        assert "opted in" in chat.ask(ZOE._replace(account=None), "!optin")


def test_what_people_erased_before_the_upgrade_never_comes_back(blether):
    write(blether.folder / "brain.db")
    with chatting(blether, accounts=True) as chat:
        assert "opted in" in chat.ask(ZOE, "!optin")
        chat.say(ZOE, "back again")
        chat.stored()
    log = "2023-11-14 22:15:00 <zoe> long erased\n2023-11-14 22:16:00 <ann> never heard\n"
    blether("import", blether.write("old.log", log))
    assert blether.stored()[-2:] == ["back again", "never heard"]


@pytest.mark.parametrize("command", [["export"], ["move", "restored.db"]])
def test_reading_a_backup_leaves_it_fit_for_its_release(blether, command):
    backup = write(blether.folder / "old.db")
    before = backup.read_bytes()
    output = blether(*command, "--from", "old.db")
    assert "The cat sat." in output or "3 lines and all else from" in output
    assert backup.read_bytes() == before

"""Restoring a whole backup undoes nothing that people have asked for since."""

import json
from contextlib import closing

import pytest

from blether.store.database import Database
from tests.chat.test_network_events import deletion, happen
from tests.support.chat import OP, Chat, person

ANN, BOB = person("ann", "ann"), person("bob", "bob")
FOX, OWL = "the red fox runs", "a grey owl sleeps"


@pytest.fixture
def chat(blether, location):
    blether.configure(top={"database": location})
    with Database(location) as database, closing(Chat(database, accounts=True)) as chat:
        yield chat


def back_up(blether, chat):
    chat.stored()
    blether("backup", "copy.db")


def restore(blether, chat):
    chat.stored()
    summary = blether("move", "--from", "copy.db", "restored.db")
    blether.configure(top={"database": "restored.db"})
    return summary


def test_consent_to_imitation_stays_withdrawn(blether, chat):
    for speaker in (ANN._replace(nick="annie"), BOB):
        chat.say(speaker, "!imitation on")
    back_up(blether, chat)
    chat.say(ANN, "!imitation off")
    summary = restore(blether, chat)
    assert [each["name"] for each in json.loads(blether("directives", "--json", "imitable"))] == ["bob"]
    assert "1 withdrawal" in summary


def test_a_deleted_line_is_no_forgetme_by_its_author(blether, chat):
    chat.say(ANN, FOX, OWL)
    chat.stored()
    export = blether("export")
    chat.say(OP, "!forget phrase fox")
    back_up(blether, chat)
    happen(chat, deletion(chat, ANN, OWL))
    assert "erased 1 line again" in restore(blether, chat)
    blether("import", "--restore", "1", "-", stdin=export)
    blether("import", "-", stdin=export)
    assert blether.stored() == [FOX]
    assert [each["kind"] for each in json.loads(blether("erasures", "--json"))] == ["forget phrase", "erased again"]


def test_a_forgetme_still_covers_the_lines_that_the_backup_lacks(blether, chat):
    chat.say(ANN, FOX)
    chat.say(BOB, "otters hold hands")
    chat.stored()
    export = blether("export")
    chat.say(OP, "!forget phrase fox")
    back_up(blether, chat)
    chat.say(ANN, OWL)
    chat.stored()
    export += blether("export")
    for command in ("!forgetme", "!forgetme confirm", "!optin"):
        chat.say(ANN, command)
    restore(blether, chat)
    blether.attempt("import", "--restore", "1", "-", stdin=export)
    blether("import", "-", stdin=export)
    assert set(blether.stored()) == {"otters hold hands"}


@pytest.mark.parametrize("earlier", [[], [OWL]])
def test_a_later_erasure_holds_in_a_backup_that_had_none(blether, chat, earlier):
    chat.say(BOB, *earlier)
    back_up(blether, chat)
    chat.say(ANN, FOX)
    chat.stored()
    export = blether("export")
    happen(chat, deletion(chat, ANN, FOX))
    restore(blether, chat)
    blether("import", "-", stdin=export)
    assert blether.stored() == earlier


def test_a_forgetme_holds_though_the_network_was_renamed_since(blether, chat):
    chat.say(ANN, FOX)
    chat.say(BOB, OWL)
    back_up(blether, chat)
    chat.say(ANN, "!forgetme", "!forgetme confirm")
    chat.stored()
    blether("rename", "--network", "local", "home")
    blether("move", "--from", "copy.db", "restored.db")
    blether.configure(top={"database": "restored.db"}, name="home")
    assert blether.stored() == [OWL]

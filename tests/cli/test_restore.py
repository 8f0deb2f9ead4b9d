"""Restoring a whole backup undoes nothing that people have asked for since."""

import json
from contextlib import closing

import pytest

from blether.store.database import Database
from tests.chat.test_network_events import deletion, happen
from tests.support.chat import OP, Chat, person
from tests.support.databases import file_bytes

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
    restore(blether, chat)
    assert [each["name"] for each in json.loads(blether("directives", "--json", "imitable"))] == ["bob"]


def test_a_deleted_line_is_no_forgetme_by_its_author(blether, chat):
    chat.say(ANN, FOX, OWL)
    chat.stored()
    export = blether("export")
    chat.say(OP, "!forget phrase fox")
    back_up(blether, chat)
    happen(chat, deletion(chat, ANN, OWL))
    assert "Copied 0 lines" in restore(blether, chat)
    blether("import", "--restore", "1", "-", stdin=export)
    blether("import", "-", stdin=export)
    assert blether.stored() == [FOX]
    assert [each["kind"] for each in json.loads(blether("erasures", "--json"))] == ["forget phrase", "moderation"]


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


def test_directives_and_erasures_are_the_newer_ones(blether, chat):
    chat.say(ANN, FOX, "the safe opens with xyzzy", "!optout")
    chat.say(person("cy"), OWL)
    chat.leave(person("cy"))
    chat.say(person("cy"), "!forgetme", "!forgetme confirm")
    chat.say(OP, "!block lifted")
    back_up(blether, chat)
    chat.say(ANN, "!optin")
    chat.say(OP, "!unblock lifted", "!block goose", "!ignore troll", "!learning off")
    chat.stored()
    blether("forget", "--phrase", "xyzzy", "--yes")
    blether("directives", "--lift", "erasure", "cy")
    newer = blether("directives", "--json"), blether("erasures", "--json")
    restore(blether, chat)
    assert (blether("directives", "--json"), blether("erasures", "--json")) == newer
    assert b"xyzzy" not in file_bytes(blether.folder / "restored.db")
    assert "is sound: 2 lines" in blether("verify")


LOG = f"2020-01-01 12:00:00 <ann> {FOX}\n2020-01-01 12:01:00 <bob> {OWL}\n"


@pytest.fixture
def backed_up(blether):
    blether("import", blether.write("a.log", LOG))
    blether("forget", "--nick", "zoe", "--opt-out", "--yes")
    blether("backup", "copy.db")
    return blether


def test_restore_replaces_the_database_and_keeps_the_old_file(backed_up):
    backed_up("import", "-", stdin="12:02 <cy> a later line\n")
    backed_up("forget", "--phrase", "fox", "--yes")
    backed_up("directives", "--lift", "opt-out", "zoe")
    summary = backed_up("restore", "copy.db")
    assert backed_up.stored() == [OWL]
    assert "zoe" not in backed_up("directives")
    [old] = backed_up.folder.glob("brain-replaced-*")
    assert old.name in summary and backed_up.stored("--from", old) == [OWL, "a later line"]
    assert (backed_up.folder / "brain.db").stat().st_mode & 0o777 == 0o600
    assert b"fox" not in file_bytes(backed_up.folder / "brain.db")
    backed_up("import", "--restore", "1", "a.log")
    assert backed_up.stored() == [OWL, FOX]


def test_a_dropped_brain_comes_back_without_a_lifted_opt_out(backed_up):
    backed_up("directives", "--lift", "opt-out", "zoe")
    backed_up("brains", "--drop", "local/#chat", "--yes")
    backed_up("restore", "copy.db")
    assert backed_up.stored() == [FOX, OWL]
    assert "zoe" not in backed_up("directives")


def test_a_forget_that_was_mended_before_the_backup_is_not_repeated(backed_up):
    backed_up("forget", "--phrase", "fox", "--yes")
    backed_up("import", "--restore", "1", "a.log")
    backed_up("backup", "mended.db")
    backed_up("restore", "mended.db")
    assert backed_up.stored() == [OWL, FOX]


@pytest.mark.parametrize(("merged", "left"), [(False, [FOX, OWL]), (True, [OWL])])
def test_a_forget_reaches_another_brain_only_if_that_was_merged_in(blether, merged, left):
    blether.configure(channels=["#chat", "#other"])
    for channel in ("#chat", "#other"):
        blether("import", "--channel", channel, blether.write("a.log", LOG))
    blether("backup", "copy.db")
    if merged:
        blether("brains", "--merge", "local/#other", "local/#chat", "--yes")
    blether("forget", "--phrase", "fox", "--channel", "#chat", "--yes")
    blether("restore", "copy.db")
    assert blether.stored("--channel", "#chat") == [OWL]
    assert blether.stored("--channel", "#other") == left


def test_a_database_that_was_begun_afresh_lifts_nothing(backed_up):
    backed_up("forget", "--phrase", "owl", "--yes")
    backed_up("backup", "last.db")
    (backed_up.folder / "brain.db").unlink()
    backed_up("import", "a.log")
    for nick in ("xavier", "yan", "ann"):
        backed_up("forget", "--nick", nick, "--opt-out", "--yes")
    backed_up("restore", "last.db")
    assert {each["name"] for each in json.loads(backed_up("directives", "--json", "opt-out"))} >= {"zoe", "yan"}
    backed_up("import", "a.log")
    assert backed_up.stored() == []
    assert [each["kind"] for each in json.loads(backed_up("erasures", "--json"))] == ["forget phrase", "forget nick"]


def test_a_database_that_cannot_be_read_is_replaced_with_a_warning(backed_up):
    backed_up.write("brain.db", "wreckage " * 1000)
    assert "are not in it" in backed_up.attempt("restore", "copy.db").stderr
    assert backed_up.stored() == [FOX, OWL]
    assert "zoe" in backed_up("directives")


def test_nothing_is_replaced_while_in_use_or_by_a_file_that_is_no_backup(backed_up):
    with Database(str(backed_up.folder / "brain.db")):
        assert "stop the bot" in backed_up.refusal("restore", "copy.db")
    assert "not a database" in backed_up.refusal("restore", backed_up.write("notes.txt", "words " * 1000))
    assert sorted(path.name for path in backed_up.folder.glob("*r*.*")) == ["brain.db"]


def test_with_no_file_to_replace_restore_names_the_command_to_use(backed_up):
    backed_up.configure(top={"database": "postgresql://blether@db.invalid/blether"})
    assert "move --from" in backed_up.refusal("restore", "copy.db")

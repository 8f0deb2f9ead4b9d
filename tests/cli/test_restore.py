"""Restoring a whole backup lifts nothing that either database holds, and stores no forgotten line again."""

import json
import sqlite3
import tempfile
from contextlib import closing

import pytest
from click.testing import CliRunner
from sqlalchemy import Engine, event

from blether import cli
from blether.directives import Block, Configured, Joined, Left, OptOut, Setting
from blether.errors import StoreError
from blether.store import directives
from blether.store.database import Database
from blether.store.sqlite import WriteLock
from tests.chat.test_network_events import deletion, happen
from tests.store import workers
from tests.store.test_upgrade import thaw
from tests.support.chat import OP, Chat, person
from tests.support.databases import file_bytes
from tests.support.program import free_port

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


def listed(blether):
    return {(each["kind"], each["name"]) for each in json.loads(blether("directives", "--json"))}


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


def test_directives_and_erasures_of_both_databases_hold(blether, chat):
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
    later, erasures = listed(blether), blether("erasures", "--json")
    assert "in force again" in restore(blether, chat)
    assert listed(blether) == later | {("opt-out", "account:ann"), ("block", "lifted"), ("erasure", "cy")}
    assert blether("erasures", "--json") == erasures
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
    summary = backed_up("restore", "copy.db")
    assert backed_up.stored() == [OWL]
    [old] = backed_up.folder.glob("brain-replaced-*")
    assert old.name in summary and backed_up.stored("--from", old) == [OWL, "a later line"]
    assert (backed_up.folder / "brain.db").stat().st_mode & 0o777 == 0o600
    assert b"fox" not in file_bytes(backed_up.folder / "brain.db")
    backed_up("import", "--restore", "1", "a.log")
    assert backed_up.stored() == [OWL, FOX]


def test_a_dropped_brain_comes_back(backed_up):
    backed_up("brains", "--drop", "local/#chat", "--yes")
    backed_up("restore", "copy.db")
    assert backed_up.stored() == [FOX, OWL]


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


def test_a_new_database_that_looks_like_a_later_one_lifts_nothing(blether, new_location):
    def change(location, *added):
        with Database(location) as database, database.writing() as connection:
            directives.change(connection, add=added)

    here, gone = {"network": "local", "channel": "#chat"}, {"network": "local", "channel": "#gone"}
    both = [OptOut("local", "zoe"), Block(phrase="goose", **here), Setting(name="min_words", value=2, **here)]
    later = [Block(phrase="swan", **here), Setting(name="max_words", value=9, **here), Left(**gone)]
    blether.configure(top={"database": (lost := new_location())})
    blether("import", blether.write("a.log", LOG))
    change(lost, *both, Setting(name="max_words", value=20, **here), Joined(name="#gone", **gone))
    blether("backup", "copy.db")
    blether.configure(top={"database": (fresh := new_location())})
    blether("import", "a.log")
    blether("brains", "--drop", "local/#chat", "--yes")
    blether("import", "a.log")
    for each in later:
        change(fresh, each)
    blether("move", "--from", "copy.db", restored := new_location())
    with Database(restored) as database, database.reading() as connection:
        assert {each for each in directives.load(connection) if not isinstance(each, Configured)} == {*both, *later}


@pytest.mark.parametrize("removal", [["imports", "--undo", "1"], ["brains", "--drop", "local/#chat"]])
@pytest.mark.parametrize("how", ["forgetme", "forgetme and optin", "operator"])
def test_lines_that_were_away_during_a_forget_do_not_come_back(blether, chat, removal, how):
    blether("import", blether.write("a.log", LOG))
    back_up(blether, chat)
    blether(*removal, "--yes")
    if how == "operator":
        blether("forget", "--nick", "ann", "--opt-out", "--yes")
    else:
        chat.say(ANN._replace(nick="annie"), "!forgetme", "!forgetme confirm")
    if "optin" in how:
        assert "opted in" in chat.ask(ANN, "!optin")
    assert "Copied 1 lines" in restore(blether, chat)
    assert b"fox" not in file_bytes(blether.folder / "restored.db")


def test_lines_that_an_opt_out_only_hides_are_kept(blether, chat):
    for text in (FOX, "!forgetme", "!forgetme confirm", "!optin", OWL):
        chat.say(ANN, text)
    back_up(blether, chat)
    chat.say(ANN, "!optout")
    restore(blether, chat)
    assert blether.stored() == [OWL]


def test_a_forgetme_from_before_the_backup_does_not_reach_later_lines(blether, chat):
    for text in (FOX, "!forgetme", "!forgetme confirm", "!optin", OWL):
        chat.say(ANN, text)
    back_up(blether, chat)
    blether("brains", "--drop", "local/#chat", "--yes")
    restore(blether, chat)
    assert blether.stored() == [OWL]


def test_a_forget_after_an_older_backup_was_restored_holds_in_a_newer_backup(backed_up):
    backed_up("import", "-", stdin="12:02 <cy> a later line\n")
    backed_up("backup", "newer.db")
    backed_up("restore", "copy.db")
    backed_up("forget", "--nick", "cy", "--opt-out", "--yes")
    assert "Restored 2 lines" in backed_up("restore", "newer.db")


def test_a_newer_backup_brings_its_opt_outs_and_renames_to_an_older_one(backed_up):
    backed_up("forget", "--nick", "ann", "--opt-out", "--yes")
    backed_up("rename", "--network", "local", "home")
    backed_up("backup", "newer.db")
    (backed_up.folder / "copy.db").replace(backed_up.folder / "brain.db")
    for nick in ("bob", "w", "x", "y", "z"):
        backed_up("forget", "--nick", nick, "--opt-out", "--yes")
    assert "Restored 0 lines" in backed_up("restore", "newer.db")
    found = json.loads(backed_up("directives", "--json", "opt-out"))
    assert {(each["network"], each["name"]) for each in found} >= {("home", "ann"), ("home", "bob")}


def test_a_rename_that_was_taken_back_leaves_one_name_in_use(backed_up):
    backed_up("rename", "--network", "local", "home")
    backed_up("backup", "renamed.db")
    backed_up("rename", "--network", "home", "local")
    before = backed_up("directives")
    backed_up("restore", "renamed.db")
    assert backed_up.stored() == [FOX, OWL] and backed_up("directives") == before


def test_restoring_twice_lists_each_erasure_once(backed_up):
    backed_up("forget", "--phrase", "owl", "--yes")
    backed_up("backup", "last.db")
    (backed_up.folder / "brain.db").unlink()
    backed_up("import", "a.log")
    backed_up("forget", "--nick", "ann", "--yes")
    for _ in range(2):
        backed_up("restore", "last.db")
    assert [each["kind"] for each in json.loads(backed_up("erasures", "--json"))] == ["forget phrase", "forget nick"]


def test_a_full_temporary_folder_stops_the_restore_and_is_named(backed_up, monkeypatch):
    def leave_no_room(connection):
        if connection.engine.url.database.startswith(tempfile.tempdir):
            connection.connection.execute("PRAGMA max_page_count = 1")

    (backed_up.folder / "brain.db").unlink()
    before = (path := thaw(backed_up.folder, "first_format.sql")).read_bytes()
    (small := backed_up.folder / "small").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(small))
    monkeypatch.chdir(backed_up.folder)
    event.listen(Engine, "engine_connect", leave_no_room)
    try:
        result = CliRunner().invoke(cli.blether, ["restore", "copy.db"])
    finally:
        event.remove(Engine, "engine_connect", leave_no_room)
    assert f"in {small}, " in str(result.exception) and "is full" in str(result.exception)
    assert path.read_bytes() == before


def test_only_a_lost_database_is_passed_over(backed_up):
    with Database(str(backed_up.folder / "brain.db")) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE blether_version SET version_num = '9999'")
    assert "newer release" in backed_up.refusal("restore", "copy.db")
    backed_up.write("config.yaml", "networks: 3")
    assert "networks" in backed_up.refusal("move", "--from", "copy.db", "new.db")
    backed_up.configure(top={"database": f"postgresql://blether@127.0.0.1:{free_port()}/blether"})
    assert "are not in it" in backed_up.attempt("move", "--from", "copy.db", "new.db").stderr
    assert backed_up.stored("--from", "new.db") == [FOX, OWL]


@pytest.mark.parametrize("command", [["stats"], ["restore", "copy.db"]])
def test_what_a_killed_restore_leaves_is_deleted_but_not_while_it_runs(backed_up, monkeypatch, command):
    (temporary := backed_up.folder / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    (mine := backed_up.folder / "restore-notes.partial").mkdir()
    (backed_up.folder / "old").mkdir()
    backup = thaw(backed_up.folder / "old", "first_format.sql")
    with workers.running(workers.restore_halfway, backed_up.folder, backup, str(temporary)):
        backed_up("stats")
        assert len([*backed_up.folder.glob("restore-*.partial/partial"), *temporary.iterdir()]) == 2
    backed_up(*command)
    assert [*backed_up.folder.glob("restore-*"), *temporary.iterdir()] == [mine]


def test_opt_outs_are_kept_from_a_database_whose_lines_are_damaged(backed_up):
    backed_up("imports", "--undo", "1", "--yes")
    backed_up("forget", "--nick", "ann", "--opt-out", "--yes")
    with closing(sqlite3.connect(path := backed_up.folder / "brain.db")) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'speakers'")
        [(size,)] = connection.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"?" * size)
    assert backed_up.attempt("restore", "copy.db").stderr == ""
    assert backed_up.stored() == [OWL]


def test_a_rewrite_that_finds_no_room_names_both_folders(backed_up, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setenv("SQLITE_TMPDIR", "/small")
    with Database(str(backed_up.folder / "brain.db")) as database:
        monkeypatch.setattr(WriteLock, "insist", fail)
        with pytest.raises(StoreError, match="beside it and in /small"):
            database.rewrite()

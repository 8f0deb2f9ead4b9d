import json
import os
import pty
import subprocess
from contextlib import closing

import pytest

from blether.admin.listing import history
from blether.brain import Brain
from blether.store import forgetting
from blether.store.database import Database
from tests.support.chat import ANN, OP, Chat
from tests.support.databases import contents, forget, teach
from tests.support.program import COMMAND

FOX, OWL, CAT = "the red fox runs", "a grey owl and a fox", "one cat sleeps"
LOG = f"[12:31] <ann> {FOX}\n[12:32] <bob> {OWL}\n[12:33] <bob> {CAT}\n"


@pytest.fixture
def imported(blether, location):
    blether.configure(top={"database": location})
    blether("import", blether.write("a.log", LOG))
    return blether


def test_a_wrong_forget_is_mended_from_a_log_on_purpose(imported):
    imported("forget", "--phrase", "fox", "--yes")
    imported("forget", "--phrase", "cat", "--yes")
    summary = imported("import", "a.log")
    assert "erased" in summary and "--restore" in summary and "already known" not in summary
    assert imported.stored() == []
    more = imported.write("b.log", LOG + "[12:40] <bob> never imported\n")
    preview = imported("import", "--restore", "1", "--preview", more).splitlines()
    assert [json.loads(line)["skipped"] for line in preview] == [None, None, "erased", "not of that erasure"]
    for _ in range(2):
        imported("import", "--restore", "1", more)
        assert imported.stored() == [FOX, OWL]
    assert "no erasure 9" in imported.refusal("import", "--restore", "9", more)


def test_it_is_mended_from_a_backup_too(imported):
    imported("backup", "copy.db")
    imported("forget", "--nick", "bob", "--yes")
    imported("import", "--restore", "1", "-", stdin=imported("export", "--from", "copy.db"))
    assert imported.stored() == [FOX, OWL, CAT]


@pytest.mark.parametrize("operator_first", [False, True])
def test_what_people_erased_never_comes_back(blether, location, operator_first):
    blether.configure(top={"database": location})
    ann = ANN._replace(account="ann")
    with Database(location) as database, closing(Chat(database, accounts=True)) as chat:
        chat.say(ann, FOX)
        chat.say(OP, OWL)
        chat.stored()
        export = blether("export")
        if operator_first:
            chat.say(OP, "!forget phrase fox")
        for command in ("!forgetme", "!forgetme confirm", "!optin"):
            chat.say(ann, command)
    if operator_first:
        blether("import", "--restore", "1", "-", stdin=export)
    else:
        assert "never come back" in blether.refusal("import", "--restore", "1", "-", stdin=export)
    blether("import", "-", stdin=export)
    assert blether.stored() == [OWL]
    blether.configure(top={"database": location}, channels=["#elsewhere"])
    blether("import", "-", stdin=export)
    assert blether.stored() == [OWL]


def test_every_erasure_is_recorded_without_its_text(imported, location):
    with Database(location) as database, closing(Chat(database, retention="1d")) as chat:
        chat.say(ANN, *(f"zanzibar number {n}" for n in range(25)))
        chat.say(OP, "!forget phrase zanzibar")
        chat.say(OP, "!forget confirm")
        imported("forget", "--nick", "ann", "--yes")
        imported("imports", "--undo", "1", "--yes")
        for text in ("soon too old", "as is this"):
            chat.say(ANN, text)
            chat.stored()
            chat.now += 2 * 86400
            chat.expire()
        assert "zanzibar" not in str(contents(database))
    found = json.loads(imported("erasures", "--json"))
    assert [(each["kind"], each["via"], each["lines"]) for each in found] == [
        ("forget phrase", "local", 25),
        ("forget nick", "command line", 1),
        ("undo import", "command line", 2),
        ("retention", None, 2),
    ]
    assert (found[0]["who"], found[0]["brains"]) == ("op", ["local/#chat"])


@pytest.mark.parametrize(
    ("conditions", "kind"),
    [
        ("--network local --last 1h", "forget last"),
        ("--nick ann --last 1h --all-brains", "forget nick"),
        ("--nick ann --phrase fox", "forget phrase"),
    ],
)
def test_a_forget_is_recorded_under_its_narrowest_condition(blether, conditions, kind):
    with Brain(blether.folder / "brain.db") as brain:
        brain.learn(FOX, nick="ann")
    blether("forget", *conditions.split(), "--yes")
    assert [each["kind"] for each in json.loads(blether("erasures", "--json"))] == [kind]


def test_an_erasure_in_several_transactions_is_one_record(database, monkeypatch):
    monkeypatch.setattr(forgetting, "_LINES_A_TRANSACTION", 2)
    teach(database, [f"line {number}" for number in range(5)])
    forget(database, for_good=True)
    assert [each.lines for each in history(database)] == [5]


@pytest.mark.parametrize(("answer", "left"), [("n", 3), ("y", 0)])
def test_on_a_terminal_an_undo_asks_first(blether, answer, left):
    blether("import", "-", stdin=LOG)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    asked = subprocess.run([COMMAND, "imports", "--undo", "1"], cwd=blether.folder, stdin=terminal, capture_output=True)
    os.close(keyboard), os.close(terminal)
    assert b"Erase the 3 lines" in asked.stderr
    assert len(blether.stored()) == left


@pytest.mark.parametrize(
    "command",
    ["imports --undo 1", "forget --phrase fox", "brains --drop local/#chat", "brains --merge local/#chat other"],
)
def test_with_no_terminal_nothing_is_erased_without_yes(blether, command):
    blether("import", "-", stdin=LOG)
    assert "give --yes" in blether.refusal(*command.split(), stdin="y\n")
    assert blether.stored() == [FOX, OWL, CAT]


@pytest.mark.parametrize("span", ["6m", "6 m", "1y6m", "1.5m"])
def test_a_retention_that_may_mean_months_is_refused(blether, span):
    blether.configure(retention=span)
    assert "minutes or months" in blether.refusal("check")


@pytest.mark.parametrize("span", ["6mo", "90min", "1h30m"])
def test_a_plain_retention_is_not(blether, span):
    blether.configure(retention=span)
    assert "valid" in blether("check")


def test_a_restore_brings_back_no_opt_out_that_was_lifted(imported):
    imported("forget", "--nick", "zoe", "--opt-out", "--yes")
    imported("backup", "copy.db")
    imported("directives", "--lift", "opt-out", "zoe")
    imported("forget", "--nick", "bob", "--yes")
    imported("import", "--restore", "1", "-", stdin=imported("export", "--from", "copy.db"))
    assert imported.stored() == [FOX, OWL, CAT]
    assert "zoe" not in imported("directives")


def test_a_backup_from_before_a_rename_names_its_brains(imported):
    imported("backup", "copy.db")
    imported.configure(channels=["#new"])
    assert "there are: local/#chat" in imported.refusal("export", "--from", "copy.db")
    assert imported.stored("--from", "copy.db", "--brain", "local/#chat") == [FOX, OWL, CAT]


def test_an_exported_opt_out_is_taken_over_after_an_earlier_opt_in(imported):
    line = json.loads(imported("export").splitlines()[0])
    carried = (["hidden", "zoe", "1700000000"], ["opt-out", "zoe", ""])  # as a long list is spread over lines
    imported("import", "-", stdin="\n".join(json.dumps(line | {"opt_outs": [each]}) for each in carried))
    assert "zoe" in imported("directives", "opt-out")


def test_an_unknown_brain_is_told_how_to_come_about(imported):
    assert "speaks_from" in imported.refusal("import", "--brain", "novels", "a.log")

import json

import pytest

from blether import Brain
from blether.admin import brains
from blether.message import Message, Speaker
from blether.store import reading
from blether.store.brains import verify
from blether.store.database import Database
from blether.store.duplicates import Deduplicator
from blether.store.forgetting import Cause, ErasureKind
from blether.store.learning import Part, learn
from blether.store.sources import Place, Source
from tests.support.databases import PLACE, contents, file_bytes, forget, model, teach

OTHER = Place("local/#other", "local", "#other")
LOG = "2014-03-01 12:31:00 <ann> the zanzibar fox runs\n2015-04-02 12:32:00 <bob> a grey owl sits\n"


def listing(blether):
    return {each.pop("brain"): each for each in json.loads(blether("brains", "--json"))}


def test_a_merge_is_as_if_one_brain_had_learned_it_all(new_location):
    with Database(new_location()) as merged, Database(new_location()) as single:
        teach(merged, ["the cat sat", "in both", "wrong line"], place=OTHER)
        teach(merged, ["the dog sat", "in both"])
        forget(merged, for_good=True, phrase="wrong")
        assert brains.merge(merged, OTHER.brain, PLACE.brain) == 1
        teach(single, ["the cat sat", "in both", "the dog sat"])
        assert model(merged) == model(single)
        assert teach(merged, ["wrong line"]).skipped == {"erased": 1}


@pytest.mark.parametrize("page", [1, 100])
def test_a_merge_keeps_who_answered_whom(database, monkeypatch, page):
    monkeypatch.setattr("blether.store.brains._COPIES_A_STEP", page)

    def said(number, text, **more):
        return Message(Speaker("ann"), text, time=1_700_000_000 + number, id=number, **more)

    teach(database, [said(1, "question"), said(2, "answer")])
    other = [said(1, "question", to_bot=True), said(2, "answer", reply_to=1), said(3, "thanks", reply_to=2)]
    with database.writing() as connection:
        learn(connection, Source(OTHER, False, "", 0, "run"), [Part(Deduplicator(), other)])
    brains.merge(database, OTHER.brain, PLACE.brain)
    with database.reading() as connection:
        lines = {message.id: message for message, _ in reading.messages(connection, PLACE.brain)}
    assert [(m.text, m.reply_to and lines[m.reply_to].text, m.to_bot) for m in lines.values()] == [
        ("question", None, True),
        ("answer", "question", False),
        ("thanks", "answer", False),
    ]


def test_a_drop_leaves_other_brains_whole_and_its_own_text_nowhere(database):
    teach(database, ["the cat sat"])
    before = model(database)
    teach(database, ["the zanzibar cat", "a secret"], "zoe", OTHER)
    forget(database, for_good=True, phrase="secret")
    assert brains.drop(database, OTHER.brain, Cause(ErasureKind.DROP)) == 1
    assert model(database) == before and not verify(database).faults
    assert b"zanzibar" not in (file_bytes(database.path) if database.path else str(contents(database)).encode())
    assert teach(database, ["a secret"], "zoe", OTHER).skipped == {"erased": 1}


def test_a_brain_that_the_config_has_dropped_is_listed_and_can_be_used(blether):
    blether("import", "-", stdin=LOG)
    blether.configure(name="new", host="irc.example.org", channels=["#new"], speaks_from=["book"])
    found = listing(blether)
    assert found["local/#chat"] == {
        "lines": 2, "words": 8, "first": "2014-03-01", "last": "2015-04-02", "in_use": False,
        "channels": ["local/#chat"], "also_spoken_in": [],
    }  # fmt: skip
    assert (found["book"]["lines"], found["book"]["also_spoken_in"]) == (0, ["new/#new"])
    assert len(blether.stored("--brain", "local/#chat")) == 2


def test_a_source_is_imported_by_name_and_escapes_retention(blether):
    blether.configure(speaks_from=["archive"], retention="30d")
    blether("import", "--brain", "archive", "-", stdin=LOG)
    assert "fox" in blether("say", "fox")
    assert blether.stored() == []
    with Brain(blether.folder / "brain.db") as library:
        assert library.stats().lines == 2
    assert "would erase 2 lines" in blether.refusal("brains", "--merge", "archive", "local/#chat", "--yes")


def test_merging_and_dropping_ask_first(blether):
    blether("import", "-", stdin=LOG)
    assert "a new brain" in blether.refusal("brains", "--merge", "local/#chat", "old")
    assert "there are: local/#chat" in blether.refusal("brains", "--drop", "local/#caht", "--yes")
    blether("brains", "--merge", "local/#chat", "old", "--yes")
    assert "--yes" in blether.refusal("brains", "--drop", "old")
    assert {name: each["lines"] for name, each in listing(blether).items()} == {"local/#chat": 0, "old": 2}
    blether("brains", "--drop", "old", "--yes")
    assert list(listing(blether)) == ["local/#chat"]
    assert "drop brain" in blether("erasures")


def test_merging_and_dropping_take_the_names_that_channel_takes(blether):
    blether.configure(channels=["#chat", "#other"])
    blether("import", "--channel", "#chat", "-", stdin=LOG)
    assert "two different" in blether.refusal("brains", "--merge", "#chat", "local/#chat", "--yes")
    assert "no channel #otehr" in blether.refusal("brains", "--merge", "#chat", "#otehr", "--yes")
    assert "2 lines into local/#other" in blether("brains", "--merge", "#Chat", "#other", "--yes")
    assert "all of local/#other" in blether("brains", "--drop", "#other", "--yes")

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from sqlalchemy import event

from blether.errors import StoreError
from blether.message import Message, Speaker
from blether.store import directives, forgetting, speakers
from blether.store.database import Database
from blether.store.forgetting import Selection, choose, erase, scrub
from blether.store.sources import Place
from tests.support.databases import PLACE, cause, contents, file_bytes, forget, hear, model, stored_texts, teach

PLACES = [PLACE, Place(PLACE.brain, "local", "#games"), Place("far/#chat", "far", "#chat")]
PIECES = ["the", "The", "the,", "cat", "(cat)", "sat", ":)", "...", "café", "cafe\u0301", "日本語", "1", "it's", "ann:"]


def chatter(rng, count):
    for _ in range(count):
        speaker = Speaker(rng.choice(["ann", "Ann", "bob", f"guest{rng.randrange(99)}"]), rng.choice([None, "acc"]))
        text = " ".join(rng.choices([*PIECES, f"rare{rng.randrange(30)}"], k=rng.randint(1, 6)))
        yield Message(speaker, text, action=rng.random() < 0.2, time=rng.getrandbits(40))


def test_learning_a_and_b_and_forgetting_b_is_learning_only_a(new_location, monkeypatch):
    monkeypatch.setattr(forgetting, "_LINES_A_TRANSACTION", 7)
    rng = Random(5)
    with Database(new_location()) as both, Database(new_location()) as only_a:
        last = 0
        for _ in range(12):
            b = []
            for place in rng.choices(PLACES, k=3):
                messages, share = list(chatter(rng, rng.randint(1, 15))), rng.choice([0, 0.5, 0.5, 1])
                in_b = [rng.random() < share for _ in messages]
                rng.choice([teach, hear])(both, messages, place=place)
                teach(only_a, [message for message, out in zip(messages, in_b, strict=True) if not out], place=place)
                b += [number for number, out in enumerate(in_b, last + 1) if out]
                last += len(messages)
            rng.shuffle(b)
            assert erase(both, b, cause(rng.random() < 0.5)) == len(b)
            assert model(both) == model(only_a)
        assert model(both)["bigrams"]


def test_erased_text_and_its_speaker_are_in_no_table(database):
    teach(database, ["a quiet day"])
    teach(database, [Message(Speaker("Quentin", "quentin"), "a quiet Zanzibar day", time=5)])
    assert "zanzibar" in repr(contents(database))
    assert forget(database, for_good=True, phrase="zanzibar") == 1
    everything = repr(contents(database)).lower()
    assert "zanzibar" not in everything and "quentin" not in everything
    assert stored_texts(database) == ["a quiet day"]


def test_erasing_twice_harms_no_later_line(database):
    teach(database, ["old"])
    with database.reading() as connection:
        chosen = choose(connection, Selection())
    assert erase(database, chosen, cause(False)) == 1
    teach(database, ["new"])
    assert erase(database, chosen, cause(False)) == 0
    assert stored_texts(database) == ["new"]


def test_another_process_can_tell_that_something_was_erased(database, location):
    teach(database, ["one", "two"])
    with Database(location) as other:
        with other.reading() as connection:
            before = directives.revision(connection)
        forget(database, phrase="one")
        with other.reading() as connection:
            assert directives.revision(connection) > before
        assert stored_texts(other) == ["two"]


def test_a_selection_is_the_lines_that_meet_every_condition(database):
    ann, bob = Speaker("ann"), Speaker("bob")
    teach(database, [Message(ann, "my password=Hunter2!", time=100), Message(bob, "undated hunter22")])
    hear(database, [Message(bob, "Crème  brûlée", time=200)], place=PLACES[1])
    hear(database, [Message(ann, "creme brulee", time=300)], place=PLACES[2])
    with database.reading() as connection:
        bobs = [known.id for known in speakers.with_nicks(connection, "local", ["bob"])]
        for selection, lines in [
            (Selection(brain=PLACE.brain), [1, 2, 3]),
            (Selection(brain="unknown"), []),
            (Selection(channel=("local", "#chat")), [1, 2]),
            (Selection(speakers=bobs), [2, 3]),
            (Selection(speakers=[]), []),
            (Selection(lines=[]), []),
            (Selection(lines=[1, 3, 9], speakers=bobs), [3]),
            (Selection(source=1), [1, 2]),
            (Selection(live=True), [3, 4]),
            (Selection(phrase="hunter2"), [1]),
            (Selection(phrase="CREME brulee"), [3, 4]),
            (Selection(phrase="creme", speakers=bobs, channel=("local", "#games")), [3]),
            (Selection(phrase=" "), []),
            (Selection(since=200), [3, 4]),
            (Selection(before=200), [1, 2]),
        ]:
            assert choose(connection, selection) == lines, selection


@pytest.fixture
def secretive(tmp_path):
    """A file in which erased lines were spread over many pages."""
    with Database(str(tmp_path / "brain.db"), patience=0.2) as database:
        # Some builds of SQLite turn this on, which would hide most of what a scrub has to remove.
        event.listen(database._engine, "checkout", lambda raw, *_: raw.execute("PRAGMA secure_delete = OFF"))
        for batch in range(10):
            lines = [("quentin", f"zanzibar{n} x") if n % 9 else ("ann", f"kept {n}") for n in range(batch, 3000, 10)]
            teach(database, [Message(Speaker(nick), text) for nick, text in lines])
        with database.reading() as connection:
            (quentin,) = speakers.with_nicks(connection, "local", ["quentin"])
        forget(database, for_good=True, speakers=[quentin.id])
        assert b"zanzibar" in file_bytes(database.path)
        yield database


def test_a_scrub_takes_erased_text_out_of_the_file_and_its_log(secretive):
    before = model(secretive)
    with Database(str(secretive.path)):  # a running bot, which keeps the log from being deleted
        assert scrub(secretive)
        left = file_bytes(secretive.path)
    assert b"zanzibar" not in left and b"quentin" not in left and b"kept 9" in left
    assert model(secretive) == before
    assert not scrub(secretive)


def test_a_scrub_that_a_reader_holds_up_says_so_and_stays_due(secretive):
    with closing(sqlite3.connect(secretive.path)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM lines")
        with pytest.raises(StoreError, match="erased text is still in the file"):
            scrub(secretive)
    assert scrub(secretive)
    assert b"zanzibar" not in file_bytes(secretive.path)


def test_writers_go_on_while_a_scrub_waits_for_a_reader(secretive):
    with (
        Database(str(secretive.path)) as patient,
        Database(str(secretive.path), 10) as bot,
        ThreadPoolExecutor() as pool,
    ):
        with secretive.reading() as reader:
            directives.revision(reader)
            patient.rewrite()
            emptied = pool.submit(patient.empty_log)
            for number in range(20):
                teach(bot, [f"meanwhile {number}"])
            assert not emptied.done()
        assert emptied.result()


def test_a_line_erased_during_a_scrub_leaves_another_due(secretive, monkeypatch):
    def rewrite_and_erase():
        monkeypatch.undo()
        secretive.rewrite()
        forget(secretive, phrase="kept 9")

    monkeypatch.setattr(secretive, "rewrite", rewrite_and_erase)
    assert [scrub(secretive) for _ in range(3)] == [True, True, False]

"""Who answers whom: found, stored, forgotten, exported and upgraded."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from blether import Brain
from blether.markov.links import Linker
from blether.message import Message, Speaker
from blether.store.database import Database
from blether.store.reading import messages
from tests.support.chat import ANN, BOB, Chat
from tests.support.databases import PLACE, forget, model, teach

CROWD = [f"<{nick}> chatter from {nick}" for nick in ("cy", "di", "ed", "flo", "gus", "hal")]


def links(database, brain=PLACE.brain):
    with database.reading() as connection:
        stored = {message.id: message for message, _ in messages(connection, brain)}
    return [(stored[message.reply_to].text, message.text) for message in stored.values() if message.reply_to]


def imported(blether, lines):
    blether("import", blether.write("chat.log", "".join(f"{line}\n" for line in lines)))
    with Database(str(blether.folder / "brain.db")) as database:
        return [link for link in links(database) if "chatter" not in link[1]]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("ann: at dusk", "at dusk"), ("Ann, at dusk", "at dusk"), ("ann at dusk",) * 2, ("at dusk, ann!",) * 2],
)
def test_a_name_links_a_line_across_other_talk(blether, typed, stored):
    lines = [
        *CROWD,
        "<ann> when is the ferry?",
        "<ann> cy: not you",
        *CROWD[1:],
        f"<bob> {typed}",
        "<bob> ann: I think",
    ]
    assert imported(blether, lines) == [("chatter from cy", "not you"), ("when is the ferry?", stored)]


def test_whoever_was_named_answers_with_their_next_line(blether):
    lines = [*CROWD, "<bob> ann: tea?", *CROWD, "<ann> yes please", "<ann> and a biscuit"]
    assert imported(blether, lines) == [("tea?", "yes please")]


def test_turns_count_only_where_it_is_quiet(blether):
    lines = ["<ann> tea?", "<bob> yes please", *CROWD, "<ann> cake?", "<bob> my build is broken"]
    assert imported(blether, lines) == [("tea?", "yes please")]


def test_an_answer_to_a_line_that_is_not_learned_has_no_link(blether):
    assert imported(blether, ["<ann> hello", "<ann> my password is hunter2", "<bob> ann: change that"]) == []


def test_a_turn_after_a_long_silence_answers_nothing():
    linker = Linker()
    first, _ = linker.link(Message(Speaker("ann"), "anyone?", time=0))
    assert linker.link(Message(Speaker("bob"), "yes", time=30))[1] == first
    assert linker.link(Message(Speaker("ann"), "good morning", time=30_000))[1] is None


def test_live_links_cross_writes_and_skip_the_bot(database):
    with closing(Chat(database)) as chat:
        for speaker, text in ((ANN, "tea?"), (BOB, "yes please"), (ANN, "blether: and you?"), (BOB, "it is a bot")):
            chat.say(speaker, text)
            chat.stored()
    assert links(database) == [("tea?", "yes please")]
    with database.reading() as connection:
        assert [m.text for m, _ in messages(connection, PLACE.brain) if m.to_bot] == ["and you?"]


def test_a_reply_tag_outranks_the_turn(database):
    said = [("a", None, "tea?"), ("b", None, "cake?"), ("c", "a", "yes, tea"), ("d", "gone", "what?")]
    linker, lines = Linker(), []
    for nick, (own, parent, text) in zip("wwxy", said, strict=True):
        message = Message(Speaker(nick), text, id=own, reply_to=parent)
        lines.append(message._replace(reply_to=linker.link(message)[1]))
    teach(database, lines)
    assert links(database) == [("tea?", "yes, tea")]


@pytest.mark.parametrize("erased", [0, 1])
def test_a_link_goes_with_either_line(new_location, erased):
    lines = [Message(Speaker("ann"), "tea?", id=1), Message(Speaker("bob"), "yes", id=2, reply_to=1)]
    with Database(new_location()) as database, Database(new_location()) as never:
        teach(database, lines)
        forget(database, lines=[erased + 1])
        teach(never, [lines[1 - erased]])
        assert model(database) == model(never)


def test_an_answer_to_a_line_erased_meanwhile_has_no_link(database):
    with Brain(database, "local/#chat") as brain:
        brain.learn("tea?", nick="ann")
        brain.forget(nick="ann")
        brain.learn("yes please", nick="bob")
        assert [message.reply_to for message, _ in brain.messages()] == [None]


def test_importing_again_adds_links_to_stored_lines(database):
    lines = [Message(Speaker("ann"), "tea?", id=1), Message(Speaker("bob"), "yes", id=2, reply_to=1)]
    teach(database, [line._replace(reply_to=None) for line in lines])
    assert not teach(database, lines).learned
    assert links(database) == [("tea?", "yes")]


def test_an_upgrade_finds_the_links_that_order_and_speakers_show(tmp_path):
    with closing(sqlite3.connect(tmp_path / "brain.db")) as connection:
        connection.executescript(Path(__file__).with_name("first_format.sql").read_text("utf-8"))
    with Database(str(tmp_path / "brain.db")) as database:
        assert ("The cat sat.", "Café, 日本語 :)") in links(database)

import sqlite3
from contextlib import closing, contextmanager

import pytest

from blether.brain.buffer import flush
from blether.chat import chores, write_buffer
from blether.errors import StoreError
from blether.store.database import Database
from tests.support.chat import ANN, BOB, OP
from tests.support.databases import file_bytes


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(write_buffer, "_RETRY_SECONDS", 0.01)


@pytest.fixture
def patience():
    """Short, since the locks here are held until it runs out."""
    return 0.2


@contextmanager
def locked(chat):
    with closing(sqlite3.connect(chat.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_with_the_database_locked_it_talks_holds_lines_and_logs_once(chat, caplog):
    chat.say(ANN, "stored early")
    chat.stored()
    with locked(chat):
        assert chat.say(ANN, "held back", "!say") == ["stored early"]
        assert "did not go through" in chat.ask(OP, "!forget nick ann")
        assert "restart" in chat.ask(BOB, "!optout")
        assert "did not go through" in chat.say(BOB, "!forgetme", "!forgetme confirm", "opted out meanwhile")[-1]
    assert chat.stored() == ["stored early", "held back"]
    assert len([record for record in caplog.records if "locked" in record.message]) == 1


def test_the_backlog_is_bounded(chat, monkeypatch):
    monkeypatch.setattr(write_buffer, "MAX_BACKLOG", 5)
    with locked(chat):
        chat.say(ANN, *(f"line {n}" for n in range(8)))
    assert len(chat.stored()) == 5
    assert chat.buffer.skipped[write_buffer.BACKLOG_FULL] == 3


def test_a_full_disk_delays_lines(chat):
    with chat.database.connect() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")  # as many as it has
    chat.say(ANN, *(f"line {n} of a good many" for n in range(500)))
    assert not chat.run(chat.buffer.flush())
    assert "full" in chat.buffer.fault
    chat.database.close()  # new connections have no such limit
    assert len(chat.stored()) == 500


def test_it_catches_up_after_postgresql_restarts(start, postgresql):
    with Database(postgresql.new_database()) as database:
        chat = start(database)
        postgresql.stop()
        try:
            chat.say(ANN, "said in the dark")
            assert "did not go through" in chat.ask(BOB, "!say")
            assert not chat.run(chat.buffer.flush())
        finally:
            postgresql.start()
        assert chat.stored() == ["said in the dark"]


def test_two_bots_learn_a_line_once_and_see_each_others_changes(start, database):
    one, two = start(database), start(database)
    for chat in (one, two):
        chat.say(ANN, "otters hold hands")
        assert chat.stored() == ["otters hold hands"]
    two.ask(BOB, "!say otters")
    one.say(ANN, "!forgetme", "!forgetme confirm")
    two.say(ANN, "before the news has come")
    assert two.stored() == []
    assert two.bot.channels["#chat"].last_reply.text == ""


def test_old_lines_expire_and_leave_the_file(start):
    chat = start(retention="1d")
    chat.say(ANN, "yesterday's zeppelin")
    chat.now += 90_000
    chat.say(ANN, "today's news")
    chat.stored()
    chat.expire()
    chat.run(chores.try_scrubbing(chat.services))
    assert chat.stored() == ["today's news"]
    assert b"zeppelin" not in file_bytes(chat.database.path)


def test_a_batch_whose_commit_was_not_acknowledged_is_not_learned_twice(chat, monkeypatch):
    def lose_the_answer(*job):
        flush(*job)
        monkeypatch.setattr(write_buffer, "flush", flush)
        raise StoreError("the connection was lost")

    monkeypatch.setattr(write_buffer, "flush", lose_the_answer)
    chat.say(ANN, "once only")
    chat.run(chat.buffer.flush())
    assert chat.stored() == ["once only"]

"""What `App` connects: each test fails if its task or hook is left out."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random

from blether.app import App
from blether.chat import chores, write_buffer
from blether.config.loader import load
from tests.support.databases import file_bytes
from tests.support.program import eventually


@contextmanager
def running(blether, server, **settings):
    """The bot on a thread of this process, and a channel operator who has met it."""
    blether.configure(server.port, **settings)
    ann = server.user("ann")
    ann.join("#chat")
    config = load(blether.folder / "config.yaml")
    app, loop = App(config, lambda: config, Random(1), blether.folder / "config.yaml"), asyncio.new_event_loop()
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(loop.run_until_complete, app.run())
        try:
            ann.expect("^:blether!.* JOIN")
            yield app, ann
        finally:
            loop.call_soon_threadsafe(app.stop)
            done.result()
            loop.close()


def erase_a_zeppelin(ann):
    ann.say("#chat", "my zeppelin is leaking")
    ann.say("#chat", "!forget phrase zeppelin")
    assert "erased 1 line" in ann.hear("blether")


def in_the_file(blether):
    return b"zeppelin" in file_bytes(blether.folder / "brain.db")


def test_it_erases_lines_past_their_retention(blether, ngircd):
    blether("import", blether.write("old.log", "[2001-02-03 12:34:56] <old> lighthouses blink all night\n"))
    assert blether.stored()
    with running(blether, ngircd, retention="30d"):
        eventually(lambda: not blether.stored())


def test_it_scrubs_while_it_runs(blether, ngircd, monkeypatch):
    monkeypatch.setattr(chores, "SCRUB_SECONDS", 0.05)
    with running(blether, ngircd) as (_, ann):
        erase_a_zeppelin(ann)
        eventually(lambda: not in_the_file(blether))


def test_it_scrubs_when_it_stops(blether, ngircd, caplog):
    with running(blether, ngircd) as (_, ann):
        erase_a_zeppelin(ann)
        assert in_the_file(blether)
    assert "rewrote the database file" in caplog.text
    assert not in_the_file(blether)


def test_an_erasure_by_another_process_drops_the_topic(blether, ngircd):
    with running(blether, ngircd) as (app, ann):
        ann.say("#chat", "my zeppelin is leaking")
        eventually(blether.stored)
        channel = app.networks["local"].bot.channels["#chat"]
        assert channel.brain.conversation.topic
        blether("forget", "--nick", "ann", "--yes")
        eventually(lambda: not channel.brain.conversation.topic)


def test_a_flood_waits_in_the_socket_while_the_writer_is_busy(blether, ngircd, monkeypatch):
    free, waiting, keep_up = threading.Event(), threading.Event(), write_buffer.WriteBuffer.keep_up

    async def watched(buffer):
        waiting.set()
        await keep_up(buffer)
        waiting.clear()

    monkeypatch.setattr(write_buffer, "_BEHIND", 10)
    monkeypatch.setattr(write_buffer, "_STUCK_SECONDS", 600)
    monkeypatch.setattr(write_buffer.WriteBuffer, "keep_up", watched)
    with running(blether, ngircd) as (app, ann):
        buffer = app.services.buffer
        buffer.writer.submit(free.wait, 60)
        try:
            ann.send(*(f"PRIVMSG #chat :verse {number} {'la ' * 130}" for number in range(1000)))
            ann.sync()
            # Either it has stopped reading, or it has read everything.
            eventually(lambda: (buffer.backlog >= 20 and waiting.is_set()) or buffer.backlog == 1000)
            assert buffer.backlog < 1000
        finally:
            free.set()
        eventually(lambda: buffer.learned == 1000)

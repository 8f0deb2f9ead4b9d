"""Databases for tests. One that takes `database` or `location` runs on SQLite and on PostgreSQL."""

import json
import os
import shutil
import subprocess
import tempfile
import uuid
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import select

from blether.message import Message, Speaker
from blether.store import forgetting, tables
from blether.store.database import Database
from blether.store.duplicates import Deduplicator
from blether.store.forgetting import Cause, ErasureKind
from blether.store.learning import Part, learn
from blether.store.sources import Place, Source
from tests.support.program import free_port
from tests.support.servers import require

PLACE = Place("local/#chat", "local", "#chat")


class PostgreSQL:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._spare = []
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.port = free_port()
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=blether", "--encoding=UTF8", "--locale=C", "--no-sync")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self._folder / "log")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self, options=""):
        server, name = f"postgresql://blether@127.0.0.1:{self.port}", f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"

    @contextmanager
    def borrowed_database(self):
        """An empty database that is used again afterwards, since making and deleting one is slow."""
        url = self._spare.pop() if self._spare else self.new_database()
        yield url
        with psycopg.connect(url, autocommit=True) as connection:
            others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            connection.execute(f"SELECT pg_terminate_backend(pid) FROM {others}")
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        self._spare.append(url)


@pytest.fixture(scope="session")
def postgresql():
    program = require("pg_ctl", *Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(Path(program).parent, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def new_location(request, tmp_path):
    """Makes as many places for a database as a test needs, all of one kind."""
    if request.param == "sqlite":
        names = chain(["brain.db"], (f"brain{number}.db" for number in count(2)))
        yield lambda: str(tmp_path / next(names))
    else:
        server = request.getfixturevalue("postgresql")
        with ExitStack() as stack:
            yield lambda: stack.enter_context(server.borrowed_database())


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def database(location):
    with Database(location) as opened:
        yield opened


def teach(database, lines, nick="ann", place=PLACE):
    """Import lines, given as texts or as Messages, with no learning rules."""
    messages = [line if isinstance(line, Message) else Message(Speaker(nick), line) for line in lines]
    with database.writing() as connection:
        return learn(connection, Source(place, False, "test", 0, uuid.uuid4().hex), [Part(Deduplicator(), messages)])


def hear(database, messages, run="run", place=PLACE):
    """Learn Messages as one run of the bot does."""
    with database.writing() as connection:
        return learn(connection, Source(place, True, "", 0, run), [Part(Deduplicator(), messages)])


def cause(for_good):
    return Cause(ErasureKind.PHRASE if for_good else ErasureKind.UNDO)


def forget(database, for_good=False, **conditions):
    with database.reading() as connection:
        chosen = forgetting.choose(connection, forgetting.Selection(**conditions))
    return forgetting.erase(database, chosen, cause(for_good))


def contents(database):
    """Every row of every table."""
    with database.reading() as connection:
        return {
            name: sorted(map(tuple, connection.execute(select(table))), key=repr)
            for name, table in tables.metadata.tables.items()
        }


def stored_texts(database):
    with database.reading() as connection:
        return connection.scalars(select(tables.lines.c.text).order_by(tables.lines.c.id)).all()


def model(database):
    """All that a database has learned, without the ids, which depend on what was learned when."""
    rows = contents(database)
    brains = {number: name for number, name, _ in rows["brains"]}
    speakers = {number: tuple(speaker) for number, *speaker in rows["speakers"]}
    words = {number: (brains[brain], word) for number, brain, word, _ in rows["words"]}
    lines = {number: (brains[brain], speakers[who], *rest[:5]) for number, brain, who, _, *rest in rows["lines"]}
    links = [(lines[number], reply_to and lines[reply_to], to_bot) for number, *_, reply_to, to_bot in rows["lines"]]
    return {
        "speakers": Counter(speakers.values()),
        "lines": Counter(lines.values()),
        "links": Counter(links),
        "words": Counter((*words[number], uses) for number, _, _, uses in rows["words"]),
        "bigrams": Counter((words[a], words[b], lines[line], position) for a, b, line, position in rows["bigrams"]),
    }


def file_bytes(path):
    """An SQLite file and its side files, read by another process: closing them in this one would drop its locks."""
    return subprocess.run(
        ["cat", *Path(path).parent.glob(f"{Path(path).name}*")], capture_output=True, check=True
    ).stdout


def write_config(folder, location):
    """A config whose one channel is PLACE, for the commands that connect to no network."""
    network = {"name": "local", "host": "127.0.0.1", "nick": "blether", "owner": "alice", "channels": ["#chat"]}
    path = folder / "config.yaml"
    path.write_text(json.dumps({"database": location, "networks": [network]}))
    return path

"""Databases for tests. One that takes `database` or `location` runs on SQLite and on PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from bot.message import Message, Speaker
from bot.store.database import Database
from bot.store.duplicates import Sieve
from bot.store.learning import Part, learn
from bot.store.sources import Place, Source

PLACE = Place("local/#chat", "local", "#chat")


class PostgreSQL:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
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

    def new_database(self):
        server, name = f"postgresql://blether@127.0.0.1:{self.port}", f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgresql():
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    program = shutil.which("pg_ctl", path=os.pathsep.join(folders))
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(Path(program).parent, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "brain.db")
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def database(location):
    with Database(location) as opened:
        yield opened


def teach(database, lines, nick="ann", place=PLACE):
    """Import lines, given as texts or as Messages, with no learning rules."""
    messages = [line if isinstance(line, Message) else Message(Speaker(nick), line) for line in lines]
    with database.writing() as connection:
        return learn(connection, Source(place, False, "test", 0, uuid.uuid4().hex), [Part(Sieve(), messages)])

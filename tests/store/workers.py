"""Work for other processes. Each tells its pipe when it is ready, and what it has committed."""

import multiprocessing
import shutil
import signal
import tempfile
from contextlib import contextmanager
from importlib.resources import files
from itertools import count
from pathlib import Path

from blether import importer
from blether.cli import blether
from blether.message import Message, Speaker
from blether.store import forgetting, upgrade
from blether.store.database import Database
from blether.store.forgetting import Cause, ErasureKind
from tests.support.databases import hear

BATCH = 40

# Forked from a process that has no database open and has done the slow imports.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "alembic.command", "alembic.config", "blether.config.loader"])

_SECOND_FORMAT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{last}"

def upgrade():
    op.create_table("later", sa.Column("number", sa.Integer))
    op.execute("UPDATE words SET count = -count")
    {middle}
    op.execute("UPDATE words SET count = -count")
"""


@contextmanager
def running(work, *arguments):
    """A process at work, and the pipe that it reports to. It is killed at the end of the block."""
    reports, pipe = processes.Pipe(duplex=False)
    process = processes.Process(target=work, args=(pipe, *arguments))
    process.start()
    pipe.close()
    try:
        assert reports.recv() == "ready"
        yield process, reports
    finally:
        process.kill()
        process.join()


def reported(reports):
    """All that a process said before it ended."""
    found = []
    try:
        while True:
            found.append(reports.recv())
    except EOFError:
        return found


def batch(name, number):
    return [f"{name} said w{number % 7} and w{line} in {name}-{number}-{line}" for line in range(BATCH)]


def next_release(folder, middle):
    """What `upgrade` holds in a release with one more format, whose migration runs `middle` half-way."""
    migrations = Path(shutil.copytree(files("blether.migrations"), folder / "migrations"))
    (migrations / "versions/9999_later.py").write_text(_SECOND_FORMAT.format(last=upgrade.FORMATS[-1], middle=middle))
    return {"_MIGRATIONS": migrations, "FORMATS": [*upgrade.FORMATS, "9999"]}


def learn(pipe, location, name, batches=None, start=None):
    pipe.send("ready")
    if start:
        start.wait()
    with Database(location) as database:
        for number in range(batches) if batches else count():
            hear(database, [Message(Speaker(name), text, time=0) for text in batch(name, number)], name)
            pipe.send(number)


def forget(pipe, location, line_ids):
    with Database(location) as database:
        pipe.send("ready")
        for start in range(0, len(line_ids), BATCH):
            forgetting.erase(database, line_ids[start : start + BATCH], Cause(ErasureKind.PHRASE))
            pipe.send(line_ids[start : start + BATCH])
            forgetting.scrub(database)


def migrate(pipe, location, release, start=None):
    vars(upgrade).update(release)
    pipe.send("ready")
    if start:
        start.wait()
    Database(location).close()


def bring(pipe, config, log):
    importer._BATCH_LINES = 1000  # several transactions from a small log
    pipe.send("ready")
    blether(["import", "-c", str(config), str(log)], standalone_mode=False)


def restore_halfway(pipe, folder, backup, temporary):
    def hang(_):
        pipe.send("ready")
        signal.pause()

    tempfile.tempdir, forgetting.scrub = temporary, hang
    blether(["restore", "-c", str(folder / "config.yaml"), str(backup)])

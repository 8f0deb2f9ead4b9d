"""Standard input and output as a script may leave them: closed, endless or unread."""

import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner

from blether import cli
from blether.store.database import Database
from tests.support.databases import teach
from tests.support.program import COMMAND


@pytest.mark.parametrize("command", ["say --batch <&-", "chat <&-", "demo <&-", "import - <&-", "export >&-"])
def test_a_closed_stream_is_named(blether, command):
    result = subprocess.run(
        ["sh", "-c", f'"$0" {command}', COMMAND], cwd=blether.folder, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "put is closed" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("command", [("say", "--batch"), ("chat",)])
def test_a_huge_line_gets_one_answer(blether, command):
    assert len(blether(*command, stdin="word " * 2_000_000 + "\nanother").splitlines()) == 2


@contextmanager
def started(blether, *arguments):
    with subprocess.Popen([COMMAND, *arguments], cwd=blether.folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


@pytest.mark.parametrize(
    "arguments", [("export",), ("sample", "--json", "--count", str(10**15), "--max-words", "2000")]
)
def test_output_starts_at_once_and_a_stalled_pipe_holds_no_snapshot(blether, arguments):
    with Database(str(blether.folder / "brain.db")) as database:
        teach(database, [f"{'long' * 20} line {number}" for number in range(12_000)])
        with started(blether, *arguments) as output:
            assert "long" in output.read(200)
            teach(database, ["said meanwhile"])
            with closing(sqlite3.connect(database.path)) as connection:
                assert connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)


def test_an_export_of_many_pages_has_each_line_once(blether):
    texts = [f"line {number}" for number in range(12_000)]
    with Database(str(blether.folder / "brain.db")) as database:
        teach(database, texts)
    assert blether.stored() == texts


@pytest.mark.parametrize("count", [0, 1, 4001])
def test_walks_come_as_one_json_list(blether, count):
    with Database(str(blether.folder / "brain.db")) as database:
        teach(database, ['say "é"'])
    printed = blether("sample", "--json", "--count", str(count), "--max-words", "2000")
    assert printed == json.dumps(['say "é"'] * count, ensure_ascii=False, indent=2) + "\n"


def test_check_refuses_an_old_sqlite(blether, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 32, 3))
    result = CliRunner().invoke(cli.blether, ["check", "-c", str(blether.folder / "config.yaml")])
    assert "needs SQLite" in str(result.exception)

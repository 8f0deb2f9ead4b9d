"""The installed `blether` command, in a folder with a config."""

import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

COMMAND = Path(sys.executable).with_name("blether")
PATIENT = [sys.executable, "-P", Path(__file__).with_name("patience.py")]  # -P, or irc.py would hide the library

# Most of a short command's time goes on imports, so commands are forked from a server that has done those already.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["blether.cli", "blether.app", "blether.importer", "blether.config.loader", "sqlalchemy.dialects.sqlite",
     "sqlalchemy.dialects.postgresql", "psycopg", "pytest"]
)  # fmt: skip


def run_forked(arguments, folder, stdin):
    """Run the command in a process of its own, as `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(stdin, encoding="utf-8")
        process = _FORKS.Process(
            target=_main, args=(list(map(os.fsdecode, arguments)), folder, {**os.environ}, streams)
        )
        process.start()
        process.join(60)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, 60)
        output = (path.read_text(encoding="utf-8") for path in streams[1:])
        return subprocess.CompletedProcess(arguments, process.exitcode, *output)


def _main(arguments, folder, environment, streams):
    from blether.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    sys.stdin, sys.argv = os.fdopen(0, closefd=False), ["blether", *arguments]
    main()


def eventually(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Program:
    def __init__(self, folder, cleanup):
        self.folder, self.cleanup = folder, cleanup
        self.configure()

    def configure(self, port=6667, top=None, **settings):
        network = {"name": "local", "host": "127.0.0.1", "port": port, "tls": False, "channels": ["#chat"]}
        network |= {"send_interval": 0, "cooldown": 0, **settings}
        self.write("config.yaml", yaml.safe_dump({"networks": [network], **(top or {})}))

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def attempt(self, *arguments, stdin=""):
        if arguments[:1] == ("demo",):
            result = subprocess.run(
                [*PATIENT, *arguments], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", timeout=60
            )
        else:
            result = run_forked(arguments, self.folder, stdin)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def __call__(self, *arguments, stdin=""):
        """The output of a command that succeeds."""
        result = self.attempt(*arguments, stdin=stdin)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refusal(self, *arguments, stdin=""):
        result = self.attempt(*arguments, stdin=stdin)
        assert result.returncode != 0
        return result.stderr

    def stored(self, *arguments):
        return [json.loads(line)["text"] for line in self("export", *arguments).splitlines()]

    def start(self, *arguments):
        with (self.folder / "bot.log").open("a") as log:
            self.process = subprocess.Popen([*PATIENT, "run", *arguments], cwd=self.folder, stderr=log)
        self.cleanup.callback(self.process.wait)
        self.cleanup.callback(self.process.kill)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(30) == 0, self.log
        assert "Traceback" not in self.log and "bug" not in self.log, self.log

    @property
    def log(self):
        return (self.folder / "bot.log").read_text()


@pytest.fixture
def blether(tmp_path):
    with ExitStack() as cleanup:
        yield Program(tmp_path, cleanup)

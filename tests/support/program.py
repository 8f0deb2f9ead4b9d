"""The installed `blether` command, in a folder with a config."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

COMMAND = Path(sys.executable).with_name("blether")
PATIENT = [sys.executable, "-P", Path(__file__).with_name("patience.py")]  # -P, or irc.py would hide the library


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
        command = PATIENT if arguments[:1] == ("demo",) else [COMMAND]
        result = subprocess.run(
            [*command, *arguments], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", timeout=60
        )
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

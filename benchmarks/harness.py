"""Driving blether as its users do: as a whole process, and over a socket."""

import gzip
import json
import os
import queue
import re
import select
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

BLETHER = Path(sys.executable).with_name("blether")
BOTS = ["ubottu", "ubotu"]  # of the corpus that the published figures are for
_SAMPLE_SECONDS = 0.1  # reading the memory of a process slows it a little


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command, cwd=None) -> Run:
    with tempfile.TemporaryFile() as output:
        seconds, peak = _watch(command, cwd, output)
        output.seek(0)
        return Run(seconds, peak, output.read(10_000).decode(errors="replace"))


def _watch(command, cwd, output) -> tuple[float, float]:
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, stdout=output)
    peak = 0.0
    ended = os.pidfd_open(process.pid)
    while not select.select([ended], [], [], _SAMPLE_SECONDS)[0]:
        peak = max(peak, _family_memory(process.pid))
    os.close(ended)
    process.wait()
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - began, peak


def _family_memory(pid: int) -> float:
    """What a process and its children take now, with each page that they share counted once."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(memory(each, "Pss", "smaps_rollup") for each in (pid, *children))
    except (FileNotFoundError, ProcessLookupError):  # one has just ended
        return 0.0


def memory(pid: int, field: str = "VmRSS", file: str = "status") -> float:
    """In MB, from Linux's account of a process."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/{file}").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0.0


def percentiles(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"{cuts[49] * 1000:.1f} / {cuts[98] * 1000:.1f} ms"


def read_log(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", errors="replace") as file:
        return file.read().split("\n")


def speech(log: list[str]) -> list[tuple[str, str]]:
    """The nick and text of each `[12:34] <nick> text` line by a person."""
    matches = (re.match(r"\S+ <([^\s>]+)> (.*\S)", line) for line in log)
    return [(match[1], match[2]) for match in matches if match and match[1] not in BOTS]


def write_config(folder: Path, database: str, networks: list[dict], **top) -> None:
    quick = {"host": "127.0.0.1", "tls": False, "channels": ["#chat"], "send_interval": 0, "cooldown": 0}
    settings = {"database": database, "ignore": BOTS, "networks": [quick | network for network in networks], **top}
    (folder / "config.yaml").write_text(json.dumps(settings))


class Channel:
    """A running bot, for which this plays the server, so that no real server's time is measured."""

    def __init__(self, folder: Path, database: str, **settings) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            network = {"name": "local", "port": listener.getsockname()[1], "admins": ["*!*@admin"], "imitation": "open"}
            write_config(folder, database, [network], log_level="warning", **settings)
            self.started = time.perf_counter()
            self.process = subprocess.Popen([BLETHER, "run"], cwd=folder)
            listener.settimeout(30)
            self._socket = listener.accept()[0]
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._lines: queue.Queue[tuple[float, str]] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        self.expect("^USER ")
        self.send(":irc.test 001 blether :Welcome", ":irc.test 376 blether :End of MOTD")
        self.expect("^JOIN ")
        self.send(":blether!bot@home JOIN #chat")

    def __enter__(self):
        return self

    def __exit__(self, *_) -> None:
        self.process.terminate()
        self.process.wait()
        self._socket.close()

    def _read(self) -> None:
        for line in self._socket.makefile(encoding="utf-8"):
            self._lines.put((time.perf_counter(), line.rstrip()))

    def send(self, *lines: str) -> float:
        """Returns when they were sent."""
        data = "".join(f"{line}\r\n" for line in lines).encode()
        began = time.perf_counter()
        self._socket.sendall(data)
        return began

    def receive(self, seconds: float = 300) -> tuple[float, str]:
        return self._lines.get(timeout=seconds)

    def expect(self, pattern: str) -> tuple[float, str]:
        """The next line that matches, and when it came."""
        while not re.search(pattern, (entry := self.receive())[1]):
            pass
        return entry

    def ask(self, text: str, nick: str = "asker") -> float:
        """The seconds until it answers."""
        sent = self.send(privmsg(nick, text))
        return self.expect("^PRIVMSG ")[0] - sent


def privmsg(nick: str, text: str) -> str:
    return f":{nick}!user@{nick} PRIVMSG #chat :{text}"


def report(table: dict[str, dict[str, str]]) -> None:
    """Print columns of figures as one Markdown table."""
    print(f"| | {' | '.join(table)} |\n|{' --- |' * (len(table) + 1)}")
    for row in dict.fromkeys(row for column in table.values() for row in column):
        print(f"| {row} | {' | '.join(column.get(row, '') for column in table.values())} |")
    print(f"\n{os.cpu_count()} cores, Python {sys.version.split()[0]}")

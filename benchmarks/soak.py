"""Soak the bot on three real ngIRCd servers with 60 channels, and account for every line."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

from harness import BLETHER, memory, read_log, run, speech, write_config

sys.path.append(str(Path(__file__).parent.parent))
from tests.support.program import eventually, free_port
from tests.support.servers import Ngircd

NETWORKS = 3
CHANNELS = [f"#room{number}" for number in range(20)]
BURST = 100  # lines to one channel; each round sends one burst to every channel
RESTART_ROUNDS, FORGET_ROUNDS = 20, 5


class Soak:
    def __init__(self, stack: ExitStack, texts: list[str]) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.servers = [stack.enter_context(Ngircd()) for _ in range(NETWORKS)]
        self.port, self.texts, self.counts = free_port(), cycle(texts), Counter()
        networks = [
            {"name": f"net{number}", "port": server.port, "channels": CHANNELS, "admins": ["talker!*@127.0.0.1"]}
            for number, server in enumerate(self.servers)
        ]
        write_config(self.folder, "brain.db", networks, metrics={"port": self.port}, log_level="error")
        self.bot = stack.enter_context(subprocess.Popen([BLETHER, "run"], cwd=self.folder))
        stack.callback(self.bot.terminate)
        self.talkers = [self.seat(server, "talker") for server in self.servers]

    def seat(self, server, nick, channels=CHANNELS):
        user = server.user(nick)
        for channel in channels:
            user.meet("blether", channel, timeout=60)
        return user

    def say(self, user, channel, *texts) -> None:
        user.send("\r\n".join(f"PRIVMSG {channel} :{text}" for text in texts))
        self.counts["sent"] += len(texts)

    def chatter(self) -> list[str]:
        return [next(self.texts).encode()[:300].decode(errors="ignore") for _ in range(BURST)]

    def round(self, number: int) -> None:
        for channel in CHANNELS:
            for talker in self.talkers:
                self.say(talker, channel, *self.chatter())
        for talker in self.talkers:
            self.say(talker, CHANNELS[number % len(CHANNELS)], f"blether: {next(self.texts)[:100]}")
            talker.hear("blether", 60)
            talker.seen.clear()
            self.counts["replies"] += 1
        if number % FORGET_ROUNDS == 0:
            self.visit(number)
        if number % RESTART_ROUNDS == 0:
            self.restart(number % NETWORKS)

    def visit(self, number: int) -> None:
        """Somebody comes, talks and asks to be forgotten."""
        with self.seat(self.servers[number % NETWORKS], f"guest{number}", CHANNELS[:1]) as guest:
            self.say(guest, CHANNELS[0], *self.chatter(), "!forgetme", "!forgetme confirm")
            self.counts["erased"] += int(guest.expect(r"I have erased (\d+)", 60)[1])
            self.counts["forgets"] += 1

    def restart(self, index: int) -> None:
        self.servers[index].stop()
        self.servers[index].start()
        self.talkers[index] = self.seat(self.servers[index], "talker")
        self.counts["restarts"] += 1

    def metric(self, name: str) -> int:
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/metrics")
        page = connection.getresponse().read().decode()
        return round(sum(map(float, re.findall(rf"^blether_{name}\b\S*(?: [^\n]*\}})? (\S+)$", page, re.MULTILINE))))

    def stored(self) -> int:
        return int(re.search(r"([\d,]+) lines", run(BLETHER, "verify", cwd=self.folder).output)[1].replace(",", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a `[12:34] <nick> text` log, which may be gzipped")
    parser.add_argument("--lines", type=int, default=1_000_000)
    options = parser.parse_args()
    # Without the lines that would be commands to the bot, since its answers are counted.
    texts = [text for _, text in speech(read_log(options.log)) if text.isprintable() and text.strip()[0] != "!"]

    with ExitStack() as stack:
        soak, began, sizes, number = Soak(stack, texts), time.monotonic(), [], 0
        while soak.counts["sent"] < options.lines:
            soak.round(number := number + 1)
            sizes.append(round(memory(soak.bot.pid)))
        eventually(lambda: not soak.metric("backlog_lines"))
        time.sleep(1)
        counts = soak.counts
        counts.update(learned=soak.metric("lines_learned_total"), skipped=soak.metric("lines_skipped_total"))
        counts.update(stored=soak.stored(), seconds=round(time.monotonic() - began))
    print(json.dumps({**counts, "megabytes by tenth": sizes[len(sizes) // 10 :: max(1, len(sizes) // 10)]}, indent=2))
    if (
        counts["sent"] != counts["learned"] + counts["skipped"]
        or counts["stored"] != counts["learned"] - counts["erased"]
    ):
        raise SystemExit("some lines are not accounted for")


if __name__ == "__main__":
    main()

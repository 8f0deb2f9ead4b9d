"""Time replies that a language model steers, over a socket, and what else the bot does meanwhile. Linux only."""

import argparse
import tempfile
import time
from pathlib import Path

from harness import BLETHER, Channel, memory, percentiles, privmsg, read_log, report, run, write_config


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a chat log, which may be gzipped")
    parser.add_argument("prompts", type=Path, help="one prompt a line")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--lines", type=int, help="learn only this many of the log's first lines")
    parser.add_argument("--count", type=int, default=30, help="of the prompts")
    options = parser.parse_args()
    prompts = options.prompts.read_text("utf-8").splitlines()[: options.count]

    table = {}
    for model in options.models:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_config(folder, "brain.db", [{"name": "local"}])
            (folder / "chat.log").write_text("\n".join(read_log(options.log)[: options.lines]) + "\n", "utf-8")
            run(BLETHER, "import", "chat.log", cwd=folder)
            with Channel(folder, "brain.db", model=model) as channel:
                table[model] = measure(channel, prompts)
    report(table)


def measure(channel, prompts) -> dict[str, str]:
    channel.ask("!say")
    started, replies, pongs, commands = time.perf_counter() - channel.started, [], [], []
    for prompt in prompts:
        asked = channel.send(privmsg("asker", f"blether: {prompt}"))
        time.sleep(0.05)
        for waits, line, answer in ((pongs, "PING :now", "^PONG "), (commands, privmsg("other", "!stats"), "I know")):
            sent = channel.send(line)
            waits.append(channel.expect(answer)[0] - sent)
        replies.append(channel.expect("^PRIVMSG ")[0] - asked)
    return {
        "`run` to first reply": f"{started:.1f} s",
        "Reply, p50 / p99": percentiles(replies),
        "`PONG` meanwhile": percentiles(pongs),
        "`!stats` meanwhile": percentiles(commands),
        "Memory while running": f"{memory(channel.process.pid):.0f} MB",
        "Peak memory, while loading": f"{memory(channel.process.pid, 'VmHWM'):.0f} MB",
    }


if __name__ == "__main__":
    main()

"""Time blether beside markovify and cobe, in one run, through the command line and a socket. Linux only."""

import argparse
import json
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from grow import grow
from harness import BLETHER, Channel, memory, percentiles, privmsg, read_log, report, run, speech, write_config

RATE = 5000  # lines a second at which PONG is timed
COMMON = "the and to is it of a in you that"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a `[12:34] <nick> text` log, which may be gzipped")
    parser.add_argument("prompts", type=Path, help="one prompt a line")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has markovify and cobe")
    parser.add_argument("--postgresql", metavar="URL", help="a server on which databases may be made and dropped")
    parser.add_argument(
        "--sizes", nargs="+", choices=["small", "corpus", "large"], default=["small", "corpus", "large"]
    )
    options = parser.parse_args()
    said, prompts = speech(read_log(options.log)), options.prompts.read_text(encoding="utf-8").splitlines()

    table = {}
    with tempfile.TemporaryDirectory() as scratch:
        logs = {"corpus": options.log.resolve()}
        for size, lines in {"small": said[:500], "large": grow(said, 10)}.items():
            if size in options.sizes:
                logs[size] = Path(scratch, f"{size}.log")
                with logs[size].open("w", encoding="utf-8") as file:
                    file.writelines(f"[12:{n // 50 % 60:02}] <{nick}> {text}\n" for n, (nick, text) in enumerate(lines))
        for size in options.sizes:
            lines = said[:500] if size == "small" else said
            table[size] = measure(logs[size], "brain.db", lines, said, prompts)
            if size == "corpus" and options.peers:
                table |= measure_peers(options.peers, Path(scratch), said, prompts)
            if size != "small" and options.postgresql:
                with new_database(options.postgresql) as url:
                    table[f"{size}, PostgreSQL"] = measure(logs[size], url, lines, said, prompts)
    report(table)


@contextmanager
def new_database(server: str):
    import psycopg

    name = f"benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def measure(log, database, learned, said, prompts) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_config(folder, database, [{"name": "local"}])
        figures = command_line(folder, log, prompts) | chat(folder, database, learned, said, prompts)
    print(log.name, figures, file=sys.stderr)
    return figures


def command_line(folder, log, prompts) -> dict[str, str]:
    def blether(*arguments):
        return run(BLETHER, *arguments, cwd=folder)

    def typical(*arguments):
        return statistics.median(blether(*arguments).seconds for _ in range(5))

    imported = blether("import", log)
    stats = json.loads(blether("stats", "--json").output)
    walks = typical("sample", "--context", "2", "--count", "2001") - typical("sample", "--context", "2", "--count", "1")
    return {
        "Lines learned": f"{stats['lines']:,}",
        "Distinct words": f"{stats['words']:,}",
        "Learn and save": f"{imported.seconds:.2f} s",
        "Memory while learning": f"{imported.megabytes:.0f} MB",
        "On disk": f"{stats['database_bytes'] / 1e6:.1f} MB",
        "Plain walk": f"{walks / 2:.2f} ms",
        "Start to first reply": f"{typical('say', prompts[0]):.2f} s",
        "`--help`": f"{typical('--help') * 1000:.0f} ms",
        "`export`": f"{blether('export').seconds:.1f} s",
        "`backup`": f"{blether('backup', 'copy.db').seconds:.1f} s",
    }


def chat(folder, database, learned, said, prompts) -> dict[str, str]:
    talker = Counter(nick for nick, _ in learned).most_common(1)[0][0]
    long_prompt = " ".join(prompts).encode()[:400].decode(errors="ignore")
    with Channel(folder, database) as channel:
        channel.ask("!say")
        figures = {"`run` to first reply": f"{time.perf_counter() - channel.started:.2f} s"}
        figures["Reply, p50 / p99"] = percentiles([channel.ask(f"blether: {prompt}") for prompt in prompts])
        for name, text in {
            "Only common words": f"blether: {COMMON}",
            "A 400-byte prompt": f"blether: {long_prompt}",
            "`!imitate`, most talkative": f"!imitate {talker}",
            "`!next the`": "!next the",
            "`!stats`": "!stats",
        }.items():
            figures[name] = f"{statistics.median(channel.ask(text) for _ in range(5)) * 1000:.0f} ms"
        figures["Memory while running"] = resident(channel.process.pid)

        channel.ask(f"!forget nick {talker}", "admin")
        jobs = {
            "`!forget nick`, most talkative": ("admin", "!forget confirm"),
            "`!forget phrase`": ("admin", "!forget phrase thanks a million"),
        }
        waits = []
        for name, (nick, command) in jobs.items():
            seconds, others = beside_replies(channel, privmsg(nick, command), prompts)
            figures[name] = f"{seconds * 1000:.0f} ms"
            waits += others
        figures["Slowest reply meanwhile"] = f"{max(waits) * 1000:.0f} ms"

        fresh = (privmsg(f"new{n % 500}", f"{text} n{n % 9973}") for n, (_, text) in enumerate(cycle(said)))
        figures["Live learning"] = f"{learning_rate(channel, list(islice(fresh, 50_000))):,.0f} lines/s"
        figures[f"PONG at {RATE:,} lines/s, p50 / p99"] = percentiles(pongs(channel, fresh))
        figures["Memory after that"] = resident(channel.process.pid)
    return figures


def resident(pid) -> str:
    """With the part that is not mapped from files, such as libraries that other processes share."""
    return f"{memory(pid):.0f} MB ({memory(pid, 'RssAnon'):.0f} own)"


def beside_replies(channel, command, prompts) -> tuple[float, list[float]]:
    """How long an erasing command takes, and the replies that somebody else asks for meanwhile."""
    began, ended, waits = channel.send(command), None, []
    for prompt in cycle(prompts):
        asked = channel.send(privmsg("asker", f"blether: {prompt}"))
        while True:
            when, line = channel.expect("^PRIVMSG ")
            if ":asker: " in line or "ACTION" in line:
                break
            ended = when
        waits.append(when - asked)
        if ended:
            break
    return ended - began, waits


def learning_rate(channel, lines) -> float:
    """`!optin` is answered only once all that came before it is committed."""
    began = channel.send(*lines, privmsg("asker", "!optin"))
    return len(lines) / (channel.expect("opted in")[0] - began)


def pongs(channel, lines) -> list[float]:
    began, sent, waits = time.perf_counter(), {}, []
    for tick in range(500):
        time.sleep(max(0, began + tick / 50 - time.perf_counter()))
        channel.send(*islice(lines, RATE // 50), f"PING :{tick}")
        sent[tick] = began + tick / 50  # when it was due, in case the bot has made the socket wait
    while sent:
        when, line = channel.expect("^PONG ")
        waits.append(when - sent.pop(int(line.rpartition(":")[2])))
    return waits


def measure_peers(python, folder, said, prompts) -> dict[str, dict[str, str]]:
    texts = {"corpus": [text for _, text in said], "prompts": prompts, "first": prompts[:1]}
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    table = {}
    for peer in ("markovify", "cobe"):
        script, model = Path(__file__).with_name("peers.py"), folder / peer
        learned = run(python, script, f"{peer}_learn", model, folder / "corpus")
        replied = run(python, script, f"{peer}_reply", model, folder / "prompts")
        times = json.loads(replied.output)
        table[peer] = {
            "Learn and save": f"{learned.seconds:.2f} s",
            "Memory while learning": f"{learned.megabytes:.0f} MB",
            "On disk": f"{model.stat().st_size / 1e6:.1f} MB",
            "Plain walk": f"{statistics.median(times['walk']) * 1000:.2f} ms" if "walk" in times else "",
            "Start to first reply": f"{run(python, script, f'{peer}_reply', model, folder / 'first').seconds:.2f} s",
            "Reply, p50 / p99": percentiles(times["reply"]),
            "Memory while running": f"{replied.megabytes:.0f} MB",
        }
    return table


if __name__ == "__main__":
    main()

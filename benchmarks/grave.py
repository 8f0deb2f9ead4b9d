"""Count the messages that get a fixed reply, each judged alone, and time the filter."""

import argparse
import re
import time
from collections import defaultdict
from pathlib import Path

from harness import read_log, report

from blether.config.settings import Behaviour
from blether.filters.grave import fixed_reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="+", type=Path, help="chat logs, or messages: one a line, after any KIND and tab"
    )
    settings, figures = Behaviour(), {}
    fixed_reply("", settings)  # The first call reads the phrases.
    for path in parser.parse_args().files:
        for kind, messages in _messages(path).items():
            began = time.process_time()
            caught = sum(fixed_reply(message, settings) is not None for message in messages)
            figures[f"{path.name} {kind}".strip()] = {
                "Messages": f"{len(messages):,}",
                "Fixed replies": f"{caught / len(messages):.2%}",
                "µs each": f"{(time.process_time() - began) / len(messages) * 1e6:.0f}",
            }
    report(figures)


def _messages(path):
    if ".log" in path.suffixes:
        return {"": [match[1] for line in read_log(path) if (match := re.match(r"\[[^]]+\] <[^>]+> (.*)", line))]}
    by_kind = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        kind, _, message = line.rpartition("\t")
        by_kind[kind].append(message)
    return by_kind


if __name__ == "__main__":
    main()

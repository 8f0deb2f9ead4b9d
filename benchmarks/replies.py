"""Import a log, answer the messages of a file of pairs, and count what needs no labeller. blind.py does the rest."""

import argparse
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import BLETHER, read_log, report, write_config

SAYING = 6  # words; a reply that short may be one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a chat log, which may be gzipped")
    parser.add_argument("pairs", type=Path, help="a message from outside the log, a tab and its answer, on each line")
    parser.add_argument("replies", type=Path, help="where to write a reply for each")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()

    messages = "".join(line.partition("\t")[0] + "\n" for line in options.pairs.read_text("utf-8").splitlines())
    with tempfile.TemporaryDirectory() as folder:
        write_config(Path(folder), "brain.db", [{"name": "local"}])
        subprocess.run([BLETHER, "import", options.log.resolve()], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        said = subprocess.check_output(
            [BLETHER, "say", "--batch", "--seed", options.seed], cwd=folder, input=messages, encoding="utf-8"
        )
    options.replies.write_text(said, "utf-8")

    replies, log = said.splitlines(), "\n".join(map(_plain, read_log(options.log)))
    quoted = [reply for reply in replies if _plain(reply).strip() and _plain(reply) in log]
    counts = {
        "Unanswered": sum(reply.startswith("I can't think of") for reply in replies),
        "Three words or fewer": sum(len(reply.split()) <= 3 for reply in replies),
        "Questions": sum("?" in reply for reply in replies),
        "With the commonest opening": Counter(tuple(_plain(reply).split()[:3]) for reply in replies).most_common(1)[0][
            1
        ],
        "Found in the log": len(quoted),
        "Found in the log, and too long for a saying": sum(len(reply.split()) > SAYING for reply in quoted),
    }
    figures = {name: f"{count / len(replies):.1%}" for name, count in counts.items()}
    report({options.log.name: figures | {"Median words": str(statistics.median(len(r.split()) for r in replies))}})


def _plain(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])


if __name__ == "__main__":
    main()

"""Import a log, answer some messages, and count what needs no labeller. blind.py does the rest.

The rules on pairs and quotes are checked here against `blether export`, by code that shares only the tokenizer.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from harness import BLETHER, read_log, report, write_config

from blether.markov.tokens import is_unspaced, words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a chat log, which may be gzipped")
    parser.add_argument("messages", type=Path, help="one a line, from outside the log; what follows a tab is left out")
    parser.add_argument("replies", type=Path, help="where to write a reply for each")
    parser.add_argument("--lines", type=int, help="learn only this many of the log's first lines")
    parser.add_argument("--export", type=Path, help="where to write the learned lines, which blind.py needs")
    parser.add_argument("--model")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()

    messages = "".join(line.partition("\t")[0] + "\n" for line in options.messages.read_text("utf-8").splitlines())
    with tempfile.TemporaryDirectory() as folder:

        def blether(*arguments, **more):
            return subprocess.check_output([BLETHER, *arguments], cwd=folder, encoding="utf-8", **more)

        write_config(Path(folder), "brain.db", [{"name": "local"}], model=options.model)
        Path(folder, "chat.log").write_text("\n".join(read_log(options.log)[: options.lines]) + "\n", "utf-8")
        blether("import", "chat.log")
        said = blether("say", "--batch", "--seed", options.seed, input=messages)
        exported = blether("export")
    learned = [json.loads(line) for line in exported.split("\n") if line]
    options.replies.write_text(said, "utf-8")
    if options.export:
        options.export.write_text(exported, "utf-8")

    replies = [reply.removeprefix("* blether ") for reply in said.splitlines()]
    walks = [tuple(words(reply)) for reply in replies]
    pairs, quotes = _pairs_and_quotes(learned, walks)
    counts = {
        "Unanswered": sum(reply.startswith("I can't think of") for reply in replies),
        "With a pair that nobody said": sum(not pairs.issuperset(pairwise(walk)) for walk in walks),
        "Quoting one person": sum(not quotes.isdisjoint(_runs(walk)) for walk in walks),
        "Three words or fewer": sum(len(walk) <= 3 for walk in walks),
        "Questions": sum(bool(re.search("[?？]", reply)) for reply in replies),
        "With the commonest first two words": max(Counter(walk[:2] for walk in walks).values()),
    }
    figures = {name: f"{count / len(replies):.1%}" for name, count in counts.items()}
    report({options.log.name: figures | {"Median words": str(statistics.median(map(len, walks)))}})


def _runs(said):
    return (said[start:end] for start in range(len(said)) for end in range(start + 1, len(said) + 1))


def _pairs_and_quotes(learned, walks):
    """Every learned pair, and the replies' runs that are a sentence or a long run which only one person has said."""
    pairs, suspects, lines, wanted = set(), set(), [], {run for walk in walks for run in _runs(walk)}
    for line in (each for each in learned if "text" in each):
        said, (sentence, long) = tuple(words(line["text"])), (8, 13) if is_unspaced(line["text"]) else (4, 7)
        pairs.update(pairwise(said))
        lines.append((line["nick"], _spaced(said)))
        sentences = [said, *(tuple(words(part)) for part in re.split(r"(?<=[.!?]) |(?<=[。！？])", line["text"]))]
        runs = [said[start : start + long] for start in range(len(said) - long + 1)]
        suspects |= wanted.intersection([*runs, *(each for each in sentences if len(each) >= sentence)])
    spaced = {run: _spaced(run) for run in suspects}
    return pairs, {run for run in suspects if len({nick for nick, text in lines if spaced[run] in text}) == 1}


def _spaced(said):
    return " ".join(["", *said, ""])


if __name__ == "__main__":
    main()

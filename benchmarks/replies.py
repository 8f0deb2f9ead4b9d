"""Import a log, answer prompts with `blether say --batch`, and score the replies with judge.py."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import BLETHER, report, write_config

JUDGE = Path(__file__).with_name("judge.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a gzipped chat log")
    parser.add_argument("prompts", type=Path, help="one prompt a line, from outside the log")
    parser.add_argument("--judge", metavar="PYTHON", required=True, help="a Python that has torch and transformers")
    parser.add_argument("--seeds", metavar="N", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="where to leave each seed's replies, for reading")
    options = parser.parse_args()

    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_config(folder, "brain.db", [{"name": "local", "nick": "blether", "owner": "alice"}])
        subprocess.run([BLETHER, "import", options.log.resolve()], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        (options.keep or folder).mkdir(parents=True, exist_ok=True)
        for seed in options.seeds:
            replies = (options.keep or folder) / f"replies-{seed}.txt"
            with options.prompts.open() as asked, replies.open("w") as said:
                command = [BLETHER, "say", "--batch", "--seed", str(seed)]
                subprocess.run(command, cwd=folder, stdin=asked, stdout=said, check=True)
            verdict = subprocess.check_output([options.judge, JUDGE, options.log, options.prompts, replies])
            scores[f"seed {seed}"] = json.loads(verdict)

    runs = list(scores.values())
    scores["mean"] = {name: statistics.mean(run[name] for run in runs) for name in runs[0]}
    report({column: {name: f"{value:.3f}" for name, value in run.items()} for column, run in scores.items()})


if __name__ == "__main__":
    main()

"""The brains that the ranker is trained on, each with messages and answers that it has not learned."""

import gzip
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import NamedTuple

import recipes
from sqlalchemy import select, update

from blether.markov.reply import Line
from blether.store.chain import StoredChain
from blether.store.database import Database
from blether.store.tables import lines

CASUAL = Path(__file__).with_name("prompts.txt").read_text("utf-8").splitlines()

_BLETHER = Path(sys.executable).with_name("blether")
_NETWORK = {"name": "local", "host": "127.0.0.1", "channels": ["#chat"], "ignore": ["ubottu", "ubotu"]}
_FOLDS = 5


class Trainee(NamedTuple):
    chain: StoredChain
    lines: dict[str, Line]  # by checksum
    pairs: list[tuple[str, str]]
    prompts: dict[str, str]  # by checksum


def splits(large: Path, small: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """For each brain: its name, the log lines that it learns, and those that are held out."""
    many, few = (gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True) for path in (large, small))
    held, rest = ([line for n, line in enumerate(many) if (n // 1000 % 12 == 5) == out] for out in (True, False))
    yield "large", rest, held[:12_000]
    yield "20k", rest[40_000:64_000], held[12_000:14_000]
    yield "3k", rest[100_000:103_500], held[14_000:16_000]
    yield "500", rest[150_000:150_600], held[16_000:17_000]
    yield "unlinked", rest[160_000:170_000], held[17_000:]
    # Casual chat, written by a model, for want of a real log that may be used. It has no part that is held out.
    for name, path in (
        ("demo", files("blether.demo") / "starter.txt"),
        ("casual", Path(__file__).with_name("casual.log")),
    ):
        yield name, path.read_text("utf-8").splitlines(keepends=True), held[:500]
    for fold in range(_FOLDS):
        parts = (
            [line for n, line in enumerate(few) if (n * _FOLDS // len(few) == fold) == out] for out in (False, True)
        )
        yield f"small{fold}", *parts


@contextmanager
def trainee(folder: Path, name: str, learned: list[str], held: list[str]) -> Iterator[Trainee]:
    with _imported(folder, f"{name}-held", held) as database:
        unseen = {line.id: line for line in _lines(database)}
    answers = {line.reply_to: line.text for line in reversed(unseen.values()) if line.reply_to}
    pairs = [(unseen[message].text, answer) for message, answer in answers.items() if "://" not in unseen[message].text]
    Random(1).shuffle(pairs)
    prompts = {recipes.checksum(text): text for text in (*CASUAL, *(line.text for line in unseen.values()))}
    with _imported(folder, name, learned) as database:
        if name == "unlinked":  # as a book is
            with database.writing() as connection:
                connection.execute(update(lines).values(reply_to=None))
        by_checksum = {recipes.checksum(line.text): line for line in _lines(database)}
        with database.reading() as connection:
            yield Trainee(StoredChain(connection, "local/#chat"), by_checksum, pairs, prompts)


def _imported(folder: Path, name: str, log: list[str]) -> Database:
    path = folder / f"{name}.db"
    if not path.exists():
        (folder / "config.yaml").write_text(json.dumps({"database": path.name, "networks": [_NETWORK]}))
        subprocess.run(
            [_BLETHER, "import", "-"], cwd=folder, input="".join(log).encode(), stdout=subprocess.DEVNULL, check=True
        )
    return Database(str(path))


def _lines(database: Database) -> list[Line]:
    with database.reading() as connection:
        query = select(*lines.c["id", "text", "action", "reply_to"]).order_by(lines.c.id)
        return [Line(*row) for row in connection.execute(query)]

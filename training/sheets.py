"""Drafts for a labeller, and the labels kept: a brain, a prompt's checksum, a recipe and its marks, and no text."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import recipes
from examples import pool_for

from blether.markov.reply import Chain, Style
from blether.markov.reply.novelty import Novelty
from blether.markov.reply.punctuation import bare, is_finished
from blether.markov.reply.search import Search
from blether.markov.reply.values import Aim
from blether.markov.tokens import words

LABELS = Path(__file__).with_name("labels.tsv.gz")
RUBRIC = Path(__file__).with_name("rubric.txt")

_ALIKE = 0.7  # the share of words in common from which a draft would teach nothing more


def drafts_for(chain: Chain, message: str, rng: Random) -> Iterator[tuple[str, str]]:
    """Texts with their recipes: the best of each kind by the present weights, and some that are less than the best."""
    pool, luck = pool_for(chain, message), np.random.default_rng(rng.getrandbits(64))
    drafts, worth, faults = Search(
        chain, pool, Novelty(chain, words(message), insisted=False), Style(), Aim.ANSWER, rng
    ).run()
    frames, joins, splices = (drafts.frame >= 0) & (drafts.joined == 0), drafts.joined > 0, drafts.overlap > 0
    kinds = [(frames, 0), (frames, 0.12), (frames, 0.12), (splices, 0), (splices, 0.02), (joins, 0), (joins, 0.03)]
    taken: list[set[str]] = []
    for kind, noise in (*kinds, (~drafts.is_new, 0.03), (True, 0.25)):
        rows = np.flatnonzero(kind & (faults == 0))
        for row in rows[np.argsort(-worth[rows] - luck.gumbel(0, noise, len(rows)))]:
            own = set(bare(text := drafts.text(pool, row)).split())
            if is_finished(text) and "://" not in text and all(len(own & o) <= _ALIKE * len(own | o) for o in taken):
                taken.append(own)
                yield text, recipes.write(pool, drafts, row)
                break


def write(folder: Path, items: list[tuple[str, str, list[tuple[str, str]]]], rng: Random) -> None:
    """An item is a brain's name, a message and its drafts. The key lies beside the folder, out of sight."""
    text, key = [RUBRIC.read_text("utf-8")], {}
    for number, (brain, message, drafts) in enumerate(rng.sample(items, len(items))):
        text.append(f"\n{number} MESSAGE: {message}")
        for letter, (draft, recipe) in zip("abcdefghij", rng.sample(drafts, len(drafts)), strict=False):
            text.append(f"  {number}{letter}: {draft}")
            key[f"{number}{letter}"] = brain, recipes.checksum(message), recipe
    folder.mkdir(parents=True)
    (folder / "sheet.txt").write_text("\n".join(text) + "\n", "utf-8")
    Path(f"{folder}.key").write_text(json.dumps(key))


def collect(folder: Path) -> None:
    key = json.loads(Path(f"{folder}.key").read_text())
    with gzip.open(LABELS, "at") as labels:
        for item, *marks in filter(None, map(str.split, (folder / "labels.txt").read_text().splitlines())):
            print(*key[item], "".join(marks), sep="\t", file=labels)


def labelled() -> dict[str, dict[str, list[tuple[str, str]]]]:
    """By brain and by prompt, recipes with their marks."""
    found = defaultdict(lambda: defaultdict(list))
    for line in gzip.decompress(LABELS.read_bytes()).decode().splitlines():
        brain, prompt, recipe, marks = line.split("\t")
        found[brain][prompt].append((recipe, marks))
    return found

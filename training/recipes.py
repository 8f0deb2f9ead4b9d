"""A draft as numbers that can be kept without its text: which pieces of which lines it was made of."""

from zlib import crc32

import numpy as np

from blether.markov.reply.drafts import Drafts
from blether.markov.reply.pool import Pool


def checksum(text: str) -> str:
    return f"{crc32(text.encode()):08x}"


def _names(pool: Pool) -> list[str]:
    return [checksum(line.text) if line and pool.sayable[row] else "" for row, line in enumerate(pool.lines)]


def write(pool: Pool, drafts: Drafts, row: int) -> str:
    """The overlap, the join and the frame's first place, then each run of places. The prompt's have no line's name."""
    names, places = _names(pool), drafts.places[row, : drafts.length[row] + 1]

    def place(number: int) -> str:
        text = pool.rows[number - (pool.words[number] == 0 and number < len(pool.rows) - 1)]
        return f"{names[text]}:{number - pool.starts[text]}"

    runs = np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)
    frame = place(pool.frames.start[drafts.frame[row]]) if drafts.frame[row] >= 0 else "-"
    return " ".join(
        [str(drafts.overlap[row]), str(drafts.joined[row]), frame, *(f"{place(r[0])}:{len(r)}" for r in runs)]
    )


def sources(recipe: str) -> tuple[set[str], bool]:
    """The names of its lines, and whether it fills a frame."""
    _, _, frame, *runs = recipe.split()
    return {run.partition(":")[0] for run in runs} - {""}, frame != "-"


def read(pool: Pool, recipe: str) -> Drafts | None:
    """None if the pool no longer offers it."""
    starts = dict(reversed(list(zip(_names(pool), pool.starts.tolist(), strict=True))))
    overlap, joined, frame, *runs = recipe.split()
    places, frames, subjects = [], [-1], [-1]
    try:
        for name, offset, length in (run.split(":") for run in runs):
            places += range(starts[name] + int(offset), starts[name] + int(offset) + int(length))
        if frame != "-":
            name, offset = frame.split(":")
            filled = [place for place in places[:-1] if place < pool.ends[0]]
            start, before = starts[name] + int(offset), places.index(filled[0]) - int(joined)
            frames = np.flatnonzero((pool.frames.start == start) & (pool.frames.slot == start + before))
            subjects = np.flatnonzero((pool.subjects[0] == filled[0]) & (pool.subjects[1] == filled[-1] + 1))
        fields = (len(places) - 1, int(overlap), int(joined), frames[0], subjects[0])
    except (KeyError, IndexError):
        return None
    return Drafts(np.array([[*places, 0]]), *np.array(fields)[:, None])

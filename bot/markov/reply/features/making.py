"""The lines that a draft was made from, and its seams."""

import numpy as np

from ..drafts import Drafts
from ..pool import Pool
from ..profile.company import alike
from ..texts import STOP, mix
from .wording import Features


def sources(pool: Pool, drafts: Drafts) -> Features:
    places, likeness, lengths = drafts.spoken, pool.likeness, pool.ends - pool.starts + 1
    body = np.where(drafts.frame >= 0, np.append(pool.frames.start, 0)[drafts.frame], drafts.at(drafts.joined))
    row, last = pool.rows[body], pool.rows[drafts.end - 1]
    message, is_answer = pool.message[row], pool.is_answer[row]
    ids, answered = np.array([(line.id, line.reply_to or 0) if line else (0, 0) for line in pool.lines]).T
    by_row, taken_up = likeness.overall[pool.message] * pool.is_answer, pool.weight * pool.taken_up
    return {
        **{f"message {name}": values[message] * is_answer for name, values in likeness._asdict().items()},
        "message length": np.log(lengths[message] / lengths[0]) * is_answer,
        "lines since the message": np.log1p(abs(ids[row] - ids[message])),
        "first message": by_row[pool.rows[places[:, 0]]],
        "last message": by_row[last],
        # A word that an answer took from its own message means nothing after another.
        "dangling weight": np.log1p((taken_up * ~pool.echoes)[places].sum(axis=1)),
        "shared subject": (taken_up * pool.echoes)[places].max(axis=1),
        "line is usual": pool.is_usual[row],
        "line is an answer": answered[row] > 0,
        "line length": np.log(lengths[row]),
        "starts a line": body == pool.starts[row],
        "ends a line": drafts.end == pool.ends[last],
        "ends a sentence": pool.marks[drafts.end - 1] >= STOP,
    }


def splice(pool: Pool, drafts: Drafts) -> Features:
    """Of the first seam, at which `left` and `right` are the last shared word in each line."""
    words, company, overlap = pool.words, pool.profile.company, drafts.overlap
    column = (np.diff(drafts.places) != 1).argmax(axis=1) + 1
    left, right = drafts.at(column - 1) + 1, drafts.at(column)
    return {
        "overlap": 1 / overlap,
        "head": np.log1p(column),
        "tail": np.log1p(drafts.length - column),
        "triple": np.log1p(pool.profile.triples[mix(words[left - 1], words[right], words[right + 1])]),
        "shared word closes": pool.known.closes[right],
        "pauses before": (pool.marks[left - 1] > 0) * 1.0 + (pool.marks[right - 1] > 0),
        "tail had begun": pool.before[right - overlap + 1] == 0,
        "alike before": alike(company[words[left - overlap]], company[words[right - overlap]]),
        "alike after": alike(company[words.take(left + 1, mode="clip")], company[words[right + 1]]),
    }


def join(pool: Pool, drafts: Drafts) -> Features:
    known, words, triples = pool.known, pool.words, pool.profile.triples
    opener, last, body, second = drafts.places[:, 0], *(drafts.at(drafts.joined + step) for step in (-1, 0, 1))
    return {
        "length": drafts.joined,
        "pauses": pool.marks[last] > 0,
        "triple": np.log1p(triples[mix(words[last], words[body], words[second])]),
        "opener asks": known.asking[opener],
        "opener closes": known.closes[last],
        "body asks": known.asking[body],
        "body opens": known.opens[body],
        "body closes": known.closes[body],
    }

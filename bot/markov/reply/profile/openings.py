"""How sentences and answers open and close, and what kind of answer each kind of message gets."""

import numpy as np

from ...corpus import Numbers
from ..texts import QUESTION, STOP, Counts, Flags, Texts, mix

_SHORT = 3  # words
_SAYINGS = 30
_LEAD_INS = 24
_HABIT = 6  # uses


class Openings:
    def __init__(self, texts: Texts, messages: Numbers, topical: Flags, pairs: Counts) -> None:
        words, answers = texts.words, np.flatnonzero(messages >= 0)
        starts, ends = texts.spans(STOP)
        opening = mix(words[starts], texts.after[starts])
        self.of_sentences, self.of_questions = Counts(opening), Counts(opening[texts.marks[ends - 1] == QUESTION])
        self.endings = Counts(mix(words[ends - 2], words[ends - 1]))

        firsts = words[texts.starts]
        opening = mix(firsts, texts.after[texts.starts])
        self.of_lines, self.of_answers = Counts(opening), Counts(np.append(opening[answers], firsts[answers]))
        cues = cues_of(texts)[:, messages[answers]]
        self.cues, self.responses = Counts(cues.ravel()), Counts(mix(cues, firsts[answers]).ravel())

        wholes = texts.total(mix(words, 0), texts.starts, texts.ends)
        self.wholes = Counts(wholes)
        short = answers[(texts.ends - texts.starts)[answers] <= _SHORT]
        _, first, uses = np.unique(wholes[short], return_index=True, return_counts=True)
        sayings = short[first[np.argsort(-uses, kind="stable")[:_SAYINGS]]]

        # Words such as "so" and "I think" often stand before what could itself open a line.
        start, end, keys = lead_ins(texts, answers)
        plain = texts.total(topical | ~texts.wordlike, start, end) == 0
        start, keys, rest = start[plain], keys[plain], mix(words[end[plain]], words[end[plain] + 1])
        _, first, numbers, uses = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        share = np.bincount(numbers, self.of_lines[rest] / (pairs[rest] + 2), len(uses)) / (uses + 3)
        order = np.argsort(-(share**2) * np.log1p(uses), kind="stable")
        best = first[order[uses[order] >= _HABIT][:_LEAD_INS]]
        self.lead_ins = Counts(keys[best])
        self.usual: list[int] = np.append(sayings, texts.rows[start[best]]).tolist()  # a text for each


def lead_ins(texts: Texts, rows: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The start, end and key of the first word and the first two of some texts, where more follows with no pause."""
    start = texts.starts[rows].repeat(2)
    end = start + np.tile([1, 2], len(rows))
    start, end = (column[end + 2 < texts.ends[rows].repeat(2)] for column in (start, end))
    start, end = (column[texts.total(texts.marks, start, end) == 0] for column in (start, end))
    return start, end, mix(texts.words[start], texts.words[end - 1], end - start)


def cues_of(texts: Texts) -> Numbers:
    """What hints at the answer that each text wants: its first word, how its last sentence opens, its last word."""
    starts, _ = texts.spans(STOP)
    last = np.append(0, starts)[starts.searchsorted(texts.ends)]
    asks = texts.marks[texts.ends - 1] == QUESTION
    cues = mix(texts.words[texts.starts], asks), mix(texts.words[last], texts.after[last]), texts.words[texts.ends - 1]
    return mix(np.stack(cues), np.arange(len(cues))[:, None])

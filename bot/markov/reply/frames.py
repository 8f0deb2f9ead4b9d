"""Frames: short sentences with one subject, which another can replace, as in "have you tried _?"."""

from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from .texts import QUESTION, STOP, Flags, Texts, mix

LONGEST_SUBJECT = 3
_LONGEST_SIDE = 7


class Frames(NamedTuple):
    """Places. A frame runs from `start` to `slot`, and on from `rest` to `end`; its own subject ends at `slot_end`."""

    start: Numbers
    slot: Numbers
    slot_end: Numbers
    rest: Numbers
    end: Numbers
    key: Numbers  # the same for frames that read alike


def find_frames(texts: Texts, topical: Flags) -> Frames:
    """A question that goes on to a second subject is a frame too, up to its first."""
    start, end = texts.spans(STOP)
    goes_on = topical & np.roll(topical, -1) & (texts.marks == 0)
    subjects = np.append(np.flatnonzero(topical), len(topical) - 1)
    subject_ends = np.append(np.flatnonzero(topical & ~goes_on) + 1, len(topical))
    slot = subjects[subjects.searchsorted(start)]
    slot_end = subject_ends[subject_ends.searchsorted(slot, side="right")]
    asks = texts.marks[end - 1] == QUESTION
    alone = (texts.total(topical, slot_end, end) == 0) & (end - slot_end <= _LONGEST_SIDE)
    rest = np.where(alone, slot_end, end)
    has_words = texts.total(texts.wordlike, start, slot) + texts.total(texts.wordlike, rest, end)
    fits = (slot < end) & (slot - start <= _LONGEST_SIDE) & (slot_end - slot <= LONGEST_SUBJECT)
    fits &= (has_words > 0) & (alone | asks & (slot - start >= 2))
    words = mix(texts.words, 0) * texts.wordlike
    opening = np.where(slot > start, texts.words[start], 0)
    key = mix(opening, texts.total(words, start, slot), texts.total(words, rest, end), asks)
    return Frames(*(column[fits] for column in (start, slot, slot_end, rest, end, key)))

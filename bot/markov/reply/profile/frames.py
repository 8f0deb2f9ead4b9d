"""Which frames people use, what they fill them with, and how often that is a word of the message that they answer."""

from collections.abc import Sequence

import numpy as np

from ...corpus import Numbers
from ..frames import Frames, find_frames
from ..texts import QUESTION, Counts, Texts, Values, firsts
from ..values import Line
from .company import Company, unit
from .vocabulary import Vocabulary, Words

_BEST = 60

Part = tuple[Texts, Sequence[tuple[str, Line]]]  # texts, and the line of each after the message that it answers


class FrameCounts:
    def __init__(self, parts: Sequence[Part], vocabulary: Vocabulary, company: Company) -> None:
        found = [find_frames(texts, vocabulary.is_topical(vocabulary.numbers_in(texts))) for texts, _ in parts]
        ids, echoed, filled = [], [], []
        for (texts, exchanges), frames in zip(parts, found, strict=True):
            filled.append(texts.words[frames.slot_end - 1])
            for row, slot in zip(texts.rows[frames.start].tolist(), frames.slot.tolist(), strict=True):
                message, line = exchanges[row]
                ids.append(line.id)
                echoed.append(texts.word(slot) in message.casefold())
        keys = np.concatenate([frames.key for frames in found])
        self.uses, self.echoes = Counts(keys), Counts(keys[np.array(echoed, bool)])

        recurring = np.flatnonzero(self.uses[keys] > 1)
        recurring = recurring[np.argsort(keys[recurring], kind="stable")]
        fillers = np.concatenate(filled)[recurring]
        recurrent, starts, uses = np.unique(keys[recurring], return_index=True, return_counts=True)
        means = np.add.reduceat(np.column_stack([vocabulary[fillers].rarity, company[fillers]]), starts) / uses[:, None]
        self._keys, self._fillers = np.append(recurrent, 2**63 - 1), np.pad(means, ((0, 1), (0, 0))).astype(np.float16)

        promise = [
            self.promise(texts, vocabulary.of(texts), frames)
            - (texts.ends - texts.starts)[texts.rows[frames.start]] / 100
            for (texts, _), frames in zip(parts, found, strict=True)
        ]
        order = np.argsort(-np.concatenate(promise), kind="stable")
        self.best_lines = [ids[number] for number in order[firsts(keys[order])[:_BEST]]]

    def fillers(self, keys: Numbers) -> tuple[Values, Values]:
        """The mean company and rarity of the words that have filled each frame; zeros if there was only one."""
        found = self._keys.searchsorted(keys)
        means = self._fillers[found].astype(np.float32) * (self._keys[found] == keys)[:, None]
        return unit(means[:, 1:]), means[:, 0]

    def promise(self, texts: Texts, known: Words, frames: Frames) -> Values:
        """Which are worth drafting from: short open questions of plain words, about what was just said."""
        start, slot, slot_end, rest, end, key = frames
        echoes, uses, asks = self.echoes[key], self.uses[key], texts.marks[end - 1] == QUESTION
        rarity = texts.total(known.rarity, start, slot) + texts.total(known.rarity, rest, end)
        is_open = known.asking[start] * (1 - known.polar[start]) * (slot > start)
        promise: Values = np.log1p(4 * echoes**2 / (uses + 1) + uses / 8) + asks * (0.5 + 3 * is_open)
        promise += (rest == slot_end) / 2 - rarity / 12
        return promise

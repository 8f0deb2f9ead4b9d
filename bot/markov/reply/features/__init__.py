"""What the ranker sees of a draft: numbers that say how it stands to the prompt and to the brain, and never a word.

A change to any of them calls for new weights: see `training/`.
"""

import numpy as np

from ..drafts import Drafts
from ..pool import Pool
from ..texts import Values
from . import making
from .filling import Filling
from .wording import Features, Wording


class Describer:
    """Works out once what holds for every place in a pool, and then describes any drafts made of those places."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._filling = pool, Filling(pool)
        self.wording = Wording(pool).describe

    def making(self, drafts: Drafts) -> Features:
        """What the lines that a draft was made from show. The features of a kind are 0 for a draft of another."""
        features = making.sources(self._pool, drafts)
        for kind, applies, describe in (
            ("splice", drafts.overlap > 0, lambda some: making.splice(self._pool, some)),
            ("join", drafts.joined > 0, lambda some: making.join(self._pool, some)),
            ("frame", drafts.frame >= 0, self._filling.describe),
        ):
            own = describe(drafts.take(applies))
            columns = np.zeros((len(own), len(applies)), np.float32)
            columns[:, applies] = as_matrix(own, applies.sum()).T
            features |= {kind: applies} | dict(zip((f"{kind}: {name}" for name in own), columns, strict=True))
        return features


def as_matrix(features: Features, rows: int) -> Values:
    matrix = np.empty((len(features), rows), np.float32)
    for row, values in zip(matrix, features.values(), strict=True):
        row[:] = values
    return np.ascontiguousarray(matrix.T)

"""Two small networks that judge drafts by their features. `training/` makes their weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .texts import Values

WEIGHTS = Path(__file__).with_name("weights.npz")


class Network(NamedTuple):
    """One hidden layer. Each output is a log of odds."""

    low: Values  # features are held to the range that was seen in training
    high: Values
    hidden: Values
    hidden_bias: Values
    output: Values
    output_bias: Values

    def __call__(self, features: Values) -> Values:
        # Row by row: for one large product BLAS starts threads, which take longer than the work.
        active = np.maximum(0, features.clip(self.low, self.high)[:, None] @ self.hidden + self.hidden_bias)
        return np.asarray(active @ self.output + self.output_bias)[:, 0]


class Chances(NamedTuple):
    """Of each label, for each draft. Each implies the one before."""

    whole: Values
    sensible: Values
    specific: Values
    apt: Values  # as from somebody who understood, and is not playing dumb


class Ranker(NamedTuple):
    wording: Network  # tells real answers from wrong ones, and whole lines from broken splices
    verdict: Network  # takes that in too, and gives the chances

    def __call__(self, wording: Values, making: Values) -> Chances:
        return Chances(*(1 / (1 + np.exp(-self.verdict(np.hstack([self.wording(wording), wording, making]))))).T)


@cache
def ranker() -> Ranker:
    with np.load(WEIGHTS) as arrays:
        return Ranker(*(Network(*(arrays[f"{name}.{part}"] for part in Network._fields)) for name in Ranker._fields))

import numpy as np
from numpy.random import default_rng
from pytest import approx

from blether.markov.evaluation import evaluate, hold_out, score, split_of
from blether.markov.tokens import EDGE


def test_a_tenth_is_held_out_and_never_learned():
    split = hold_out([f"word{number}" for number in range(50)], default_rng(0))
    learned, held = (set(tokens.tolist()) - {0} for tokens in split[:2])
    assert (len(learned), len(held), split.vocabulary) == (45, 5, 46)
    assert min(held) == split.vocabulary


def test_one_unseen_pair_is_fatal_only_without_smoothing():
    steps = score(["The cat sat.", "the dog ran"], "THE cat ran!", 1)
    assert [step[:4] for step in steps] == [("the", 2, 2, 1), ("cat", 1, 2, 0.5), ("ran", 0, 1, 0), (EDGE, 1, 1, 1)]
    assert all(0 < step.kneser_ney < 1 for step in steps)


def test_a_small_evaluation_worked_out():
    rows = list(evaluate(split_of(["a b c", "x b y"], ["a b y z"]), default_rng(0)))
    assert [row.context for row in rows] == [0, 1, 2, 3, 4]
    assert [row.ngrams for row in rows] == [6, 8, 8, 8, 8]
    assert {row.unknown_rate for row in rows} == {1 / 4}
    # With no context either line has the chance 1/8 * 2/8 * 1/8 * 2/8; with one word, half the walks cross over.
    assert [row.quote_rate for row in rows] == [approx(1 / 512, abs=0.002), approx(0.5, abs=0.03), 1, 1, 1]
    chances = (np.array([0.25, 1.25, 0.25, 0, 1.25]) + 0.75 * 6 / 7) / 8
    assert rows[0].perplexity == approx(chances.prod() ** (-1 / 5))

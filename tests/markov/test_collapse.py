from collections import Counter
from math import exp

import pytest
from numpy.random import default_rng
from pytest import approx

from blether.markov.evaluation import collapse, split_of
from tests.markov.counting import babble

HUMAN = babble(1500, 2000)
SPLIT = split_of(HUMAN, babble(200, 2000, seed=1))


def run(kept, length=1, split=SPLIT):
    return list(collapse(split, length, 10, kept, default_rng(0)))


def test_generation_zero_describes_the_human_lines():
    counts = Counter(" ".join(HUMAN).split())
    assert run(0)[0][:4] == (0, 0, len(counts), list(counts.values()).count(1))


@pytest.mark.parametrize("length", [0, 1, 2])
def test_the_tail_goes_first_and_never_returns(length):
    rows = run(0, length)
    first, last = rows[0], rows[-1]
    assert [row.generation for row in rows] == list(range(11))
    assert [row.vocabulary for row in rows] == sorted((row.vocabulary for row in rows), reverse=True)
    assert last.rare_words / first.rare_words < last.vocabulary / first.vocabulary < 0.5
    assert last.entropy < first.entropy and last.perplexity > first.perplexity


def test_one_generation_loses_what_theory_says():
    # Each of n lines is missed by n draws with the chance (1 - 1/n)^n, which is nearly 1/e.
    split = split_of([f"word{number}" for number in range(5000)], ["word1"])
    assert run(0, split=split)[1].rare_words / 5000 == approx(1 - exp(-1), abs=0.015)
    assert run(0.5, split=split)[1].rare_words / 5000 == approx(1 - 0.5 * exp(-0.5), abs=0.015)


def test_human_lines_slow_it_and_enough_of_them_stop_it():
    none, some, only = run(0), run(0.2), run(1)
    assert none[-1].vocabulary < some[-1].vocabulary < only[-1].vocabulary
    assert none[-1].perplexity > some[-1].perplexity > only[-1].perplexity
    assert only[-1][2:] == approx(only[0][2:])

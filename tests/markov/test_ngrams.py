from math import log2

import numpy as np
import pytest
from nltk.lm import MLE, KneserNeyInterpolated
from nltk.util import ngrams
from pytest import approx

from blether.markov.evaluation import split_of
from blether.markov.ngrams import DISCOUNT, Model, perplexity
from tests.markov.counting import babble, follows_table, table_of

TRAINING = babble(80, 12)
UNSEEN = [*babble(15, 12, seed=1), "w1 stranger w1 w2"]


def trained(training, length, held_out=()):
    split = split_of(training, held_out)
    return Model(split.training, length, split.vocabulary), split


def padded(text, order):
    return list(ngrams(["<s>"] * (order - 1) + text.split() + ["</s>"], order))


def fitted(model):
    """NLTK's own pipeline would also predict the starts, and one end for each word of context."""
    grams = [[gram for n in range(1, model.order + 1) for gram in padded(text, n)] for text in TRAINING]
    model.fit(grams, ["<s>", "</s>", *" ".join(TRAINING).split()])
    return model


def scores_of(model):
    return [model.score(gram[-1], gram[:-1]) for text in UNSEEN for gram in padded(text, model.order)]


def test_a_small_case_worked_out():
    model, split = trained(["a b", "a c", "a b"], 1, ["a b", "b z"])
    # Five different bigrams: 1 ends in each of a, b and c, and 2 in the end. Those four give up 3/4 each,
    # which is spread over them and the unknown word.
    spread = 4 * 0.75 / 5
    a = b = (0.25 + spread) / 5
    end, unknown = (1.25 + spread) / 5, spread / 5
    assert model.likelihood(split.held_out) == approx([1, 2 / 3, 1, 0, 0, 0])
    assert model.smoothed(split.held_out) == approx(
        [
            (2.25 + 0.75 * a) / 3,
            (1.25 + 2 * 0.75 * b) / 3,
            (1.25 + 0.75 * end) / 2,
            0.75 * b / 3,
            0.75 * unknown / 2,
            end,
        ]
    )
    assert model.distinct() == 5
    assert model.entropy() == approx((2 * log2(3 / 2) + log2(3)) / 9)  # only the step after "a" is a choice


def test_perplexity_is_the_inverse_of_the_geometric_mean():
    assert perplexity(np.array([1 / 2, 1 / 8])) == approx(4)


@pytest.mark.parametrize("length", range(5))
@pytest.mark.parametrize("history", [[], ["w1"], TRAINING[0].split(), ["w12"] * 4, ["w1", "stranger"]])
def test_every_distribution_sums_to_one(length, history):
    endings = [[], ["stranger"], *([word] for word in set(" ".join(TRAINING).split()))]
    model, split = trained(TRAINING, length, [" ".join([*history, *ending]) for ending in endings])
    places = np.flatnonzero(split.held_out == 0)[:-1] + len(history)
    smoothed, seen = model.smoothed(split.held_out)[places], model.counts(split.held_out)[1][places[0]] > 0
    assert smoothed.sum() == approx(1) and smoothed.min() > 0
    assert model.likelihood(split.held_out)[places].sum() == approx(1 if seen else 0)


@pytest.mark.parametrize("length", range(5))
def test_maximum_likelihood_equals_nltk(length):
    model, split = trained(TRAINING, length, UNSEEN)
    assert model.likelihood(split.held_out) == approx(scores_of(fitted(MLE(length + 1))), rel=1e-12)
    assert model.distinct() == sum(map(len, table_of(TRAINING, length).values()))


@pytest.mark.parametrize("length", range(1, 5))
def test_kneser_ney_differs_from_nltk_only_by_room_for_unknown_words(length):
    model, split = trained(TRAINING, length, UNSEEN)
    ours, theirs = model.smoothed(split.held_out), fitted(KneserNeyInterpolated(length + 1, discount=DISCOUNT))
    pairs = len({gram for text in TRAINING for gram in padded(text, 2)})
    known = split.held_out[1:] < split.vocabulary
    plain = np.array(scores_of(theirs))
    assert ours[known] == approx(plain[known], abs=DISCOUNT / pairs / (split.vocabulary + 1) * 1.0001)
    assert plain[~known].tolist() == [0]

    unigram, floor = theirs.estimator.unigram_score, DISCOUNT * split.vocabulary / pairs / (split.vocabulary + 1)
    theirs.estimator.unigram_score = lambda word: max(unigram(word) - DISCOUNT / pairs, 0) + floor
    assert ours == approx(scores_of(theirs), rel=1e-12)


@pytest.mark.parametrize("length", range(5))
def test_generated_lines_follow_the_table(length):
    texts = babble(60, 4)
    model, split = trained(texts, length)
    tokens = model.generate(5000, np.random.default_rng(1))
    lines = " ".join(split.words[token] or "\n" for token in tokens).split("\n")[1:-1]
    assert len(lines) == 5000
    assert follows_table(table_of(lines, length), table_of(texts, length))

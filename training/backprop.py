"""Training a network with one hidden layer: logistic loss, dropout, and Adam with weight decay."""

import numpy as np

from blether.markov.reply.ranker import Network

_BATCH = 128
_RATE = 0.003


def fit(features, targets, *, units: int, epochs: int, decay: float, dropout: float, rng) -> Network:
    """A target of NaN is unknown, and teaches nothing."""
    low, high = np.quantile(features, [0.001, 0.999], axis=0).astype(np.float32)
    inputs = features.clip(low, high)
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 0.02
    inputs = (inputs - mean) / scale
    known, targets = ~np.isnan(targets), np.nan_to_num(targets)

    shapes = [(inputs.shape[1], units), (units,), (units, targets.shape[1]), (targets.shape[1],)]
    weights = [rng.normal(0, (len(shape) - 1) * 0.5 / shape[0] ** 0.5, shape).astype(np.float32) for shape in shapes]
    hidden, hidden_bias, output, output_bias = weights
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in weights]
    batches = [
        rows for _ in range(epochs) for rows in np.array_split(rng.permutation(len(inputs)), len(inputs) // _BATCH)
    ]
    for step, rows in enumerate(batches, 1):
        x = inputs[rows] + rng.standard_normal((len(rows), inputs.shape[1]), np.float32) * dropout
        kept = (rng.random((len(rows), units), np.float32) > dropout) / np.float32(1 - dropout)
        active = np.maximum(0, x @ hidden + hidden_bias) * kept
        error = (1 / (1 + np.exp(-(active @ output + output_bias))) - targets[rows]) * known[rows] / len(rows)
        back = error @ output.T * kept * (active > 0)
        gradients = (x.T @ back, back.sum(axis=0), active.T @ error, error.sum(axis=0))

        rate = _RATE * (1 - step / len(batches))
        for weight, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.001 * (gradient**2 - second)
            weight -= rate * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.999**step)) + 1e-8)
            weight *= 1 - rate * decay * (weight.ndim - 1)
    # The scaling is folded into the first layer.
    return Network(low, high, hidden / scale[:, None], hidden_bias - mean / scale @ hidden, output, output_bias)


def auc(scores, truth) -> float:
    """The chance that a true example scores above a false one."""
    known = ~np.isnan(truth)
    ranks, true = scores[known].argsort().argsort(), truth[known] > 0.5
    return (ranks[true].mean() - (true.sum() - 1) / 2) / (~true).sum()


def average(networks: list[Network]) -> Network:
    """One wider network, whose outputs are the mean of theirs. They must have been fitted to the same features."""
    low, high, hidden, hidden_bias, output, output_bias = zip(*networks, strict=True)
    layers = np.hstack(hidden), np.hstack(hidden_bias), np.vstack(output) / len(networks), np.mean(output_bias, axis=0)
    return Network(low[0], high[0], *layers)

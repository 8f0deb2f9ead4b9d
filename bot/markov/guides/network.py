"""A small network that knows how English chat is answered. It is never trained on a channel; see training/.

An LSTM reads the message, and each draft, from a blank state. From a draft's state one layer predicts the next token
alone, and another predicts it given the message, to which it attends and from which it may copy words. A last pair of
layers says how well a whole draft matches the message.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..punctuation import MARKS, take_apart
from ..reply.values import Scores
from ..tokens import EDGE, fold, split

WEIGHTS = Path(__file__).with_name("network.npz")
SPECIAL = (EDGE, "(unknown word)", *MARKS[1:])  # the vocabulary's first tokens
UNKNOWN = 1
UNKNOWN_SHARE = -7.0  # the log probability of any one word, among all those that are not in the vocabulary
COMMON = 2000  # tokens over which probabilities are normalised
HEADS = 4
LONGEST = 28  # tokens of a message


class State(NamedTuple):
    """A row for each draft."""

    hidden: Scores
    cell: Scores
    summary: Scores


class Network:
    def __init__(self) -> None:
        with np.load(WEIGHTS) as arrays:
            self._table, self._scales, self.bias = arrays["table"], arrays["scales"], arrays["bias"]
            listed = arrays["words"].tobytes().decode().split("\n")
            self._layers = {name: arrays[name].T.astype(np.float32, order="C") for name in arrays if "." in name}
        self._numbers = {word: number for number, word in enumerate(listed)}
        self.common = self.embed(np.arange(COMMON))

    def numbers(self, tokens: Sequence[str]) -> Numbers:
        return np.array([self._numbers.get(token, UNKNOWN) for token in tokens])

    def embed(self, tokens: Numbers) -> Scores:
        embedded: Scores = self._table[tokens] * self._scales[tokens]
        return embedded

    def layer(self, name: str, *inputs: Scores) -> Scores:
        output: Scores = np.concatenate(inputs, -1) @ self._layers[f"{name}.weight"] + self._layers[f"{name}.bias"]
        return output

    def start(self) -> State:
        blank = np.zeros((1, len(self._layers["lstm.weight_hh_l0"])), np.float32)
        return self.step(State(blank, blank, np.float32([[-np.inf]])), np.array([0]))

    def step(self, state: State, tokens: Numbers) -> State:
        embedded, layers = self.embed(tokens), self._layers
        gates = embedded @ layers["lstm.weight_ih_l0"] + state.hidden @ layers["lstm.weight_hh_l0"]
        keep_new, keep_old, new, show = np.split(gates + (layers["lstm.bias_ih_l0"] + layers["lstm.bias_hh_l0"]), 4, 1)
        cell = _sigmoid(keep_old) * state.cell + _sigmoid(keep_new) * np.tanh(new)
        hidden = _sigmoid(show) * np.tanh(cell)
        return State(hidden, cell, np.maximum(state.summary, self.layer("pool", hidden, embedded)))


class Listener:
    """The network once it has read a message."""

    def __init__(self, network: Network, message: str) -> None:
        self.tokens = [EDGE, *tokenize(message)[-LONGEST:]]
        self._network, numbers, states = network, network.numbers(self.tokens), [network.start()]
        for number in numbers[1:]:
            states.append(network.step(states[-1], np.array([number])))
        memory = network.layer("memory", np.concatenate([state.hidden for state in states]), network.embed(numbers))
        keys, values, self._pointers = np.split(memory, 3, 1)
        self._keys, self._values, self._summary = _heads(keys), _heads(values), states[-1].summary

    def predict(self, state: State) -> tuple[Scores, Scores, Scores]:
        """For each draft: the output vector alone, the one given the message, and a logit for copying each token."""
        network, count = self._network, len(state.hidden)
        queries = _heads(network.layer("query", state.hidden))
        affinity = queries @ self._keys.mT / queries.shape[-1] ** 0.5
        attended = (np.exp(affinity - log_sum_exp(affinity)[..., None]) @ self._values).swapaxes(0, 1)
        mixed = network.layer("mix", state.hidden, attended.reshape(count, -1), self._summary.repeat(count, 0))
        change, pointing = np.split(network.layer("answer", np.maximum(mixed, 0)), 2, 1)
        alone, scale = network.layer("alone", state.hidden), change.shape[1] ** -0.5
        return alone * scale, (alone + change) * scale, pointing @ self._pointers.T * scale

    def match(self, state: State) -> Scores:
        """How much likelier each draft is as the answer to this message than to any, as a logarithm."""
        asks = self._network.layer("asks", self._summary)[0]
        matches: Scores = self._network.layer("answers", state.summary) @ asks / len(asks) ** 0.5
        return matches


@cache
def network() -> Network:
    return Network()


def tokenize(text: str) -> list[str]:
    """The folded words, and the plainest form of each mark."""
    return [token for piece in split(text) for token in (fold(piece), MARKS[take_apart(piece)[2]]) if token]


def log_sum_exp(logits: Scores) -> Scores:
    most = logits.max(-1, keepdims=True)
    total: Scores = np.log(np.exp(logits - most).sum(-1)) + most[..., 0]
    return total


def _heads(vectors: Scores) -> Scores:
    return vectors.reshape(len(vectors), HEADS, -1).swapaxes(0, 1)


def _sigmoid(values: Scores) -> Scores:
    return 0.5 + 0.5 * np.tanh(0.5 * values)

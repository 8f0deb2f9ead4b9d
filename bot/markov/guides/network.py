"""A small network that knows how English chat is answered. It is never trained on a channel; see training/.

An LSTM reads the message, and each draft, from a blank state. The next token is predicted from a draft's state and from
the message, to which the network attends and from which it may copy words. A last pair of layers compares summaries of
the draft and the message, and says how well they match.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..punctuation import MARKS, take_apart
from ..reply.graph import Graph
from ..reply.values import Scores
from ..tokens import EDGE, fold, split

WEIGHTS = Path(__file__).with_name("network.npz")
SPECIAL = (EDGE, "(unknown word)", *MARKS[1:])  # the vocabulary's first tokens
UNKNOWN = 1
UNKNOWN_SHARE = -7.0  # the log probability of any one word, among all those that are not in the vocabulary
COMMON = 2000  # tokens over which probabilities are normalised
HEADS = 4
LONGEST = 28  # tokens of a message

_WELL_KNOWN = 5000  # of the commonest tokens
_ENGLISH = 0.8  # the share of a text that the network must have words for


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
        self.common = self.embed(np.arange(COMMON)).T.copy()

    def numbers(self, tokens: Sequence[str]) -> Numbers:
        return np.array([self._numbers.get(token, UNKNOWN) for token in tokens], np.int64)

    def embed(self, tokens: Numbers) -> Scores:
        embedded: Scores = self._table[tokens] * self._scales[tokens]
        return embedded

    def layer(self, name: str, *inputs: Scores) -> Scores:
        output: Scores = np.concatenate(inputs, -1) @ self._layers[f"{name}.weight"] + self._layers[f"{name}.bias"]
        return output

    def start(self) -> State:
        blank = np.zeros((1, len(self._layers["lstm.weight_hh_l0"])), np.float32)
        return self.step(State(blank, blank, np.full((1, 1), -np.inf, np.float32)), np.array([0]))

    def step(self, state: State, tokens: Numbers) -> State:
        embedded, layers = self.embed(tokens), self._layers
        gates = embedded @ layers["lstm.weight_ih_l0"] + state.hidden @ layers["lstm.weight_hh_l0"]
        keep_new, keep_old, new, show = np.split(gates + (layers["lstm.bias_ih_l0"] + layers["lstm.bias_hh_l0"]), 4, 1)
        cell = _sigmoid(keep_old) * state.cell + _sigmoid(keep_new) * np.tanh(new)
        hidden = _sigmoid(show) * np.tanh(cell)
        return State(hidden, cell, np.maximum(state.summary, self.layer("pool", hidden, embedded)))


class Listener:
    """The network once it has read a message. It follows the drafts of one search."""

    def __init__(self, graph: Graph, message: str, tokens: list[str], numbers: Numbers) -> None:
        """`tokens` are the graph's words and then the marks, and `numbers` are the network's for them."""
        self._network = network = _network()
        self._token = np.where(graph.mark, len(graph.sample.words) + graph.mark - 1, graph.word)  # for each edge
        self._numbers, self._table = numbers, network.embed(numbers)
        self._bias = network.bias[numbers] + np.float32(UNKNOWN_SHARE) * (numbers == UNKNOWN)

        heard = [EDGE, *tokenize(message)[-LONGEST:]]
        states = list(accumulate(network.numbers(heard[1:])[:, None], network.step, initial=network.start()))
        hidden, embedded = np.concatenate([state.hidden for state in states]), network.embed(network.numbers(heard))
        keys, values, self._pointers = np.split(network.layer("memory", hidden, embedded), 3, 1)
        self._keys, self._values, self._summary = _heads(keys), _heads(values), states[-1].summary
        self._copyable = [(place, tokens.index(token)) for place, token in enumerate(heard) if token in tokens]
        self._asks = network.layer("asks", self._summary)[0] / embedded.shape[1] ** 0.5 * bool(message)
        self._state = states[0]
        self._match = self._matches()

    def predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        """The log probability of each edge's token after its draft."""
        network, hidden, tokens = self._network, self._state.hidden, self._token[edges]
        queries = _heads(network.layer("query", hidden))
        affinity = queries @ self._keys.mT / queries.shape[-1] ** 0.5
        attended = (np.exp(affinity - _log_sum_exp(affinity)[..., None]) @ self._values).swapaxes(0, 1)
        mixed = network.layer("mix", hidden, attended.reshape(len(hidden), -1), self._summary.repeat(len(hidden), 0))
        change, pointing = np.split(network.layer("answer", np.maximum(mixed, 0)), 2, 1)
        scale = change.shape[1] ** -0.5
        outputs, copies = (network.layer("alone", hidden) + change) * scale, pointing @ self._pointers.T * scale
        totals = _log_sum_exp(np.concatenate([outputs @ network.common + network.bias[:COMMON], copies], 1))

        wanted, row = np.unique(tokens, return_inverse=True)
        logits: Scores = (self._table[wanted] @ outputs.T)[row, drafts] + self._bias[tokens]
        for place, token in self._copyable:
            at = np.flatnonzero(tokens == token)
            logits[at] = np.logaddexp(logits[at], copies[drafts[at], place])
        return logits - totals[drafts]

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        """Take the steps, and give how much better each makes its draft match the message."""
        parents = State(*(rows[drafts] for rows in self._state))
        self._state = self._network.step(parents, self._numbers[self._token[edges]])
        before, self._match = self._match[drafts], self._matches()
        return self._match - before

    def knows_well(self, word: str) -> bool:
        return bool(UNKNOWN < self._network.numbers([word])[0] < _WELL_KNOWN)

    def _matches(self) -> Scores:
        matches: Scores = self._network.layer("answers", self._state.summary) @ self._asks
        return matches


def listen(graph: Graph, message: str) -> Listener | None:
    """None if the network does not know the language of the graph's lines."""
    tokens = [*graph.sample.words, *MARKS[1:]]
    numbers = _network().numbers(tokens)
    is_known = numbers[graph.sample.word[graph.sample.word > 0]] != UNKNOWN
    return Listener(graph, message, tokens, numbers) if is_known.mean() > _ENGLISH else None


@cache
def _network() -> Network:
    return Network()


def tokenize(text: str) -> list[str]:
    """The folded words, and the plainest form of each mark."""
    return [token for piece in split(text) for token in (fold(piece), MARKS[take_apart(piece)[2]]) if token]


def _log_sum_exp(logits: Scores) -> Scores:
    most = logits.max(-1, keepdims=True)
    total: Scores = np.log(np.exp(logits - most).sum(-1)) + most[..., 0]
    return total


def _heads(vectors: Scores) -> Scores:
    return vectors.reshape(len(vectors), HEADS, -1).swapaxes(0, 1)


def _sigmoid(values: Scores) -> Scores:
    squashed: Scores = 0.5 + 0.5 * np.tanh(0.5 * values)
    return squashed

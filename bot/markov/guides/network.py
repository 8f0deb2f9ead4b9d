"""A small neural network that knows how English chat is answered. It never learns from a channel; see training/.

A BERT encoder reads the message, and an LSTM reads each draft (partial reply). A transformer decoder predicts a draft's
next token by attending to the message, from which it may also copy a word. A draft's *match* is the cosine between its
mean vector and the message's, scaled to the unit of a log probability.
"""

import re
from collections.abc import Sequence
from functools import cache, reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..punctuation import MARKS, take_apart
from ..reply.graph import Graph
from ..reply.sample import Sample
from ..reply.values import Scores
from ..tokens import EDGE, fold, split

WEIGHTS = Path(__file__).with_name("network.npz")
SPECIAL = (EDGE, "(unknown word)", *MARKS[1:])  # the vocabulary's first tokens
UNKNOWN = 1
UNKNOWN_SHARE = -7.0  # A word outside the vocabulary has the log probability of `UNKNOWN`, plus this.
UNCOMMON = -7.0  # A word is uncommon if its log frequency is below this.
COMMON = 2000  # For speed, probabilities are normalised over only this many of the commonest tokens.
ENCODER_BLOCKS, DECODER_BLOCKS = 6, 2
HEAD = 32  # the width of an attention head
LONGEST = 28  # Only this many of a message's last tokens are read.

_WELL_KNOWN = 5000  # The network knows well how this many of the commonest tokens are used.
_ENGLISH = 0.8  # Lines count as English if more than this share of their words are in the vocabulary.
# Most people type digits, so the network takes these for rare words. They count as common, or would pass for jokes.
_NUMERALS = re.compile("two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty")


class State(NamedTuple):
    """The LSTM's state, with a row for each draft."""

    hidden: Scores
    cell: Scores
    vector: Scores  # for the draft's last token
    total: Scores  # a sum over the draft's tokens, which is compared with the message's vector


class Memory(NamedTuple):
    """The keys and values by which the transformer block named `block` attends to a message."""

    block: str
    keys: Scores
    values: Scores


class Network:
    """Each matrix is stored in 8 bits, with a scale for each row."""

    def __init__(self) -> None:
        with np.load(WEIGHTS) as stored:
            self._arrays: dict[str, Scores] = dict(stored)
        self._numbers = {word: n for n, word in enumerate(self._arrays["words"].tobytes().decode().split("\n"))}
        # Convert to floats the matrices that every step uses. The encoder runs only once a reply, and stays in 8 bits.
        for name, array in self._arrays.items():
            if name.endswith(".weight") and array.dtype == np.int8 and not name.startswith("encoder"):
                self._arrays[name] = array.astype(np.float32)
        self.bias = self._arrays["bias"]
        self.common = self.embed(np.arange(COMMON)).T.copy()

    def numbers(self, tokens: Sequence[str]) -> Numbers:
        return np.array([self._numbers.get(token, UNKNOWN) for token in tokens], np.int64)

    def frequencies(self, tokens: Numbers) -> Scores:
        """The log probability of each token in English chat, whatever its context."""
        frequencies: Scores = self.bias[tokens] + np.float32(UNKNOWN_SHARE) * (tokens == UNKNOWN)
        return frequencies

    def embed(self, tokens: Numbers, table: str = "table") -> Scores:
        embedded: Scores = self._arrays[table][tokens] * self._arrays[f"{table}.scales"][tokens]
        return embedded

    def layer(self, name: str, inputs: Scores) -> Scores:
        product = inputs @ self._arrays[f"{name}.weight"].astype(np.float32, copy=False).T
        output: Scores = product * self._arrays[f"{name}.weight.scales"].T + self._arrays[f"{name}.bias"]
        return output

    def start(self) -> State:
        blank, zero = np.zeros((1, self._arrays["merge.weight"].shape[1]), np.float32), np.zeros(1, np.float32)
        return self.step(State(blank, blank, zero, zero), np.array([0]))

    def step(self, state: State, tokens: Numbers) -> State:
        embedded = self.embed(tokens)
        gates = self.layer("lstm.ih", embedded) + self.layer("lstm.hh", state.hidden)
        keep_new, keep_old, new, show = np.split(gates, 4, 1)
        cell = _sigmoid(keep_old) * state.cell + _sigmoid(keep_new) * np.tanh(new)
        hidden = _sigmoid(show) * np.tanh(cell)
        vector = self.layer("merge", hidden) + embedded
        pooled = self.layer("answers", np.maximum(self.layer("pool", _norm(vector)), 0))
        return State(hidden, cell, vector, state.total + vector + pooled)

    def encode(self, tokens: Numbers) -> Scores:
        """A vector for each token of a message."""
        embedded = self.embed(tokens, "bert_table") + self.embed(np.arange(len(tokens)), "positions")
        vectors = self._layer_norm("embedding_norm", embedded)
        for number in range(ENCODER_BLOCKS):
            vectors = self.block(vectors, self.memory(f"encoder.{number}", vectors))
        return _norm(vectors)

    def memory(self, block: str, message: Scores) -> Memory:
        return Memory(block, *map(_heads, np.split(self.layer(f"{block}.memory", message), 2, 1)))

    def block(self, vectors: Scores, memory: Memory) -> Scores:
        name, keys, values = memory
        affinity = _heads(self.layer(f"{name}.query", vectors)) @ keys.mT * HEAD**-0.5
        attended = (np.exp(affinity - _log_sum_exp(affinity)[..., None]) @ values).swapaxes(0, 1).reshape(vectors.shape)
        vectors = self._layer_norm(f"{name}.first_norm", vectors + self.layer(f"{name}.attended", attended))
        change = self.layer(f"{name}.shrink", _gelu(self.layer(f"{name}.expand", vectors)))
        return self._layer_norm(f"{name}.second_norm", vectors + change)

    def _layer_norm(self, name: str, vectors: Scores) -> Scores:
        centred = vectors - vectors.mean(-1, keepdims=True)
        return _norm(centred) * self._arrays[f"{name}.weight"] + self._arrays[f"{name}.bias"]


class Listener:
    """The network once it has read a message. Like a `Guide`, it keeps a state for each draft of one search."""

    def __init__(self, graph: Graph, message: str) -> None:
        self._network = network = _network()
        tokens = [*graph.sample.words, *MARKS[1:]]
        numbers = network.numbers(tokens)
        self._token = np.where(graph.mark, len(graph.sample.words) + graph.mark - 1, graph.word)  # for each edge
        self._numbers, self._table = numbers, network.embed(numbers)
        self._bias = network.frequencies(numbers)

        heard = [EDGE, *tokenize(message)[-LONGEST:]]
        self._copyable = [(place, tokens.index(word)) for place, word in enumerate(heard) if word in tokens]
        self._heard = network.numbers(heard)
        vectors = network.encode(self._heard)
        self._memories = [network.memory(f"decoder.{number}", vectors) for number in range(DECODER_BLOCKS)]
        self._pointers, gist = network.layer("pointers", vectors).T, _norm(vectors.sum(0, keepdims=True))
        self._context, self._scale = network.layer("context", gist), self._table.shape[1] ** -0.5
        self._asks = _norm(network.layer("asks", gist)[0]) * self._scale * bool(message)
        self._state, self._match = network.start(), np.zeros(1)

    def predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        """The log probability of each edge's token after its draft."""
        network, tokens = self._network, self._token[edges]
        vectors = reduce(network.block, self._memories, _norm(self._state.vector + self._context))
        outputs, pointing = np.split(network.layer("output", vectors) * self._scale, 2, 1)
        copies = pointing @ self._pointers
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
        before, self._match = self._match[drafts], _norm(self._state.total) @ self._asks
        gains: Scores = self._match - before
        return gains

    def associations(self) -> Scores:
        """For each edge, its word's best cosine with an uncommon word of the message."""
        heard = self._heard[(self._heard != UNKNOWN) & (self._network.frequencies(self._heard) < UNCOMMON)]
        cosines = _norm(self._table) @ _norm(self._network.embed(heard)).T * self._scale**2
        associations: Scores = (cosines.max(1, initial=0) * (self._numbers != UNKNOWN))[self._token]
        return associations

    def knows_well(self, word: str) -> bool:
        return bool(UNKNOWN < self._network.numbers([word])[0] < _WELL_KNOWN)


def english_frequencies(sample: Sample) -> Scores | None:
    """The log frequency in English chat of each of the sample's words, or None if its lines are not in English."""
    numbers = _network().numbers(sample.words)
    is_known = numbers[sample.word[sample.word > 0]] != UNKNOWN
    is_numeral = list(map(bool, map(_NUMERALS.fullmatch, sample.words)))
    return np.where(is_numeral, 0, _network().frequencies(numbers)) if is_known.mean() > _ENGLISH else None


@cache
def _network() -> Network:
    return Network()


def tokenize(text: str) -> list[str]:
    """The words in lower case, with each punctuation mark between them reduced to one of `MARKS`."""
    return [token for piece in split(text) for token in (fold(piece), MARKS[take_apart(piece)[2]]) if token]


def _log_sum_exp(logits: Scores) -> Scores:
    most = logits.max(-1, keepdims=True)
    total: Scores = np.log(np.exp(logits - most).sum(-1)) + most[..., 0]
    return total


def _norm(vectors: Scores) -> Scores:
    """Scaled to a root mean square of 1."""
    scaled: Scores = vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] / vectors.shape[-1] + 1e-6)
    return scaled


def _heads(vectors: Scores) -> Scores:
    return vectors.reshape(len(vectors), -1, HEAD).swapaxes(0, 1)


def _gelu(values: Scores) -> Scores:
    return values * _sigmoid(values * (1.5958 + 0.07135 * values * values))


def _sigmoid(values: Scores) -> Scores:
    squashed: Scores = 0.5 + 0.5 * np.tanh(0.5 * values)
    return squashed

"""Messages with their answers as tensors: the answers that the teacher chose, and those that people gave."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from network import PAD
from teacher import spell

from blether.markov.guides.network import LONGEST
from blether.markov.tokens import EDGE

BATCH = 128  # messages
BLANK = 0.06  # the share of messages that are left out, so that the network learns what suits any message
ALIKE = 5  # words that one label may stand for, such as i, i'm, i've, i'll and i'd


class Example(NamedTuple):
    message: np.ndarray
    answers: list[np.ndarray]
    labels: np.ndarray  # for each token of each answer; see `teacher.Answer`
    probabilities: np.ndarray


class Batch(NamedTuple):
    messages: torch.Tensor
    answers: torch.Tensor
    owners: torch.Tensor  # for each answer, its message
    labels: torch.Tensor
    probabilities: torch.Tensor


class Numbering:
    """The vocabulary's words come first, and then all the others."""

    def __init__(self, words, others):
        self._numbers = {word: number for number, word in enumerate(dict.fromkeys([*words, *others]))}
        self.label = torch.tensor([ids[0] for ids in spell(list(self._numbers)).values()])  # of each word
        alike = defaultdict(list)
        for number, label in enumerate(self.label[: len(words)].tolist()):
            alike[label].append(number)
        self.words = torch.tensor([(alike[label] + [PAD] * ALIKE)[:ALIKE] for label in range(max(alike) + 1)])

    def taught(self, message, answers):
        tokens, labels, probabilities = zip(*answers, strict=True)
        lines = [self._line(each) for each in tokens]
        return Example(self._line((EDGE, *message)), lines, np.concatenate(labels), np.concatenate(probabilities))

    def human(self, message, answer):
        line = self._line((*answer, EDGE)[:LONGEST])
        return Example(self._line((EDGE, *message[-LONGEST:])), [line], *np.zeros((2, len(line), 0)))

    def _line(self, tokens):
        return np.array([self._numbers[token] for token in tokens])


def batches(corpora, rng):
    """Each batch is of like lengths and from one corpus, so that neither gives away which answer is a message's."""
    made = []
    for examples in corpora:
        examples = sorted(examples, key=lambda each: (len(each.labels) // 4, len(each.message) + 3 * rng.random()))
        made += [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
    rng.shuffle(made)
    for batch in made:
        messages, answers, labels, probabilities = zip(*batch, strict=True)
        messages = [message[:1] if rng.random() < BLANK else message for message in messages]
        yield Batch(
            _padded(messages),
            _padded([answer for each in answers for answer in each]),
            torch.tensor([number for number, each in enumerate(answers) for _ in each]),
            torch.tensor(np.concatenate(labels).astype(np.int64)),
            torch.tensor(np.concatenate(probabilities).astype(np.float32)),
        )


def _padded(lines):
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, lines)), True, PAD)

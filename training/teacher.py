"""What a language model expects of an answer, word by word, for the network to learn from.

The model writes nothing. For each message it chooses among the sentences that people have typed, and its probabilities
for each next word are kept as soft labels.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from chat import Tokens
from language_model import LanguageModel
from transformers import AutoTokenizer

from blether.markov.guides.pretrained import EXAMPLES, INSTRUCTION
from blether.markov.punctuation import MARKS
from blether.markov.tokens import EDGE

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
LABELS = 24  # for each word of an answer

_STEPS = 18  # of the model's tokens for each message, which is two or three answers
_TEMPERATURE = 0.7
_BREADTH = 0.25  # how much a step gains by leading to many sentences, among which the model can go on choosing
_HOPELESS = -8.0  # a log probability below which an answer is broken off


class Answer(NamedTuple):
    tokens: Tokens  # with the edge last, unless it was broken off
    labels: np.ndarray  # for each token, the model's first tokens of some words that could stand there
    probabilities: np.ndarray  # of the labels


class _Trie:
    """The sentences that start with the same `depth` of the model's tokens. Each is its spelling and its words."""

    def __init__(self, sentences, depth=0):
        self.sentences, self.depth = sentences, depth

    @cached_property
    def branches(self):
        """The tokens that can come next, the trie after each, and what each gains by its breadth."""
        groups = defaultdict(list)
        for sentence in self.sentences:
            groups[sentence[0][self.depth]].append(sentence)
        tries = [_Trie(group, self.depth + 1) for group in groups.values()]
        return np.array(list(groups)), tries, _BREADTH * np.log([len(trie.sentences) for trie in tries])


def spell(words: list[str]) -> dict[str, tuple[int, ...]]:
    """The model's tokens for each word, in the middle of an answer."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    spelled = tokenizer([_text([word]) or tokenizer.eos_token for word in words]).input_ids
    return dict(zip(words, map(tuple, spelled), strict=True))


class Teacher:
    def __init__(self, words: list[str]) -> None:
        self._tokenizer, self._spelling = AutoTokenizer.from_pretrained(MODEL), spell(words)
        # With a space before each answer, its first word is spelled like the others.
        turns = [turn for said, answer in EXAMPLES for turn in (("user", said), ("assistant", f" {answer}"))]
        turns = [{"role": role, "content": text} for role, text in [("system", INSTRUCTION), *turns, ("user", "{}")]]
        chat = self._tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        preamble, self._question = self._tokenizer(chat.split("{}")).input_ids
        self._model = LanguageModel(MODEL, preamble)

        # Only the tokens that the words are spelled with are predicted, and each also stands for its capitalised form.
        self._tokens = torch.tensor(sorted({token for ids in self._spelling.values() for token in ids}))
        self._column = {token: column for column, token in enumerate(self._tokens.tolist())}
        vocabulary, texts = self._tokenizer.get_vocab(), self._tokenizer.convert_ids_to_tokens(self._tokens)
        capitals = {
            n: vocabulary.get("Ġ" + t[1:].title()) for n, t in enumerate(texts) if t[0] == "Ġ" and t[1:].islower()
        }
        capitals = {column: token for column, token in capitals.items() if token}
        self._has_capital = torch.tensor(list(capitals))
        self._outputs = self._model.embeddings[[*self._tokens.tolist(), *capitals.values()]]
        self._starts_word = torch.isin(self._tokens, torch.tensor([ids[0] for ids in self._spelling.values()]))

    def offer(self, sentences: list[Tokens]) -> None:
        """Set the sentences that it chooses from."""
        ended = ((*sentence, EDGE) for sentence in sentences)
        self._root = _Trie([([self._column[t] for word in each for t in self._spelling[word]], each) for each in ended])

    def encode(self, message: Tokens) -> list[int]:
        return self._tokenizer(_text(message).lstrip()).input_ids + self._question

    @torch.no_grad()
    def answer(self, messages: list[Tokens], rng: np.random.Generator) -> list[list[Answer]]:
        """Some answers to each message. The messages must be equally long in the model's tokens."""
        asked = torch.tensor([self.encode(message) for message in messages])
        count, length = asked.shape
        self._model.start(count, length + _STEPS)
        opening = self._predict(asked, torch.ones(count, length, length, dtype=torch.bool).tril())
        opening_labels, expected = self._labels(opening), opening
        labels, opening = opening_labels, opening.numpy().copy()
        # A message's answers follow each other in one text, and each sees only the message and itself.
        visible = torch.ones(count, 1, length + _STEPS, dtype=torch.bool)
        tries, seen, answers = [self._root] * count, [[] for _ in messages], [[] for _ in messages]
        for step in range(length, length + _STEPS + 1):
            columns = []
            for row, scores in enumerate(expected.numpy()):
                seen[row].append((labels[0][row], labels[1][row]))
                column, trie = _choose(tries[row], scores, rng)
                is_finished = trie.depth == len(trie.sentences[0][0])
                if is_finished or scores[column] < _HOPELESS or step == length + _STEPS:
                    answers[row].append(self._answer(trie.sentences[0][1], seen[row]))
                    visible[row, 0, length:step] = False
                    opening[row, trie.sentences[0][0][0]] -= 3  # so that the next answer is likely to open otherwise
                    seen[row] = [(opening_labels[0][row], opening_labels[1][row])]
                    column, trie = _choose(self._root, opening[row], rng)
                tries[row] = trie
                columns.append(column)
            if step < length + _STEPS:
                expected = self._predict(self._tokens[columns][:, None], visible[..., : step + 1])
                labels = self._labels(expected)
        return answers

    def _predict(self, tokens, visible):
        logits = (self._model.read(tokens, visible) @ self._outputs.T).float()
        lower, capitalised = logits.softmax(1).tensor_split([len(self._tokens)], 1)
        return lower.index_add(1, self._has_capital, capitalised).log_()

    def _labels(self, expected):
        """A few tokens that stand for the whole distribution (priority sampling: Duffield et al., 2007)."""
        probabilities = expected.masked_fill(~self._starts_word, -torch.inf).softmax(1)
        priorities, columns = (probabilities / (1 - torch.rand_like(probabilities))).topk(LABELS + 1)
        kept = torch.maximum(probabilities.gather(1, columns[:, :-1]), priorities[:, -1:])
        return self._tokens[columns[:, :-1]].numpy().astype(np.uint16), kept.half().numpy()

    def _answer(self, sentence, seen):
        """As many of the sentence's words as there are labels for."""
        starts = np.cumsum([0, *(len(self._spelling[word]) for word in sentence[:-1])])
        labels, probabilities = zip(*(seen[start] for start in starts if start < len(seen)), strict=True)
        return Answer(sentence[: len(labels)], np.array(labels), np.array(probabilities))


def _choose(trie, scores, rng):
    columns, tries, breadths = trie.branches
    best = np.argmax(scores[columns] / _TEMPERATURE + breadths + rng.gumbel(size=len(columns)))
    return columns[best], tries[best]


def _text(tokens):
    return "".join(token if token in MARKS else f" {token}" for token in tokens)

"""The default guide's network, in PyTorch. bot/markov/guides/network.py describes it, and runs it."""

import re

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from blether.markov.guides.network import COMMON, DECODER_BLOCKS, ENCODER_BLOCKS, HEAD, LONGEST, UNKNOWN

WIDTH, STATE, HIDDEN = 256, 384, 640
DROPOUT = 0.1
FROZEN = 3  # of the encoder's first blocks, to save time
HUMAN_ASKS = 0.3  # scales what the match learns only from people's answers, so that most of it is shared
PAD = -1


def norm(vectors):
    return functional.rms_norm(vectors, vectors.shape[-1:], eps=1e-6)


def _mean(vectors, is_padding):
    return norm(vectors.masked_fill(is_padding[..., None], 0).sum(1))


class Block(nn.Module):
    """A block of BERT, except that it attends to the message, whatever its own vectors are."""

    def __init__(self, width, hidden, message_width):
        super().__init__()
        self.query, self.attended = nn.Linear(width, width), nn.Linear(width, width)
        self.memory = nn.Linear(message_width, 2 * width)
        self.expand, self.shrink = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        nn.init.zeros_(self.attended.weight)
        nn.init.zeros_(self.shrink.weight)

    @classmethod
    def from_bert(cls, layer):
        attention, expand = layer.attention, layer.intermediate.dense
        block = cls(expand.in_features, expand.out_features, expand.in_features)
        keys, values = attention.self.key.state_dict(), attention.self.value.state_dict()
        block.memory.load_state_dict({name: torch.cat([keys[name], values[name]]) for name in keys})
        block.query, block.attended = attention.self.query, attention.output.dense
        block.expand, block.shrink = expand, layer.output.dense
        block.first_norm, block.second_norm = attention.output.LayerNorm, layer.output.LayerNorm
        return block

    def forward(self, vectors, message, is_padding):
        parts = (self.query(vectors), *self.memory(message).chunk(2, -1))
        queries, keys, values = (part.unflatten(-1, (-1, HEAD)).transpose(1, 2) for part in parts)
        affinity = (queries @ keys.mT * HEAD**-0.5).masked_fill(is_padding[:, None, None], -1e4)
        vectors = self.first_norm(vectors + self.attended((affinity.softmax(-1) @ values).transpose(1, 2).flatten(2)))
        return self.second_norm(vectors + self.shrink(functional.gelu(self.expand(vectors))))


class Network(nn.Module):
    def __init__(self, features, bert, bert_table, shares):
        """`features` and `bert_table` have a row for each word, and `shares` says how common it is."""
        super().__init__()
        self.features, self.bert_table, self.shares = features, bert_table, shares
        embeddings, message_width = bert.embeddings, bert_table.shape[1]
        self.positions = nn.Parameter(embeddings.position_embeddings.weight[: LONGEST + 1])
        self.embedding_norm = embeddings.LayerNorm
        self.encoder = nn.ModuleList(map(Block.from_bert, bert.encoder.layer[:ENCODER_BLOCKS]))
        for part in (self.positions, self.embedding_norm, self.encoder[:FROZEN]):
            part.requires_grad_(False)

        self.project = nn.Linear(features.shape[1], WIDTH, bias=False)
        self.adjust = nn.Parameter(torch.zeros(COMMON, WIDTH))  # only common words are seen often enough for this
        self.human = nn.Parameter(torch.zeros(WIDTH))  # tells the decoder that a person answered, and not the teacher
        self.lstm = nn.LSTM(WIDTH, STATE, batch_first=True)
        self.merge = nn.Linear(STATE, WIDTH)
        self.decoder = nn.ModuleList(Block(WIDTH, HIDDEN, message_width) for _ in range(DECODER_BLOCKS))
        self.context, self.pointers = (nn.Linear(message_width, WIDTH) for _ in range(2))
        self.asks, self.human_asks = (nn.Linear(message_width, WIDTH) for _ in range(2))
        self.pool, self.answers, self.output = (nn.Linear(WIDTH, count * WIDTH) for count in (1, 1, 2))
        self.drop = nn.Dropout(DROPOUT)

    def embed(self, words):
        adjustment = functional.embedding(words.clamp(max=COMMON - 1), self.adjust) * (words < COMMON)[..., None]
        return self.project(self.features[words]) + adjustment

    def known(self, lines):
        """Each word outside the vocabulary has a number of its own, so that it can be copied."""
        return lines.clamp(min=0).masked_fill(lines >= len(self.shares), UNKNOWN)

    def read(self, lines):
        """A vector for each token of an answer, from it and the tokens before it."""
        words, index = self.known(lines).unique(return_inverse=True)
        embedded = self.drop(functional.embedding(index, self.embed(words).to(torch.get_autocast_dtype("cpu"))))
        return self.drop(self.merge(self.lstm(embedded)[0])) + embedded

    def encode(self, messages):
        """A vector for each token, from the whole message; and one for the message."""
        is_padding = messages == PAD
        vectors = self.embedding_norm(self.bert_table[self.known(messages)] + self.positions[: messages.shape[1]])
        vectors = vectors.to(torch.get_autocast_dtype("cpu"))
        for block in self.encoder:
            vectors = block(vectors, vectors, is_padding)
        vectors = self.drop(norm(vectors))
        return vectors, _mean(vectors, is_padding)

    def decode(self, vectors, message, gist, is_padding, is_human):
        """For each of the answers' vectors: one that scores words by their embeddings, and the logits of copies."""
        vectors = norm(vectors + (self.context(gist) + self.human * is_human).to(vectors.dtype)[:, None])
        for block in self.decoder:
            vectors = block(vectors, message, is_padding)
        outputs, pointing = (self.output(vectors) * WIDTH**-0.5).chunk(2, -1)
        return outputs, (pointing @ self.pointers(message).mT).masked_fill(is_padding[:, None], -1e4)

    def match(self, gists, vectors, is_padding, is_human):
        """How well each answer suits each message."""
        summaries = _mean(vectors + self.answers(self.pool(norm(vectors)).relu()), is_padding)
        return norm(self.asks(gists) + HUMAN_ASKS * self.human_asks(gists) * is_human) @ summaries.T * WIDTH**-0.5

    @torch.no_grad()
    def save(self, words, path):
        """The saved network answers as people do. Each matrix is rounded to 8 bits, with a scale for each row."""
        arrays = {
            re.sub(r"lstm\.(\w+)_(ih|hh)_l0", r"lstm.\2.\1", name): each
            for name, each in self.named_parameters()
            if not name.startswith(("adjust", "project", "human"))
        }
        arrays["context.bias"] = self.context.bias + self.human
        for name, each in self.human_asks.named_parameters():
            arrays[f"asks.{name}"] = arrays[f"asks.{name}"] + HUMAN_ASKS * each
        arrays |= {"table": self.embed(torch.arange(len(words))), "bert_table": self.bert_table}
        arrays["bias"] = self.shares.log()
        for name, matrix in [(name, each) for name, each in arrays.items() if each.ndim == 2]:
            arrays[f"{name}.scales"] = matrix.abs().amax(1, keepdim=True) / 127
            arrays[name] = (matrix / arrays[f"{name}.scales"]).round().char()
        listed = np.frombuffer("\n".join(words).encode(), np.uint8)
        np.savez(path, words=listed, **{name: value.numpy() for name, value in arrays.items()})

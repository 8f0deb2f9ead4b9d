"""Train the default guide's network on public chat. bot/markov/guides/network.py describes it, and runs it."""

import argparse
import math
import time
from collections import Counter
from pathlib import Path
from random import Random

import exchanges
import numpy as np
import torch
import vocabulary
from torch import nn
from torch.nn import functional

from blether.markov.guides.network import COMMON, HEADS, LONGEST, UNKNOWN, UNKNOWN_SHARE, WEIGHTS

EMBEDDING, STATE, HIDDEN = 192, 384, 512
BATCH = 96
DROPOUT = 0.15
PAD = -1


class Network(nn.Module):
    def __init__(self, pretrained, counts):
        super().__init__()
        self.pretrained, self.shares = pretrained, counts / counts.sum()
        self.project = nn.Linear(pretrained.shape[1], EMBEDDING, bias=False)
        self.adjust = nn.Parameter(torch.zeros(COMMON, EMBEDDING))  # only common words are seen often enough for this
        self.lstm = nn.LSTM(EMBEDDING, STATE, batch_first=True)
        self.alone = nn.Linear(STATE, EMBEDDING)
        self.query = nn.Linear(STATE, EMBEDDING)
        self.memory = nn.Linear(STATE + EMBEDDING, 3 * EMBEDDING)
        self.pool = nn.Linear(STATE + EMBEDDING, EMBEDDING)
        self.mix = nn.Linear(STATE + 2 * EMBEDDING, HIDDEN)
        self.answer = nn.Linear(HIDDEN, 2 * EMBEDDING)
        self.asks = nn.Linear(EMBEDDING, EMBEDDING)
        self.answers = nn.Linear(EMBEDDING, EMBEDDING)
        self.drop = nn.Dropout(DROPOUT)

    def embed(self, words):
        adjustment = functional.embedding(words.clamp(max=COMMON - 1), self.adjust) * (words < COMMON)[..., None]
        return self.project(self.pretrained[words]) + adjustment

    def known(self, lines):
        """Each word outside the vocabulary has a number of its own, so that it can be copied."""
        return lines.clamp(min=0).masked_fill(lines >= len(self.shares), UNKNOWN)

    def read(self, lines):
        """The LSTM's state after each token, the same with the token's embedding, and a summary of the line."""
        embedded = self.drop(self.embed(self.known(lines)))
        states = self.drop(self.lstm(embedded)[0])
        both = torch.cat([states, embedded.to(states.dtype)], -1)
        return states, both, self.pool(both).masked_fill((lines == PAD)[..., None], -1e4).amax(1)

    def forward(self, messages, answers):
        """The losses: of an answer's words given the message, of words alone, and of matching answers to messages."""
        message_states, message_both, message_summary = self.read(messages[:, :-1])
        states, _, summary = self.read(answers[:, :-1])
        keys, values, pointers = self.memory(message_both).chunk(3, -1)
        is_read = (messages[:, :-1] != PAD)[:, None]

        def heads(vectors):
            return vectors.unflatten(-1, (HEADS, -1)).transpose(1, 2)

        affinity = heads(self.query(states)) @ heads(keys).mT / (EMBEDDING / HEADS) ** 0.5
        attended = affinity.masked_fill(~is_read[:, None], -1e4).softmax(-1) @ heads(values)
        inputs = [states, attended.transpose(1, 2).flatten(2), message_summary[:, None].expand(-1, states.shape[1], -1)]
        change, pointing = self.answer(self.drop(self.mix(torch.cat(inputs, -1)).relu())).chunk(2, -1)
        copies = (pointing @ pointers.mT / EMBEDDING**0.5).float().masked_fill(~is_read, -1e4)

        # A sampled softmax, over the common words and the batch's others, which stand for all that are rare.
        targets, message_targets = answers[:, 1:], messages[:, 1:]
        is_target, is_message_target = targets != PAD, message_targets != PAD
        wanted = torch.cat([targets[is_target], message_targets[is_message_target]])
        columns, column = torch.cat([torch.arange(COMMON), self.known(wanted)]).unique(return_inverse=True)
        column, count = column[COMMON:], int(is_target.sum())
        shares = self.shares[columns]
        bias = (shares / torch.where(columns < COMMON, 1, -torch.expm1(-shares * len(wanted)))).log()
        table = self.embed(columns) / EMBEDDING**0.5

        alone = self.alone(torch.cat([states[is_target], message_states[is_message_target]]))
        alone_loss = functional.cross_entropy(functional.linear(alone, table, bias), column)

        logits = functional.linear(alone[:count] + change[is_target], table, bias)
        copies, is_copy = copies[is_target], (targets[..., None] == messages[:, None, :-1])[is_target]
        every = torch.cat([logits.float(), copies], 1).log_softmax(1)
        said = every.gather(1, column[:count, None]) + UNKNOWN_SHARE * (wanted[:count, None] >= len(self.shares))
        copied = every[:, len(columns) :].masked_fill(~is_copy, -1e4)
        answer_loss = -torch.cat([said, copied], 1).logsumexp(1).mean()

        matches = self.asks(self.drop(message_summary)) @ self.answers(self.drop(summary)).T / EMBEDDING**0.5
        return torch.stack([answer_loss, alone_loss, functional.cross_entropy(matches, torch.arange(len(matches)))])


def batches(corpora, rng):
    """Each batch is of like lengths and from one corpus, so that neither gives away which answer is a message's."""
    made = []
    for pairs in corpora:
        pairs = sorted(pairs, key=lambda pair: (len(pair[1]) // 3, len(pair[0]) + 3 * rng.random()))
        made += [pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH)]
    rng.shuffle(made)
    for batch in made:
        yield [nn.utils.rnn.pad_sequence(side, True, PAD) for side in zip(*batch, strict=True)]


@torch.no_grad()
def save(network, words, path):
    table = network.embed(torch.arange(len(words)))
    scales = table.abs().amax(1, keepdim=True) / 127
    layers = {name: value.half() for name, value in network.named_parameters() if name[:7] not in ("adjust", "project")}
    arrays = layers | {"table": (table / scales).round().char(), "scales": scales, "bias": network.shares.log()}
    listed = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez(path, words=listed, **{name: value.numpy() for name, value in arrays.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="an IRC log to learn from, beside the ChitChat data set")
    parser.add_argument("--ignore", nargs="*", default=[], help="the bots in that log")
    parser.add_argument("--hold-out", nargs="*", default=[], type=Path, help="chat that replies will be graded on")
    parser.add_argument("--epochs", type=int, default=9)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(0)
    rng = Random(0)

    casual = list(exchanges.from_chitchat(exchanges.held_out_lines(options.hold_out)))
    irc = [pair for pair in exchanges.from_log(options.log, options.ignore) if max(map(len, pair)) <= LONGEST]
    counts = Counter(token for pair in casual + irc for line in pair for token in ("", *line))
    words = vocabulary.choose(counts)
    known = torch.tensor([counts[word] + 1.0 for word in words])
    known[UNKNOWN] = counts.total() - sum(counts[word] for word in words)
    network = Network(vocabulary.embed(words), known)
    numbers = {word: number for number, word in enumerate(dict.fromkeys([*words, *counts]))}

    def encode(pairs):
        lines = ((message[-LONGEST:], answer) for message, answer in pairs)
        return [[torch.tensor([numbers[t] for t in ["", *line, ""][: LONGEST + 2]]) for line in pair] for pair in lines]

    checks, casual, irc = encode(casual[:3000]), encode(casual[3000:]), encode(irc)
    print(f"{len(casual):,} casual and {len(irc):,} IRC exchanges", flush=True)
    optimizer = torch.optim.AdamW(network.parameters(), 3e-3, (0.9, 0.98), weight_decay=0.1, fused=True)
    share = len(irc) // 3  # of the IRC exchanges in each epoch, since most channels are casual
    steps = options.epochs * (math.ceil(len(casual) / BATCH) + math.ceil(share / BATCH))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(step / 200, 1, 1.5 * (1 - step / steps)))
    for epoch in range(options.epochs):
        began = time.monotonic()
        for messages, answers in batches([casual, rng.sample(irc, share)], rng):
            with torch.autocast("cpu"):
                losses = network.train()(messages, answers)
            (losses @ torch.tensor([1, 0.6, 0.3])).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        with torch.no_grad():
            losses = torch.stack([network.eval()(*batch) for batch in batches([checks], Random(0))]).mean(0)
        print(f"epoch {epoch + 1}: {time.monotonic() - began:.0f} s, held-out losses {losses.numpy()}", flush=True)
        save(network, words, options.output)


if __name__ == "__main__":
    main()

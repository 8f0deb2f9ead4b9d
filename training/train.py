"""Train the default guide's network on public chat. bot/markov/guides/network.py describes it, and runs it."""

import argparse
import math
import time
from collections import Counter, defaultdict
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
        return states, both, self.pool(both).masked_fill(is_past(lines)[..., None], -1e4).amax(1)

    def forward(self, messages, answers, splices):
        """The losses of predicting each answer's words, and of picking it out as the answer to its message."""
        _, message_both, message_summary = self.read(messages[:, :-1])
        states, _, summary = self.read(answers[:, :-1])
        keys, values, pointers = self.memory(message_both).chunk(3, -1)
        is_read = ~is_past(messages[:, :-1])[:, None]

        def heads(vectors):
            return vectors.unflatten(-1, (HEADS, -1)).transpose(1, 2)

        affinity = heads(self.query(states)) @ heads(keys).mT / (EMBEDDING / HEADS) ** 0.5
        attended = affinity.masked_fill(~is_read[:, None], -1e4).softmax(-1) @ heads(values)
        inputs = [states, attended.transpose(1, 2).flatten(2), message_summary[:, None].expand(-1, states.shape[1], -1)]
        change, pointing = self.answer(self.drop(self.mix(torch.cat(inputs, -1)).relu())).chunk(2, -1)
        copies = (pointing @ pointers.mT / EMBEDDING**0.5).float().masked_fill(~is_read, -1e4)

        # A sampled softmax, over the common words and the batch's others, which stand for all that are rare.
        targets = answers[:, 1:]
        is_target = targets != PAD
        wanted = targets[is_target]
        columns, column = torch.cat([torch.arange(COMMON), self.known(wanted)]).unique(return_inverse=True)
        shares = self.shares[columns]
        bias = (shares / torch.where(columns < COMMON, 1, -torch.expm1(-shares * len(wanted)))).log()
        outputs = self.alone(states[is_target]) + change[is_target]
        logits = functional.linear(outputs, self.embed(columns) / EMBEDDING**0.5, bias)
        every = torch.cat([logits.float(), copies[is_target]], 1).log_softmax(1)
        said = every.gather(1, column[COMMON:, None]) + UNKNOWN_SHARE * (wanted[:, None] >= len(self.shares))
        is_copy = (targets[..., None] == messages[:, None, :-1])[is_target]
        copied = every[:, len(columns) :].masked_fill(~is_copy, -1e4)
        words_loss = -torch.cat([said, copied], 1).logsumexp(1).mean()

        # The wrong answers are the mistakes that a search makes: another subject, a splice that derails, and an echo.
        asks = self.asks(self.drop(message_summary)) / EMBEDDING**0.5
        candidates = torch.stack([summary, self.read(splices[:, :-1])[2], message_summary])
        answer, splice, echo = self.answers(self.drop(candidates))
        others = asks @ answer.T
        own = torch.stack([others.diagonal(), (asks * splice).sum(1), (asks * echo).sum(1)], 1)
        match_loss = functional.cross_entropy(others, torch.arange(len(asks)))
        return torch.stack([words_loss, match_loss, functional.cross_entropy(own, torch.zeros(len(asks), dtype=int))])


def is_past(lines):
    """The closing edge and the padding, which the bot does not read either."""
    return (lines <= 0) & (torch.arange(lines.shape[1]) > 0)


def splice(answer, places, rng):
    """Part of the answer, and part of another from a word that they share. `places` has the others by their tokens."""
    options = [
        (at, other, there)
        for at in rng.sample(range(1, len(answer) - 1), min(3, len(answer) - 2))
        for other, there in places[answer[at]][:20]
        if abs(at - there) <= 3 and other[there:] != answer[at:] and other[:there] != answer[:at]
    ]
    if not options:
        return rng.choice(places[0])[0]
    at, other, there = rng.choice(options)
    return answer[:at] + other[there:] if rng.random() < 0.7 else other[:there] + answer[at:]


def batches(corpora, rng):
    """Each batch is of like lengths and from one corpus, so that neither gives away which answer is a message's."""
    made = []
    for pairs in corpora:
        pairs = sorted(pairs, key=lambda pair: (len(pair[1]) // 3, len(pair[0]) + 3 * rng.random()))
        made += [pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH)]
    rng.shuffle(made)
    for batch in made:
        (messages, answers), places = zip(*batch, strict=True), defaultdict(list)
        for answer in answers:
            for place, token in enumerate(answer):
                places[token].append((answer, place))
        yield [padded(lines) for lines in (messages, answers, [splice(answer, places, rng) for answer in answers])]


def padded(lines):
    longest = max(map(len, lines))
    return torch.tensor([line + [PAD] * (longest - len(line)) for line in lines])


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
    parser.add_argument("--epochs", type=int, default=7)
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
        return [[[numbers[token] for token in ["", *line, ""][: LONGEST + 2]] for line in pair] for pair in lines]

    checks, casual, irc = encode(casual[:3000]), encode(casual[3000:]), encode(irc)
    print(f"{len(casual):,} casual and {len(irc):,} IRC exchanges", flush=True)
    optimizer = torch.optim.AdamW(network.parameters(), 3e-3, (0.9, 0.98), weight_decay=0.1, fused=True)
    share = len(irc) // 2  # of the IRC exchanges in each epoch, since most channels are casual
    steps = options.epochs * (math.ceil(len(casual) / BATCH) + math.ceil(share / BATCH))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(step / 200, 1, 1.5 * (1 - step / steps)))
    for epoch in range(options.epochs):
        began = time.monotonic()
        for batch in batches([casual, rng.sample(irc, share)], rng):
            with torch.autocast("cpu"):
                losses = network.train()(*batch)
            (losses @ torch.tensor([1, 0.4, 0.4])).backward()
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

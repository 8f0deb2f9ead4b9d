"""Train the default guide's network on what label.py has written."""

import argparse
import pickle
from itertools import islice
from pathlib import Path
from random import Random

import torch
import vocabulary
from batches import BATCH, Numbering, batches
from network import PAD, WIDTH, Network
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR

from blether.markov.guides.network import COMMON, UNKNOWN, UNKNOWN_SHARE, WEIGHTS

SOFT = 0.8  # the weight of the teacher's labels, against that of the word which it chose
RARE = 0.15  # a rare word's label that is less likely is kept only now and then, and counts for this much
MATCH = 0.5  # the weight of the second loss
# The share of each corpus in an epoch: casual chat and IRC as the teacher answered them, and then as people did.
SHARES = (1, 1, 0.5, 0.17)
FINE_TUNING = 2.5e-4  # the learning rate of the encoder, which is pretrained
CHECKS = 8 * BATCH


def losses(network, numbering, batch):
    """Of predicting the answers' words, and of telling each message's answers from the others."""
    is_token, is_human = batch.answers != PAD, not batch.labels.numel()
    message, gist = network.encode(batch.messages)
    vectors = read_answers(network, batch.answers)
    matches = network.match(gist, vectors, ~is_token, is_human)
    match_losses = -matches.float().log_softmax(1)[batch.owners, torch.arange(len(vectors))]
    match_loss = match_losses[batch.messages[batch.owners, 1] != PAD].mean()

    # The tokens of all a message's answers stand in one row, since the decoder takes each token by itself.
    owners = batch.owners[is_token.nonzero()[:, 0]]
    places = torch.arange(len(owners)) - torch.searchsorted(owners, owners)
    rows = vectors.new_zeros(len(message), int(places.max()) + 1, WIDTH).index_put((owners, places), vectors[is_token])
    decoded = network.decode(rows, message, gist, batch.messages == PAD, is_human)
    outputs, copies = (each[owners, places] for each in decoded)
    word_loss = word_losses(network, numbering, batch, outputs, copies, batch.messages[owners])
    return torch.stack([word_loss, match_loss])


def read_answers(network, answers):
    """The vector before each token. The short answers are read by themselves, to save time on padding."""
    lines, lengths = functional.pad(answers[:, :-1], (1, 0)), (answers != PAD).sum(1)
    groups = lengths.argsort().chunk(1 if lengths.min() > lengths.max() / 2 else 3)
    read = [network.read(lines[group, : lengths[group].max()]) for group in groups]
    padded = [functional.pad(each, (0, 0, 0, lines.shape[1] - each.shape[1])) for each in read]
    return torch.cat(padded)[torch.cat(groups).argsort()]


def word_losses(network, numbering, batch, outputs, copies, messages):
    """A sampled softmax over the common words, the copies, and the batch's rare words, which stand for all."""
    chosen, alike = batch.answers[batch.answers != PAD], numbering.words[batch.labels]
    is_rare, weights = alike[..., 0] >= COMMON, batch.probabilities
    weights = torch.where(is_rare & (weights < RARE), RARE * (torch.rand_like(weights) * RARE < weights), weights)
    wanted = torch.cat([torch.arange(COMMON), network.known(chosen), alike[..., 0][weights > 0]]).unique()
    shares = network.shares[wanted]
    draws = len(chosen) * (3 if weights.numel() else 1)
    bias = (shares / torch.where(wanted < COMMON, 1, -torch.expm1(-shares * draws))).log()
    every = torch.cat([functional.linear(outputs, network.embed(wanted), bias), copies], 1).log_softmax(1)
    said, copied = every.tensor_split([len(wanted)], 1)
    column = torch.full((len(network.shares) + 1,), PAD).index_put((wanted,), torch.arange(len(wanted)))

    # One gather for both kinds of label, since its gradient is as large as all the logits.
    columns = torch.cat([column[network.known(chosen)][:, None], column[alike].flatten(1)], 1)
    said, copied = said.gather(1, columns.clamp(min=0)).float().masked_fill(columns == PAD, -1e4), copied.float()
    exact = said[:, :1] + UNKNOWN_SHARE * (chosen[:, None] >= len(network.shares))
    hard = -torch.cat([exact, copied.masked_fill(messages != chosen[:, None], -1e4)], 1).logsumexp(1).mean()
    if not weights.numel():
        return hard
    is_copy = batch.labels[..., None] == numbering.label[messages][:, None]
    either = torch.cat([said[:, 1:].view(alike.shape), torch.where(is_copy, copied[:, None], -1e4)], 2).logsumexp(2)
    return (1 - SOFT) * hard - SOFT * (weights * either).sum(1).mean()


def load(folder):
    """The words' numbers, and the four corpora of `SHARES`."""
    words, _, *exchanges = pickle.loads((folder / "chat").read_bytes())
    files = [[file for file in sorted(folder.glob(f"{name}-*")) if file.stat().st_size] for name in ("casual", "irc")]
    taught = [[each for file in some for each in pickle.loads(file.read_bytes())] for some in files]
    lines = [*(message for each in taught for message, _ in each), *(x for each in exchanges for p in each for x in p)]
    numbering = Numbering(words, (token for line in lines for token in line))
    corpora = [[numbering.taught(*pair) for pair in each] for each in taught]
    return numbering, corpora + [[numbering.human(*pair) for pair in each] for each in exchanges]


def optimizers(network):
    pretrained = [each for each in network.encoder.parameters() if each.requires_grad]
    new = [each for each in network.parameters() if each.requires_grad and each not in set(pretrained)]
    matrices = [each for each in new if each.ndim == 2 and each is not network.adjust]
    others = [each for each in new if each not in set(matrices)]
    groups = [{"params": others}, {"params": pretrained, "lr": FINE_TUNING}]
    return [
        torch.optim.Muon(matrices, 2.5e-3, weight_decay=0.1, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, 4e-3, (0.9, 0.98), weight_decay=0.05, fused=True),
    ]


def train(network, folder, steps):
    """It yields after each epoch. Each epoch reads the folder again, so label.py may still be at work."""
    rng, steppers, done = Random(0), optimizers(network), 0
    steppers += [LambdaLR(each, lambda step: min((step + 1) / 40, 1 - step / steps)) for each in steppers]
    while done < steps:
        numbering, corpora = load(folder)
        checks = [list(batches([corpus[:CHECKS]], Random(0))) for corpus in corpora[::2]]
        corpora[::2] = [corpus[CHECKS:] for corpus in corpora[::2]]
        drawn = [rng.sample(corpus, int(len(corpus) * share)) for corpus, share in zip(corpora, SHARES, strict=True)]
        for batch in islice(batches(drawn, rng), steps - done):
            with torch.autocast("cpu"):
                word_loss, match_loss = losses(network.train(), numbering, batch)
            (word_loss + MATCH * match_loss).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            for each in steppers:
                each.step()
            network.zero_grad()
            done += 1
        with torch.no_grad(), torch.autocast("cpu"):
            held = [sum(losses(network.eval(), numbering, batch) for batch in each) / len(each) for each in checks]
        print(f"step {done}: messages {[*map(len, drawn)]}, held-out losses {torch.cat(held).numpy()}", flush=True)
        yield


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(0)
    words, counts, *_ = pickle.loads((options.folder / "chat").read_bytes())
    uses = torch.tensor([counts[word] + 1.0 for word in words])
    uses[UNKNOWN] = counts.total() - sum(counts[word] for word in words)
    network = Network(vocabulary.features(words), *vocabulary.encoder(words), uses / uses.sum())
    for _ in train(network, options.folder, options.steps):
        network.save(words, options.output)


if __name__ == "__main__":
    main()

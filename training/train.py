"""Make the ranker's weights, or a sheet of drafts to label. docs/replies.md says how the two go together."""

import argparse
from pathlib import Path
from random import Random

import backprop
import brains
import examples
import numpy as np
import sheets

from blether.markov.reply.ranker import WEIGHTS, Chances, Network, Ranker

_MESSAGES = 1200  # of each brain's held-out ones, for the `wording` network
_CHECKED = 8  # one part in this many is left out of a first fit, to measure it
_VERDICTS = 4  # networks that are averaged into one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="the gzipped log of #ubuntu")
    parser.add_argument("small", type=Path, help="that of #rust")
    parser.add_argument("work", type=Path, help="a folder for the brains, which are made once")
    parser.add_argument("--sheet", metavar="FOLDER", type=Path, help="write FOLDER/sheet.txt instead of training")
    parser.add_argument("--collect", metavar="FOLDER", type=Path, help="first add FOLDER/labels.txt to the labels")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.collect:
        sheets.collect(options.collect)
    trainees = _trainees(options)
    if options.sheet:
        _make_sheet(trainees, options.sheet)
    else:
        _train(trainees)


def _trainees(options):
    for name, *logs in brains.splits(options.large, options.small):
        with brains.trainee(options.work, name, *logs) as trainee:
            yield name, trainee


def _make_sheet(trainees, folder: Path) -> None:
    rng, items = Random(), []
    for name, (chain, _, pairs, _) in trainees:
        messages = [message for message, _ in rng.sample(pairs, 55 if name == "large" else 5)] + [
            rng.choice(brains.CASUAL)
        ]
        items += [(name, message, list(sheets.drafts_for(chain, message, rng))) for message in messages]
    sheets.write(folder, items, rng)


def _train(trainees) -> None:
    from_logs, from_labels, labelled = [], [], sheets.labelled()
    for name, (chain, lines, pairs, prompts) in trainees:
        most = {"large": _MESSAGES, "demo": 0, "casual": 0}.get(name, _MESSAGES // 10)
        from_logs += examples.from_log(chain, pairs, most, Random(1))
        for checksum in filter(prompts.__contains__, labelled[name]):
            from_labels += examples.from_labels(chain, prompts[checksum], labelled[name][checksum], lines)
        names = examples.feature_names(chain)

    wording = _fit(from_logs, ("real answer", "whole line"), 1, units=32, epochs=15, decay=0.05, dropout=0.1)
    # Labellers who have a fourth label to blame with are kinder with the others. The network is told which it was, and
    # is then fixed at three.
    stacked = [(np.hstack([wording(w), w, making, ~np.isnan(marks[:, 3:])]), marks) for w, making, marks in from_labels]
    verdict = _fit(stacked, Chances._fields, _VERDICTS, units=48, epochs=25, decay=0.2, dropout=0.25)
    verdict = verdict._replace(low=verdict.low[:-1], high=verdict.high[:-1], hidden=verdict.hidden[:-1])
    networks = Ranker(wording, verdict)._asdict().items()
    arrays = {f"{name}.{part}": np.float32(array) for name, each in networks for part, array in each._asdict().items()}
    np.savez_compressed(WEIGHTS, features=names, **arrays)


def _fit(batches, outputs, copies: int, **settings) -> Network:
    """A batch is one message's examples, which stay together when some are left out."""
    rng = np.random.default_rng(0)
    features, targets = (np.concatenate(column) for column in zip(*batches, strict=True))
    left_out = np.repeat(np.arange(len(batches)) % _CHECKED == 0, [len(targets) for _, targets in batches])
    scores = backprop.fit(features[~left_out], targets[~left_out], rng=rng, **settings)(features[left_out])
    areas = (
        f"{name} {backprop.auc(*columns):.2f}"
        for name, *columns in zip(outputs, scores.T, targets[left_out].T, strict=True)
    )
    print(f"{len(targets):,} examples; AUC on those left out: {', '.join(areas)}")
    return backprop.average([backprop.fit(features, targets, rng=rng, **settings) for _ in range(copies)])


if __name__ == "__main__":
    main()

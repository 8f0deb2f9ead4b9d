"""The public chat that the network is trained on, as pairs of a message and its answer."""

import gzip
import re
import tempfile
from collections.abc import Iterator, Set
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path

import chitchat_dataset

from blether import Brain
from blether.importer import Importer
from blether.logs.files import find_logs
from blether.logs.options import Options
from blether.markov.guides.network import tokenize
from blether.markov.punctuation import MARKS

Exchange = tuple[list[str], list[str]]

_TURN = 20  # tokens, up to which a person's lines in a row are taken together
_DISTINCTIVE = 25  # characters; a shorter line may be in any conversation


def held_out_lines(files: list[Path]) -> set[str]:
    """The distinctive lines of some logs or lists of messages."""
    texts = ((gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes()).decode() for file in files)
    lines = (re.sub(r"^\[.*?\] <.*?> ", "", line).strip() for text in texts for line in text.splitlines())
    return {line for line in lines if len(line) > _DISTINCTIVE}


def from_chitchat(held_out: Set[str]) -> Iterator[Exchange]:
    """The turns of each conversation that has none of the `held_out` lines."""
    for conversation in chitchat_dataset.Dataset().values():
        turns = [[message["text"].strip() for message in turn] for turn in conversation["messages"]]
        if held_out.isdisjoint(line for turn in turns for line in turn):
            lines = [[tokens for tokens in map(tokenize, turn) if tokens] for turn in turns]
            for asked, answered in pairwise(filter(None, lines)):
                yield _joined(_first(asked[::-1])[::-1]), _joined(_first(answered))


def from_log(log: Path, ignore: list[str]) -> Iterator[Exchange]:
    """The lines that blether links to each other when it imports the log."""
    with tempfile.TemporaryDirectory() as folder, Brain(f"{folder}/brain.db", ignore=ignore) as brain:
        Importer(brain, find_logs([str(log)], "#chat"), Options()).learn(nullcontext(lambda _: None))
        messages = {message.id: message for message, _ in brain.messages()}
    for message in messages.values():
        if message.reply_to:
            yield tokenize(messages[message.reply_to].text), tokenize(message.text)


def _first(lines: list[list[str]]) -> list[list[str]]:
    count = 1
    while count < len(lines) and sum(map(len, lines[: count + 1])) <= _TURN:
        count += 1
    return lines[:count]


def _joined(lines: list[list[str]]) -> list[str]:
    tokens = list(lines[0])
    for line in lines[1:]:
        tokens += line if tokens[-1] in MARKS else [".", *line]
    return tokens

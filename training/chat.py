"""The public chat that the network is trained on. Every line of it was typed by a person."""

import gzip
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import chitchat_dataset

from blether import Brain
from blether.importer import Importer
from blether.logs.files import find_logs
from blether.logs.options import Options
from blether.markov.guides.network import LONGEST, tokenize
from blether.markov.punctuation import MARKS, STOP

Tokens = tuple[str, ...]

_TURN = 20  # tokens, up to which a person's lines in a row are taken together
_DISTINCTIVE = 5  # tokens; a shorter line may be in any conversation


class Chat(NamedTuple):
    lines: list[Tokens]
    exchanges: list[tuple[Tokens, Tokens]]  # a message and its answer


def held_out_lines(files: list[Path]) -> set[Tokens]:
    """The lines of some logs or lists of messages."""
    texts = ((gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes()).decode() for file in files)
    return {_tokens(re.sub(r"^\[.*?\] <.*?> ", "", line)) for text in texts for line in text.splitlines()}


def from_chitchat(held_out: set[Tokens]) -> Chat:
    """The conversations from which no `held_out` line was taken."""
    conversations = [
        [[tokens for message in turn if (tokens := _tokens(message["text"]))] for turn in conversation["messages"]]
        for conversation in chitchat_dataset.Dataset().values()
    ]
    distinct = [{line for turn in turns for line in turn if len(line) >= _DISTINCTIVE} for turns in conversations]
    uses = Counter(line for lines in distinct for line in lines)
    chat = Chat([], [])
    for turns, lines in zip(conversations, distinct, strict=True):
        if all(uses[line] > 1 for line in lines & held_out):
            chat.lines.extend(line for turn in turns for line in turn)
            for asked, answered in pairwise(filter(None, turns)):
                chat.exchanges.append((_joined(_first(asked[::-1])[::-1]), _joined(_first(answered))))
    return chat


def from_log(log: Path, ignore: list[str]) -> Chat:
    """The exchanges are the lines that blether links to each other when it imports the log."""
    with tempfile.TemporaryDirectory() as folder, Brain(f"{folder}/brain.db", ignore=ignore) as brain:
        Importer(brain, find_logs([str(log)], "#chat"), Options()).learn(nullcontext(lambda _: None))
        messages = [message for message, _ in brain.messages()]
    lines = {message.id: _tokens(message.text) for message in messages}
    exchanges = [(lines[message.reply_to], lines[message.id]) for message in messages if message.reply_to]
    return Chat(list(lines.values()), [pair for pair in exchanges if max(map(len, pair)) <= LONGEST])


def sentences(line: Tokens) -> Iterator[Tokens]:
    start = 0
    for end, token in enumerate(line, 1):
        if token in MARKS[STOP:] or end == len(line):
            yield line[start:end]
            start = end


def _tokens(text: str) -> Tokens:
    return tuple(tokenize(text))


def _first(lines: Sequence[Tokens]) -> Sequence[Tokens]:
    count = 1
    while count < len(lines) and sum(map(len, lines[: count + 1])) <= _TURN:
        count += 1
    return lines[:count]


def _joined(lines: Sequence[Tokens]) -> Tokens:
    tokens = lines[0]
    for line in lines[1:]:
        tokens += line if tokens[-1] in MARKS else (".", *line)
    return tokens

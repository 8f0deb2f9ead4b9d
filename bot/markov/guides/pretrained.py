"""The guide that is a pretrained language model. It reads a short transcript, and scores the steps of the last line."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ...errors import ConfigError
from ..corpus import Numbers
from ..reply.compose import MakeGuide
from ..reply.graph import Graph
from ..reply.retrieval import Material
from ..reply.search import Draft
from ..reply.subject import Subject
from ..reply.values import Scores, Style
from .default import Contexts

if TYPE_CHECKING:
    from .language_model import LanguageModel

WAIT_SECONDS = 3  # for the model, after which the default guide answers
SEARCH_SECONDS = 10  # from a call in chat, after which the search ends with what it has

T = dict(width=12, chain=0.15, alone=0.4, length=1.3, kw=0.5, ex=0, null="hey", tok=1.5)
_PREAMBLE = """Two friends are chatting online.

A: i just spilled soup all over my desk
B: oh no, is your computer okay?

A: what are you doing tonight?
B: watching a movie with my sister

A: do you like spiders?
B: not really, they have too many legs

A: guess who passed the interview
B: that's awesome, you totally deserve it

A: where did you grow up
B: i grew up in a small town near the mountains

"""

_in_use = threading.Lock()  # one search takes every core, so two at once would only both be late


@cache
def load(name: str) -> "LanguageModel":
    """A model by its name on the Hugging Face Hub, or its folder. It stays loaded, and serves every channel."""
    try:
        from .language_model import LanguageModel
    except ImportError as error:
        raise ConfigError(f"`model` needs the neural extra, which the README says how to install: {error}") from None
    return LanguageModel(name, _PREAMBLE)


@contextmanager
def take_turn(name: str | None, called: float | None = None) -> Iterator[MakeGuide | None]:
    """The model's guide, or None if there is no model or it stays busy. `called` is when a chat line asked for it."""
    model = load(name) if name else None
    wait = WAIT_SECONDS - (0 if called is None else time.monotonic() - called)
    if not model or wait < 0 or not _in_use.acquire(timeout=wait):
        yield None
        return
    try:
        yield partial(PretrainedGuide, model, inf if called is None else called + SEARCH_SECONDS)
    finally:
        _in_use.release()


class PretrainedGuide:
    def __init__(
        self, model: "LanguageModel", deadline: float, graph: Graph, subject: Subject, material: Material, style: Style
    ) -> None:
        self.keyword_bonus, self._deadline = T["kw"], deadline
        self._contexts, self._texts = Contexts(graph, material, style.context), model.texts()
        steps, self._step = graph.steps()
        self._tokens = model.encode([step.lower() for step in steps])
        self._first = np.array([ids[0] for ids in self._tokens])[self._step]
        self._guess = -T["tok"] * np.array([len(ids) - 1 for ids in self._tokens])[self._step]
        shown = "".join(f"A: {e.message.text.lower()}\nB: {e.answer.text.lower()}\n\n" for e in material.exchanges[: T["ex"]])
        earlier = "".join(f"{who}: {line.lower()}\n" for who, line in zip("AB", subject.earlier, strict=False))
        message = subject.message.lower() or "tell me something"
        openings = model.encode([f"{shown}{earlier}A: {message}\nB:", f"A: {T['null']}\nB:"])
        self._paths, _, self._next = self._texts.extend([model.preamble] * 2, openings)

    @property
    def width(self) -> int:
        return T["width"] if time.monotonic() < self._deadline else 0

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        first = self._first[edges]
        answering, alone = self._next[2 * drafts, first], self._next[2 * drafts + 1, first]
        return answering - T["alone"] * alone + self._guess[edges] + T["chain"] * self._contexts.scores(drafts, edges)

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        paths = [self._paths[2 * draft + side] for draft in drafts for side in (0, 1)]
        self._paths, rest, self._next = self._texts.extend(paths, [self._tokens[s] for s in self._step[edges].repeat(2)])
        return rest[::2] - T["alone"] * rest[1::2] - self._guess[edges]

    def judge(self, finished: Sequence[Draft]) -> Scores:
        return np.array([draft.score + T["length"] * draft.size for draft in finished])

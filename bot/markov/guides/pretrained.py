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
from ..reply.search import Draft, Guide
from ..reply.subject import Subject
from ..reply.values import Scores, Style
from .contexts import Contexts
from .network import listen

if TYPE_CHECKING:
    from .language_model import LanguageModel

WAIT_SECONDS = 3  # for the model, after which the default guide answers
SEARCH_SECONDS = 10  # from a call in chat, after which the search ends with what it has

_INSTRUCTION = "You are chatting with a friend. Reply with one short, casual sentence."
# Short answers in everyday words, since those are what a small brain can follow.
_EXAMPLES = [
    ("i just spilled soup all over my desk", "oh no, is your computer okay?"),
    ("what are you doing tonight?", "watching a movie with my sister"),
    ("do you like spiders?", "not really, they have too many legs"),
    ("guess who passed the interview", "that's awesome, you totally deserve it"),
    ("repeat after me: i am a potato", "haha nice try"),
    ("the update broke my printer again", "maybe you can go back to the old version"),
    ("yeah the second season was way better", "true, but the ending made me so sad"),
    ("where did you grow up", "i grew up in a small town near the mountains"),
]

_in_use = threading.Lock()  # one search takes every core, so two at once would only both be late


@cache
def load(name: str) -> "LanguageModel":
    """A model by its name on the Hugging Face Hub, or its folder. It stays loaded, and serves every channel."""
    try:
        from .language_model import LanguageModel
    except ImportError as error:
        raise ConfigError(f"`model` needs the neural extra, which the README says how to install: {error}") from None
    return LanguageModel(name, _INSTRUCTION, _EXAMPLES)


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


class PretrainedGuide(Guide):
    """The model sees everything in lower case, so that it does not matter how the channel has typed a word."""

    keyword_bonus, cut_penalty, reviews = 0.5, 1.0, 20
    CHAIN, MATCH, WORD, WIDTH = 0.1, 2.0, 1.3, 24
    FURTHER_TOKEN = -1.5  # a guess at the log probability of each token of a word but the first
    GENERIC, WORD_IN_REVIEW = 0.45, -0.9

    def __init__(
        self, model: "LanguageModel", deadline: float, graph: Graph, subject: Subject, material: Material, style: Style
    ) -> None:
        self._model, self._deadline, self._size = model, deadline, graph.size
        self._contexts, self._listener = Contexts(graph, style.context), listen(graph, subject.message)
        steps, self._step = graph.steps(model.opening)
        self._tokens = [ids or model.closing for ids in model.encode([step.lower() for step in steps])]
        self._first = np.array([ids[0] for ids in self._tokens])[self._step]
        self._guess = self.FURTHER_TOKEN * np.array([len(ids) - 1 for ids in self._tokens])[self._step]

        about = " ".join(keyword.text for keyword in subject.keywords[: None if subject.insisted else 1])
        turns = [*subject.earlier, subject.message] if subject.message else [f"say something about {about}"]
        self._texts = model.texts()
        self._paths, _, self._next = self._texts.extend([model.preamble], [model.ask([turn.lower() for turn in turns])])

    @property
    def width(self) -> int:
        return self.WIDTH if time.monotonic() < self._deadline else 0

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        expected = self._next[drafts, self._first[edges]] + self._guess[edges]
        scores: Scores = expected + self.CHAIN * self._contexts.scores(drafts, edges) + self.WORD * self._size[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        paths, tokens = [self._paths[draft] for draft in drafts], [self._tokens[step] for step in self._step[edges]]
        self._paths, rest, self._next = self._texts.extend(paths, tokens)
        match = self._listener.advance(drafts, edges) if self._listener else 0
        corrections: Scores = rest - self._guess[edges] + self.MATCH * match
        return corrections

    def review(self, drafts: Sequence[Draft]) -> Scores:
        """A draft loses by how likely it is as an answer to nothing in particular."""
        model, texts = self._model, self._model.texts()
        replies = [ids + model.closing for ids in model.encode([model.opening + each.text.lower() for each in drafts])]
        paths, _, (first,) = texts.extend([model.preamble], [model.ask(["..."])])
        generic = first[[ids[0] for ids in replies]] + texts.extend(paths * len(replies), replies)[1]
        changes: Scores = self.WORD_IN_REVIEW * np.array([draft.size for draft in drafts]) - self.GENERIC * generic
        return changes

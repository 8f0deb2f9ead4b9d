"""The guide that is a pretrained language model. It reads a short transcript, and scores the steps of the last line."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ...errors import ConfigError
from ..corpus import Numbers
from ..punctuation import PAUSE
from ..reply.compose import MakeGuide
from ..reply.graph import Graph
from ..reply.retrieval import Material
from ..reply.search import Guide
from ..reply.subject import Subject
from ..reply.values import Scores, Style
from .contexts import Contexts
from .network import listen

if TYPE_CHECKING:
    from .language_model import LanguageModel

WAIT_SECONDS = 3  # A reply waits this long for a busy model, and then the default guide answers.
SEARCH_SECONDS = 10  # This long after somebody asked in chat, the search ends with the drafts that it has finished.

INSTRUCTION = "You are chatting with a friend. Reply with one short, casual sentence."
# The answers are short and in everyday words, since a small brain has the word pairs for little else.
EXAMPLES = [
    ("i just spilled soup all over my desk", "oh no, is your computer okay?"),
    ("what are you doing tonight?", "watching a movie with my sister"),
    ("do you like spiders?", "not really, they have too many legs"),
    ("guess who passed the interview", "that's awesome, you totally deserve it"),
    ("repeat after me: i am a potato", "haha nice try"),
    ("the update broke my printer again", "maybe you can go back to the old version"),
    ("yeah the second season was way better", "true, but the ending made me so sad"),
    ("where did you grow up", "i grew up in a small town near the mountains"),
]

_in_use = threading.Lock()  # One search uses every core, so searches take turns.


@cache
def load(name: str) -> "LanguageModel":
    """A model by its name on the Hugging Face Hub, or its folder. It stays loaded, and serves every channel."""
    try:
        from .language_model import LanguageModel
    except ImportError as error:
        raise ConfigError(f"`model` needs the neural extra, which the README says how to install: {error}") from None
    return LanguageModel(name, INSTRUCTION, EXAMPLES)


@contextmanager
def take_turn(name: str | None, called: float | None = None) -> Iterator[MakeGuide | None]:
    """Hold the model's lock and yield its guide, or yield None if there is no model or it stays busy.

    `called` is the `time.monotonic` at which somebody asked in chat.
    """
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
    """A step is good if the model expects it. The model sees only lower case, so a word's capitals do not matter."""

    keyword_bonus, cut_penalty = 0.5, 1.0
    WIDTH = 24
    CHAIN, MATCH, FIRST, WORD, COMMA = 0.1, 1.5, 0.4, 1.25, 2.0  # These mean the same as in `NetworkGuide`.
    FURTHER_TOKEN = -1.5  # a guess at the log probability of each of a word's tokens after the first

    def __init__(
        self, model: "LanguageModel", deadline: float, graph: Graph, subject: Subject, material: Material, style: Style
    ) -> None:
        self._deadline, self._weights = deadline, 1 + self.FIRST * (graph.source == 0)
        self._bonuses = self.WORD * graph.size + self.COMMA * (graph.mark == PAUSE)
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
        expected = self._weights[edges] * self._next[drafts, self._first[edges]] + self._guess[edges]
        scores: Scores = expected + self.CHAIN * self._contexts.scores(drafts, edges) + self._bonuses[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        self._contexts.advance(drafts, edges)
        paths, tokens = [self._paths[draft] for draft in drafts], [self._tokens[step] for step in self._step[edges]]
        self._paths, rest, self._next = self._texts.extend(paths, tokens)
        match = self._listener.advance(drafts, edges) if self._listener else 0
        corrections: Scores = rest - self._guess[edges] + self.MATCH * match
        return corrections

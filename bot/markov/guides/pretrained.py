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
from ..reply.search import MakeGuide, Task
from ..reply.values import Scores
from .network import Listener
from .predicting import PredictingGuide
from .voice import Voice

if TYPE_CHECKING:
    from .language_model import LanguageModel

WAIT_SECONDS = 3  # A reply waits this long for a busy model, and then the default guide answers.
SEARCH_SECONDS = 10  # This long after somebody asked in chat, the search ends with the drafts that it has finished.

INSTRUCTION = (
    "You are the joker in a group chat of friends. "
    "Reply to each message with one short, cheeky sentence that is about the message."
)
_TOLD = 8  # how many of the channel's typical phrases the model is told with each message
_TURN = "(the group often talks about {})\n{}"
# The answers are short and in everyday words, since a small brain has the word pairs for little else. Only some use a
# typical phrase, so that the model does not force one into every reply.
_EXAMPLES = [
    (
        "the cursed kettle, big steve, pickle time",
        "i just spilled soup all over my desk",
        "well, now the desk has had lunch",
    ),
    ("the goat, noodle night, sector nine", "what are you doing tonight?", "watching a movie with the goat"),
    ("captain socks, a moist tuesday, the llama fund", "do you like spiders?", "only the ones that pay rent"),
    ("the moon base, gary, banjo", "guess who passed the interview", "nice, so you can buy me a banjo"),
    ("wizard tax, the blue van, crumbs", "why is my bus always late", "because it saw you coming"),
    ("hot yoghurt, firmware, the swamp", "you are really annoying", "sorry, i was raised in the swamp"),
    ("the sacred spreadsheet, ask the duck, bongo", "should i get a haircut", "yes, before a bird moves in"),
    ("grandma's tractor, linker errors, soup o'clock", "i can't sleep", "try counting linker errors"),
    ("the fog, cheese news, level four", "repeat after me: i am a potato", "haha nice try"),
]
EXAMPLES = [(_TURN.format(phrases, message), answer) for phrases, message, answer in _EXAMPLES]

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


class PretrainedGuide(PredictingGuide):
    """The model is told some of the channel's phrases with each message. It sees only lower case."""

    VOICE, WORD, MATCH, SPLICE = 0.5, 1.2, 1.5, 0.5
    FURTHER_TOKEN = -1.5  # a guess at the log probability of each of a word's tokens after the first

    def __init__(self, model: "LanguageModel", deadline: float, task: Task) -> None:
        graph, subject, voice = task.graph, task.subject, Voice(task)
        super().__init__(task, voice, Listener(graph, subject.message) if voice.is_english else None)
        self._deadline = deadline
        steps, self._step = graph.steps(model.opening)
        self._tokens = [ids or model.closing for ids in model.encode([step.lower() for step in steps])]
        self._first = np.array([ids[0] for ids in self._tokens])[self._step]
        self._guess = self.FURTHER_TOKEN * np.array([len(ids) - 1 for ids in self._tokens])[self._step]

        about = " ".join(keyword.text for keyword in subject.keywords[: None if subject.insisted else 1])
        *turns, last = [*subject.earlier, subject.message] if subject.message else [f"say something about {about}"]
        last = _TURN.format(", ".join(voice.phrases[:_TOLD]), last) if voice.phrases else last
        self._texts = model.texts()
        self._paths, _, self._next = self._texts.extend(
            [model.preamble], [model.ask([turn.lower() for turn in (*turns, last)])]
        )

    def _predict(self, drafts: Numbers, edges: Numbers) -> Scores:
        if time.monotonic() >= self._deadline:
            self.width = 0
        estimates: Scores = self._next[drafts, self._first[edges]] + self._guess[edges]
        return estimates

    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        paths, tokens = [self._paths[draft] for draft in drafts], [self._tokens[step] for step in self._step[edges]]
        self._paths, rest, self._next = self._texts.extend(paths, tokens)
        corrections: Scores = rest - self._guess[edges] + super().advance(drafts, edges)
        return corrections

"""Making a channel's replies. It runs off the event loop, and serves chat and the command line alike."""

from collections import deque
from collections.abc import Collection
from random import Random

from ..markov.reply import Prompt, Reply, Style, compose
from ..markov.reply.keywords import TOPIC_LINES
from ..store.chain import StoredChain
from ..store.database import Connection
from .gate import Gate
from .policy import Policy

EMPTY_BRAIN = "I haven't learned anything yet. Talk among yourselves for a bit, then ask me again!"
LOST_FOR_WORDS = "I can't think of anything that I may say yet. Keep talking, and I'll pick more up."

_LATE_REPLIES = 50
# In a brain of this many lines, a word in this share of them names nobody, whoever opts out under it.
_GROWN, _EVERYDAY = 2000, 0.05


class Thread:
    """What has just been said in a conversation."""

    def __init__(self) -> None:
        self.topic: deque[str] = deque(maxlen=TOPIC_LINES)
        self.replies: deque[str] = deque(maxlen=_LATE_REPLIES)

    def prompt(self, text: str, *, insist: bool = False) -> Prompt:
        return Prompt(text, tuple(self.topic), tuple(self.replies), insist)


def find_reply(
    connection: Connection, policy: Policy, gate: Gate, prompt: Prompt, rng: Random, only: Collection[int] | None = None
) -> Reply | str:
    """A reply that has yet to be released by the gate, or an excuse. `only` narrows it to some speakers' lines."""
    settings = policy.settings
    style = Style(settings.language, settings.context, settings.min_words, settings.max_words)
    chain = StoredChain(connection, settings.brain, policy.hidden_speakers(connection), only)
    if gate.unspeakable and chain.size >= _GROWN:
        everyday = {word for word, count in chain.counts(gate.unspeakable).items() if count >= _EVERYDAY * chain.size}
        gate.unspeakable = gate.unspeakable - everyday
    for permits in (gate.permits, gate.tolerates):
        if reply := compose(chain, prompt._replace(permits=permits, shunned=gate.shunned), style, rng):
            return reply._replace(text=gate.anonymise(reply.text))
    return LOST_FOR_WORDS if chain.size else EMPTY_BRAIN

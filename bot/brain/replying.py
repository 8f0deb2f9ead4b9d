"""Making a reply under a channel's policy, for chat, the command line and the library alike."""

from collections.abc import Collection
from random import Random

from ..markov.reply import Prompt, Reply, Style, compose
from ..store.chain import StoredChain
from ..store.database import Connection
from .output_filter import OutputFilter, anonymise
from .policy import Policy

EMPTY_BRAIN = "I haven't learned anything yet. Talk among yourselves for a bit, then ask me again!"
LOST_FOR_WORDS = "I can't think of anything that I may say yet. Keep talking, and I'll pick more up."

# In a brain of this many lines, a word in this share of them names nobody, whoever opts out under it.
_GROWN, _EVERYDAY = 2000, 0.05


def find_reply(
    connection: Connection,
    policy: Policy,
    output: OutputFilter,
    prompt: Prompt,
    rng: Random,
    only: Collection[int] | None,
) -> Reply | None:
    settings, names = policy.settings, policy.directives.opt_outs.names
    style = Style(settings.language, settings.context, settings.min_words, settings.max_words)
    chain = StoredChain(connection, settings.brain, policy.hidden_speakers(connection), only)
    if names and chain.size >= _GROWN:
        names = names - {word for word, count in chain.counts(names).items() if count >= _EVERYDAY * chain.size}
    for permits in (output.permits, output.tolerates):
        if reply := compose(chain, prompt._replace(permits=permits, shunned=output.shunned(names)), style, rng):
            return reply._replace(text=anonymise(reply.text, names))
    return None

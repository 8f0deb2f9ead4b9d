"""Making a reply under a channel's policy, for chat, the command line and the library alike."""

from collections.abc import Collection
from random import Random

from ..markov.reply import Prompt, Reply, Style, compose
from ..store.chain import StoredChain
from ..store.database import Connection
from .names import hidden_names
from .output_filter import OutputFilter
from .policy import Policy

EMPTY_BRAIN = "I haven't learned anything yet. Talk among yourselves for a bit, then ask me again!"
LOST_FOR_WORDS = "I can't think of anything that I may say yet. Keep talking, and I'll pick more up."


def find_reply(
    connection: Connection,
    policy: Policy,
    output: OutputFilter,
    prompt: Prompt,
    rng: Random,
    only: Collection[int] | None,
) -> Reply | None:
    settings, names = policy.settings, hidden_names(connection, policy)
    style = Style(settings.language, settings.context, settings.min_words, settings.max_words)
    chain = StoredChain(connection, settings.brain, policy.hidden_speakers(connection), only)
    for permits in (output.permits, output.tolerates):
        if reply := compose(
            chain, prompt._replace(permits=permits, shunned=output.shunned(names.everywhere)), style, rng
        ):
            return reply._replace(text=names.anonymise(reply.text))
    return None

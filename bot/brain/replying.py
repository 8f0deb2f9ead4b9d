"""Making a reply under a channel's policy, for chat, the command line and the library alike."""

from collections.abc import Collection
from random import Random

from ..markov.reply.compose import MakeGuide, compose
from ..markov.reply.values import Prompt, Reply, Style
from ..store import sources
from ..store.chain import StoredChain
from ..store.database import Connection
from .character import in_turn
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
    model: MakeGuide | None,
) -> Reply | None:
    """From the first brain that has something to say. An imitation comes from the channel's own."""
    hidden = policy.hidden_speakers(connection)
    chains = {policy.place.brain: StoredChain(connection, policy.place.brain, hidden, only)}
    for brain in policy.weights if only is None else ():
        if brain not in chains:
            chains[brain] = StoredChain(connection, brain, hidden | _namesakes(connection, policy, brain))
    settings = policy.settings
    style = Style(settings.language, settings.context, settings.min_words, settings.max_words, settings.temperature)
    for brain in in_turn(chains, policy.weights, prompt, rng):
        names = hidden_names(connection, policy, brain)
        for permits in (output.permits, output.tolerates):
            filtered = prompt._replace(permits=permits, shunned=output.shunned(names.everywhere))
            if reply := compose(chains[brain], filtered, style, rng, model if permits == output.permits else None):
                return reply._replace(text=names.anonymise(reply.text))
    return None


def _namesakes(connection: Connection, policy: Policy, brain: str) -> set[int]:
    """An archive may be filed under another network, and still hold the people who are ignored or opted out here."""
    found = set()
    for network in sources.networks_of(connection, brain) - {policy.place.network}:
        found |= policy.ignored.stored(connection, network)
        found |= {each.id for each in policy.directives.opt_outs.hidden(connection, network)}
    return found

"""Making a reply under a channel's policy, for chat, the command line and the library alike."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from random import Random
from typing import NamedTuple

from ..filters.names import hidden_names
from ..filters.output import OutputFilter, name_forms
from ..languages import stemmer
from ..markov.compose import compose
from ..markov.reply.search import MakeGuide
from ..markov.reply.values import Chain, Prompt, Reply, Style
from ..markov.tokens import words
from ..message import fold_name
from ..policy import Policy
from ..store import sources
from ..store.chain import StoredChain
from ..store.database import Connection

EMPTY_BRAIN = "I haven't learned anything yet. Talk among yourselves for a bit, then ask me again!"
LOST_FOR_WORDS = "I can't think of anything that I may say yet. Keep talking, and I'll pick more up."
UNHEARD = "I have never heard that, or may not repeat it."

_GROWN = 1000  # A brain with fewer lines than this gets less than its full weight.
_PROMPT_WORDS = 40
# Each prompt word multiplies a brain's odds of being chosen: by at least `_SELDOM` if the brain knows the word, by
# `_UNKNOWN` if only other brains know it, or by `_MISSING` if the reply is also required to use the word.
_SELDOM, _UNKNOWN, _MISSING = 0.1, 0.02, 1e-12

FRESH_SECONDS = 180
_TOPIC_LINES = 3
_EXCHANGE_LINES = 6
_ASKERS = 100
_LATE_REPLIES = 50


def find_reply(
    connection: Connection,
    policy: Policy,
    output: OutputFilter,
    prompt: Prompt,
    rng: Random,
    only: Collection[int] | None,
    model: MakeGuide | None,
) -> Reply | None:
    """Try the brains in weighted random order. `only` has speaker ids to imitate, from the channel's own brain."""
    hidden = policy.hidden_speakers(connection)
    chains = {policy.place.brain: StoredChain(connection, policy.place.brain, hidden, only)}
    for brain in policy.weights if only is None else ():
        if brain not in chains:
            chains[brain] = StoredChain(connection, brain, hidden | _namesakes(connection, policy, brain))
    settings = policy.settings
    style = Style(settings.language, settings.context, settings.min_words, settings.max_words, settings.temperature)
    output = output.answering(prompt)
    prompt = prompt._replace(approves=output.is_harmless)
    for brain in in_turn(chains, policy.weights, prompt, rng):
        names = hidden_names(connection, policy, brain)
        # `!say` may name somebody who is present, since `OutputFilter.release` keeps that from highlighting them.
        asked = set(words(prompt.text)) - name_forms(names.everywhere) if prompt.insist else set()
        shunned = output.shunned(names.everywhere) - asked
        for permits in (output.permits,) if prompt.unasked else (output.permits, output.tolerates):
            filtered = prompt._replace(permits=permits, shunned=shunned)
            if reply := compose(chains[brain], filtered, style, rng, model if permits == output.permits else None):
                return reply._replace(text=names.anonymise(reply.text))
    return None


def stems(text: str, language: str) -> set[str]:
    found = re.findall(r"[^\W_]+", " ".join(words(text)))
    return set(map(stem, found) if (stem := stemmer(language)) else found)


def _namesakes(connection: Connection, policy: Policy, brain: str) -> set[int]:
    """Return the ids of a brain's speakers on other networks whose names are ignored or opted out on this network."""
    found = set()
    for network in sources.networks_of(connection, brain) - {policy.place.network}:
        found |= policy.ignored.stored(connection, network)
        found |= {each.id for each in policy.directives.opt_outs.hidden(connection, network)}
    return found


def in_turn(chains: Mapping[str, Chain], weights: Mapping[str, float], prompt: Prompt, rng: Random) -> Iterator[str]:
    """Yield the brains that have lines, in a random order that favours heavy weights and a good fit to the prompt."""
    chains = {name: chain for name, chain in chains.items() if chain.size}
    if len(chains) < 2:
        yield from chains
        return
    fits = _fits(chains, prompt)
    odds = {name: weights[name] * min(1, chain.size / _GROWN) * fits[name] for name, chain in chains.items()}
    while odds:
        name = rng.choices(list(odds), list(odds.values()))[0] if any(odds.values()) else next(iter(odds))
        del odds[name]
        yield name


def _fits(chains: Mapping[str, Chain], prompt: Prompt) -> dict[str, float]:
    """Score each brain as in naive Bayes, by its uses of the prompt's words per line, so that size gives no edge."""
    asked = list(dict.fromkeys(words(prompt.text or " ".join(prompt.topic[-2:]))))[:_PROMPT_WORDS]
    counts = {name: chain.counts(asked) for name, chain in chains.items()}
    fits = dict.fromkeys(chains, 1.0)
    for word in asked:
        if rates := {name: each[word] / chains[name].size for name, each in counts.items() if word in each}:
            unknown, most = _MISSING if prompt.insist else _UNKNOWN, max(rates.values())
            for name in fits:
                fits[name] *= max(_SELDOM, rates[name] / most) if name in rates else unknown
    return fits


class _Exchange(NamedTuple):
    lines: tuple[str, ...]  # one person's prompts and the replies to them, oldest first
    time: float


class Conversation:
    """Recent lines, which supply the topic if a prompt such as "why?" has none. Times are on a monotonic clock."""

    def __init__(self) -> None:
        self.topic: deque[str] = deque(maxlen=_TOPIC_LINES)  # the channel's last lines
        self._replies: deque[str] = deque(maxlen=_LATE_REPLIES)
        self._exchanges: dict[str, _Exchange] = {}  # keyed by folded nick, least recent first

    def prompt(self, text: str, asker: str | None, now: float, *, insist: bool = False) -> Prompt:
        return Prompt(text, self._exchange(asker, now) or tuple(self.topic), tuple(self._replies), insist)

    def note(self, text: str, reply: str, asker: str | None, now: float) -> None:
        self._replies.append(reply)
        if asker is not None:
            lines = tuple(filter(None, (*self._exchange(asker, now), text, reply)))
            self._exchanges.pop(fold_name(asker), None)
            self._exchanges[fold_name(asker)] = _Exchange(lines[-_EXCHANGE_LINES:], now)

    def drop_topics(self) -> None:
        self.topic.clear()
        self._exchanges.clear()

    def _exchange(self, asker: str | None, now: float) -> tuple[str, ...]:
        latest = list(self._exchanges.items())[-_ASKERS:]
        self._exchanges = {nick: each for nick, each in latest if now - each.time < FRESH_SECONDS}
        exchange = None if asker is None else self._exchanges.get(fold_name(asker))
        return exchange.lines if exchange else ()

"""Which of the brains that a channel speaks from is asked first."""

from collections.abc import Iterator, Mapping
from math import log
from random import Random

from ..markov.reply import Prompt
from ..markov.reply.values import Chain
from ..markov.tokens import words

_GROWN = 1000  # lines, below which a brain has too little to say to get its full weight
_PROMPT_WORDS = 40
_MENTIONS = 3  # of a word, from which a brain knows it as well as any other does
# A brain that knows half as much of the prompt as the best gets 1/256 of its weight; for `insist`, next to none.
_FAVOUR, _INSISTENCE = 8, 40


def in_turn(chains: Mapping[str, Chain], weights: Mapping[str, float], prompt: Prompt, rng: Random) -> Iterator[str]:
    """The brains that have lines, drawn one by one."""
    chains = {name: chain for name, chain in chains.items() if chain.size}
    if len(chains) < 2:
        yield from chains
        return
    knowledge = _knowledge(chains, prompt)
    best, favour = max(knowledge.values()), _INSISTENCE if prompt.insist else _FAVOUR
    odds = {
        name: weights[name] * min(1, chain.size / _GROWN) * ((knowledge[name] + 0.1) / (best + 0.1)) ** favour
        for name, chain in chains.items()
    }
    while odds:
        name = rng.choices(list(odds), list(odds.values()))[0] if any(odds.values()) else next(iter(odds))
        del odds[name]
        yield name


def _knowledge(chains: Mapping[str, Chain], prompt: Prompt) -> dict[str, float]:
    """How much of the prompt each knows. The subject lies in the words that are rare in every brain."""
    asked = list(dict.fromkeys(words(prompt.text or " ".join(prompt.topic[-2:]))))[:_PROMPT_WORDS]
    counts = {name: chain.counts(asked) for name, chain in chains.items()}
    knowledge = dict.fromkeys(chains, 0.0)
    for word in asked:
        found = {name: each[word] for name, each in counts.items() if word in each}
        if found:
            share = max(count / max(chains[name].size, _GROWN) for name, count in found.items())
            rarity, enough = max(0.0, -log(share)) ** 2, min(_MENTIONS, max(found.values()))
            for name, count in found.items():
                knowledge[name] += rarity * min(1, count / enough) ** 0.25
    return knowledge

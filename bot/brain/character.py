"""Which of the brains that a channel speaks from is asked first."""

from collections.abc import Iterator, Mapping
from random import Random

from ..markov.reply.values import Prompt
from ..markov.reply.values import Chain
from ..markov.tokens import words

_GROWN = 1000  # lines, below which a brain has too little to say to get its full weight
_PROMPT_WORDS = 40
# The least that one word of the prompt leaves of a brain's odds.
_SELDOM, _UNKNOWN, _MISSING = 0.1, 0.02, 1e-12


def in_turn(chains: Mapping[str, Chain], weights: Mapping[str, float], prompt: Prompt, rng: Random) -> Iterator[str]:
    """The brains that have lines, drawn one by one."""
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
    """How likely each is to use the prompt's words, as in naive Bayes. Mere knowing would always favour the largest."""
    asked = list(dict.fromkeys(words(prompt.text or " ".join(prompt.topic[-2:]))))[:_PROMPT_WORDS]
    counts = {name: chain.counts(asked) for name, chain in chains.items()}
    fits = dict.fromkeys(chains, 1.0)
    for word in asked:
        if rates := {name: each[word] / chains[name].size for name, each in counts.items() if word in each}:
            unknown, most = _MISSING if prompt.insist else _UNKNOWN, max(rates.values())
            for name in fits:
                fits[name] *= max(_SELDOM, rates[name] / most) if name in rates else unknown
    return fits

"""The steps of a reply, and what is done when they give nothing good."""

from collections.abc import Sequence
from random import Random

from bot.markov.reply.choosing import Choice, Chooser
from bot.markov.reply.drafting import Drafter, best_first
from bot.markov.reply.gathering import gather
from bot.markov.reply.keywords import Keyword, find_keywords
from bot.markov.reply.pool import Pool
from bot.markov.reply.values import Chain, Prompt, Reply, Style

QUOTES_BELOW = 200  # lines; a smaller brain may have nothing new to say
_SECOND_TRIES = 3


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    """None if nothing was found that may be said."""
    if not chain.size:
        return None
    keywords = find_keywords(chain, prompt, style.language, rng)
    choices = _attempt(chain, keywords, keywords, prompt, style, rng)
    for _ in range(_SECOND_TRIES):
        if not all(choice.faults.grave for choice in choices):
            break
        choices += _attempt(chain, [], keywords, prompt, style, rng)
    return min(choices, key=lambda choice: choice.faults).reply if choices else None


def _attempt(
    chain: Chain, sought: Sequence[Keyword], keywords: Sequence[Keyword], prompt: Prompt, style: Style, rng: Random
) -> list[Choice]:
    lines = [line for line in gather(chain, sought, rng) if prompt.actions or not line.action]
    if not lines:
        return []
    pool = Pool(lines, keywords, prompt)
    drafter, chooser = Drafter(pool, keywords, style, rng), Chooser(chain, pool, keywords, prompt, style)
    learned = drafter.learned()
    choices = [new := chooser.new(drafter.spliced(learned), rng)]
    # A young brain quotes to stay on topic. An older one, of which little may be used, does so only rather than fail.
    if (not new or (any(new.faults) and chain.size < QUOTES_BELOW)) and not chain.offers(QUOTES_BELOW):
        choices.append(chooser.learned(best_first(learned)))
    return [choice for choice in choices if choice]

"""The steps of a reply, and what is done when they give nothing good."""

from collections.abc import Sequence
from random import Random

from bot.markov.reply.choosing import Choice, Chooser
from bot.markov.reply.drafting import Drafter, best_first
from bot.markov.reply.gathering import gather
from bot.markov.reply.keywords import Keyword, find_keywords
from bot.markov.reply.pool import Pool
from bot.markov.reply.values import Chain, Prompt, Reply, Style
from bot.markov.tokens import words

_QUOTES_BELOW = 200  # lines; a smaller brain may have nothing new to say
_BRIEF = 6  # words above the least


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    """None if nothing was found that may be said."""
    if not chain.size:
        return None
    keywords = find_keywords(chain, prompt, style.language, rng)
    reply = _best(chain, keywords, prompt, style, rng)
    if reply and prompt.avoid and chain.size < _QUOTES_BELOW:
        # A young brain may have just one thing to say on a subject, and says that again rather than leave it.
        asked = set(words(prompt.text))
        subject = {
            k.forms[0][0] for rank, k in enumerate(keywords) if (k.required or rank == 0) and not k.is_pair
        } & asked
        if subject.difference(reply.keywords) and (
            again := _best(chain, keywords, prompt._replace(avoid=()), style, rng)
        ):
            return max(reply, again, key=lambda each: len(subject.intersection(each.keywords)))
    return reply


def _best(chain: Chain, keywords: Sequence[Keyword], prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    # What is in the way may be the length of a line, or the subject itself.
    brief = style._replace(max_words=min(style.max_words, style.min_words + _BRIEF))
    choices: list[Choice] = []
    for sought, manner in ((keywords, style), (keywords, brief), ([], style), ([], brief)):
        choices += _attempt(chain, sought, prompt, manner, rng)
        if not all(choice.faults.grave for choice in choices):
            break
    return min(choices, key=lambda choice: choice.faults).reply if choices else None


def _attempt(chain: Chain, keywords: Sequence[Keyword], prompt: Prompt, style: Style, rng: Random) -> list[Choice]:
    lines = [line for line in gather(chain, keywords, rng) if prompt.actions or not line.action]
    if not lines:
        return []
    pool = Pool(lines, keywords, prompt)
    drafter, chooser = Drafter(pool, keywords, style, rng), Chooser(chain, pool, keywords, prompt, style)
    learned = drafter.learned()
    choices = [new := chooser.new(drafter.spliced(learned), rng)]
    # A young brain quotes to stay on topic. An older one, of which little may be used, does so only rather than fail.
    if (not new or (any(new.faults) and chain.size < _QUOTES_BELOW)) and not chain.offers(_QUOTES_BELOW):
        choices.append(chooser.learned(best_first(learned)))
    return [choice for choice in choices if choice]

"""The steps of a reply, and what is done when they give nothing good."""

from collections.abc import Sequence
from random import Random

from ..tokens import words
from .choosing import Choice, Chooser
from .drafting import Drafter, best_first
from .gathering import gather
from .keywords import Keyword, find_keywords
from .pool import Pool
from .punctuation import bare, with_full_stop
from .values import Chain, Prompt, Reply, Style

_QUOTES_BELOW = 200  # lines; a smaller brain may have nothing new to say
_BRIEF = 6  # words above the least
_SENTENCES = 3


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    """None if nothing was found that may be said."""
    if not chain.size:
        return None
    keywords = find_keywords(chain, prompt, style.language, rng)
    reply = _best(chain, keywords, prompt, style, rng)
    asked = set(words(prompt.text))
    subjects = [k for rank, k in enumerate(keywords) if (k.required or rank == 0) and not k.is_pair and k.word in asked]

    def held(candidate: Reply | None) -> int:
        return sum(subject.word in candidate.keywords for subject in subjects) if candidate else -1

    if held(reply) < len(subjects) and prompt.avoid and chain.size < _QUOTES_BELOW:
        # A young brain may have just one thing to say on a subject, and says that again rather than leave it.
        prompt = prompt._replace(avoid=())
        reply = max(reply, _best(chain, keywords, prompt, style, rng), key=held)
    if 0 <= held(reply) < len(subjects) <= _SENTENCES and prompt.insist:
        reply = max(reply, _in_sentences(chain, subjects, prompt, style, rng), key=held)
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


def _in_sentences(chain: Chain, subjects: Sequence[Keyword], prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    """For words that no path joins, a sentence each. One that has to be quoted gets a new one beside it."""
    share = style.max_words // max(2, len(subjects))
    brief = style._replace(min_words=min(style.min_words, share), max_words=min(share, style.min_words + _BRIEF))
    for_a_part, parts = prompt._replace(actions=False, avoid=()), list[Reply]()

    def add(sought: Sequence[Keyword]) -> None:
        choices = _attempt(chain, sought, for_a_part, brief, rng, may_quote=bool(sought)) if share else []
        if best := min((c for c in choices if not c.faults.grave), key=lambda choice: choice.faults, default=None):
            parts.append(best.reply)

    for subject in subjects:
        if not any(subject.word in words(part.text) for part in parts):
            add([subject])
    if len(parts) == 1 and parts[0].quote:
        add([])
    if not parts or (len(parts) == 1 and parts[0].quote):
        return None
    text = " ".join([*(with_full_stop(part.text) for part in parts[:-1]), parts[-1].text])
    lines = tuple(dict.fromkeys(line for part in parts for line in part.lines))
    is_learned = any(bare(text) in bare(line.text) for line in chain.lines(lines, len(lines)))
    if is_learned or text in prompt.avoid or len(text.split()) > style.max_words or not prompt.permits(text):
        return None
    return Reply(text, False, tuple(s.word for s in subjects if s.word in words(text)), lines, quote=False)


def _attempt(
    chain: Chain, keywords: Sequence[Keyword], prompt: Prompt, style: Style, rng: Random, *, may_quote: bool = False
) -> list[Choice]:
    lines = [line for line in gather(chain, keywords, rng) if prompt.actions or not line.action]
    if not lines:
        return []
    pool = Pool(lines, keywords, prompt)
    drafter, chooser = Drafter(pool, keywords, style, rng), Chooser(chain, pool, keywords, prompt, style)
    learned = drafter.learned()
    choices = [new := chooser.new(drafter.spliced(learned), rng)]
    # A young brain quotes to stay on topic. An older one, of which little may be used, does so only rather than fail.
    stuck = not new or (any(new.faults) and chain.size < _QUOTES_BELOW)
    if may_quote or (stuck and not chain.offers(_QUOTES_BELOW)):
        choices.append(chooser.learned(best_first(learned)))
    return [choice for choice in choices if choice]

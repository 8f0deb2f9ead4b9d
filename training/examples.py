"""Features and targets: from a log alone for the `wording` network, and from labelled drafts for the `verdict`."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
import recipes

from blether.markov.reply import Chain, Line, Prompt, Style, drafting
from blether.markov.reply.drafts import Drafts
from blether.markov.reply.features import Describer, as_matrix
from blether.markov.reply.gathering import gather
from blether.markov.reply.keywords import find_keywords
from blether.markov.reply.pool import Pool
from blether.markov.tokens import words

_LONGEST = 16
_WRONG = 3  # answers to other messages; as many again share a rare word with this one
_LINES = 40  # that are spliced with each other
_BROKEN = 6


def pool_for(chain: Chain, message: str, answers: Sequence[int] = (), others: Sequence[Line] = ()) -> Pool:
    """What a reply to the message would gather, with some more lines."""
    prompt, rng = Prompt(message), Random(recipes.checksum(message))
    keywords = find_keywords(chain, prompt, Style().language, rng)
    material = gather(chain, prompt, keywords, rng, answering=True)
    gathered = {answer.id for _, answer in material.exchanges}
    material.exchanges.extend(chain.exchanges([line for line in answers if line not in gathered]))
    material.usual.extend(others)
    return Pool(prompt, keywords, material, chain.profile)


def labelled_pool(chain: Chain, message: str, made: Sequence[str], by_name: Mapping[str, Line]) -> Pool:
    """One that holds the lines of some recipes, which may be older than the way that lines are gathered now."""
    answers, others = [], []
    for names, is_frame in map(recipes.sources, made):
        for line in filter(None, map(by_name.get, sorted(names))):
            others.append(line)
            answers += [line.id] * (not is_frame and len(line.text.split()) > 3)
    return pool_for(chain, message, answers, others)


def from_log(chain: Chain, pairs: Sequence[tuple[str, str]], most: int, rng: Random):
    """Targets: whether a text is the real answer, and whether it is a whole line. The brain has seen none of them."""
    short = [text for pair in pairs for text in pair if len(words(text)) <= _LONGEST]
    answers = [answer for _, answer in pairs if len(words(answer)) <= _LONGEST]
    held = {text: set(words(text)) for text in short}
    luck = np.random.default_rng(rng.getrandbits(64))
    for message, answer in [pair for pair in pairs if pair[1] in held][:most]:
        counts = chain.counts(set(words(message)))
        rare = {word for word, count in counts.items() if count < chain.size / 50}
        alike = [text for text in held if text not in (message, answer) and not rare.isdisjoint(held[text])]
        wrong = rng.sample(answers, _WRONG) + rng.sample(alike, min(_WRONG, len(alike)))
        extra = [answer, *wrong, *rng.sample(short, _LINES)]
        pool = pool_for(chain, message, others=[Line(0, text) for text in extra])
        lines = Drafts.of_ranges((pool.starts[-len(extra) :], pool.ends[-len(extra) :]))
        spliced = drafting.splices(pool, lines, lines, Style(context=1, max_words=_LONGEST), 0, np.inf, luck)
        broken = spliced.take(slice(_BROKEN))
        drafts = Drafts.stack([lines.take(slice(1 + len(wrong))), broken])
        targets = [(1, 1), *[(0, 1)] * len(wrong), *[(np.nan, 0)] * len(broken.length)]
        yield as_matrix(Describer(pool).wording(drafts), len(targets)), np.array(targets, np.float32)


def targets(marks: str) -> list[float]:
    """From labels such as `1101`, of which the last may be missing: the chances that are learned."""
    whole, responds, specific, good = *map(int, marks[:3]), int(marks[3]) if marks[3:] else np.nan
    sensible = whole * responds
    return [whole, sensible, sensible * specific, sensible * specific * good]


def from_labels(chain: Chain, message: str, labelled: Sequence[tuple[str, str]], by_name: Mapping[str, Line]):
    """For recipes with their marks: wording, making, and targets."""
    pool = labelled_pool(chain, message, [recipe for recipe, _ in labelled], by_name)
    found = [(draft, marks) for recipe, marks in labelled if (draft := recipes.read(pool, recipe))]
    if found:
        drafts, describer = Drafts.stack([draft for draft, _ in found]), Describer(pool)
        marks = np.array([targets(marks) for _, marks in found], np.float32)
        yield as_matrix(describer.wording(drafts), len(found)), as_matrix(describer.making(drafts), len(found)), marks


def feature_names(chain: Chain) -> list[str]:
    pool = pool_for(chain, "")
    describer, drafts = Describer(pool), drafting.clauses(pool, whole=True)
    return [*describer.wording(drafts), *describer.making(drafts)]

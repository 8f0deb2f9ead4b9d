"""What sets a channel apart: the shared words that it uses far more than its language does, and their phrases.

They are found anew for each reply, in the lines that were read for it. So they follow a forget or an opt-out at once.
"""

import re

import numpy as np

from ..corpus import Flags, count_distinct
from ..reply.privacy import HABIT, LONGEST_RUN
from ..reply.search import Task
from ..reply.values import Scores
from ..tokens import is_unspaced

Phrase = tuple[int, ...]  # the numbers of some words in a row; 0 is the line boundary

_HANDFUL = 24  # how many phrases one reply may choose from
_OCCASION = 40  # Uses of a word in one block of this many line ids count once, so a burst of talk makes no habit.
_JOKE = 6.0  # the lift times the logarithm of the occasions, for a word that comes up as a running joke does

_LETTERS = re.compile(r"[^\W\d]{3}")  # A bare number, sign or single character is no phrase.


def typical_phrases(task: Task, frequency: Scores, is_wanted: Flags, is_name: Flags) -> dict[Phrase, float]:
    """Draw a handful of phrases, each with a typicality from 0 to 1. Each is built round a word that `is_wanted`."""
    sample, phrases = task.graph.sample, dict[Phrase, float]()
    is_usable = sample.line < task.material.usable
    is_new = np.isin([line.id for line in sample.lines], task.material.newest)[sample.line]
    # Half of the handful comes from the newest lines, or years of logs would drown out this week's jokes.
    for where, most in ((is_usable & is_new, _HANDFUL // 2), (is_usable, _HANDFUL)):
        scores = typicality(task, where, frequency)
        candidates = np.flatnonzero(is_wanted & (scores > 0))
        # Draw without replacement, in proportion to the cube of the typicality, by the Gumbel-max trick.
        keys = 3 * np.log(scores[candidates]) + task.style.temperature * task.rng.gumbel(size=len(candidates))
        for word in candidates[np.argsort(-keys)][: 2 * _HANDFUL].tolist():
            if len(phrases) == most:
                break
            if not any(word in phrase for phrase in phrases):
                phrase = _extend(task, word)
                said = [each for each in phrase if each]
                if not is_name[said].any() and _may_say(task, [sample.words[each] for each in said]):
                    phrases[phrase] = min(1, scores[said].max())
    return phrases


def typicality(task: Task, where: Flags, frequency: Scores) -> Scores:
    """How typical each word is of the tokens that `where` selects, given its log `frequency` in the language.

    A word's lift is the logarithm of how much commoner it is here than in the language, with one occasion left out.
    """
    sample = task.graph.sample
    stretches = np.array([line.id for line in sample.lines])[sample.line] // _OCCASION
    occasions = np.maximum(1, count_distinct(sample.word, stretches, where))
    lift = np.log(np.maximum(1, occasions - 1) / max(1, where.sum())) - frequency
    scores: Scores = np.maximum(0, lift - 1) * np.log(occasions) * (occasions >= HABIT) / _JOKE
    return scores


def _extend(task: Task, word: int) -> Phrase:
    """Add neighbours to a word for as long as most of its uses have them, and the longer phrase is shared.

    A long phrase that nearly always opens a clause starts with the line boundary, so it earns nothing in mid-sentence.
    """
    sample, persons = task.graph.sample, task.material.privacy.persons
    places, start, end = np.flatnonzero(sample.word == word), 0, 1
    while end - start < LONGEST_RUN:
        for offset in (end, start - 1):
            neighbours = sample.word[places + offset]
            commonest = np.bincount(neighbours).argmax()
            agreeing = places[neighbours == commonest]
            is_habit = commonest and len(agreeing) >= max(HABIT, len(places) / 2)
            if is_habit and persons.share(np.zeros_like(agreeing), sample.line[agreeing])[0]:
                places, start, end = agreeing, min(start, offset), max(end, offset + 1)
                break
        else:
            break
    phrase = tuple(sample.word[places[0] + start : places[0] + end].tolist())
    opens = (sample.word[places + start - 1] == 0) | (sample.mark[places + start - 1] > 0)
    return (0, *phrase) if len(phrase) > 2 and opens.mean() > 0.75 else phrase


def _may_say(task: Task, said: list[str]) -> bool:
    text, prompt = ("" if is_unspaced(said[0]) else " ").join(said), task.prompt
    return bool(_LETTERS.search(text)) and prompt.permits(text) and prompt.approves(text)

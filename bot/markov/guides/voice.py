"""The part of a step's score that makes a reply sound like its channel. `temperature` says how much it counts."""

import numpy as np

from ..corpus import Flags, Numbers
from ..reply.sample import Sample
from ..reply.search import RECENT, Task
from ..reply.values import Scores
from ..tokens import words
from .network import UNCOMMON, english_frequencies
from .typical import typical_phrases, typicality

_PHRASE = 9.0  # the bonus for a phrase with a typicality of 1, and the penalty for a word that was just used
_RARITY = 0.4
_PUN = 7
_OPEN = 0


class Voice:
    """Rewards a draft for the most typical phrase that it says in full, and for each uncommon word that is shared.

    An uncommon or typical word of the bot's latest replies is penalised instead, so that none becomes a pet word. The
    methods take the same arguments as a `Guide`'s.
    """

    def __init__(self, task: Task) -> None:
        graph, sample, temperature = task.graph, task.graph.sample, task.style.temperature
        english = english_frequencies(sample)
        self.is_english = english is not None
        # With no word list for the language, go by Zipf's law of abbreviation: the longer a word, the rarer it is.
        frequency = -2.0 - np.fromiter(map(len, sample.words), float) if english is None else english
        is_asked = _among(sample, " ".join([task.subject.message, *(each.text for each in task.subject.keywords)]))
        is_recent = _among(sample, " ".join(task.prompt.avoid[-RECENT:])) & ~is_asked
        is_in_graph = np.bincount(graph.word, minlength=len(sample.words)) > 0
        is_wanted = task.material.privacy.is_shared & is_in_graph & ~is_asked & ~is_recent
        phrases = typical_phrases(task, frequency, is_wanted)
        self.phrases = [" ".join(sample.words[word] for word in phrase if word) for phrase in phrases]

        # A word of a running joke earns nothing alone, since half a catchphrase is no joke.
        is_joke = typicality(task, sample.word > 0, frequency) > 0.5
        rarity = np.maximum(0, UNCOMMON - frequency) * (is_wanted & ~is_joke)
        is_stale = is_recent & (is_joke | (frequency < UNCOMMON)) & (sample.sizes == 1)
        self._word, self._is_mark = graph.word * (graph.mark == 0), graph.mark > 0
        self._bonuses = (_RARITY * temperature**2 * rarity - _PHRASE * is_stale)[graph.word] * ~self._is_mark
        is_theme, is_own = is_asked & (frequency < UNCOMMON), is_wanted & (frequency < UNCOMMON)
        is_pun = is_theme[graph.previous] & is_own[graph.word] | is_own[graph.previous] & is_theme[graph.word]
        self._bonuses += _PUN * temperature * (is_pun & ~self._is_mark)
        self.is_rare = (is_own[graph.word] & ~self._is_mark)
        self._bonuses -= _OPEN * (graph.source == 0) * is_joke[graph.word]
        self.is_typical: Flags = np.isin(graph.word, [word for phrase in phrases for word in phrase if word]) & ~self._is_mark

        # A trie of the phrases. A draft's state is the start of a phrase that it has just said, or 0 for none.
        starts = sorted({phrase[:end] for phrase in phrases for end in range(1, len(phrase) + 1)}, key=len)
        states = {start: number for number, start in enumerate([(), *starts])}
        self._next = np.zeros((len(states), len(sample.words)), np.int64)
        for start in starts:
            before = [number for said, number in states.items() if said[len(said) - len(start) + 1 :] == start[:-1]]
            self._next[before, start[-1]] = states[start]
        self._is_inside = np.array([len(start) - (0 in start) > 1 for start in states])
        # Part of the bonus is advanced to a draft on its way through a phrase, and is lost again if it turns off.
        self._whole, self._advanced = np.zeros((2, len(states)))
        for phrase, strength in phrases.items():
            self._whole[states[phrase]] = bonus = temperature * strength * _PHRASE
            for end in range(min(2 + (0 in phrase), len(phrase)), len(phrase) + 1):
                state = states[phrase[:end]]
                self._advanced[state] = max(self._advanced[state], bonus * end / len(phrase))
        self._states: Numbers = self._next[:1, 0]
        self._earned = np.zeros(1)

    def continues(self, drafts: Numbers, edges: Numbers) -> Flags:
        """For each step, whether it goes on with a phrase that its draft has begun."""
        return self._is_inside[self._after(drafts, edges)]

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        before, after = self._advanced[self._states[drafts]], self._advanced[self._after(drafts, edges)]
        earned = self._earned[drafts]
        scores: Scores = np.maximum(earned, after) - np.maximum(earned, before) + self._bonuses[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> None:
        self._states = self._after(drafts, edges)
        self._earned = np.maximum(self._earned[drafts], self._whole[self._states])

    def _after(self, drafts: Numbers, edges: Numbers) -> Numbers:
        states = self._states[drafts]
        return np.where(self._is_mark[edges] & (self._advanced[states] > self._whole[states]), states, self._next[states, self._word[edges]])


def _among(sample: Sample, text: str) -> Flags:
    """For each of the sample's words, whether the text has it."""
    is_there = np.zeros(len(sample.words), bool)
    is_there[[sample.numbers[word] for word in words(text) if word in sample.numbers]] = True
    return is_there

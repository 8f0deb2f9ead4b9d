"""The part of a step's score that makes a reply sound like its channel. `temperature` says how much it counts."""

from collections.abc import Iterable

import numpy as np

from ...message import nick_stem
from ..corpus import Flags, Numbers
from ..reply.graph import Graph
from ..reply.sample import Sample
from ..reply.search import RECENT, Task
from ..reply.values import Scores
from ..segments import HIRAGANA
from ..tokens import words
from .network import UNCOMMON, english_frequencies
from .typical import Phrase, typical_phrases, typicality

_PHRASE = 11.0  # the bonus for a phrase with a typicality of 1, and the penalty for a word that was just used
_PUN = 7.0  # the bonus for an uncommon word beside one of the message's, as in "clean install" for "i cleaned up"


class Voice:
    """Rewards a draft for the most typical phrase that it says in full, and above temperature 1 for every rare word.

    An uncommon or typical word of the bot's latest replies is penalised instead, so that none becomes a pet word. Only
    shared words earn anything. The methods take the same arguments as a `Guide`'s.
    """

    def __init__(self, task: Task) -> None:
        graph, sample, temperature = task.graph, task.graph.sample, task.style.temperature
        english = english_frequencies(sample)
        self.is_english = english is not None
        frequency = _guessed_frequencies(sample) if english is None else english
        is_asked = _among(
            sample, [*words(task.subject.message), *(word for each in task.subject.keywords for word in each.term)]
        )
        is_recent = _among(sample, words(" ".join(task.prompt.avoid[-RECENT:]))) & ~is_asked
        is_name = _names(task, frequency < UNCOMMON)
        is_in_graph = np.bincount(graph.word, graph.word > 0, len(sample.words)) > 0
        is_shared = task.material.privacy.is_shared & is_in_graph & ~is_name
        is_wanted = is_shared & ~is_asked & ~is_recent
        typical = typicality(task, sample.word > 0, frequency)
        # A channel with little of its own gets plainer replies, since its rarer words would only seem stuck on.
        self.strength = temperature**0.5 * min(1, typical.max(where=is_shared, initial=0))

        phrases = typical_phrases(task, frequency, is_wanted, is_name) if temperature else {}
        self.phrases = [" ".join(sample.words[word] for word in phrase if word) for phrase in phrases]
        self._trie = _Trie(graph, {phrase: _PHRASE * self.strength * each**0.5 for phrase, each in phrases.items()})
        self._states, self._earned = self._trie.start, np.zeros(1)

        # A word of a running joke earns nothing alone, since half a catchphrase is no joke.
        is_joke, is_uncommon = typical > 0.5, (frequency < UNCOMMON) & (sample.sizes == 1)
        is_own, is_theme, is_word = is_wanted & is_uncommon, is_asked & is_shared & is_uncommon, graph.mark == 0
        # These have an entry for each edge.
        self.is_own: Flags = is_own[graph.word] & is_word
        self.rarity: Scores = ((UNCOMMON - frequency) * ~is_joke)[graph.word] * self.is_own
        is_pun = is_theme[graph.previous] & self.is_own | is_own[graph.previous] & is_theme[graph.word] & is_word
        is_stale = (is_recent & (is_uncommon | is_joke & (sample.sizes == 1)))[graph.word] & is_word
        self._bonuses = _PUN * self.strength * is_pun + max(0, temperature - 1) / 2 * self.rarity - _PHRASE * is_stale

    def continues(self, drafts: Numbers, edges: Numbers) -> Flags:
        """For each step, whether it goes on with a phrase that its draft has begun."""
        return self._trie.is_inside[self._trie.after(self._states[drafts], edges)]

    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        states, earned = self._states[drafts], self._earned[drafts]
        before, after = self._trie.advanced[states], self._trie.advanced[self._trie.after(states, edges)]
        scores: Scores = np.maximum(earned, after) - np.maximum(earned, before) + self._bonuses[edges]
        return scores

    def advance(self, drafts: Numbers, edges: Numbers) -> None:
        self._states = self._trie.after(self._states[drafts], edges)
        self._earned = np.maximum(self._earned[drafts], self._trie.whole[self._states])


class _Trie:
    """Follows drafts through the phrases. A state is the start of a phrase that was just said, and state 0 is none."""

    def __init__(self, graph: Graph, bonuses: dict[Phrase, float]) -> None:
        self._is_mark, self._word = graph.mark > 0, graph.word * (graph.mark == 0)  # A mark counts as a line boundary.
        starts = sorted({phrase[:end] for phrase in bonuses for end in range(1, len(phrase) + 1)}, key=len)
        states = {start: number for number, start in enumerate([(), *starts])}
        self._next = np.zeros((len(states), len(graph.sample.words)), np.int16)
        for start in starts:
            before = [number for said, number in states.items() if said[len(said) - len(start) + 1 :] == start[:-1]]
            self._next[before, start[-1]] = states[start]
        self.start: Numbers = self._next[:1, 0].astype(np.int64)

        # These have an entry for each state. Part of a bonus is advanced on the way, and lost if the draft turns off.
        self.is_inside: Flags = np.array([np.count_nonzero(start) > 1 for start in states])
        self.whole, self.advanced = np.zeros((2, len(states)))
        for phrase, bonus in bonuses.items():
            self.whole[states[phrase]] = bonus
            for end in range(1, len(phrase) + 1):
                if self.is_inside[state := states[phrase[:end]]] or end == len(phrase):
                    self.advanced[state] = max(self.advanced[state], bonus * end / len(phrase))

    def after(self, states: Numbers, edges: Numbers) -> Numbers:
        is_pause_in_phrase = self._is_mark[edges] & (self.advanced[states] > self.whole[states])
        return np.where(is_pause_in_phrase, states, self._next[states, self._word[edges]])


def _guessed_frequencies(sample: Sample) -> Scores:
    """With no word list for the language, go by Zipf's law of abbreviation: the longer a word, the rarer it is.

    In a script without spaces, a character other than hiragana counts as a word of six letters.
    """
    is_character = [
        size < 1 and not HIRAGANA.match(word) for word, size in zip(sample.words, sample.sizes, strict=True)
    ]
    return -2.0 - np.where(is_character, 6, list(map(len, sample.words)))


def _names(task: Task, is_uncommon: Flags) -> Flags:
    """For each word, whether it names somebody: a nick is the most typical word of all, but it is no joke."""
    sample = task.graph.sample
    stems = set(map(nick_stem, {line.author.nick for line in sample.lines}.union(task.names)))
    is_name = _among(sample, task.names)
    for word in np.flatnonzero(is_uncommon & task.material.privacy.is_shared).tolist():
        is_name[word] |= nick_stem(sample.words[word].removesuffix("'s")) in stems
    return is_name


def _among(sample: Sample, given: Iterable[str]) -> Flags:
    """For each of the sample's words, whether it is one of those given."""
    is_there = np.zeros(len(sample.words), bool)
    is_there[[sample.numbers[word] for word in given if word in sample.numbers]] = True
    return is_there

"""What each word is like.

A word is *topical* if it is rare, or if it comes in bursts: people repeat a subject for a few lines and then drop it,
while a word like "basically" is spread evenly. That tells the two apart in any language.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...corpus import Numbers
from ..texts import QUESTION, STOP, Counts, Flags, Texts, Values, among, distinct, mix

BURST = 8  # lines within which a word counts as repeated
_UNKNOWN = 2**33  # the key of the last word, which stands for all that the sample lacks


class Words(NamedTuple):
    """For each of some words. Every share is drawn towards the usual one, the more the rarer the word is."""

    uses: Values
    people: Values
    rarity: Values  # the log of the lines to each that holds it
    burst: Values
    echo: Values  # how much likelier an answer is to hold it if its message does
    answering: Values  # the log odds that a line with it is an answer, above those of any line
    opens: Values  # the share of its uses that open a clause
    closes: Values
    asking: Values  # the share of questions among the sentences that it opens
    polar: Values  # near 0 for a word like "what", and more for one like "is", which swaps places with the next to ask
    leads: Values  # how often the next word is a subject that an answer takes up, against the usual
    is_led: Values  # the mean of that over the words before it, which is high for a noun
    topical: Values


class Vocabulary:
    def __init__(self, texts: Texts, messages: Numbers, people: Numbers) -> None:
        """By text, `messages` has the one that it answers or -1, and `people` a key for who said it."""
        self._keys = distinct(np.append(texts.keys, _UNKNOWN))
        self.size, lines, is_answer = len(self._keys), len(messages), messages >= 0
        numbers = self.numbers_in(texts)

        def count(words: Numbers, weights: Any = None) -> Any:
            return np.bincount(words, weights, self.size)

        held = distinct(numbers * lines + texts.rows)
        word, row = np.divmod(held, lines)
        uses, holders = count(numbers), count(word)
        burst = burstiness(count(word[1:], (np.diff(word) == 0) & (np.diff(row) <= BURST)), holders, lines)
        in_message = word * lines + messages[row]
        echoes = is_answer[row] & among(in_message, held) & (word > 0)
        answers = np.bincount(messages[is_answer], minlength=lines)
        asked, share = count(word, answers[row]), holders / lines
        echo = (count(word, echoes) - asked * share + 0.6) / (asked + 5)
        usual = (is_answer.sum() + 1) / (lines + 2)
        answering = (count(word, is_answer[row]) + 4 * usual) / (holders + 4)

        topical = (holders < max(3, lines / 700, lines**0.5 / 4)) | (burst + echo > 0.26 + 8 * share)
        topical &= (count(numbers, texts.wordlike) > 0) | (uses == 0)
        is_subject = topical[numbers] & (answers > 0)[texts.rows] & (texts.before != 0)
        is_taken_up = is_subject & among(numbers * lines + texts.rows, np.sort(in_message[echoes]))
        taken_up, before = (is_taken_up.sum() + 0.1) / (is_subject.sum() + 1), np.roll(numbers, 1)
        leads = (count(before, is_taken_up) / taken_up + 8) / (count(before, is_subject) + 8)

        starts, ends = texts.spans(STOP)
        openers = numbers[starts]
        openings = Counts(own_way := mix(texts.words[starts], texts.after[starts]))
        swapped = openings[mix(texts.after[starts], texts.words[starts])]
        words = Words(
            uses,
            people=count(distinct(people[texts.rows] * self.size + numbers) % self.size),
            rarity=np.log((lines + 1) / (holders + 0.5)),
            burst=burst,
            echo=echo,
            answering=np.log(answering / (1 - answering) * (1 - usual) / usual),
            opens=(count(numbers, texts.before == 0) + 0.3) / (uses + 2),
            closes=(count(numbers, texts.after == 0) + 0.3) / (uses + 2),
            asking=(count(openers, texts.marks[ends - 1] == QUESTION) + 0.4) / (count(openers) + 2),
            polar=count(openers, swapped / (swapped + openings[own_way] / 3)) / (count(openers) + 0.5),
            leads=leads,
            is_led=(count(numbers, leads[before]) + 1) / (uses + 1),
            topical=topical,
        )
        self._words = np.stack(words, dtype=np.float32)

    def __getitem__(self, keys: Numbers | Sequence[int]) -> Words:
        return Words(*self._words[:, self.numbers(np.asarray(keys, np.int64))])

    def of(self, texts: Texts) -> Words:
        """For each place."""
        return Words(*self._words.take(self.numbers_in(texts), axis=1))

    def is_topical(self, numbers: Numbers) -> Flags:
        return Words(*self._words).topical[numbers] > 0

    def numbers(self, keys: Numbers) -> Numbers:
        found = self._keys.searchsorted(keys)
        return np.where(self._keys[found] == keys, found, self.size - 1)

    def numbers_in(self, texts: Texts) -> Numbers:
        return self.numbers(texts.keys)[texts.kinds]


def burstiness(close: Any, holders: Any, lines: int) -> Any:
    """From 0, if a word's lines follow one another closely no more often than chance would have it, to 1 if all do."""
    by_chance = holders * -np.expm1(-holders * BURST / lines)
    # One close line and a few others are thrown in, since a word that was seen once or twice shows nothing either way.
    return np.maximum(0, (close - by_chance + 1) / (holders - by_chance + 4))

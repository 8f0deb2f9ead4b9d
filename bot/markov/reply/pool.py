"""The prompt and the gathered lines as one set of texts, and how each of their words stands to the prompt."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..tokens import EDGE
from .frames import LONGEST_SUBJECT, Frames, find_frames
from .gathering import Material
from .keywords import Keyword
from .profile import Profile
from .texts import Counts, Flags, Texts, Values, among, firsts, key_of, mix
from .values import Prompt

_SUBJECTS = 4


class Likeness(NamedTuple):
    """Of each text to the prompt."""

    overall: Values  # a cosine over words and pairs
    form: Values  # the same, with no more weight for rare ones
    covers: Values  # the share of the prompt's subject that it holds


class Pool(Texts):
    """Text 0 is the prompt. Then come the messages, their answers in the same order, and the other lines."""

    def __init__(self, prompt: Prompt, keywords: Sequence[Keyword], material: Material, profile: Profile) -> None:
        self.prompt, self.keywords, self.profile = prompt, keywords, profile
        messages, answers = ([pair[side] for pair in material.exchanges] for side in (0, 1))
        self.lines = [None, *messages, *answers, *material.on_topic, *material.usual]
        super().__init__(line.text if line else prompt.text for line in self.lines)
        rows = np.arange(len(self.lines))
        self.sayable = rows > len(messages)
        self.is_answer = self.sayable & (rows <= 2 * len(messages))
        self.is_usual = rows >= len(rows) - len(material.usual)
        self.message = np.where(self.is_answer, rows - len(messages), rows)  # or the line itself, if it has none
        self.is_nobodys = np.array([bool(line and not line.nick) for line in self.lines])
        self.is_action = np.array([bool(line and line.action) for line in self.lines])

        self.known = profile.vocabulary.of(self)
        self.topical, self.size = self.known.topical > 0, self.sizes()
        self.bits = np.zeros_like(self.words)  # bit n is set where keyword n stands
        self.weight = self.known.rarity * (0.1 + self.known.burst + self.known.echo.clip(0)) * self.wordlike
        self.burst = self.known.burst.copy()
        for bit, keyword in enumerate(keywords):
            found = (self.words[:, None] == [key_of(form) for form in keyword.forms]).any(axis=1)
            self.bits[found] |= 1 << bit
            self.weight[found], self.burst[found] = keyword.weight, keyword.burst
        self.pairs = mix(np.roll(self.words, 1), self.words)  # the pair that ends at each place
        asked = slice(1, self.ends[0])
        self.echoes = among(self.words, np.sort(self.words[asked])) | (self.bits > 0)
        self.echoed_pairs = among(self.pairs, np.sort(self.pairs[1 : self.ends[0] + 1]))
        self.unwanted = self.spread([_is_shunned(word, prompt.shunned) for word in self.vocabulary]) > 0
        in_message = Counts(mix(self.rows, self.words))[mix(self.message[self.rows], self.words)] > 0
        self.taken_up = in_message & self.is_answer[self.rows]  # by an answer, from its own message
        slots = (self.topical, self.taken_up & self.topical & ~self.echoes)
        self.frames = Frames(*map(np.concatenate, zip(*(find_frames(self, each) for each in slots), strict=True)))

    @cached_property
    def frame_promise(self) -> Values:
        return self.profile.frames.promise(self, self.known, self.frames)

    @cached_property
    def firsts(self) -> Flags:
        """Set where a word stands for the first time in its text."""
        is_first = np.zeros(len(self.words), bool)
        is_first[firsts(mix(self.rows, self.words))] = True
        return np.logical_and(is_first, self.words)

    @cached_property
    def likeness(self) -> Likeness:
        def sums(words: Values, pairs: Values) -> tuple[Values, Values]:
            words, ends = words * self.firsts, self.ends + 1
            shared = self.total(words * self.echoes + pairs * self.echoed_pairs, self.starts, ends)
            own = self.total(words + pairs, self.starts, ends) + 1e-3
            return np.minimum(shared, own[0]), own

        rarity = self.known.rarity
        shared, own = sums((rarity / 2 + self.weight) ** 2, ((rarity + np.roll(rarity, 1)) / 4 + 1) ** 2)
        plain, length = sums(np.ones_like(rarity), np.ones_like(rarity))
        subject, whole = sums(self.weight**2, np.zeros_like(rarity))
        return Likeness(shared / np.sqrt(own * own[0]), plain / np.sqrt(length * length[0]), subject / whole[0])

    def doubtful(self, places: Numbers) -> set[str]:
        """Those of their words that the profile has not seen two people use, unless their text is nobody's."""
        unsure = (self.known.people[places] < 2) & ~self.is_nobodys[self.rows[places]]
        return set(map(self.word, places[unsure].tolist())) - {EDGE}

    def support(self, keys: Numbers, counted: Flags) -> Values:
        """For each place, the share of the other answers that have its key, each weighed by its message's likeness."""
        votes = self.is_answer * self.likeness.overall[self.message] ** 2
        own = votes[self.rows] * counted
        numbers = np.unique(keys, return_inverse=True)[1]
        support: Values = (np.bincount(numbers, own)[numbers] - votes[self.rows]).clip(0) / (votes.sum() + 0.05)
        return support

    @cached_property
    def subjects(self) -> tuple[Numbers, Numbers]:
        """Where the runs of words that the prompt is likeliest to be about start and end, the likeliest first."""
        places = np.arange(1, self.ends[0])
        may_be = self.topical | ((self.burst + self.known.echo > 0.2) & (self.known.rarity > 2))
        may_be &= (self.bits > 0) & self.wordlike & ~self.unwanted
        start, end = places.repeat(LONGEST_SUBJECT), (places[:, None] + np.arange(1, LONGEST_SUBJECT + 1)).ravel()
        start, end = start[end <= self.ends[0]], end[end <= self.ends[0]]
        whole = (self.total(~may_be, start, end) == 0) & (self.total(self.marks, start, end - 1) == 0)
        start, end = start[whole], end[whole]
        cut = 1.0 * (may_be[start - 1] & (self.before[start] != 0)) + 1.5 * (may_be[end] & (self.after[end - 1] != 0))
        known = self.known
        promise = self.total(self.weight, start, end) / np.sqrt(end - start) - cut / 2
        promise += known.is_led[start] + 2 * known.closes[end - 1] + known.leads[start - 1] / 2
        best = np.argsort(-promise, kind="stable")[:_SUBJECTS]
        return start[best], end[best]

    def refused(self, rows: Iterable[int]) -> list[int]:
        """The places for which some lines may not be said. The rest of such a line can still be used."""
        permits = self.prompt.permits
        failed = [row for row in rows if (line := self.lines[row]) and not permits(line.text)]
        return [
            place
            for row in failed
            for place in range(self.starts[row], self.ends[row])
            if not permits(self.piece(place))
        ]


def _is_shunned(word: str, shunned: Collection[str]) -> bool:
    return word in shunned or word.lstrip("@").partition("'")[0] in shunned

"""What a draft's text alone shows, wherever it came from."""

from typing import Any

import numpy as np

from ...corpus import Numbers
from ..drafts import Drafts
from ..pool import Pool
from ..profile.openings import cues_of
from ..texts import QUESTION, STOP, Values, mix

Features = dict[str, Any]  # each a value for every draft, or one for all


class Wording:
    """A word is *foreign* if the prompt lacks it, and has *support* as far as the other gathered answers hold it."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._profile = pool, pool.profile
        known, words, real = pool.known, pool.words, pool.words != 0
        asked = pool.firsts & (pool.rows == 0)
        self._cues, self._asked_weight = cues_of(pool)[:, :1], pool.weight[asked].sum()
        self._opening_support = np.sqrt(pool.support(words, pool.before == 0))
        self._pairs, self._triples = np.zeros((2, len(words)), np.float32)
        needed = np.flatnonzero((pool.sayable[pool.rows] | (pool.rows == 0)) & real)
        self._pairs[needed] = pool.profile.pairs[pool.pairs[needed]]
        self._triples[needed] = pool.profile.triples[mix(words[needed - 2], words[needed - 1], words[needed])]

        support, foreign = pool.support(words, pool.firsts), real & ~pool.echoes
        lift = np.log((support + 0.01) / (np.exp(-known.rarity) + 0.01)) * foreign * pool.wordlike
        summed = {
            "echoed weight": pool.weight * pool.echoes,
            "echoes": pool.echoes & pool.wordlike,
            "echoed pairs": pool.echoed_pairs & (pool.before != 0),
            "foreign weight": pool.weight * foreign,
            "foreign subjects": pool.topical & foreign,
            "unsupported weight": pool.weight * foreign / (1 + 40 * support),
            "lift": lift,
            "pair support": np.sqrt(pool.support(pool.pairs, real)) * real,
            "answering": known.answering * real,
            "pauses": (pool.marks > 0) & real,
        }
        greatest = {
            "heaviest echo": summed["echoed weight"],
            "heaviest foreign": summed["foreign weight"],
            "rarest foreign": known.rarity * foreign / np.log(pool.profile.lines + 2),
            "best lift": lift,
            "least like an answer": -summed["answering"],
        }
        self._summed, self._greatest = (
            (list(each), np.stack([*each.values()], 1, dtype="f")) for each in (summed, greatest)
        )

        last = np.flatnonzero(pool.marks[: max(1, pool.ends[0] - 1)] >= STOP)[-1] + 1  # where its last sentence opens
        self._prompt = {
            "prompt length": np.log(pool.ends[0]),
            "prompt asks": pool.marks[pool.ends[0] - 1] == QUESTION,
            "prompt holds a question": (pool.marks[: pool.ends[0]] == QUESTION).any(),
            "prompt opens a question": known.asking[1],
            "prompt is polar": known.asking[last] * known.polar[last],
            "prompt is open": known.asking[last] * (1 - known.polar[last]),
            "prompt is an answer": known.answering[asked].sum() / np.sqrt(asked.sum() + 1),
            "brain": np.log(pool.profile.lines + 1),
        }

    def describe(self, drafts: Drafts) -> Features:
        places = drafts.spoken
        words = self._pool.words[places]
        return (
            self._prompt
            | self._topic(drafts, places)
            | self._ends(drafts, words)
            | self._fluency(drafts, places, words)
        )

    def _topic(self, drafts: Drafts, places: Numbers) -> Features:
        pool, length = self._pool, drafts.length
        total = dict(zip(self._summed[0], self._summed[1][places.T].sum(axis=0).T, strict=True))
        topical = sum(keyword.topical << bit for bit, keyword in enumerate(pool.keywords))
        return {
            "length": np.log(length),
            "is short": length <= 2,
            "keywords": np.bitwise_count(drafts.keywords(pool) & topical),
            "share of the prompt": (total["echoed weight"] / (self._asked_weight + 0.5)).clip(max=1),
            "answering": total["answering"] / np.sqrt(length),
            "pauses": total["pauses"] - (pool.marks[drafts.last] > 0),
            **{
                name: np.log1p(total[name])
                for name in ("echoed weight", "foreign weight", "foreign subjects", "unsupported weight")
            },
            **{name: total[name] / length for name in ("echoes", "echoed pairs", "lift", "pair support")},
            **dict(zip(self._greatest[0], self._greatest[1][places.T].max(axis=0).T, strict=True)),
        }

    def _ends(self, drafts: Drafts, words: Numbers) -> Features:
        pool, known, openings = self._pool, self._pool.known, self._profile.openings
        first, last = drafts.places[:, 0], drafts.last
        opening = mix(words[:, 0], words[:, 1] * (pool.marks[first] == 0))
        ending = mix(words[np.arange(len(words)), drafts.length - 2], pool.words[last])
        sentences, answers = openings.of_sentences[opening], openings.of_answers[opening]
        asking = (openings.of_questions[opening] + known.asking[first]) / (sentences + 1)
        asks = pool.marks[drafts.end - 1] == QUESTION
        # How much likelier its first word is after a message that opens or ends as the prompt does.
        kinds, back = np.unique(words[:, 0], return_inverse=True)
        usual = openings.of_answers[kinds] / (self._profile.answers + 1)
        odds = np.log((openings.responses[mix(self._cues, kinds)] + 1) / (openings.cues[self._cues] * usual + 1))
        return {
            **{f"opens as cue {number} calls for": by_cue[back] for number, by_cue in enumerate(odds)},
            "first word is usual": np.log(usual + 1e-4)[back],
            "first word asks": known.asking[first],
            "first word is polar": known.polar[first],
            "opening support": self._opening_support[first],
            "opening is usual": np.log(answers / (self._profile.answers + 1) + 1e-4),
            "opens as answers do": np.log((answers + 1) / (openings.of_lines[opening] + 2)),
            "opens well": np.log(known.opens[first]),
            "opens sentences": np.log1p(sentences),
            "opens questions": asking,
            "asks": asks,
            "asks as it opens": np.where(asks, asking, 1 - asking),
            "closes well": np.log(known.closes[last]),
            "closes sentences": np.log1p(openings.endings[ending]),
            "is said whole": np.log1p(openings.wholes[drafts.key(pool)]),
        }

    def _fluency(self, drafts: Drafts, places: Numbers, words: Numbers) -> Features:
        uses, inner = self._pool.known.uses[places], drafts.inside[:, 1:]
        pairs, triples = self._ngrams(drafts, places, words)
        chance = (uses[:, 1:] + 0.5) / self._profile.places
        after_one = (pairs[:, 1:] + 20 * chance) / (uses[:, :-1] + 20)
        gain = np.log((triples[:, 1:] + 5 * after_one) / (pairs[:, :-1] + 5) / chance) * inner
        ordered = np.sort(words, axis=1)
        return {
            "fluency": gain.sum(axis=1) / drafts.length,
            "least fluent": gain.min(axis=1),
            "known triples": ((triples[:, 2:] > 1) & inner[:, 1:]).sum(axis=1) / drafts.length,
            "repeats": np.log1p(((np.diff(ordered) == 0) & (ordered[:, 1:] != 0)).sum(axis=1)),
        }

    def _ngrams(self, drafts: Drafts, places: Numbers, words: Numbers) -> tuple[Values, Values]:
        """The counts of the pair and of the triple that end at each word. Only those across a seam are looked up."""
        pairs, triples, inside = self._pairs[places], self._triples[places], drafts.inside
        seams, back = (np.diff(places, prepend=-1) != 1) & inside, np.pad(words, ((0, 0), (2, 0)))
        pairs[seams] = self._profile.pairs[mix(back[:, 1:-1][seams], words[seams])]
        seams[:, 1:] |= seams[:, :-1] & inside[:, 1:]
        triples[seams] = self._profile.triples[mix(back[:, :-2][seams], back[:, 1:-1][seams], words[seams])]
        return pairs, triples

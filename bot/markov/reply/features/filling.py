"""What a frame is like, what its new subject is like, and how well the two fit."""

from typing import Any

import numpy as np

from ..drafts import Drafts
from ..pool import Pool
from ..profile.company import alike, unit
from ..texts import distinct, mix
from .wording import Features


class Filling:
    def __init__(self, pool: Pool) -> None:
        """The gathered lines are full of the prompt's words, and so show more of how those are used."""
        self._pool = pool
        known, company, prompt = pool.known, pool.profile.company, slice(pool.ends[0])
        asked = distinct(pool.words[prompt])
        found = asked.searchsorted(pool.words)
        groups = np.where(asked.take(found, mode="clip") == pool.words, found, 0)

        def count(flags: Any) -> Any:
            return np.bincount(groups, flags, len(asked))[groups[prompt]]

        uses, inside = count(None), pool.before != 0
        here = company.within(pool, groups, len(asked))[groups[prompt]] * np.sqrt(uses)[:, None]
        self._company = unit(here + company[pool.words[prompt]] * np.sqrt(known.uses[prompt])[:, None]).astype("f")
        is_capital = pool.spread([not piece.islower() for piece in pool.pieces])
        self._last_word = {
            "opens here": (count(~inside) + 0.1) / (uses + 1),
            "closes here": (count(pool.after == 0) + 0.3) / (uses + 1),
            "is taken up": (count(pool.taken_up) + 0.2) / (count(~pool.sayable[pool.rows]) + 1),
            "is capitalised": count(inside * is_capital) / (count(inside) + 1),
            "is led here": count(np.roll(known.leads, 1)) / uses,
            "follows openers": count(np.roll(known.opens, 1) * inside) / uses,
            "is all letters": np.array([pool.word(place).isalpha() for place in range(pool.ends[0])]),
            "burst": pool.burst,
            "uses": np.log1p(known.uses),
            "answering": known.answering,
        }
        self._nouns = (pool.burst + known.echo) * known.closes
        self._quoted = pool.spread([piece[:1] in "\"'(`" for piece in pool.pieces])

    def describe(self, drafts: Drafts) -> Features:
        return self._frame(drafts) | self._subject(drafts) | self._fit(drafts)

    def _frame(self, drafts: Drafts) -> Features:
        pool, known, counts = self._pool, self._pool.known, self._pool.profile.frames
        start, slot, slot_end, rest, end, key = (column[drafts.frame] for column in pool.frames)
        uses, echoes, has_before, has_second = (
            counts.uses[key],
            counts.echoes[key],
            pool.before[slot] != 0,
            slot > start + 1,
        )
        return {
            "uses": np.log1p(uses),
            "echoes": np.log1p(echoes),
            "echo share": (echoes + 0.2) / (uses + 1),
            "promise": pool.frame_promise[drafts.frame],
            "is cut": rest > slot_end,
            "words after": end - rest,
            "nouns": pool.total(self._nouns, start, slot) + pool.total(self._nouns, rest, end),
            "has quotes": pool.total(self._quoted, start, end) > 0,
            "was asked": pool.total(pool.echoes, start, slot) / (slot - start + 0.5),
            "first word is polar": known.polar[start],
            "second word asks": known.asking[start + 1] * has_second,
            "second word is polar": known.polar[start + 1] * has_second,
            **{
                f"word before: {name}": getattr(known, name)[slot - 1] * has_before
                for name in ("rarity", "leads", "closes", "polar", "asking")
            },
        }

    def _subject(self, drafts: Drafts) -> Features:
        pool, known = self._pool, self._pool.known
        first, stop = (column[drafts.subject] for column in pool.subjects)
        return {
            "subject length": stop - first,
            "subject rank": drafts.subject,
            "subject weight": pool.weight[first],
            "subject opens": known.opens[first],
            "subject is led": known.is_led[first],
            "subject was led": known.leads[first - 1],
            "subject is cut short": pool.weight[stop] * (pool.after[stop - 1] != 0),
            "subject holds together": np.log1p(pool.profile.pairs[pool.pairs[stop - 1]]) * (stop - first > 1),
            **{f"subject {name}": values[stop - 1] for name, values in self._last_word.items()},
        }

    def _fit(self, drafts: Drafts) -> Features:
        pool, known, profile, company = self._pool, self._pool.known, self._pool.profile, self._pool.profile.company
        _, slot, slot_end, rest, end, key = (column[drafts.frame] for column in pool.frames)
        first, stop = (column[drafts.subject] for column in pool.subjects)
        before, after = pool.before[slot], np.where(rest < end, pool.after[slot_end - 1], 0)
        by_chance = known.uses[slot - 1] * (known.uses[first] + 0.5) / profile.places
        last, (fillers, rarity) = self._company[stop - 1], profile.frames.fillers(key)
        return {
            "same before": before == pool.before[first],
            "same after": after == pool.after[stop - 1],
            "pair before": np.log((profile.pairs[mix(before, pool.words[first])] + 0.5) / (by_chance + 0.5)),
            "expected after": alike(company.after(before), self._company[first]),
            "expected before": alike(company.before(after), last),
            "like its own subject": alike(company[pool.words[slot_end - 1]], last),
            "like its fillers": alike(fillers, last),
            "rarer than its own subject": known.rarity[stop - 1] - known.rarity[slot_end - 1],
            "rarer than its fillers": (known.rarity[stop - 1] - rarity) * (rarity > 0),
        }

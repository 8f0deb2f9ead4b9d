"""The queries that read a brain while a reply is composed. Each reads a capped number of rows."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from sqlalchemy import Connection, ScalarSelect, Select, Text, bindparam, func, select, tuple_, union_all

from ..markov.corpus import Numbers
from ..markov.reply.values import Author, Line, Term
from ..markov.tokens import EDGE
from .bulk import among, given, joined, numbers
from .duplicates import DIGEST_BITS
from .speakers import AUTHOR
from .tables import bigrams, brains, lines, speakers, state, words

_COMPLETIONS = 150  # the most words that are read for one prefix
_COUNTED = 500  # the occurrences of a word pair are counted only up to this number
_LISTED = 30_000  # a brain with up to this many lines is sampled from a list of all its line ids
_IN_A_ROW = 10  # a larger brain is sampled in groups of this many consecutive index entries

_most = bindparam("most", type_=lines.c.id.type)
_in_brain = words.c.brain == bindparam("brain")


def _listed(query: Select[Any] | Any) -> ScalarSelect[str]:
    return select(joined(query.subquery().c[0])).scalar_subquery()


def _around(query: Select[Any], key: Collection[Any], start: Collection[Any]) -> ScalarSelect[str]:
    """List up to `most` rows in the order of `key`, beginning at `start` and wrapping round at the end."""
    halves = (query.where(half) for half in (tuple_(*key) >= tuple_(*start), tuple_(*key) < tuple_(*start)))
    return _listed(union_all(*(select(half.order_by(*key).limit(_most).subquery()) for half in halves)).limit(_most))


# Words

_OUTLINE = (
    select(words.c.brain, words.c.id, words.c["count"], select(state.c.last_line).scalar_subquery())
    .add_columns(select(func.max(words.alias().c.id)).scalar_subquery())
    .join(brains, brains.c.id == words.c.brain)
    .where(brains.c.name == bindparam("name"), words.c.word == EDGE)
)
_WORDS = select(words.c.word, words.c.id, words.c["count"]).where(_in_brain, among(words.c.word, "words"))
_prefix = bindparam("prefix", type_=Text)
_COMPLETE = select(words.c.word).where(_in_brain, words.c.word.between(_prefix, _prefix + "\U0010ffff"))
_COMPLETE = _COMPLETE.order_by(words.c.word).limit(_COMPLETIONS)

# Bigrams. Each row of `terms` asks about a word (`first`) or a pair (`first`, `second`), and `number` labels its
# result. Reading starts at (`second`, `line`) in the index, so a random starting point gives a random sample.

_term = given("terms", "number", "first", "second", "line")
_of_word = select(bigrams.c.line).where(bigrams.c.first == _term.c.first).correlate(_term)
_of_pair = _of_word.where(bigrams.c.second == _term.c.second)
# Without the "+ 0", SQLite seeks in the index by `second` only, and scans from there to find `line`.
_start = [_term.c.second + 0, _term.c.line + 0]
_POSTINGS = {
    1: select(_term.c.number, _around(_of_word, [bigrams.c.second, bigrams.c.line], _start)),
    2: select(_term.c.number, _around(_of_pair, [bigrams.c.line], _start[1:])),
}
_PAIR_COUNTS = select(
    _term.c.number, select(func.count()).select_from(_of_pair.limit(_COUNTED).subquery()).scalar_subquery()
)

# Lines

_line = select(*lines.c["id", "text", "action", "reply_to"], *AUTHOR, speakers.c.id)
_line = _line.join(speakers, speakers.c.id == lines.c.speaker)
_LINES = _line.where(among(lines.c.id, "ids")).order_by(lines.c.id)
_ANSWERS = _line.where(among(lines.c.reply_to, "ids")).limit(_most)
_heard = select(speakers.c.id).where(~among(speakers.c.id, "hidden"))
_NOT_HIDDEN = _line.where(lines.c.speaker.in_(_heard), lines.c.brain == bindparam("brain")).limit(_most)
_dated = select(lines.c.id).where(lines.c.brain == bindparam("brain"), lines.c.time.is_not(None))
_NEWEST = select(_listed(_dated.order_by(lines.c.time.desc(), lines.c.id.desc()).limit(_most)))

# To sample a speaker's lines, read them in the order of their checksums (`digest`), which is as good as random.
_imitated = given("only", "speaker")
_own = select(lines.c.id).where(lines.c.speaker == _imitated.c.speaker, lines.c.brain == bindparam("brain"))
_OWN = select(_imitated.c.speaker, _around(_own.correlate(_imitated), [lines.c.digest], [bindparam("digest")]))


@cache
def _lines_with(pairs: int) -> Select[*tuple[Any, ...]]:
    """Build a query for the lines that contain word pair 0, and each other pair n at `offset{n}` words from it."""
    rows = [bigrams.alias() for _ in range(pairs)]
    found = [
        select(row.c.line).filter_by(first=bindparam(f"first{n}"), second=bindparam(f"second{n}"))
        for n, row in enumerate(rows)
    ]
    # Use scalar subqueries, because PostgreSQL may run a join or EXISTS by reading every row of a common pair.
    probes = [
        found[n].filter_by(line=rows[0].c.line, position=rows[0].c.position + bindparam(f"offset{n}")).scalar_subquery()
        for n in range(1, pairs)
    ]
    held = found[0].where(*(probe.is_not(None) for probe in probes)).distinct().limit(_most)
    return _line.where(lines.c.id.in_(held))


class StoredChain:
    """A `Chain` for one reply. `hidden` has the ids of speakers to leave out, and `only` of speakers to imitate."""

    def __init__(
        self, connection: Connection, brain: str, hidden: Collection[int] = (), only: Collection[int] | None = None
    ) -> None:
        self._connection, self._hidden, self._only = connection, frozenset(hidden), only
        outline: Sequence[int] = connection.execute(_OUTLINE, {"name": brain}).first() or (0,) * 5
        self._brain, edge, self.size, self._last_line, self._last_word = outline
        self._ids: dict[str, int] = {EDGE: edge}
        self._counts: dict[str, int] = {}
        self._pair_counts: dict[Term, int] = {}
        self._runs: dict[Term, list[Line]] = {}

    def counts(self, words: Collection[str]) -> dict[str, int]:
        if new := sorted(word for word in words if word not in self._ids):
            self._ids.update(dict.fromkeys(new, 0))
            for word, number, count in self._rows(_WORDS, words=new):
                self._ids[word], self._counts[word] = number, count
        return {word: self._counts[word] for word in words if word in self._counts}

    def pair_counts(self, pairs: Sequence[Term]) -> list[int]:
        if new := [pair for pair in pairs if pair not in self._pair_counts]:
            terms = [(number, *ids, 0) for number, ids in enumerate(self._identify(new))]
            self._pair_counts |= {new[number]: count for number, count in self._rows(_PAIR_COUNTS, terms=terms)}
        return [self._pair_counts[pair] for pair in pairs]

    def completions(self, prefixes: Sequence[str]) -> list[str]:
        return [word for prefix in prefixes for (word,) in self._rows(_COMPLETE, prefix=prefix)]

    def postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        found: dict[int, Numbers] = {}
        identified = self._identify(terms)
        line = rng.randint(0, self._last_line)  # all terms start here, so that their samples tend to share lines
        for length, query in _POSTINGS.items():
            starts = [
                (number, ids[0], ids[1] if length == 2 else self._any_word(rng), line)
                for number, ids in enumerate(identified)
                if len(ids) == length
            ]
            if starts:
                found.update((number, numbers(ids)) for number, ids in self._rows(query, terms=starts, most=most))
        return [found[number] for number in range(len(terms))]

    def lines(self, ids: Sequence[int]) -> list[Line]:
        return [line for line in self._read(_LINES, ids=ids) if not line.hidden] if ids else []

    def answers(self, ids: Sequence[int]) -> list[Line]:
        return sorted(line for line in self._read(_ANSWERS, ids=ids, most=2 * len(ids)) if not line.hidden)

    def newest(self, most: int) -> list[int]:
        return sorted(numbers(self._rows(_NEWEST, most=most)[0][0]).tolist())

    def any_lines(self, most: int, rng: Random, including: Sequence[int] = ()) -> list[Line]:
        wanted = most - len(including)
        # Every line starts with the marker `EDGE`, so the bigrams that start with `EDGE` list the brain's lines.
        edge = self._ids[EDGE]
        if self.size <= _LISTED:
            starts, each = [(0, edge, 0, 0)], self.size
        else:
            count = wanted // _IN_A_ROW
            starts = [(0, edge, self._any_word(rng), rng.randint(0, self._last_line)) for _ in range(count)]
            each = _IN_A_ROW
        ids = numbers(" ".join(ids or "" for _, ids in self._rows(_POSTINGS[1], terms=starts, most=each)))
        others = np.setdiff1d(ids, including).tolist()
        found = self.lines([*including, *rng.sample(others, min(wanted, len(others)))])
        if self._hidden and len(found) < min(most, self.size) / 2:
            return self._read(_NOT_HIDDEN, hidden=list(self._hidden), most=most)
        return found

    def imitated_lines(self, most: int, rng: Random) -> list[Line] | None:
        if self._only is None:
            return None
        rows = self._rows(_OWN, only=list(zip(sorted(self._only))), digest=rng.getrandbits(DIGEST_BITS), most=most)
        ids = numbers(" ".join(ids or "" for _, ids in rows)).tolist()
        return self.lines(rng.sample(ids, min(most, len(ids))))

    def lines_with(self, run: Term, most: int) -> list[Line]:
        if run not in self._runs:
            pairs = list(pairwise(run))
            ids, counts = self._identify(pairs), self.pair_counts(pairs)
            # Search by the rarest pair. The counts are capped, so break ties by the count of each pair's rarer word.
            order = sorted(range(len(pairs)), key=lambda n: (counts[n], min(self.counts(pairs[n]).values(), default=0)))
            named = {
                f"{name}{rank}": value
                for rank, n in enumerate(order)
                for name, value in zip(("first", "second", "offset"), (*ids[n], n - order[0]), strict=True)
            }
            self._runs[run] = self._read(_lines_with(len(pairs)), most=most, **named)
        return self._runs[run]

    def _read(self, query: Select[*tuple[Any, ...]], **parameters: object) -> list[Line]:
        return [
            Line(number, text, action, reply_to, Author(nick, account, first_nick), speaker in self._hidden)
            for number, text, action, reply_to, nick, account, first_nick, speaker in self._rows(query, **parameters)
        ]

    def _any_word(self, rng: Random) -> int:
        """Draw a random word id, favouring the ids just above `EDGE`'s, which belong to the commonest words."""
        edge = self._ids[EDGE]
        return edge + int((self._last_word - edge + 2) ** rng.random()) - 1

    def _identify(self, terms: Sequence[Term]) -> list[list[int]]:
        self.counts({word for term in terms for word in term})
        return [[self._ids[word] for word in term] for term in terms]

    def _rows(self, query: Select[*tuple[Any, ...]], **parameters: object) -> Sequence[Any]:
        return self._connection.execute(query, {"brain": self._brain, **parameters}).all()

"""A brain as replies read it. Each question is one statement that reads a capped number of rows."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property, reduce
from random import Random
from typing import Any

import numpy as np
from sqlalchemy import (
    ColumnElement,
    Connection,
    ScalarSelect,
    Select,
    Text,
    bindparam,
    cast,
    func,
    select,
    tuple_,
    union_all,
)

from ..markov.corpus import Numbers
from ..markov.reply import texts
from ..markov.reply.profile import Profile
from ..markov.reply.values import Author, Line, Pair, Term, headcount
from ..markov.tokens import EDGE
from . import links, profiles
from .bulk import among, given, joined, numbers
from .duplicates import DIGEST_BITS
from .tables import bigrams, brains, lines, speakers, state, words

_COMPLETIONS = 150  # words read for a prefix
_NAME_MENTIONS = 100  # a word that is commoner than this is taken for a word, whoever uses it as a nick
_OWN_LINES = 3000  # of each speaker who is imitated
_WIDENINGS = (1, 4, 16)  # how far down a list usable lines are looked for
_PROBES = 8  # pairs by which a line is recognised
_SUSPECTS = (40, 800, 16_000)  # how far pairs are counted, to find the rarest
_TEXTS = 60
_WITNESSES = (6, 300)  # uses of a word that are read, to find a second person

_most = bindparam("most", type_=lines.c.id.type)
_in_brain = words.c.brain == bindparam("brain")


def _listed(query: Select[Any] | Any) -> ScalarSelect[str]:
    return select(joined(query.subquery().c[0])).scalar_subquery()


def _around(query: Select[Any], key: Collection[Any], start: Collection[Any]) -> ScalarSelect[str]:
    """The first rows from some point in an index, going round to its beginning."""
    halves = (query.where(half) for half in (tuple_(*key) >= tuple_(*start), tuple_(*key) < tuple_(*start)))
    return _listed(union_all(*(select(half.order_by(*key).limit(_most).subquery()) for half in halves)).limit(_most))


def _counted(query: Select[Any], most: Any) -> ScalarSelect[int]:
    return select(func.count()).select_from(query.limit(most).subquery()).scalar_subquery()


# Words

_OUTLINE = (
    select(words.c.brain, words.c.id, words.c["count"], select(state.c.last_line).scalar_subquery())
    .add_columns(select(func.max(words.alias().c.id)).scalar_subquery(), select(state.c.revision).scalar_subquery())
    .join(brains, brains.c.id == words.c.brain)
    .where(brains.c.name == bindparam("name"), words.c.word == EDGE)
)
_WORDS = select(words.c.word, words.c.id, words.c["count"]).where(_in_brain, among(words.c.word, "words"))


def _completing(number: int) -> ScalarSelect[str]:
    prefix = bindparam(f"prefix{number}", type_=Text)
    query = select(words.c.word).where(_in_brain, words.c.word.between(prefix, prefix + "\U0010ffff"))
    return _listed(query.order_by(words.c.word).limit(_COMPLETIONS))


@cache
def _complete(prefixes: int) -> Select[*tuple[Any, ...]]:
    return select(*map(_completing, range(prefixes)))


_spoken = select(lines.c.id).where(lines.c.speaker == speakers.c.id).correlate(speakers)
_NICKS = select(speakers.c.folded, _counted(_spoken, _NAME_MENTIONS)).where(among(speakers.c.folded, "words"))

# Bigrams. A term is a word or a pair, by its ids, and the place in the index from which its rows are read.

_term = given("terms", "number", "first", "second", "line")
_of_word = select(bigrams.c.line).where(bigrams.c.first == _term.c.first).correlate(_term)
_of_pair = _of_word.where(bigrams.c.second == _term.c.second)
# Without the "+ 0", SQLite seeks by the first of the two columns only, and scans from there.
_start = [_term.c.second + 0, _term.c.line + 0]
_POSTINGS = {
    1: select(_term.c.number, _around(_of_word, [bigrams.c.second, bigrams.c.line], _start)),
    2: select(_term.c.number, _around(_of_pair, [bigrams.c.line], _start[1:])),
}
_PAIR_COUNTS = select(_term.c.number, _counted(_of_pair, _most))

# Lines

_line = select(*lines.c["id", "text", "action", "reply_to", "to_bot"], *speakers.c["folded", "account", "id"])
_line = _line.join(speakers, speakers.c.id == lines.c.speaker)
_LINES = _line.where(among(lines.c.id, "ids"))

_link = (links.asked.c.id, func.length(links.asked.c.text), lines.c.id, func.length(lines.c.text))
_spaced: list[ColumnElement[str]] = [cast(number, Text) for number in _link]
_linked = select(reduce(lambda a, b: a + " " + b, _spaced)).select_from(links.exchange)
_LINKS = select(*(_listed(_linked.where(among(side, "ids")).limit(_most)) for side in lines.c["reply_to", "id"]))

_imitated = given("only", "speaker")
_own = select(lines.c.id).where(lines.c.speaker == _imitated.c.speaker, lines.c.brain == bindparam("brain"))
_OWN = select(_imitated.c.speaker, _around(_own.correlate(_imitated), [lines.c.digest], [bindparam("digest")]))
_shown = select(speakers.c.id).where(~among(speakers.c.id, "hidden"))
_SHOWN = select(
    _listed(select(lines.c.id).where(lines.c.speaker.in_(_shown), lines.c.brain == bindparam("brain")).limit(_most))
)


# Quotes. The lines under the rarest pair are the suspects, and each is probed for the other pairs.


def _holding(number: int) -> Select[Any]:
    rows = bigrams.alias()
    return select(rows.c.line).filter_by(first=bindparam(f"first{number}"), second=bindparam(f"second{number}"))


_suspect = _holding(0).distinct().limit(_SUSPECTS[-1]).subquery()
# Not EXISTS, which PostgreSQL may turn into a join that reads every row of a common pair.
_probes = [_holding(number).filter_by(line=_suspect.c.line).limit(1).scalar_subquery() for number in range(1, _PROBES)]
_held = select(_suspect.c.line).where(*(probe.is_not(None) for probe in _probes)).limit(_TEXTS)
_LINES_WITH = _line.where(lines.c.id.in_(_held))


class StoredChain:
    """A `Chain` for one reply. Lines by `hidden` speakers are not used; with `only`, just those speakers' lines are."""

    def __init__(
        self, connection: Connection, brain: str, hidden: Collection[int] = (), only: Collection[int] | None = None
    ) -> None:
        self._connection, self._hidden = connection, frozenset(hidden)
        self._only = None if only is None else sorted(set(only) - self._hidden)
        outline: Sequence[int] = connection.execute(_OUTLINE, {"name": brain}).first() or (0,) * 6
        self._brain, edge, size, self._last_line, self._last_word, self._revision = outline
        self.size: int = 0 if self._only == [] else size
        self._ids: dict[str, int] = {EDGE: edge}
        self._counts: dict[str, int] = {}
        self._own: Numbers | None = None
        self._pair_counts: dict[tuple[Pair, int], int] = {}
        self.imitating = only is not None

    @cached_property
    def profile(self) -> Profile:
        subject = profiles.Subject(self._brain, self._ids[EDGE], self._hidden)
        return profiles.current(self._connection, subject, self.size, self._revision, self._usable)

    def offers(self, lines: int) -> bool:
        if self._only is not None:
            return len(self._own_lines(lines)) >= lines
        return self.size >= lines and (not self._hidden or len(self._shown) >= lines)

    def counts(self, words: Collection[str]) -> dict[str, int]:
        if new := sorted(word for word in words if word not in self._ids):
            self._ids.update(dict.fromkeys(new, 0))
            for word, number, count in self._rows(_WORDS, words=new):
                self._ids[word], self._counts[word] = number, count
        return {word: self._counts[word] for word in words if word in self._counts}

    def people(self, words: Collection[str]) -> dict[str, set[Author]]:
        counts = self.counts(words)
        people: dict[str, set[Author]] = {word: set() for word in counts}
        unsure = list(counts)
        for most in _WITNESSES:
            postings = [ids.tolist() for ids in self._postings(list(zip(unsure)), most, Random(0))]
            read = {line.id: line for line in self._usable([*set().union(*postings)]) if not line.to_bot}
            for word, ids in zip(unsure, postings, strict=True):
                people[word] |= {read[number].author for number in ids if number in read}
            unsure = [word for word in unsure if headcount(people[word]) < 2 and counts[word] > most]
        return people

    def completions(self, prefixes: Sequence[str]) -> list[str]:
        named = {f"prefix{number}": prefix for number, prefix in enumerate(prefixes)}
        return " ".join(filter(None, self._rows(_complete(len(named)), **named)[0])).split() if named else []

    def names(self, words: Collection[str]) -> set[str]:
        rare = {word: count for word, count in self.counts(words).items() if count <= _NAME_MENTIONS}
        # People say more than is said about them, while a word that somebody took as a nick is used far more.
        return {nick for nick, spoken in self._rows(_NICKS, words=list(rare)) if spoken >= rare[nick] / 2}

    def _count_pairs(self, pairs: Sequence[Pair], most: int) -> list[int]:
        if new := [pair for pair in pairs if (pair, most) not in self._pair_counts]:
            terms = [(number, *ids, 0) for number, ids in enumerate(self._identify(new))]
            self._pair_counts |= {
                (new[n], most): count for n, count in self._rows(_PAIR_COUNTS, terms=terms, most=most)
            }
        return [self._pair_counts[pair, most] for pair in pairs]

    def postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        postings = self._postings(terms, most, rng)
        if self._only is None:
            return postings
        if self._own is None:
            self._own = self._own_lines(_OWN_LINES, rng.getrandbits(DIGEST_BITS))
        own, luck = self._own, np.random.default_rng(rng.getrandbits(64))
        return [
            luck.permutation(own)[:most] if term == (EDGE,) else ids[texts.among(ids, own)]
            for term, ids in zip(terms, postings, strict=True)
        ]

    def lines(self, ids: Sequence[int], most: int) -> list[Line]:
        found: list[Line] = []
        start = 0
        for times in _WIDENINGS:
            if len(found) < most * 0.8 and (some := ids[start : most * times]):
                found += self._usable(some)
                start = most * times
        if self._hidden and self._only is None and len(found) < min(most, len(ids)) / 10:
            found += self._usable(self._shown[:most])
        return found[:most]

    def exchanges(self, ids: Sequence[int]) -> list[tuple[Line, Line]]:
        answers = self._usable(ids)
        messages = {line.id: line for line in self._usable(list({answer.reply_to or 0 for answer in answers}))}
        return [(messages[answer.reply_to], answer) for answer in answers if answer.reply_to in messages]

    def links(self, ids: Sequence[int]) -> Numbers:
        return numbers(" ".join(filter(None, self._rows(_LINKS, ids=ids, most=3 * len(ids))[0]))).reshape(-1, 4)

    def lines_with(self, pairs: Sequence[Pair]) -> tuple[list[Line], bool]:
        for most in _SUSPECTS:
            counted = sorted(zip(self._count_pairs(pairs, most), pairs, strict=True))
            if counted[0][0] < most:
                break
        found = self._lines_with([pair for _, pair in counted]) if counted[0][0] else []
        return found, counted[0][0] < most and len(found) < _TEXTS

    def _postings(self, terms: Sequence[Term], most: int, rng: Random) -> list[Numbers]:
        found: dict[int, Numbers] = {}
        identified = self._identify(terms)
        line = rng.randint(0, self._last_line)  # one for all pairs, so that common ones have lines in common
        for length, query in _POSTINGS.items():
            starts = [
                (number, ids[0], ids[1] if length == 2 else self._any_word(rng), line)
                for number, ids in enumerate(identified)
                if len(ids) == length
            ]
            if starts:
                found.update((number, numbers(ids)) for number, ids in self._rows(query, terms=starts, most=most))
        return [found[number] for number in range(len(terms))]

    def _lines_with(self, pairs: Sequence[Pair]) -> list[Line]:
        """Lines that hold the first few of these pairs, found by way of the very first."""
        ids = self._identify(pairs)
        probes = {
            f"{side}{n}": ids[n % len(ids)][i] for n in range(_PROBES) for i, side in enumerate(("first", "second"))
        }
        return [Line(*row[:-1]) for row in self._rows(_LINES_WITH, **probes)]

    @cached_property
    def _shown(self) -> list[int]:
        return sorted(numbers(self._rows(_SHOWN, hidden=list(self._hidden), most=1000)[0][0]).tolist())

    def _own_lines(self, most: int, start: int = 0) -> Numbers:
        """Lines by those who are imitated. The order of their digests is as good as shuffled."""
        rows = self._rows(_OWN, only=list(zip(self._only or ())), digest=start, most=most)
        return np.sort(numbers(" ".join(ids for _, ids in rows if ids)))

    def _usable(self, ids: Sequence[int]) -> list[Line]:
        rows = self._rows(_LINES, ids=ids) if ids else ()
        found = {row[0]: Line(*row[:-1]) for row in rows if row[-1] not in self._hidden}
        return [found[number] for number in ids if number in found]

    def _any_word(self, rng: Random) -> int:
        """A word id, drawn roughly as words occur: the common ones were numbered first, along with the edge."""
        edge = self._ids[EDGE]
        return edge + int((self._last_word - edge + 2) ** rng.random()) - 1

    def _identify(self, terms: Sequence[Term]) -> list[list[int]]:
        self.counts({word for term in terms for word in term})
        return [[self._ids[word] for word in term] for term in terms]

    def _rows(self, query: Select[*tuple[Any, ...]], **parameters: object) -> Sequence[Any]:
        return self._connection.execute(query, {"brain": self._brain, **parameters}).all()

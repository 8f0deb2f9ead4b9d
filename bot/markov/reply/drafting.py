"""The four ways to a draft: take some clauses, fill a frame, splice two texts, or put one clause before another."""

import numpy as np

from ..corpus import Numbers
from .drafts import Drafts
from .pool import Pool
from .profile.openings import lead_ins
from .texts import PAUSE, QUESTION, STOP, Values, firsts, mix
from .values import Style

_CLAUSES = 4
_FRAMES = 60
_OPENER = 3  # words
_OPENERS = 10
_SPLICES = 170
_OVERLAP = 5


def clauses(pool: Pool, *, whole: bool) -> Drafts:
    """Runs of a line's clauses. `whole` leaves out those that start or end inside a sentence."""
    starts, ends = pool.spans(STOP if whole else PAUSE)
    first = np.arange(len(starts)).repeat(_CLAUSES)
    last = first + np.tile(np.arange(_CLAUSES), len(starts))
    start, end = starts[first[last < len(ends)]], ends[last[last < len(ends)]]
    row = pool.rows[start]
    fits = pool.sayable[row] & (end <= pool.ends[row])
    is_line = (start == pool.starts[row]) & (end == pool.ends[row])
    fits &= is_line | ~(pool.is_action[row] | pool.is_usual[row])  # only the start of an action reads as one
    fits &= (pool.marks[start - 1] >= STOP) | (pool.marks[end - 1] >= STOP)
    return Drafts.of_ranges((start[fits], end[fits]))


def filled_frames(pool: Pool) -> Drafts:
    """Frames with a subject of the prompt. Only a question may have a pair that the chain lacks, beside the subject."""
    frames, (starts, ends) = pool.frames, pool.subjects
    row = pool.rows[frames.start]
    promise = pool.frame_promise + 5 * pool.is_answer[row] * pool.likeness.overall[pool.message[row]]
    usable = np.flatnonzero(pool.sayable[row] & ~pool.is_action[row])
    usable = usable[np.argsort(-promise[usable], kind="stable")]
    best = usable[firsts(frames.key[usable])[:_FRAMES]]
    frame, subject = best.repeat(len(starts)), np.tile(np.arange(len(starts)), len(best))

    start, slot, _, rest, end, _ = (column[frame] for column in frames)
    before = pool.profile.pairs[mix(pool.words[slot - 1] * (slot > start), pool.words[starts[subject]])]
    after = pool.profile.pairs[mix(pool.words[ends[subject] - 1], pool.words[rest] * (rest < end))]
    drafts = Drafts.of_ranges((start, slot), (starts[subject], ends[subject]), (rest, end))
    fits = (pool.marks[end - 1] == QUESTION) | (before * after > 0)
    return drafts._replace(frame=frame, subject=subject).take(fits)


def openers(pool: Pool, drafts: Drafts, worth: Values) -> Drafts:
    """The best short reactions among some drafts, such as "ok" or "no idea"; and the lead-ins, such as "I think"."""
    first, last = drafts.places[:, 0], drafts.end - 1
    fits = (drafts.length <= _OPENER) & ~drafts.is_new & (pool.words[first - 1] == 0) & (pool.marks[last] != QUESTION)
    fits &= ~pool.topical[drafts.spoken].any(axis=1) & pool.wordlike[last] & ~pool.is_action[pool.rows[first]]
    may_be_emote = [piece.isascii() and piece.isalnum() and not piece.islower() for piece in pool.pieces]
    short = np.flatnonzero(fits & (pool.spread(may_be_emote)[last] == 0))  # which a comma would break
    short = short[np.argsort(-worth[short], kind="stable")]
    reactions = drafts.take(short[firsts(pool.words[first[short]])[:_OPENERS]])

    start, end, keys = lead_ins(pool, np.flatnonzero(pool.is_usual & ~pool.is_action))
    found = np.flatnonzero(pool.profile.openings.lead_ins[keys] > 0)
    found = found[firsts(keys[found])]
    return Drafts.stack([reactions, Drafts.of_ranges((start[found], end[found]))])


def joins(pool: Pool, heads: Drafts, bodies: Drafts) -> Drafts:
    """Each head before each body that the chain lets follow it. A lead-in has no pause, so that takes a word more."""
    head, body = (each.ravel() for each in np.indices((len(heads.length), len(bodies.length))))
    last, (first, second) = heads.end[head] - 1, bodies.places[body, :2].T
    words = pool.words[last], pool.words[first], pool.words[second]
    known = np.where(pool.marks[last], pool.profile.pairs[mix(*words[:2])], pool.profile.triples[mix(*words)])
    fits = (known > 0) & (pool.words[heads.places[head, 0]] != words[1]) & ~pool.is_action[pool.rows[first]]
    fits &= (pool.marks[first] == 0) & (bodies.length[body] > 1)
    heads = heads.take(head[fits])
    return heads.cross(heads.length, bodies.take(body[fits]), 0 * heads.length)._replace(joined=heads.length)


def splices(
    pool: Pool, heads: Drafts, tails: Drafts, style: Style, required: int, longest_run: float, luck: np.random.Generator
) -> Drafts:
    """The start of one text up to some words that it shares with another, and the rest of that one.

    This is a walk along the chain that changes line. Only the splices that share most words are written out.
    """
    left, right = (np.pad(pool.words[each.spoken], ((0, 0), (_OVERLAP, 0))) for each in (heads, tails))
    here, there = _meetings(left.ravel(), right.ravel(), luck)
    # With nothing before or after the seam, the result would be a piece of one of the two.
    fits = (left.flat[here + 1] != right.flat[there + 1]) & (left.flat[here - 1] != 0) & (right.flat[there + 1] != 0)
    here, there = here[fits], there[fits]
    back = np.arange(_OVERLAP + 1)
    shared = left.ravel()[here[:, None] - back]
    overlap = ((shared == right.ravel()[there[:, None] - back]) & (shared != 0)).cumprod(axis=1).sum(axis=1)
    (head, upto), (tail, start) = np.divmod(here, left.shape[1]), np.divmod(there, right.shape[1])
    upto, start = upto - _OVERLAP, start - _OVERLAP

    opening = pool.size[heads.spoken].cumsum(axis=1)[head, upto]
    closing = pool.size[tails.spoken][:, ::-1].cumsum(axis=1)[:, ::-1][tail, start + 1]
    bits = np.bitwise_or.accumulate(pool.bits[heads.spoken], axis=1)[head, upto]
    bits |= np.bitwise_or.accumulate(pool.bits[tails.spoken][:, ::-1], axis=1)[:, ::-1][tail, start]
    unwanted = pool.unwanted[heads.spoken].cumsum(axis=1)[head, upto]
    unwanted += pool.unwanted[tails.spoken][:, ::-1].cumsum(axis=1)[:, ::-1][tail, start]
    size = opening + closing
    promise = np.minimum(overlap, style.context) + luck.uniform(0, 1.2, len(size)) + (bits > 0) / 2
    promise += 4 * np.bitwise_count(bits & required) - abs(size - size.clip(style.min_words, style.max_words))
    promise -= 20 * (unwanted > 0) + 6 * ((opening > longest_run) & (heads.overlap[head] == 0))
    promise -= 6 * ((closing + overlap > longest_run) & (tails.overlap[tail] == 0))
    # A line that is spliced with itself only skips or stutters.
    differ = pool.rows[heads.places[head, upto]] != pool.rows[tails.places[tail, start]]
    best = np.flatnonzero(differ & (overlap <= upto))
    best = best[np.argsort(-promise[best])[:_SPLICES]]

    heads, tails = heads.take(head[best]), tails.take(tail[best])
    for earlier in (heads.overlap, tails.overlap):
        overlap[best] = np.where(earlier > 0, np.minimum(earlier, overlap[best]), overlap[best])
    # The shared word is taken from the text that goes on, so that its punctuation fits what follows.
    spliced = heads.cross(upto[best], tails, start[best])._replace(overlap=overlap[best])
    return spliced.take(((np.diff(spliced.places) != 1) & spliced.inside[:, 1:]).any(axis=1))  # one may undo another


def _meetings(left: Numbers, right: Numbers, luck: np.random.Generator, partners: int = 4) -> tuple[Numbers, Numbers]:
    """Pairs of cells with one word. Of a common word's many, those with the same words before it are taken."""

    def contexts(words: Numbers, cells: Numbers) -> Numbers:
        return words[cells] << 30 | (words[cells - 1] & 2**20 - 1) << 10 | words[cells - 2] & 2**10 - 1

    cells, shuffled = np.flatnonzero(left), luck.permutation(np.flatnonzero(right))
    ordered = shuffled[np.argsort(contexts(right, shuffled), kind="stable")]
    offered, wanted = contexts(right, ordered), contexts(left, cells)
    middle = luck.integers(offered.searchsorted(wanted), offered.searchsorted(wanted, side="right") + 1)
    near = (middle[:, None] + np.arange(-partners, partners)).ravel()
    exists = (near >= 0) & (near < len(ordered))
    here, there = cells.repeat(2 * partners)[exists], ordered[near[exists]]
    same = left[here] == right[there]
    return here[same], there[same]

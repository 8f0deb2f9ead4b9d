"""A beam search for the best path through the word graph. A `Guide` scores the steps, and `Search` adds penalties."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from ..corpus import Numbers
from ..punctuation import PAUSE, is_question, is_stray
from ..tokens import words
from .graph import FAR, KINDS, Graph
from .privacy import SENTENCE_WORDS
from .retrieval import Material
from .sample import letter
from .subject import Subject
from .values import Prompt, Scores, Style

# Penalties are in the same unit as the guides' scores: the natural logarithm of a probability.
_STOCK = 3.0  # for a question, an opening of the latest replies, or a quote or repeat from a brain with nothing new
_KEYWORD = 8.0  # for leaving out the prompt's rarest word, if the guide would not think of it
_OFF_TOPIC = 14.0  # for leaving out a keyword that is the reply's only tie to the conversation
_GRAVE = 40.0  # for serious faults, such as echoing the message, repeating a reply, or using a nick or a stray bracket
_INSISTED = 4  # multiplies `_GRAVE` for leaving out a word that `!say` asked for, the worst fault of all

RECENT = 10  # how many of the bot's replies count as its latest
_NOISE = 0.5  # the scale of the Gumbel noise that makes replies vary
_PATIENCE = 2  # a draft is dropped once its score is this far below that of the best finished draft
_TRIES = 20  # at most this many times the beam's width of candidate steps are tried in each round
_NEAR = 6  # a draft ranks higher in the beam once a keyword is fewer than this many words away


class Draft(NamedTuple):
    edges: tuple[int, ...] = ()
    node: int = 0
    run: str = ""  # the draft's words, encoded as one character each by `Sample.run`
    text: str = ""
    size: float = 0  # in words
    score: float = 0  # the guide's scores, less the penalties


class Task(NamedTuple):
    """All that a search and its guide know about the reply to be made."""

    prompt: Prompt
    style: Style
    subject: Subject
    material: Material
    graph: Graph
    names: Set[str]  # the words that name somebody, and that nobody asked for
    rng: np.random.Generator


class Guide(ABC):
    """Scores the steps of one search. It keeps a state per draft (partial reply), starting with one empty draft."""

    width = 20  # how many drafts go on to the next step
    needs_keyword = False  # whether a reply should be pushed to hold the prompt's rarest word
    cut_penalty = inf  # for starting or ending in mid-sentence; only a guide that knows grammar should allow that
    curt_penalty = 4.0  # for each word by which a reply is shorter than `SENTENCE_WORDS`
    repeat_penalty = (
        0.8  # for each word, pair or phrase that a draft repeats of itself, the message or the latest replies
    )

    @abstractmethod
    def scores(self, drafts: Numbers, edges: Numbers) -> Scores:
        """For each i, an estimate of the score of extending the beam's draft number `drafts[i]` by `edges[i]`."""

    @abstractmethod
    def advance(self, drafts: Numbers, edges: Numbers) -> Scores:
        """Make the new beam by extending each `drafts[i]` by `edges[i]`. Return what to add to their `scores`."""


MakeGuide = Callable[[Task], Guide]


class Search:
    def __init__(self, task: Task) -> None:
        prompt, self._style, subject, material, graph, names, self._rng = task
        self._graph, self._sample, self._subject, self._prompt = graph, graph.sample, subject, prompt
        self._privacy, self._lesson = material.privacy, material.lesson
        self._to_end = graph.distances(0)
        self._message = self._sample.run(words(subject.message))
        self._recent = [self._sample.run(words(text)) for text in prompt.avoid]
        self._recent_sentences = tuple(run for run in self._recent if len(run) >= SENTENCE_WORDS)
        self._openings = Counter(run[:2] for run in self._recent[-2 * RECENT :])
        self._phrases = Counter(run[at : at + 3] for run in self._recent for at in range(len(run) - 2))
        self._penalties = self._edge_penalties(names)
        self._distances: dict[str, Scores] = {}

    def drafts(self, guide: Guide, most_words: float) -> Iterator[Draft]:
        """Finished drafts, the best first."""
        goals = self._goals(guide)
        return self._ranked(self._explore(guide, goals, most_words), guide, goals)

    def _explore(self, guide: Guide, goals: dict[str, float], most_words: float) -> list[Draft]:
        """Run the beam search until no draft can be extended, and return every draft that was finished on the way."""
        graph, beam, finished, best = self._graph, [Draft()], list[Draft](), -inf
        cuts = np.where(graph.is_at_insisted, min(guide.cut_penalty, _OFF_TOPIC), guide.cut_penalty)
        penalties = self._penalties + np.where(graph.is_cut, cuts, 0)
        while True:
            nodes, sizes, totals = np.array([(each.node, each.size, each.score) for each in beam]).T
            parents, edges = graph.leaving(nodes.astype(int))
            is_open = (sizes[parents] + self._to_end[edges] <= most_words) & (penalties[edges] < inf)
            parents, edges = parents[is_open], edges[is_open]
            if not len(edges):
                return finished
            totals = totals[parents] + guide.scores(parents, edges) - penalties[edges]
            is_end = graph.target[edges] == 0
            for i in np.flatnonzero(is_end):
                finished.append(draft := beam[parents[i]]._replace(score=totals[i]))
                if totals[i] > best:
                    best = max(best, totals[i] - self._faults(draft, guide, goals))

            priority = totals - self._expected_loss(beam, parents, edges, goals) + self._noise(len(edges))
            onward = np.flatnonzero(~is_end & (totals > best - _PATIENCE))
            order = onward[np.argsort(-priority[onward])]
            chosen = self._choose(
                beam, zip(order.tolist(), parents[order], edges[order], totals[order], strict=True), guide
            )
            if not chosen:
                return finished
            corrections = guide.advance(parents[list(chosen)], edges[list(chosen)])
            beam = [d._replace(score=d.score + more) for d, more in zip(chosen.values(), corrections, strict=True)]

    def _choose(
        self, beam: list[Draft], steps: Iterable[tuple[int, int, int, float]], guide: Guide
    ) -> dict[int, Draft]:
        """Fill the beam with the first steps that break no rule. Each step is (key, index into `beam`, edge, score)."""
        chosen, alike, width = dict[int, Draft](), Counter[str](), guide.width
        for key, parent, edge, score in itertools.islice(steps, _TRIES * width):
            # At most a quarter of the beam may share its first two words, or it would fill with variants of a sentence.
            if len(beam[parent].run) >= 2 and alike[beam[parent].run[:2]] >= width / 4:
                continue
            if draft := self._extend(beam[parent], edge, score, guide):
                chosen[key] = draft
                alike[draft.run[:2]] += 1
                if len(chosen) == width:
                    break
        return chosen

    def _ranked(self, finished: list[Draft], guide: Guide, goals: dict[str, float]) -> Iterator[Draft]:
        """Yield the drafts, best first and without duplicates. For speed, `_faults` is called lazily."""
        bounds = np.array([draft.score for draft in finished]) + self._noise(len(finished))
        queue, seen = [(-bound, i, False) for i, bound in enumerate(bounds.tolist())], set[str]()
        heapify(queue)
        while queue:
            cost, i, is_exact = heappop(queue)
            if not is_exact:
                heappush(queue, (cost + self._faults(finished[i], guide, goals), i, True))
            elif finished[i].run not in seen:
                seen.add(finished[i].run)
                yield finished[i]

    def _extend(self, draft: Draft, edge: int, score: float, guide: Guide) -> Draft | None:
        """Extend the draft by the edge, and give it `score` less any new penalty. Return None if a rule forbids it."""
        graph, run = self._graph, draft.run
        if not graph.mark[edge]:
            run += letter(graph.word[edge])
            if run[-2:] in draft.run and len(run) > 2 and (graph.size[edge] == 1 or run[-3:] in draft.run):
                return None  # The draft is repeating its own words.
            if self._privacy.forbids_ending(run):
                return None
            score -= self._repetition(run, graph.size[edge], guide)
        text = draft.text + graph.text(edge)
        if not self._prompt.permits(text):
            return None
        size = draft.size + graph.size[edge]
        return Draft((*draft.edges, edge), graph.target[edge], run, text, size, score)

    def _repetition(self, run: str, size: float, guide: Guide) -> float:
        """The penalty for what a draft's last word repeats of the message, the draft itself or the latest replies."""
        is_echo = len(run) * size >= SENTENCE_WORDS and run[-int(SENTENCE_WORDS / size) :] in self._message
        penalty: float = _GRAVE * is_echo
        if self._privacy.may_quote:
            return penalty
        if len(run) == 2:
            penalty += _STOCK * self._openings[run]
        # A repeat loses again when it is finished. Losing now keeps the beam from filling with its continuations.
        penalty += _GRAVE / 2 * run.endswith(self._recent_sentences)
        if size == 1:  # In a script without spaces, a few characters in a row are often just one word.
            echoes = (run[-1] in self._message) + (len(run) > 1 and run[-2:] in self._message)
            penalty += guide.repeat_penalty * (echoes + (run[-1] in run[:-1]) + self._phrases[run[-3:]])
        return penalty

    def _faults(self, draft: Draft, guide: Guide, goals: dict[str, float]) -> float:
        missing = sum(penalty for run, penalty in goals.items() if run not in draft.run)
        penalty = missing * (_INSISTED if self._subject.insisted else 1)
        # A lesson may not be quoted, so a longer answer would have to add words that make it wrong.
        penalty += 0 if self._lesson else guide.curt_penalty * max(0, SENTENCE_WORDS - draft.size)
        penalty += _GRAVE * max(0, self._style.min_words - draft.size)
        is_echo = sum(word in self._message for word in draft.run) > 0.7 * len(draft.run)
        repeats = sum(draft.run in run or (len(run) >= SENTENCE_WORDS and run in draft.run) for run in self._recent)
        penalty += _GRAVE / 2 * is_echo
        if self._privacy.may_quote:
            return penalty + _STOCK * (
                min(2, repeats) + self._privacy.is_quote(draft.run) * (1 if self._message else 2)
            )
        return penalty + _GRAVE * bool(repeats) + 2 * _GRAVE * self._privacy.is_quote(draft.run)

    def _edge_penalties(self, names: Set[str]) -> Scores:
        graph, sample = self._graph, self._sample
        is_name = np.isin(graph.word, [sample.numbers[name] for name in names & sample.numbers.keys()])
        strays = [number for number, word in enumerate(sample.words) if not word.isalnum() and is_stray(word)]
        is_unwanted = (is_name | (np.isin(graph.word, strays) & ~graph.smiles)) & (graph.mark == 0)
        # A guide often asks what the message has already said.
        asking = _STOCK + sum(map(is_question, self._prompt.avoid[-RECENT:]))
        trails_off = (graph.target == 0) & (graph.source % KINDS == PAUSE)
        penalties: Scores = _GRAVE * (is_unwanted | trails_off) + asking * graph.asks.astype(float)
        return penalties

    def _goals(self, guide: Guide) -> dict[str, float]:
        """Map each phrase that the reply should contain, encoded by `Sample.run`, to the penalty for leaving it out."""
        subject = self._subject
        runs = (self._sample.run(keyword.term) for keyword in subject.keywords)
        sayable = (run for run in runs if run in self._sample.text and self._can_reach(run))
        if subject.insisted:
            return dict.fromkeys(sayable, _GRAVE)
        if lesson := [run for word in self._lesson if self._can_reach(run := self._sample.run([word]))]:
            return dict.fromkeys(lesson, _GRAVE)
        if not (keyword := next(sayable, None)):
            return {}
        # Also ask for a word that the channel often says with the keyword, since no guide knows such local habits.
        companion = self._privacy.companion(keyword)
        if companion and companion not in self._message and self._can_reach(companion):
            return {keyword: _OFF_TOPIC, companion: _OFF_TOPIC}
        if subject.sticks or (guide.needs_keyword and keyword == self._message):
            return {keyword: _OFF_TOPIC}
        return {keyword: _KEYWORD} if guide.needs_keyword else {}

    def _expected_loss(self, beam: list[Draft], parents: Numbers, edges: Numbers, goals: dict[str, float]) -> Scores:
        """For each candidate step, estimate the penalty for the `goals` (wanted phrases) that its draft still lacks."""
        estimate = np.zeros(len(edges))
        for goal, penalty in goals.items():
            # How many of the goal's words each draft has said, and so which word it needs next.
            said = np.array([len(goal) if goal in draft.run else _overlap(draft.run, goal) for draft in beam])[parents]
            for count, word in enumerate(goal):
                steps = np.flatnonzero(said == count)
                distance = self._distance_to(word)[edges[steps]]
                is_there = (distance <= self._graph.size[edges[steps]]) & (self._graph.mark[edges[steps]] == 0)
                # A step that says the needed word costs half of `penalty`, times the share of the goal still unsaid.
                # Any other step costs from half of `penalty` up to all of it, when the word is `_NEAR` or more away.
                missing = 0.5 + 0.5 * np.minimum(distance, _NEAR) / _NEAR
                estimate[steps] += penalty * np.where(is_there, (1 - (count + 1) / len(goal)) / 2, missing)
        return estimate

    def _can_reach(self, run: str) -> bool:
        is_opening = self._graph.source == 0
        return all((self._distance_to(word)[is_opening] < FAR).any() for word in run)

    def _distance_to(self, word: str) -> Scores:
        if word not in self._distances:
            self._distances[word] = self._graph.distances(self._sample.number(word))
        return self._distances[word]

    def _noise(self, count: int) -> Scores:
        return self._rng.gumbel(size=count) * min(1, _NOISE * self._style.temperature)


def _overlap(run: str, goal: str) -> int:
    """The length of the longest proper prefix of `goal` that `run` ends with."""
    return next(count for count in reversed(range(len(goal))) if run.endswith(goal[:count]))

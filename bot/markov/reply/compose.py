"""The steps of a reply: find the subject, read lines, search their graph, and check the best walk against the brain."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random

import numpy as np
from threadpoolctl import ThreadpoolController

from ..guides.default import AnyStep, default_guide
from ..tokens import join, split
from .graph import Graph
from .retrieval import Material, retrieve
from .sample import GROWN, SENTENCE, Sample, letter, size_of
from .search import Draft, Guide, Search
from .subject import Subject, find_subject
from .values import Chain, Line, Prompt, Reply, Style

_PROMPT_PIECES = 100
_LINES = 1500  # that are read at random for the default guide
_LINES_FOR_A_MODEL = 20_000
_USUAL_WORDS = 12  # longer walks seldom hold together
_ANY_LENGTH = 80
_CHECKS = 30  # drafts that are checked against the whole brain
_WITNESSES = 40  # lines that are read for a run of words
_TOPICAL = 50  # a subject is in at most one of this many lines, or in at most ten
_RARE = 2  # times that a pair was said


_BLAS = ThreadpoolController().select(internal_api="openblas")

MakeGuide = Callable[[Graph, Subject, Material, Style], Guide]


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random, model: MakeGuide | None = None) -> Reply | None:
    """None if there is nothing that may be said. Where the model finds nothing, the default guide tries."""
    prompt = prompt._replace(text=join(split(prompt.text)[:_PROMPT_PIECES]))
    subject = find_subject(chain, prompt, style.language, rng)
    material = retrieve(chain, subject, _LINES_FOR_A_MODEL if model else _LINES, rng)
    if not material.usable:
        return None
    graph = _graph(chain, subject, material, prompt)
    may_quote = material.may_quote
    search = Search(graph, subject, prompt, style, may_quote, np.random.default_rng(rng.getrandbits(64)))

    usual = max(_USUAL_WORDS + 3 * subject.insisted * (len(subject.keywords) - 1), style.min_words + 4)
    if may_quote:
        usual = style.max_words
    usual = min(usual, style.max_words)
    attempts = [(model, usual)] if model else []
    # A search can fail by following the likeliest steps into quotes, so the last attempts take any step.
    attempts += [(default_guide, usual)] + [(AnyStep, style.max_words), (AnyStep, _ANY_LENGTH)] * (not prompt.unasked)
    for make_guide, most_words in attempts:
        # The network's matrices are small. On a busy machine, threads that wait for each other take ten times as long.
        with _BLAS.limit(limits=1):
            drafts = search.run(make_guide(graph, subject, material, style), most_words)
        for draft in islice(drafts, _CHECKS):
            said = [graph.sample.words[graph.word[edge]] for edge in draft.edges if not graph.mark[edge]]
            if may_quote or len(material.lines) == chain.size or not _quotes(chain, said):
                reply = _reply(chain, graph, material, subject, draft, said)
                return None if prompt.unasked and not _takes_up(chain, subject, reply, draft) else reply
    return None


def _graph(chain: Chain, subject: Subject, material: Material, prompt: Prompt) -> Graph:
    sample = Sample(material.lines, prompt.asker)
    asked = [sample.numbers[word] for keyword in subject.keywords for word in keyword.term if word in sample.numbers]
    barred = sample.private_words(is_grown=chain.size >= GROWN, asked=asked)
    return Graph(sample, material.usable, barred, asked if subject.insisted else (), prompt.actions)


def _takes_up(chain: Chain, subject: Subject, reply: Reply, draft: Draft) -> bool:
    """Whether the reply is a whole sentence, with a keyword that is rare enough to be what the talk is about."""
    least = math.log(1 + min(_TOPICAL, chain.size / 10))
    topical = {"".join(keyword.term) for keyword in subject.keywords[:2] if keyword.weight >= least}
    return draft.size >= SENTENCE and not topical.isdisjoint(reply.keywords)


def _quotes(chain: Chain, said: Sequence[str]) -> bool:
    """Whether the words quote anybody. The search has only ruled that out for the lines that it was given."""
    found: dict[int, Line] = {}
    for start in range(len(said)):
        size = 0.0
        for end in range(start + 1, len(said) + 1):
            size += size_of(said[end - 1])
            if size >= SENTENCE:
                lines = chain.lines_with(tuple(said[start:end]), _WITNESSES)
                found |= {line.id: line for line in lines}
                # If these are all the lines with the run, they include all those with any longer one.
                if len(lines) < _WITNESSES:
                    break
    if not found:
        return False
    sample = Sample(list(found.values()))
    run = sample.run(said)
    return sample.is_quote(run) or any(sample.ends_in_quote(run[:end]) for end in range(1, len(run) + 1))


def _reply(chain: Chain, graph: Graph, material: Material, subject: Subject, draft: Draft, said: list[str]) -> Reply:
    sample = graph.sample
    is_rare = [count <= _RARE for count in chain.pair_counts(list(pairwise(said)))]
    sources = list(_sources(sample, material.usable, draft.run))
    distinctive = [
        line.id
        for line, start, end in sources
        if any(is_rare[start : end - 1]) or len(sources) == 1 or end - start > SENTENCE
    ]
    held = ["".join(keyword.term) for keyword in subject.keywords if sample.run(keyword.term) in draft.run]
    return Reply(
        draft.text,
        graph.opens_action(draft.edges[0]),
        tuple(held if subject.insisted else held[:3]),
        tuple(dict.fromkeys(line.id for line, _, _ in sources)),
        tuple(dict.fromkeys(distinctive)),
        quote=len(sources) == 1,
    )


def _sources(sample: Sample, usable: int, run: str) -> Iterator[tuple[Line, int, int]]:
    """The fewest lines that between them hold each pair of the run, each with the part of the run that it holds."""
    text = sample.text[: np.searchsorted(sample.line, usable)]
    if (place := text.find(letter(0) + run + letter(0))) >= 0:
        yield sample.lines[sample.line[place + 1]], 0, len(run)
        return
    start = end = 0
    while end < len(run):
        end = next(end for end in range(len(run), start, -1) if run[start:end] in text)
        yield sample.lines[sample.line[text.find(run[start:end])]], start, end
        start = end - 1

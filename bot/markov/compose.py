"""The steps of a reply: find the subject, read lines, search their word graph, and check the result for quotes."""

from collections.abc import Iterator
from itertools import islice, pairwise
from random import Random

import numpy as np
from threadpoolctl import ThreadpoolController

from .guides.default import AnyStep, default_guide
from .reply.graph import Graph
from .reply.privacy import SENTENCE_WORDS
from .reply.retrieval import Material, retrieve
from .reply.sample import Sample, letter
from .reply.search import Draft, MakeGuide, Search, Task
from .reply.subject import Subject, inverse_frequency
from .reply.values import Chain, Line, Prompt, Reply, Style
from .tokens import EDGE, join, split, words

_PROMPT_PIECES = 100  # tokens; the rest of a longer prompt is ignored
_LINES = 1000  # lines that are read for the default guide, besides those that the prompt finds
_LINES_FOR_A_MODEL = 20_000
_USUAL_WORDS = 9  # a reply's usual word limit, which grows by `SENTENCE_WORDS` for each further word of a `!say`
_ANY_LENGTH = 80  # the word limit of the last attempt, after all others have failed
_CHECKS = 30  # the most drafts of one search that are checked for quotes against the whole brain
_TOPICAL = 50  # a word can be the subject of the talk if at most one line in this many has it
_RARE_PAIR = 2  # a bigram with at most this many uses identifies the line that it came from

_BLAS = ThreadpoolController().select(internal_api="openblas")


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random, model: MakeGuide | None = None) -> Reply | None:
    """Return a reply, or None if nothing may be said. If the search with `model` fails, the default guide is tried."""
    prompt = prompt._replace(text=join(split(prompt.text)[:_PROMPT_PIECES]))
    if not (found := retrieve(chain, prompt, style.language, _LINES_FOR_A_MODEL if model else _LINES, rng)):
        return None
    subject, material = found
    graph = _graph(subject, material, prompt)
    names, noise = _names(subject, material, prompt), np.random.default_rng(rng.getrandbits(64))
    search = Search(task := Task(prompt, style, subject, material, graph, names, noise))

    usual = _usual_length(subject, material, style)
    attempts = [(guide, usual) for guide in (model, default_guide) if guide]
    if not prompt.unasked:
        # Fall back on a search that ignores likelihood, since the likeliest steps may all lead into quotes. Then raise
        # the word limit, since a small brain may have only long lines.
        attempts += [(AnyStep, style.max_words), (AnyStep, _ANY_LENGTH)]
    for make_guide, most_words in attempts:
        # Use one BLAS thread: the guide's matrices are small, and on a busy machine several take ten times as long.
        with _BLAS.limit(limits=1):
            drafts = search.drafts(make_guide(task), most_words)
        least = 0 if most_words == _ANY_LENGTH else style.min_words
        for draft in islice((each for each in drafts if each.size >= least and prompt.approves(each.text)), _CHECKS):
            said = [graph.sample.words[graph.word[edge]] for edge in draft.edges if not graph.mark[edge]]
            if material.privacy.allows(chain, said):
                reply = _reply(chain, graph, material, subject, draft, said)
                return None if prompt.unasked and not _takes_up(subject, reply, draft) else reply
    return None


def _usual_length(subject: Subject, material: Material, style: Style) -> int:
    """The word limit for the search. It is low because long replies ramble, unless the brain may quote a whole line."""
    room = SENTENCE_WORDS * (len(subject.keywords) - 1) if subject.insisted else 0
    usual = max(_USUAL_WORDS + room, style.min_words + SENTENCE_WORDS)
    return style.max_words if material.privacy.may_quote else min(usual, style.max_words)


def _graph(subject: Subject, material: Material, prompt: Prompt) -> Graph:
    sample = material.privacy.sample
    keywords = [word for keyword in subject.keywords for word in keyword.term]
    barred = material.privacy.barred(sample.run([*words(" ".join([prompt.text, *subject.earlier])), *keywords]))
    wanted = keywords if subject.insisted else material.lesson
    insisted = [sample.numbers[word] for word in wanted if word in sample.numbers]
    return Graph(sample, material.usable, barred, insisted, prompt.actions)


def _names(subject: Subject, material: Material, prompt: Prompt) -> set[str]:
    """The words that name somebody. A nick such as "the", which is said far more often than it speaks, is left out."""
    sample, persons = material.privacy.sample, material.privacy.persons
    uses, spoken = np.bincount(sample.word), zip(persons.names, np.bincount(persons.of_line), strict=False)
    nicks = {nick for nick, lines in spoken if sample.numbers.get(nick) and lines >= uses[sample.numbers[nick]] / 3}
    asked = {word for keyword in subject.keywords for word in keyword.term}
    return {form for name in (*(nicks - asked), *prompt.shunned) for form in (name, f"@{name}", f"{name}'s")}


def _takes_up(subject: Subject, reply: Reply, draft: Draft) -> bool:
    """Whether the reply is a whole sentence, with one of the two keywords that the talk is most about."""
    return draft.size >= SENTENCE_WORDS and any(keyword.text in reply.keywords for keyword in subject.keywords[:2])


def _reply(chain: Chain, graph: Graph, material: Material, subject: Subject, draft: Draft, said: list[str]) -> Reply:
    sample = graph.sample
    sources = list(_sources(sample, material.usable, draft.run))
    distinctive = []
    for line, start, end in sources:
        # If the reply repeats a whole line, the bigrams for that line's start and end came from it too.
        is_whole = words(line.text) == said
        pairs = list(pairwise([EDGE, *said, EDGE] if is_whole else said[start:end]))
        if (is_whole and draft.size >= SENTENCE_WORDS) or any(
            count <= _RARE_PAIR for count in chain.pair_counts(pairs)
        ):
            distinctive.append(line.id)
    # A common word is not what a reply is about. In a small brain, any word with ten uses or fewer may be.
    least = 0 if subject.insisted else inverse_frequency(min(_TOPICAL, chain.size / 10))
    held = [each.text for each in subject.keywords if each.weight >= least and sample.run(each.term) in draft.run]
    return Reply(
        draft.text,
        graph.opens_action(draft.edges[0]),
        tuple(held if subject.insisted else held[:3]),
        tuple(dict.fromkeys(line.id for line, _, _ in sources)),
        tuple(dict.fromkeys(distinctive)),
        quote=len(sources) == 1,
    )


def _sources(sample: Sample, usable: int, run: str) -> Iterator[tuple[Line, int, int]]:
    """Cover the run's bigrams with as few lines as possible. Yield each line with the start and end of its part."""
    text = sample.text[: np.searchsorted(sample.line, usable)]
    if (place := text.find(letter(0) + run + letter(0))) >= 0:
        yield sample.lines[sample.line[place + 1]], 0, len(run)
        return
    start = end = 0
    while end < len(run):
        end = next(end for end in range(len(run), start, -1) if run[start:end] in text)
        yield sample.lines[sample.line[text.find(run[start:end])]], start, end
        start = end - 1

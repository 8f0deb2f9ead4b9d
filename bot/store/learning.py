"""Appending lines to a brain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from ..markov.corpus import Corpus, encode
from ..markov.tokens import words
from ..message import Message
from . import bigrams, directives, links, sources, speakers, totals
from .bulk import append
from .duplicates import NOT_ASKED_FOR, WAS_ERASED, Deduplicator, digest
from .opt_outs import OptOuts
from .tables import lines, state

OPTED_OUT = "opted out"
KNOWN = "already known"
ERASED = "erased"
NOT_RESTORED = "not of that erasure"
TOO_LONG = "too long"

_WORD_BYTES = 2600  # PostgreSQL cannot index more, and what one database holds must fit the other
_SURELY_SHORT = _WORD_BYTES // 12  # characters; none folds to more than 12 bytes

_LAST_LINE = select(state.c.last_line)


class Part(NamedTuple):
    """Messages from one file, or from one channel."""

    deduplicator: Deduplicator
    messages: Sequence[Message]
    line_ids: links.LineIds | None = None  # of its earlier messages; those of these are added


class Outcome(NamedTuple):
    learned: list[Message]
    skipped: Counter[str]


def learn(
    connection: Connection, source: sources.Source, parts: Iterable[Part], corpus: Corpus | None = None
) -> Outcome:
    """Store the messages that are new, and whose speakers are willing. `corpus` is all their texts, encoded ahead."""
    network = source.place.network
    brain, source_id = sources.register(connection, source)
    before = connection.execute(_LAST_LINE).scalar_one()
    # Checked here as well as by the input filter, because someone may have opted out while these lines waited.
    asked = directives.load(connection, network=network, channel="")
    opt_outs, imitable = OptOuts(asked), {each.value for each in asked if each.kind == directives.Kind.IMITABLE}
    learned: list[Message] = []
    skipped: Counter[str] = Counter()

    for deduplicator, messages, line_ids in parts:
        willing = opt_outs.willing(messages, live=source.live)
        skipped[OPTED_OUT] += len(messages) - len(willing)
        fitting = [m for m in willing if len(m.text) <= _SURELY_SHORT or _fits(m.text)]
        skipped[TOO_LONG] += len(willing) - len(fitting)
        if not fitting:
            continue
        last = before + len(learned)
        digests = [digest(message.text) for message in fitting]
        known = deduplicator.known(connection, source, (brain, source_id, last), fitting, digests)
        skipped.update(map(_reason, known.values()))
        is_new = [index not in known for index in range(len(fitting))]
        new, unused = list(compress(fitting, is_new)), count(last + 1)
        numbers = [known[index] if index in known else next(unused) for index in range(len(fitting))]
        answered = links.resolve(connection, {} if line_ids is None else line_ids, fitting, numbers, before + 1)
        # A log may show more than was known when a line was stored. Where it shows nothing, the link stays.
        shown = [index for index in known if answered[index] or fitting[index].addressee or fitting[index].to_bot]
        links.relink(connection, [(numbers[index], answered[index], fitting[index].to_bot) for index in shown])

        ids = speakers.enrol(connection, network, dict.fromkeys([m.speaker for m in new]), opt_outs.since, imitable)
        rows = [
            (
                number,
                brain,
                ids[m.speaker],
                source_id,
                m.time,
                m.clock,
                +m.action,
                checksum,
                m.text,
                reply_to,
                +m.to_bot,
            )
            for number, m, checksum, reply_to in compress(zip(numbers, fitting, digests, answered, strict=True), is_new)
        ]
        append(connection, lines, rows)
        totals.count_lines(connection, [row[1:4] for row in rows])
        learned += new

    if learned:
        if corpus is None or skipped.total():
            corpus = encode(message.text for message in learned)
        bigrams.add(connection, brain, range(before + 1, before + 1 + len(learned)), corpus)
        connection.execute(update(state), {"last_line": before + len(learned)})
    return Outcome(learned, +skipped)


def _reason(line: int) -> str:
    return ERASED if line == WAS_ERASED else NOT_RESTORED if line == NOT_ASKED_FOR else KNOWN


def _fits(text: str) -> bool:
    long_pieces = " ".join(piece for piece in text.split() if len(piece) > _SURELY_SHORT)
    return all(len(word.encode()) <= _WORD_BYTES for word in words(long_pieces))


def find_duplicates(connection: Connection, place: sources.Place, part: Part) -> dict[int, str]:
    """By their indexes, why an import would pass over some messages. Nothing is stored."""
    ids = (sources.find_brain(connection, place.brain), 0, connection.execute(_LAST_LINE).scalar_one())
    digests = [digest(message.text) for message in part.messages]
    source = sources.Source(place, live=False, name="", started=0, run="")
    known = part.deduplicator.known(connection, source, ids, part.messages, digests) if digests else {}
    return {index: _reason(line) for index, line in known.items()}

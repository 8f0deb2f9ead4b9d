"""Storing new lines, their links to the lines that they answer, and checksums of the bot's own lines."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import compress, count, islice
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, update

from ..directives import Imitable
from ..markov.corpus import Corpus, encode
from ..markov.tokens import words
from ..message import Message
from . import counts, directives, sources, speakers
from .bulk import among, append, given, next_id
from .directives import OptOuts
from .duplicates import NOT_ASKED_FOR, WAS_ERASED, Deduplicator, digest
from .tables import lines, reply_checksums, state

OPTED_OUT = "opted out"
KNOWN = "already known"
ERASED = "erased"
NOT_RESTORED = "not of that erasure"
TOO_LONG = "too long"

_WORD_BYTES = 2600  # PostgreSQL cannot index a longer word. SQLite has the same limit, so data can move there.
_SURELY_SHORT = _WORD_BYTES // 12  # a word of this many characters always fits: each folds to at most 12 bytes

LineIds = dict[str | int | None, int]  # maps recent message ids of one file or channel to line ids, oldest first

LIVE_REACH, FILE_REACH = 2000, 50_000  # how many lines back a reply link may point, in live chat and in a file

_LAST_LINE = select(state.c.last_line)


class Part(NamedTuple):
    """Messages from one file, or from one channel."""

    deduplicator: Deduplicator
    messages: Sequence[Message]
    line_ids: LineIds | None = None  # maps the ids of earlier messages to line ids; `learn` adds to it


class Outcome(NamedTuple):
    learned: list[Message]
    skipped: Counter[str]


def learn(
    connection: Connection, source: sources.Source, parts: Iterable[Part], corpus: Corpus | None = None
) -> Outcome:
    """Store the new messages of people who have not opted out. `corpus` is all the texts, if already encoded."""
    network = source.place.network
    brain, source_id = sources.register(connection, source)
    before = connection.execute(_LAST_LINE).scalar_one()
    # Checked here as well as by the input filter, because someone may have opted out while these lines waited.
    asked = directives.load(connection, network=network, channel="")
    opt_outs, imitable = OptOuts(asked), {each.stay for each in asked if isinstance(each, Imitable)}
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
        answered = _resolve_links(connection, {} if line_ids is None else line_ids, fitting, numbers, before + 1)
        # Update a duplicate's stored reply link only if the new copy shows whom it answers or addresses.
        shown = [index for index in known if answered[index] or fitting[index].addressee or fitting[index].to_bot]
        relink(connection, [(numbers[index], answered[index], fitting[index].to_bot) for index in shown])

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
        counts.count_lines(connection, [row[1:4] for row in rows])
        learned += new

    if learned:
        if corpus is None or skipped.total():
            corpus = encode(message.text for message in learned)
        counts.add_bigrams(connection, brain, range(before + 1, before + 1 + len(learned)), corpus)
        connection.execute(update(state), {"last_line": before + len(learned)})
    return Outcome(learned, +skipped)


def _reason(line: int) -> str:
    return ERASED if line == WAS_ERASED else NOT_RESTORED if line == NOT_ASKED_FOR else KNOWN


def _fits(text: str) -> bool:
    long_pieces = " ".join(piece for piece in text.split() if len(piece) > _SURELY_SHORT)
    return all(len(word.encode()) <= _WORD_BYTES for word in words(long_pieces))


def find_duplicates(connection: Connection, place: sources.Place, part: Part) -> dict[int, str]:
    """Map the index of each message that an import would skip to the reason. Nothing is stored."""
    ids = (sources.find_brain(connection, place.brain), 0, connection.execute(_LAST_LINE).scalar_one())
    digests = [digest(message.text) for message in part.messages]
    source = sources.Source(place, live=False, name="", started=0, run="")
    known = part.deduplicator.known(connection, source, ids, part.messages, digests) if digests else {}
    return {index: _reason(line) for index, line in known.items()}


_STORED = select(lines.c.id).where(among(lines.c.id, "ids"))
_links = given("links", "id", "reply_to", "to_bot")
_RELINK = (
    update(lines)
    .where(lines.c.id == _links.c.id)
    .values(reply_to=func.nullif(_links.c.reply_to, 0), to_bot=lines.c.to_bot | (_links.c.to_bot == 1))
)
_UNLINK = update(lines).where(among(lines.c.reply_to, "ids")).values(reply_to=None)


def _resolve_links(
    connection: Connection, line_ids: LineIds, messages: Sequence[Message], numbers: Sequence[int], first_new: int
) -> list[int | None]:
    """Return the earlier line that each message answers, or None. `numbers` are the messages' own line ids."""
    line_ids.update(zip([message.id for message in messages], numbers, strict=True))
    line_ids.pop(None, None)
    answered = [line_ids.get(message.reply_to, 0) for message in messages]
    old = {line for line in answered if 0 < line < first_new}
    gone = old.difference(connection.scalars(_STORED, {"ids": list(old)})) if old else old
    return [line if 0 < line < own and line not in gone else None for line, own in zip(answered, numbers, strict=True)]


def latest_ids(line_ids: LineIds, reach: int) -> LineIds:
    """Return a copy with only the latest `reach` entries."""
    return dict(islice(line_ids.items(), max(0, len(line_ids) - reach), None))


def relink(connection: Connection, links: Iterable[tuple[int, int | None, bool]]) -> None:
    """Set the reply links of stored lines. Each link is (line id, id of the line answered, said to the bot)."""
    if rows := [(line, reply_to or 0, int(to_bot)) for line, reply_to, to_bot in links]:
        connection.execute(_RELINK, {"links": rows})


def unlink(connection: Connection, erased: Collection[int]) -> None:
    connection.execute(_UNLINK, {"ids": list(erased)})


KEPT_CHECKSUMS = 20_000

_SINCE = select(reply_checksums).where(reply_checksums.c.id > bindparam("after")).order_by(reply_checksums.c.id)
_EXPIRE = delete(reply_checksums).where(reply_checksums.c.id < bindparam("first"))


def add_checksums(connection: Connection, checksums: Sequence[int]) -> None:
    first = next_id(connection, reply_checksums)
    append(connection, reply_checksums, list(enumerate(checksums, first)))
    connection.execute(_EXPIRE, {"first": first + len(checksums) - KEPT_CHECKSUMS})


def checksums_since(connection: Connection, after: int = 0) -> dict[int, int]:
    """Return the checksums of the bot's own lines by row id, oldest first, for the ids greater than `after`."""
    return dict(connection.execute(_SINCE, {"after": after}).all())

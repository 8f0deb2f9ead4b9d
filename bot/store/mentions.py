"""How a brain's lines use some words."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, func, select

from .bulk import among
from .sources import find_brain
from .tables import bigrams, state, words

MOST = 1000

_FOUND = select(*words.c["id", "word", "count"]).where(
    words.c.brain == bindparam("brain"), among(words.c.word, "words")
)
_word = words.alias()
_AFTER = select(bigrams.c.line).where(among(bigrams.c.first, "before"), bigrams.c.second == _word.c.id)
_COUNTED = select(
    _word.c.id, select(func.count()).select_from(_AFTER.correlate(_word).limit(MOST).subquery()).scalar_subquery()
).where(among(_word.c.id, "ids"))


def last_line(connection: Connection) -> int:
    return int(connection.execute(select(state.c.last_line)).scalar_one())


def uses(
    connection: Connection, brain: str, wanted: Collection[str], before: Collection[str]
) -> dict[str, tuple[int, int]]:
    """For each known word, how often it occurs, and how often (up to `MOST`) just after one of the words `before`."""
    rows = connection.execute(_FOUND, {"brain": find_brain(connection, brain), "words": [*wanted, *before]}).all()
    known = {number: (word, count) for number, word, count in rows if word in wanted}
    openers = [number for number, word, _ in rows if word in before]
    after = dict(connection.execute(_COUNTED, {"ids": list(known), "before": openers}).all()) if known else {}
    return {word: (count, after[number]) for number, (word, count) in known.items()}

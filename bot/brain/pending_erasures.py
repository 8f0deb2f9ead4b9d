"""Erasures that were asked for with no more proof than a nick. They wait, so that an admin can cancel them."""

from ..message import fold_name
from ..store import speakers
from ..store.directives import ERASURE_DELAY
from ..store.forgetting import Selection
from .brain import Brain
from .directives import Directive


def due(erasure: Directive) -> int:
    return int(erasure.value) + ERASURE_DELAY


def lines_of(brain: Brain, erasure: Directive) -> list[int]:
    """Those stored under its very nick with no account, in any brain, from before it was asked for."""
    with brain.database.reading() as connection:
        found = speakers.with_nicks(connection, erasure.network, [fold_name(erasure.subject)])
    ids = [s.id for s in found if s.nick == erasure.subject and not s.account and s.since < int(erasure.value)]
    return brain.select(Selection(speakers=ids), all_brains=True)

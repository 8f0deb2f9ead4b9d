"""Erasing what moderators have deleted from a channel."""

from collections.abc import Iterable

from ..message import Deletion
from ..store import forgetting, speakers
from ..store.database import Connection
from ..store.forgetting import Selection
from ..store.sources import Place
from .erasures import Cause, ErasureKind
from .input_filter import learned_forms
from .people import ACCOUNT


def erase_deleted(connection: Connection, deletions: Iterable[tuple[Place, Deletion]]) -> set[int]:
    """The ids of the lines erased."""
    lines: set[int] = set()
    for place, (who, since, _, text) in deletions:
        selection = Selection(brain=place.brain, channel=(place.network, place.channel), since=since)
        if who:
            found = speakers.matching(connection, place.network, [ACCOUNT + who.account if who.account else who.nick])
            selection = selection._replace(speakers=[each.id for each in found])
        if text is not None:
            selection = selection._replace(texts=learned_forms(text))
        chosen = forgetting.choose(connection, selection)
        forgetting.erase_within(connection, chosen, Cause(ErasureKind.DELETION, via=place.network))
        lines.update(chosen)
    return lines

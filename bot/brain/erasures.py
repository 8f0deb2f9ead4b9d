"""What has been erased, and what of it may come back."""

from ..errors import BletherError
from ..store import erasures
from ..store.database import Database
from ..store.erasures import Cause, Erasure, ErasureKind
from ..store.forgetting import Selection

__all__ = ["Cause", "ErasureKind", "check_restorable", "history", "kind_of"]


def kind_of(selection: Selection) -> ErasureKind:
    """An operator's `forget`, by the narrowest of its conditions."""
    if selection.lines is not None:
        return ErasureKind.REPLY
    if selection.phrase is not None:
        return ErasureKind.PHRASE
    return ErasureKind.LAST if selection.speakers is None else ErasureKind.NICK


def history(database: Database) -> list[Erasure]:
    with database.reading() as connection:
        return erasures.load(connection)


def check_restorable(database: Database, number: int, brain: str) -> None:
    with database.reading() as connection:
        kinds = {each.number: ErasureKind(each.kind) for each in erasures.load(connection)}
        brains = erasures.restorable_from(connection, number)
    if number not in kinds:
        raise BletherError(f"there is no erasure {number}; `blether erasures` lists them")
    if not (kinds[number].is_restorable or kinds[number].is_final):
        raise BletherError(f"erasure {number} keeps no line out of an import; leave out --restore")
    if not brains:
        raise BletherError(f"the lines of erasure {number} never come back: their authors or moderators erased them")
    if brain not in brains:
        raise BletherError(f"erasure {number} took nothing from {brain}; give --channel as one of: {', '.join(brains)}")

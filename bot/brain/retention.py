"""Keeping the retention that a channel's lines were promised, after the channel has left the config."""

from collections.abc import Mapping

from ..store import sources
from ..store.database import Database
from ..store.sources import Place


def promised(database: Database, configured: Mapping[Place, int | None]) -> list[tuple[Place, int]]:
    """Record the seconds that are configured now, and give those of the channels that no longer are."""
    with database.reading() as connection:
        stored = sources.retentions(connection)
    if changed := {place for place, seconds in stored if configured.get(place, seconds) != seconds}:
        with database.writing() as connection:
            for place in changed:
                sources.set_retention(connection, place, configured[place])
    return [(place, seconds) for place, seconds in stored if seconds and place not in configured]

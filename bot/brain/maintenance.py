"""Jobs on a whole database, with all its brains."""

from ..store import stats
from ..store.copying import back_up, move, open_backup
from ..store.database import Database, create_private, require_sqlite
from ..store.forgetting import scrub
from ..store.integrity import rebuild, verify

__all__ = ["back_up", "create_private", "move", "open_backup", "rebuild", "require_sqlite", "scrub", "size", "verify"]


def size(database: Database) -> int:
    with database.reading() as connection:
        return stats.size(connection)

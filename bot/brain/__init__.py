"""What may be learned, what may be said, and consent. Synchronous, and the only way to the store."""

from ..store.database import Database
from ..store.forgetting import Selection
from ..store.transitions import OTHERS
from .brain import Brain

__all__ = ["OTHERS", "Brain", "Database", "Selection"]

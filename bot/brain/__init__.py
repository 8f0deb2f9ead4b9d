"""What may be learned, what may be said, and consent. Synchronous, and the only way to the store."""

from ..store.database import Database
from ..store.forgetting import Selection
from .brain import Brain

__all__ = ["Brain", "Database", "Selection"]

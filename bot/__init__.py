"""blether: an IRC chatbot driven by a Markov chain."""

from typing import TYPE_CHECKING

from .errors import BletherError

if TYPE_CHECKING:
    from .brain import Brain

__all__ = ["BletherError", "Brain"]


def __getattr__(name: str) -> object:
    """Import `Brain` on first use, so that `blether --help` loads neither SQLAlchemy nor NumPy."""
    if name != "Brain":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .brain import Brain

    return Brain

"""`Brain` learns, replies and forgets. The live bot, the command line and the library all call it."""

from .brain import Brain

__all__ = ["Brain"]

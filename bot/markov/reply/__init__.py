"""Replies: find the prompt's keywords, gather lines that hold them, splice those lines, and pick the best result."""

from .composer import compose
from .values import Chain, Line, Prompt, Reply, Style

__all__ = ["Chain", "Line", "Prompt", "Reply", "Style", "compose"]

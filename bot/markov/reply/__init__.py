"""Replies: gather what people answered to lines like the prompt, draft new texts from that, and say the best."""

from .composer import compose
from .values import Chain, Line, Prompt, Reply, Style

__all__ = ["Chain", "Line", "Prompt", "Reply", "Style", "compose"]

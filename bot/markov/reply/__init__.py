"""Replies: find the prompt's keywords, gather lines that hold them, splice those lines, and pick the best result."""

from bot.markov.reply.composer import compose
from bot.markov.reply.values import Chain, Line, Prompt, Reply, Style

__all__ = ["Chain", "Line", "Prompt", "Reply", "Style", "compose"]

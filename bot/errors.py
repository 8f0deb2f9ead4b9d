"""Errors that a person can fix. They are shown without a traceback, so the message says what to do."""

import traceback


class BletherError(Exception):
    """Something that was asked for cannot be done as asked."""


class ConfigError(BletherError):
    """The settings are wrong; the message lists every fault."""


class LogError(BletherError):
    """A file cannot be read as a log or as prose."""


class StoreError(BletherError):
    """The database cannot be used now: it is full, locked or unreachable, or belongs to another program."""


class DatabaseGone(StoreError):
    """The database file was deleted, replaced or overwritten after it was opened, so no retry can help."""


class DatabaseLost(StoreError):
    """The database is missing or damaged, or its server is gone, so a restore may go on without it."""


class TooMuchWork(StoreError):
    """A job would take too long, or too many like it are waiting."""


def describe_bug(error: Exception) -> str:
    """Return a traceback for the log, without the error's message, which may quote chat."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__

"""Numbers and times as they are shown."""

from datetime import UTC, datetime, timedelta
from math import ceil


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def timestamp(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def span(length: timedelta) -> str:
    """Describe a length of time, rounded up so that a promise such as "up to 3 days" stays true."""
    minutes = ceil(length.total_seconds() / 60)
    if minutes >= 48 * 60:
        return counted(ceil(minutes / (24 * 60)), "day")
    return counted(ceil(minutes / 60), "hour") if minutes >= 120 or minutes == 60 else counted(minutes, "minute")

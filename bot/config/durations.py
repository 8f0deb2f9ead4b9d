"""Lengths of time as people type them, in the config and in chat."""

import re
from datetime import timedelta

LONGEST = timedelta(days=100 * 365)

_UNITS = {
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86400,
    "w wk wks week weeks": 7 * 86400,
    "mo month months": 30 * 86400,
    "y yr yrs year years": 365 * 86400,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names.split()}
_PART = r"([0-9]+(?:\.[0-9]+)?)\s*([a-z]+)[\s,]*"
_MAX_CHARACTERS = 64


def parse_duration(text: str) -> timedelta:
    """The span that `90s`, `1h30m` or `90 days` names. A month is 30 days and a year 365."""
    if re.search(r"[0-9]\s?M(?![A-Za-z])", text):
        raise ValueError("M could be minutes or months: write min or mo")
    text = text.strip().lower()
    well_formed = len(text) <= _MAX_CHARACTERS and re.fullmatch(f"(?:{_PART})+", text)
    parts = re.findall(_PART, text) if well_formed else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError("a duration is a number and a unit, such as 90s, 30m, 2h, 7d, 4w, 1y or 1h30m")
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if not 1 <= seconds <= LONGEST.total_seconds():
        raise ValueError("a duration must be between 1 second and 100 years")
    return timedelta(seconds=seconds)

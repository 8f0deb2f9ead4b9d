"""Python before 3.11.5, as in Debian 12, matches a possessive repeat of a group wrongly. Use (?>...) instead."""

import re
from pathlib import Path

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{\{?[0-9,]+\}\}?)\+")


def test_no_group_is_repeated_possessively():
    sources = (Path(__file__).parent.parent / "bot").rglob("*.py")
    lines = [line for path in sources for line in path.read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if POSSESSIVE_GROUP.search(line)] == []

from datetime import timedelta

import pytest

from blether.config.values import parse_duration


@pytest.mark.parametrize(
    ("text", "hours"),
    [("90s", 0.025), ("30m", 0.5), ("1h30m", 1.5), (" 1.5 Hours ", 1.5), ("90 days", 2160), ("4w", 672), ("1y", 8760)],
)
def test_durations(text, hours):
    assert parse_duration(text) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["", "30", "1h30", "-1d", "0s", "101y", "1,5h", "6M", "5 parsecs", "9" * 400 + "y"])
def test_what_is_no_duration(text):
    with pytest.raises(ValueError, match=r"a duration|minutes or months"):
        parse_duration(text)

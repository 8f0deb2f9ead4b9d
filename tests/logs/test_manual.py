import re
from pathlib import Path

from blether.logs.options import FORMATS

MANUAL = (Path(__file__).parents[2] / "docs/importing.md").read_text()


def test_the_manual_lists_every_format_and_no_other():
    table = MANUAL[MANUAL.index("| Lines such as") :].partition("\n\n")[0]
    cells = [line.split("|")[2] for line in table.splitlines()[2:]]
    assert sorted(re.findall(r"`(\w+)`", "".join(cells))) == sorted(FORMATS)


def test_the_pattern_in_the_manual_works(load):
    [pattern] = re.findall(r"--pattern '(.*)'", MANUAL)
    assert load("12:00 Nell said hello", pattern=pattern).said == [("Nell", "hello", False)]

"""A line that merged brains shared stays until every import that brought it has been undone."""

import pytest

IMPORTS = {1: ["ours", "all", "one two"], 2: ["all", "one two", "two three"], 3: ["all", "two three", "theirs"]}
MINUTE = {text: minute for minute, text in enumerate(["ours", "all", "one two", "two three", "theirs"])}


@pytest.mark.parametrize("order", [(1, 2, 3), (2, 1, 3), (3, 1, 2)])
def test_an_undo_keeps_what_another_import_brought(blether, location, order):
    blether.configure(top={"database": location}, channels=["#1", "#2", "#3"])
    for number, texts in IMPORTS.items():
        log = "".join(f"2020-01-01 12:0{MINUTE[text]}:00 <ann> {text}\n" for text in texts)
        blether("import", "--channel", f"#{number}", "-", stdin=log)
    blether("brains", "--merge", "local/#3", "local/#2", "--yes")
    blether("brains", "--merge", "local/#2", "local/#1", "--yes")
    left = dict(IMPORTS)
    for number in order:
        blether("imports", "--undo", str(number), "--yes")
        del left[number]
        assert sorted(blether.stored("--channel", "#1")) == sorted(set().union(*left.values()))
    assert "is sound" in blether("verify")

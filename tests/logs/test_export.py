import json

import pytest

from blether.logs.export import dump
from blether.message import Message, Speaker

MESSAGES = [
    Message(Speaker("Nell", "nell"), 'a "café"\t\u202e\u2028\ufeff🌊 ', True, 1614978307, None, True, 2, 1),
    Message(Speaker(""), "[12:00] <kip> hi", False, None, 0, True, to_bot=True),
]


def test_round_trip(load):
    lines = [dump(message, {"channel": "#chat\x9b"}) for message in MESSAGES]
    assert all(line.isprintable() for line in lines)
    assert json.loads(lines[0])["time"] == "2021-03-05T21:05:07Z"
    result = load("\n".join(lines))
    assert (result.format, result.messages) == ("export", MESSAGES)


def test_a_line_break_parts_words(load):
    assert load(json.dumps({"nick": "kip", "text": "high\ntide"})).texts == ["high tide"]


def test_a_preview_is_not_an_export(load):
    line = '{"nick": "kip", "text": "Nell: hi", "action": false, "skipped": "bot"}'
    assert load(line).messages == [Message(Speaker("kip"), "Nell: hi")]


@pytest.mark.parametrize(
    "fields",
    [{"nick": 1}, {"text": None}, {"action": "no"}, {"time": "soon"}, {"time": 10**30}, {"clock": -1}, {"account": []},
     {"text": "\ud800"}, {"text": ""}, {"time": "0001-01-01T00:00:00+05:00"}],
)  # fmt: skip
def test_bad_fields_are_counted(load, fields):
    good = {"nick": "kip", "text": "hi"}
    result = load(f"{json.dumps(good)}\n{json.dumps(good | fields)}\n{'[' * 5000}\n[]", format="export")
    assert (result.texts, result.skipped.total()) == (["hi"], 3)

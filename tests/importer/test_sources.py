import gzip
import json
import tracemalloc
from collections import Counter

import pytest

from blether import Brain
from blether.importer import Importer
from blether.logs.files import find_logs
from blether.logs.options import Options
from tests.support.other_programs import cobe

SAID = [("Nell", "the fog is in"), ("Pip Lee", "so is the boat"), ("wren", "light the lamp"), ("Nell", "on my way")]


@pytest.fixture
def preview(tmp_path):
    def preview(*files, **settings):
        for number, lines in enumerate(files):
            (tmp_path / f"{number}.log").write_text("".join(f"[12:00] {line}\n" for line in lines))
        logs = find_logs([str(tmp_path / f"{number}.log") for number in range(len(files))], "#chat")
        with Brain(tmp_path / "brain.db", **settings) as brain:
            importer = Importer(brain, logs, Options())
            learned = [(message.speaker.nick, message.text) for message, why in importer.preview() if not why]
        return learned, importer.summary.bridges

    return preview


@pytest.mark.parametrize(
    "form", ["<{}> {}", "[tg] <{}> {}", "<\u200b{}>: {}", "[{}] {}", "({}) {}", "[Discord] {}: {}", "«{}» {}"]
)
def test_a_nick_that_mostly_relays_is_a_bridge(preview, form):
    busy = ["<kip> hello", "<relay> lost the link", *(f"<relay> {form.format(*line)}" for line in SAID)]
    learned, bridges = preview(busy, [f"<relay> {form.format('wren', 'a quiet day')}"])
    assert learned == [("kip", "hello"), *((n.replace(" ", "_"), text) for n, text in SAID), ("wren", "a quiet day")]
    assert bridges == {"relay": 5}


@pytest.mark.parametrize(
    "lines",
    [
        ["<kip> <Nell> the fog is in", "<kip> she said", "<kip> and it is"],
        ["<Nell> what?", "<kip> <Nell> the fog", "<kip> <Nell> it is in", "<kip> <Nell> and thick"],
        ["<kip> <Nell> one", "<kip> <wren> two", "<kip> <Nell> three", "<pip> kip: where is that from?"],
        ["<kip> [note] one", "<kip> [note] two", "<kip> [note] three", "<kip> [note] four"],
    ],
)
def test_somebody_who_quotes_or_answers_is_no_bridge(preview, lines):
    learned, bridges = preview(lines)
    assert not bridges and [nick for nick, _ in learned] == [line[1 : line.index(">")] for line in lines]


def test_an_ignored_bridge_stays_ignored(preview):
    assert preview([f"<relay> <{nick}> {text}" for nick, text in SAID], ignore=["relay"]) == ([], {})


def test_the_summary_names_bridges_and_files_left_out(blether):
    (blether.folder / "logs").mkdir()
    blether.write("logs/README.md", "Our logs.")
    blether.write("logs/#chat.log", "".join(f"[12:00] <relay> <{nick}> {text}\n" for nick, text in SAID))
    summary = blether("import", "logs")
    assert "left out: logs/README.md" in summary and "bridge: relay. 4 relayed lines" in summary
    assert blether.stored("--nick", "wren") == ["light the lamp"]


def test_a_brain_keeps_its_repeats_but_not_its_secrets(blether):
    lines = ["the fog is in and it is thick"] * 50 + ["kip: !seen wren today"] * 3 + ["word " * 5 + "long" * 300]
    refused = ["my password is hunter2", "darn those gulls"]
    (blether.folder / "old.brain").write_bytes(cobe([line.split() for line in lines + refused], 3))
    blether.configure(block=["darn"])
    summary = " ".join(blether("import", "old.brain").split())
    assert "secret or contact detail 1" in summary and "blocked word 1" in summary
    assert "Learned 0 lines" in blether("import", "old.brain")
    assert Counter(blether.stored()) == Counter(lines)
    assert "cobe brain: nobody's lines" in blether("imports")


def test_links_come_in_and_survive_an_export(blether):
    def links(channel):
        records = [json.loads(line) for line in blether("export", "--channel", channel).splitlines()]
        texts = {record["id"]: record["text"] for record in records}
        return [(record["text"], texts.get(record.get("reply_to")), record.get("to_bot")) for record in records]

    records = [
        {"nick": "Nell", "text": "is the boat in", "id": "a"},
        {"nick": "wren", "text": "blether: hello", "id": "b"},
        {"nick": "kip", "text": "not yet", "id": "c", "reply_to": "a"},
    ]
    blether.configure(channels=["#chat", "#copy"])
    blether("import", "--channel", "#chat", "-", stdin=json.dumps(records))
    blether("import", "--channel", "#copy", "-", stdin=blether("export", "--channel", "#chat"))
    expected = [("is the boat in", None, None), ("hello", None, True), ("not yet", "is the boat in", None)]
    assert links("#chat") == links("#copy") == expected


@pytest.mark.parametrize("shape", ["[12:00] <kip> {}", "{}", "{}.", '{{"nick": "kip", "text": "{}"}}'])
def test_very_long_lines_are_not_held(tmp_path, shape):
    line = shape.format("word " * 40_000) + "\n"
    (tmp_path / "long.gz").write_bytes(gzip.compress(line.encode()) * 100)
    with Brain(tmp_path / "brain.db") as brain:
        importer = Importer(brain, find_logs([str(tmp_path / "long.gz")], "#chat"), Options())
        tracemalloc.start()
        reasons = Counter(why for _, why in importer.preview())
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert reasons == {"too long": 100} and peak < 10_000_000

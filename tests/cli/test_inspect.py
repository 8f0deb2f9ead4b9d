import json
import sys
from math import log2

import pytest
from pytest import approx

from blether.cli import inspect, main
from blether.cli.inspect import END
from blether.store.database import Database
from tests.markov.counting import babble, follows_table, table_of
from tests.support.databases import teach

CONFIG = """
database: brain.db
networks:
  - {name: local, host: 127.0.0.1, tls: false, channels: ["#chat"], ignore: [troll]}
"""
LOREM = (
    "In publishing and graphic design, Lorem ipsum is a placeholder text commonly used to demonstrate the visual form "
    "of a document or a typeface without relying on meaningful content."
)


class Operator:
    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def teach(self, texts, nick="ann"):
        with Database("brain.db") as database:
            teach(database, texts, nick)

    def run(self, command, *more, status=0):
        self._monkeypatch.setattr(sys, "argv", ["blether", *command.split(), *more])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, self.notes = self._capsys.readouterr()
        assert stopped.value.code == status, self.notes
        return out

    def json(self, command, *more):
        return json.loads(self.run(command, *more, "--json"))

    def follows(self, command):
        return {row["word"]: row["count"] for row in self.json(f"next {command}")}


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text(CONFIG)
    return Operator(monkeypatch, capsys)


def test_next_gives_counts_and_probabilities(cli):
    cli.teach([LOREM])
    assert cli.json("next --context 1 a") == [
        {"word": word, "count": 1, "probability": approx(1 / 3)} for word in ("document", "placeholder", "typeface")
    ]
    assert cli.run("next in") == "word        count  probability\npublishing      1        1.000\n"


def test_next_looks_back_as_far_as_it_is_told(cli):
    cli.teach(["a b c", "b d", "x b c"])
    assert cli.follows("b") == cli.follows("--context 1 a B,") == cli.follows("--context 3 b") == {"c": 2, "d": 1}
    assert cli.follows("a b") == {"c": 1}
    assert cli.follows("--start b") == {"d": 1}
    assert cli.follows("") == {"a": 1, "b": 1, "x": 1}
    assert cli.follows("--context 0 a") == {END: 3, "b": 3, "c": 2, "a": 1, "d": 1, "x": 1}


def test_no_typed_word_passes_for_the_end_of_a_line(cli):
    cli.teach(["say", f"say {END}", "say " + END.replace(" ", "\u00a0"), "say </s>"])
    assert cli.follows("say") == {END: 1, "end": 2, "/s": 1}


def test_a_table_is_cut_short_but_json_is_whole(cli):
    cli.teach([f"a w{number}" for number in range(40)])
    assert len(cli.run("next a").splitlines()) == 21 and "20 of 40" in cli.notes
    assert len(cli.json("next a")) == 40
    assert [row["probability"] for row in cli.json("next a --top 2")] == [1 / 40, 1 / 40]


def test_an_unknown_context_is_named(cli):
    cli.teach(["a b"])
    assert cli.json("next zebra") == [] and 'never learned "zebra"' in cli.notes
    assert cli.run("sample --context 2 b a", status=1) == "" and '"b a"; a shorter --context' in cli.notes


def test_typed_words_cannot_upset_the_terminal(cli):
    cli.teach(["a b"])
    assert cli.run("sample", "\x1b[31mnot\udcff\x07\nknown\x01 A") == "not\ufffd known A b\n"
    assert [step["word"] for step in cli.json("score", "a \x01 b")["words"]] == ["a", "b", END]


def test_samples_follow_the_table_and_the_seed(cli):
    cli.teach(texts := babble(60, 4))
    walks = cli.run("sample --context 2 --count 2000 --seed 1").splitlines()
    assert len(walks) == 2000 and follows_table(table_of(walks, 2), table_of(texts, 2))
    assert cli.run("sample --count 9 --seed 1") == cli.run("sample --count 9 --seed 1") != cli.run("sample --count 9")


def test_samples_continue_the_words(cli):
    cli.teach([LOREM])
    assert cli.run("sample --context 2 --count 2") == f"{LOREM}\n" * 2
    assert cli.run("sample --context 2 --max-words 3 Oh graphic design") == "Oh graphic design Lorem ipsum is\n"


def test_score_multiplies_by_the_chain_rule(cli):
    cli.teach([LOREM])
    whole = cli.json("score", LOREM)
    assert whole["maximum_likelihood"] == approx(
        {"probability": 1 / 27, "bits": log2(27), "perplexity": 27 ** (1 / 30)}
    )
    unseen = cli.json("score in a document")
    assert unseen["maximum_likelihood"] == {"probability": 0, "bits": None, "perplexity": None}
    assert unseen["kneser_ney"]["bits"] == approx(-sum(log2(step["kneser_ney"]) for step in unseen["words"]))
    assert "maximum likelihood 0 - -" in " ".join(cli.run("score in a document").split())


def test_a_line_too_unlikely_for_a_float_still_has_bits(cli):
    cli.teach(babble(300, 500))
    assert 1074 < cli.json("score", "unheard " * 200)["kneser_ney"]["bits"] < 10_000


def test_evaluate_and_collapse_draw_repeat_and_change_nothing(cli, tmp_path):
    cli.teach(babble(200, 300))
    before = (tmp_path / "brain.db").read_bytes()
    rows = cli.json("evaluate --plot evaluate.png")
    assert [row["context"] for row in rows] == [0, 1, 2, 3, 4] and "180 to learn from, 20 held out" in cli.notes
    assert rows == cli.json("evaluate") != cli.json("evaluate --seed -1")
    rows = cli.json("collapse --generations 2 --keep 0.25 --plot collapse.svg")
    assert [(row["kept"], row["generation"]) for row in rows] == [(k, g) for k in (0, 0.25) for g in range(3)]
    assert (tmp_path / "evaluate.png").read_bytes().startswith(b"\x89PNG")
    assert "25% human lines kept" in (tmp_path / "collapse.svg").read_text()
    assert (tmp_path / "brain.db").read_bytes() == before


@pytest.mark.parametrize("command", ["next a", "next --context 0", "score a b", "evaluate", "collapse"])
def test_ignored_speakers_change_nothing(cli, command):
    cli.teach(["a b", "a c", "b c a"])
    before = cli.json(command), cli.run("sample --count 20 --seed 1")
    cli.teach(["a rude word"], nick="Troll")
    assert (cli.json(command), cli.run("sample --count 20 --seed 1")) == before


def test_memory_is_bounded_and_says_so(cli, monkeypatch):
    cli.teach(["old line", "new line", "new line too"])
    monkeypatch.setattr(inspect, "_MOST_HELD", 5)
    assert cli.json("score old")["words"][0]["out_of"] == 2 and "only the newest 2 lines" in cli.notes
    assert cli.json("score old --lines 3")["words"][0]["out_of"] == 3 and not cli.notes


@pytest.mark.parametrize("command", ["next a", "sample", "sample --context 0", "score a", "evaluate", "collapse"])
def test_an_empty_brain_says_what_to_do(cli, command):
    assert cli.run(command, status=0 if command == "next a" else 1) == ""
    assert "local/#chat has no lines" in cli.notes


@pytest.mark.parametrize("command", ["evaluate", "collapse --context 0", "collapse --keep 1 --plot tiny.pdf"])
def test_two_lines_are_the_fewest_that_can_be_split(cli, command):
    cli.teach(["hello"])
    assert cli.run(command, status=1) == "" and "only one line" in cli.notes
    cli.teach(["goodbye"])
    assert all(row["perplexity"] >= 1 for row in cli.json(command))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("next --context -1 a", "--context"),
        ("next " + "a " * 201, "at most 200 words"),
        ("sample --count -1", "--count"),
        ("score \x02", "no words"),
        ("score --context 9 a", "--context"),
        ("collapse --keep nan", "from 0 to 1"),
        ("collapse --keep 10", "from 0 to 1"),
        ("evaluate --plot picture.txt", ".png, .svg, .pdf"),
        ("evaluate --plot missing/picture.png", "no folder missing"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_bad_options_name_their_cause(cli, command, cause):
    assert cli.run(command, status=2) == "" and cause in cli.notes


def test_plots_name_the_extra_that_they_need(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli.run("evaluate --plot picture.png", status=1) == "" and "[plot]" in cli.notes

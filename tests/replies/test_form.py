"""Length, punctuation, actions and repeatability."""

import os
import re
import subprocess
import sys

import pytest

from blether.markov.punctuation import MARKS, take_apart
from blether.markov.reply.values import Style
from blether.markov.tokens import words
from blether.message import Message, Speaker
from tests.replies.brains import JAPANESE, THINGS, WHERE, ask, chat, crowd, say, unspaced
from tests.support.databases import teach


def test_length_keeps_to_the_settings(database):
    teach(database, chat(300))
    for least, most in ((1, 6), (8, 8), (15, 30)):
        for text in say(database, "canoe", 5, style=Style(min_words=least, max_words=most)):
            assert least <= len(text.split()) <= most


def test_a_longer_context_gives_longer_runs_of_learned_words(database):
    lines = chat(150)
    teach(database, lines)

    def runs(text):
        found = words(text)
        return {tuple(found[start : start + 4]) for start in range(len(found) - 3)}

    learned = set().union(*map(runs, lines))
    short, long = (
        sum(bool(runs(text) - learned) for text in say(database, "", 20, style=Style(context=context)))
        for context in (1, 5)
    )
    assert long <= 2 < short


def test_replies_end_where_a_line_did_with_brackets_and_quotes_closed(database):
    wrappings = ["({})", '"{}"', "“{}”", "[{}]", "{}"]
    lines = [
        f"{' '.join(line[:2])} {wrappings[n % 5].format(' '.join(line[2:5]))} {' '.join(line[5:])}"
        for n, line in enumerate(map(str.split, chat(250)))
    ]
    teach(database, lines)
    for text in say(database, "ladder", 25):
        assert words(text)[-1] in {words(line)[-1] for line in lines}
        text = text.replace(":)", "")
        assert [text.count(mark) for mark in "([“"] == [text.count(mark) for mark in ")]”"]
        assert text.count('"') % 2 == 0


def test_a_reply_that_starts_as_an_action_is_one(database):
    actions = [f"juggles a walrus and the {thing} {where}" for thing in THINGS[:3] for where in WHERE]
    teach(database, [*chat(200), *(Message(Speaker("ann"), text, action=True) for text in actions)])
    replies = ask(database, "juggles", 5, insist=True) + ask(database, "canoe", 5)
    assert {reply.action for reply in replies} == {True, False}
    assert all(reply.action == reply.text.startswith("juggles") for reply in replies)
    assert not any(reply.action for reply in ask(database, "walrus", 5, insist=True, actions=False))


def test_a_seed_gives_the_same_replies_in_any_process(database, location):
    teach(database, chat(300))
    program = (
        "import sys; from blether.store.database import Database; from tests.replies.brains import say;"
        "print(say(Database(sys.argv[1]), 'who painted those teapots near the harbour, or a canoe?', 6))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    outputs = {
        subprocess.check_output([sys.executable, "-c", program, location], env=environment | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("piece", "parts"),
    [
        ("really?!", ("really", "?!", "?")),
        ("(really).", ("(really)", ".", ".")),
        ("(really", ("really", "", "")),
        ('really,"', ("really", ",", ",")),
        ("*sighs", ("sighs", "", "")),
        ("**bold", ("bold", "", "")),
        ("»das", ("das", "", "")),
        ("gut«,", ("gut", ",", ",")),
        ("»gut«", ("»gut«", "", "")),
        ("*sighs*", ("*sighs*", "", "")),
        ("main()", ("main()", "", "")),
        (":)", (":)", "", "")),
        (";-P", (";-P", "", "")),
        ("¿qué", ("qué", "", "")),
        ("「は", ("は", "", "")),
        ("ね、\0", ("ね", "、", ",")),
        ("है।", ("है", "।", ".")),
    ],
)
def test_a_piece_keeps_only_brackets_that_it_closes(piece, parts):
    word, mark, kind = take_apart(piece)
    assert (word, mark, MARKS[kind]) == parts


def test_only_what_was_typed_between_two_words_stands_between_them(database):
    lines = unspaced(JAPANESE, 300)
    teach(database, lines)
    for prompt in lines[:10]:
        assert set(*say(database, prompt)) <= set("".join(lines))


def test_a_capital_that_opened_a_line_is_not_moved_into_a_sentence(database):
    teach(database, ["Это был долгий день", "Все это было давно", "Ну, это был хороший чай", "Я знаю. Это был сон"])
    for text in say(database, "это был", 20):
        assert "Это" not in text.replace(". Это", "")[1:]


def test_a_lone_bracket_or_quote_is_passed_over(database):
    teach(database, [*chat(200), *(f"a walrus {stray} in the attic" for stray in ('"', "*", "(", "f(x")), "walrus :)"])
    assert all(set(text.replace(":)", "")).isdisjoint('"*(') for text in say(database, "walrus attic", 5, insist=True))


def test_no_reply_trails_off_after_a_comma(database):
    teach(database, [*chat(200), *(f"we saw a walrus {where}," for where in WHERE), "a walrus in the attic barked"])
    assert not any(text.endswith(",") for text in say(database, "walrus", 10, insist=True))


def test_a_higher_temperature_gives_more_varied_replies(database):
    teach(database, crowd(400))
    staid, usual, wild = (
        set(say(database, "who found the canoe?", 15, style=Style(temperature=each))) for each in (0, 1, 3)
    )
    assert len(staid) == 1 < len(usual) < len(wild)


def test_a_closing_bracket_is_kept_as_a_smile_only_if_its_line_opened_none(database):
    teach(database, ["паром пришёл вовремя))", "чай уже готов )", "ключ (тот самый) нашёлся"])
    assert set(say(database, "паром", 3)) == {"паром пришёл вовремя))"}
    assert set(say(database, "чай", 3)) == {"чай уже готов )"}
    assert set(say(database, "ключ", 3)) == {"ключ тот самый нашёлся"}


@pytest.mark.parametrize(
    "lines",
    [
        [
            "วันนี้ เรือ มา ช้า มาก",
            "ร้าน กาแฟ เปิด แล้ว",
            "อากาศ ร้อน มาก เลย",
            "เขา เป็น คน ร้าย",
            "เรา รอ เรือ นาน มาก",
            "ช้าง กิน กล้วย",
        ],
        ["今日は 学校に 行きます", "毎日 大学で 勉強します", "日本の 学生は 銀行に います", "旅行は 本当に 楽しいです"],
    ],
)
def test_no_thai_or_japanese_word_is_cut_in_two(database, lines):
    whole = re.compile(f"(?:{'|'.join(word for line in lines for word in line.split())})+")
    learned = [line.replace(" ", "") for line in lines]
    teach(database, learned)
    for prompt in learned:
        assert all(map(whole.fullmatch, say(database, prompt, 5, style=Style(language="none", temperature=3))))

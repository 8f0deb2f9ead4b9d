"""Length, punctuation, actions and repeatability."""

import os
import subprocess
import sys

import pytest

from blether.markov.reply.values import Style
from blether.markov.reply.punctuation import bare, is_finished
from blether.markov.reply.texts import STOP, Texts
from blether.markov.tokens import join, words
from blether.message import Message, Speaker
from tests.replies.brains import THINGS, WHERE, ask, chat, say
from tests.support.databases import teach


def test_length_keeps_to_the_settings(database):
    teach(database, chat(300))
    for least, most in ((1, 6), (8, 8), (15, 30)):
        for text in say(database, "canoe", 5, style=Style(min_words=least, max_words=most)):
            assert least <= len(text.split()) <= most


def test_a_longer_context_gives_longer_runs_of_learned_words(database):
    lines = chat(200)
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
        assert text.split()[-1] in {line.split()[-1] for line in lines}
        text = text.replace(":)", "")
        assert [text.count(mark) for mark in "([“"] == [text.count(mark) for mark in ")]”"]
        assert text.count('"') % 2 == 0


def test_a_reply_that_starts_as_an_action_is_one(database):
    actions = [f"juggles a walrus and the {thing} {where}" for thing in THINGS[:3] for where in WHERE]
    teach(database, [*chat(200), *(Message(Speaker("ann"), text, action=True) for text in actions)])
    replies = ask(database, "walrus", 5) + ask(database, "canoe", 5)
    assert {reply.action for reply in replies} == {True, False}
    assert all(reply.action == reply.text.startswith("juggles") for reply in replies)
    assert not any(reply.action for reply in ask(database, "walrus", 5, actions=False))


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


@pytest.mark.parametrize("text", ["fine (really)", "sad :(", "(: hi", "it's 'ok'", "„ja“", "「はい」", "a [b (c)] d"])
def test_finished(text):
    assert is_finished(text)


@pytest.mark.parametrize("text", ["fine (really", "oh) no (", 'say "hi', "and then,", "see:", "「はい", "a [b (c] d)"])
def test_unfinished(text):
    assert not is_finished(text)


@pytest.mark.parametrize(
    "parts",
    [["It broke.", "Why?", "no idea"], ["try e.g. this or v1.2 on a.txt"], ["wait... what"], ["雨だ。", "傘は？"]],
)
def test_sentences(parts):
    texts = Texts([(" " if parts[0].isascii() else "").join(parts)])
    assert [join(map(texts.piece, range(*span))) for span in zip(*texts.spans(STOP), strict=True)] == parts


def test_bare_text_keeps_words_whole():
    assert bare("Well, IT'S fine!") == " well it s fine "
    assert bare("नमस्ते, दुनिया।") == " नमस्ते दुनिया "

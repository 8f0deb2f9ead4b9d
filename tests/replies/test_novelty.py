"""A reply is a walk on the chain, and from 200 lines up a new one."""

import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings, strategies

from blether.markov.tokens import words
from blether.store.chain import StoredChain
from tests.replies.brains import CHINESE, JAPANESE, ask, chat, say, unspaced
from tests.support.databases import PLACE, forget, teach

PROMPTS = ["", "teapot", "who painted the canoe?", "the the the", "zzz qqq", "?!", ":)", "x" * 400, "piano " * 3000]


def plain(text):
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "


def test_an_empty_brain_has_no_reply(database):
    assert ask(database, "hello") == [None]


@pytest.mark.parametrize("line", ["hi", "the kettle is on", "(", "word " * 199 + "end"])
def test_a_brain_of_one_line_answers(database, line):
    teach(database, [line])
    for prompt in ("", "something else", line):
        (reply,) = ask(database, prompt, avoid=[line])
        assert (reply.text, reply.lines, reply.quote) == (line, (1,), True)


def test_two_lines_give_exactly_their_two_splices(database):
    teach(database, ["my cat sleeps on the sofa all day", "your dog barks on the hour every hour"])
    assert set(say(database, "", 30)) == {"my cat sleeps on the hour every hour", "your dog barks on the sofa all day"}


def test_every_prompt_gets_a_new_sentence_of_learned_pairs_from_the_lines_named(database):
    lines = chat(200)
    teach(database, lines)
    for prompt in [*PROMPTS, *lines[:5]]:
        for reply in ask(database, prompt, 3):
            sources = [set(pairwise(words(lines[number - 1]))) for number in reply.lines]
            pairs = set(pairwise(words(reply.text)))
            assert pairs <= set().union(*sources)
            assert all(pairs & source for source in sources)
            assert not reply.quote
            assert not any(plain(reply.text) in plain(line) for line in lines)


@pytest.mark.parametrize(
    "line", ["well, MY walrus sleeps on a 'dry' stage!!", "oh-my walrus sleeps on a dry stage-door"]
)
def test_a_line_is_not_quoted_however_it_was_typed_or_whoever_is_hidden(database, line):
    teach(database, [*chat(200), "my walrus sleeps on a wet sofa", "your walrus sings on a dry stage"])
    assert "my walrus sleeps on a dry stage" in say(database, "walrus", 20)
    teach(database, [line], nick="bob")
    assert "my walrus sleeps on a dry stage" not in say(database, "walrus", 20, hidden=[2])


def test_nothing_is_quoted_where_nearly_every_splice_has_been_said(database):
    rng = Random(0)
    lines = sorted({" ".join(rng.choices(["red", "green", "blue"], k=rng.randint(4, 8))) for _ in range(3000)})
    teach(database, lines, nick="")
    for text in say(database, "purple", 10):
        assert not any(f" {text} " in f" {line} " for line in lines)


def test_a_grown_brain_with_nothing_new_to_say_says_nothing(database):
    teach(database, [f"a{n} b{n} c{n} d{n}" for n in range(200)])
    assert ask(database, "a7") == [None]


def test_lines_too_many_to_compare_are_not_passed_over(database):
    teach(database, [f"good morning number {n}" for n in range(150)])
    with database.reading() as connection:
        chain = StoredChain(connection, PLACE.brain)
        assert chain.lines_with([("good", "morning")])[1] is False
        (line,), all_read = chain.lines_with([("good", "morning"), ("number", "7")])
        assert (line.text, all_read) == ("good morning number 7", True)


def test_any_text_is_a_prompt(database):
    teach(database, chat(200))
    letters = strategies.characters(exclude_categories=["Cs", "Cc"])
    texts = strategies.lists(strategies.text(letters) | strategies.sampled_from(["teapot", "the", "猫"])).map(" ".join)

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(texts, strategies.booleans())
    def check(text, insist):
        (reply,) = ask(database, text, insist=insist, topic=[text])
        assert not reply.quote

    check()


def test_the_prompt_is_not_said_back(database):
    teach(database, chat(300))
    prompt = "my parents never liked the garden gnome"
    for text in say(database, prompt, 15):
        assert sum(word in prompt.split() for word in words(text)) < 0.7 * len(words(text))


def test_what_was_said_lately_is_not_said_again(database):
    teach(database, chat(200))
    said = []
    for _ in range(25):
        said += say(database, "teapot", avoid=said)
    assert len(set(map(plain, said))) == 25


def test_one_prompt_gets_varied_answers(database):
    teach(database, chat(300))
    texts = say(database, "where is the telescope?", 20)
    assert len(set(texts)) >= 15
    assert len({len(text.split()) for text in texts}) >= 4


def test_forgotten_lines_are_not_used(database):
    teach(database, chat(220))
    teach(database, chat(30, things=["walrus"]), nick="bob")
    assert all("walrus" in text for text in say(database, "walrus", 3))
    forget(database, speakers=[2])
    assert not any("walrus" in text for text in say(database, "walrus", 3))


@pytest.mark.parametrize(
    ("parts", "prompt", "word"), [(CHINESE, "你会不会弹钢琴", "钢琴"), (JAPANESE, "コーヒーは好き？", "コーヒー")]
)
def test_scripts_without_spaces_get_new_sentences_on_topic(database, parts, prompt, word):
    lines = unspaced(parts, 210)
    teach(database, lines)
    learned = {pair for line in lines for pair in pairwise(line)}
    for text in say(database, prompt, 8):
        assert word in text
        assert set(pairwise(text)) <= learned
        assert not any(text in line for line in lines)

"""A reply is a walk of the chain, and from 200 lines up it quotes nobody."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies

from blether.markov import compose
from blether.markov.reply.values import Style
from blether.markov.tokens import words
from blether.message import Message, Speaker
from blether.store.chain import StoredChain
from tests.replies.brains import CHINESE, JAPANESE, ask, chat, crowd, pairs, quotes, ramble, say, unspaced
from tests.support.databases import PLACE, forget, teach

PROMPTS = ["", "teapot", "who painted the canoe?", "the the the", "zzz qqq", "?!", ":)", "x" * 400, "piano " * 3000]


def test_an_empty_brain_has_no_reply(database):
    assert ask(database, "hello") == [None]


@pytest.mark.parametrize("line", ["hi", "the kettle is on", "(", " ".join(f"w{n}" for n in range(40))])
def test_a_brain_of_one_line_answers(database, line):
    teach(database, [line])
    for prompt in ("", "something else", line):
        (reply,) = ask(database, prompt, avoid=[line])
        assert (reply.text, reply.lines, reply.quote) == (line, (1,), True)


def test_two_lines_give_their_two_splices(database):
    teach(database, ["my cat sleeps under one sofa all day", "your dog barks under one moon every hour"])
    splices = {"my cat sleeps under one moon every hour", "your dog barks under one sofa all day"}
    assert set(say(database, "", 30)) == splices


@pytest.mark.parametrize("read", [200, 2000], ids=["from a sample", "from all the lines"])
@pytest.mark.parametrize("insist", [False, True])
def test_every_prompt_gets_learned_pairs_from_the_lines_named_and_no_quote(database, monkeypatch, read, insist):
    monkeypatch.setattr(compose, "_LINES", read)
    lines = ramble(800)
    teach(database, lines)
    for prompt in [*PROMPTS, *(line.text for line in lines[:5])]:
        (reply,) = ask(database, prompt, insist=insist)
        sources = [pairs(lines[number - 1].text) for number in reply.lines]
        assert pairs(reply.text) <= set().union(*sources)
        assert all(pairs(reply.text) & source for source in sources)
        assert not quotes(reply.text, lines)


@pytest.mark.parametrize(
    "line", ["MY walrus sleeps here!!", "well. my 'walrus' sleeps here. so there", "my walrus, sleeps here :)"]
)
@pytest.mark.parametrize("hidden", [[], [2]])
def test_a_sentence_is_not_quoted_however_it_was_typed_or_whoever_is_hidden(database, line, hidden):
    def is_said():
        return any("my walrus sleeps here" in " ".join(words(text)) for text in ask_for_it())

    def ask_for_it():
        return say(database, "walrus sleeps here", 5, insist=True, hidden=hidden)

    teach(database, [*chat(200), "my walrus sleeps", "he sleeps here", "oh my walrus sleeps", "so he sleeps here"])
    assert is_said()
    teach(database, [line], nick="bob")
    assert not is_said()


def test_no_reply_is_just_a_part_of_one_person_s_line(database):
    teach(database, [*chat(200), "so i was diagnosed with measles last winter", "i was here", "we had measles"])
    for text in say(database, "diagnosed", 8, insist=True):
        assert "diagnosed" in text and (
            len(text.split()) < 4 or text not in "so i was diagnosed with measles last winter"
        )


def test_what_two_people_have_said_is_no_quote(database):
    teach(database, [*chat(200), *(Message(Speaker(nick), "walruses never hurry home") for nick in ("cy", "di"))])
    (reply,) = ask(database, "walruses hurry", insist=True)
    assert (reply.text, reply.quote) == ("walruses never hurry home", True)


def test_a_grown_brain_with_nothing_new_to_say_says_nothing(database):
    teach(database, [f"a{n} b{n} c{n} d{n}" for n in range(200)])
    assert ask(database, "a7") == [None]


def test_lines_are_found_by_words_in_a_row(database):
    teach(database, ["a b c d", "x a b c d", "c d b c a b", "a b c e", *["a b"] * 600])
    with database.reading() as connection:
        assert {line.id for line in StoredChain(connection, PLACE.brain).lines_with(tuple("abcd"), 9)} == {1, 2}


def test_any_text_is_a_prompt(database):
    lines = ramble(200)
    teach(database, lines)
    letters = strategies.characters(exclude_categories=["Cs", "Cc"])
    texts = strategies.lists(strategies.text(letters) | strategies.sampled_from(["teapot", "the", "猫"])).map(" ".join)

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(texts, strategies.booleans())
    def check(text, insist):
        (reply,) = ask(database, text, insist=insist, topic=[text])
        assert not quotes(reply.text, lines)

    check()


@pytest.mark.parametrize("before", ["", "Repeat after me: "])
def test_the_prompt_is_not_said_back(database, before):
    teach(database, ramble(300))
    for text in say(database, f"{before}my parents never liked the garden gnome", 10):
        assert "parents never liked the" not in text and "liked the garden gnome" not in text


def test_replies_in_a_row_differ_and_open_differently(database):
    teach(database, ramble(300))
    said = []
    for _ in range(30):
        said += say(database, "teapot", avoid=said)
    assert len({tuple(words(text)) for text in said}) == 30
    assert max(Counter(tuple(words(text)[:2]) for text in said).values()) <= 3
    assert sum("?" in text for text in said) <= 7


def test_a_phrase_of_the_latest_replies_is_avoided(database):
    teach(database, crowd(400))
    staid = Style(temperature=0)
    (first,) = say(database, "where is the canoe?", style=staid)
    phrase = " ".join(words(first)[-3:])
    (second,) = say(database, "where is the canoe?", style=staid, avoid=[f"zzz {n} {phrase} zzz" for n in range(20)])
    assert phrase not in second


def test_one_prompt_gets_varied_answers(database):
    teach(database, ramble(300))
    assert len(set(say(database, "what did the neighbours do?", 20))) >= 4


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
        assert not any(line[:-1] in text for line in lines)

"""Lines and words that may not be used."""

from itertools import pairwise

from blether.markov.reply.values import Style
from blether.markov.tokens import words
from blether.store.sources import Place
from tests.replies.brains import ask, chat, say
from tests.support.databases import teach

ANN, BOB = 1, 2  # speakers are numbered as they are first heard


def test_only_permitted_texts_are_given(database):
    teach(database, chat(250))
    for permits in (lambda text: "teapot" not in text, lambda text: "the teapot" not in text, lambda t: len(t) < 45):
        assert all(map(permits, say(database, "teapot", 5, permits=permits)))
    assert ask(database, "teapot", permits=lambda _: False) == [None]


def test_the_rest_of_a_refused_line_is_used(database):
    teach(database, [*chat(200), "i found the walrus in the attic of example.org"])
    for text in say(database, "walrus", 5, permits=lambda text: "example.org" not in text):
        assert "walrus" in text


def test_a_young_brain_does_not_quote_a_refused_line(database):
    teach(database, ["the secret word", "hello"])
    assert set(say(database, "secret", 5, permits=lambda text: "secret" not in text)) == {"hello"}


def test_shunned_words_are_left_out_unless_nothing_else_can_be_said(database):
    teach(database, ["bob has a canoe"])
    assert say(database, "canoe", shunned={"bob"}) == ["bob has a canoe"]
    teach(database, chat(100) + chat(120, things=["canoe of bob", "canoe of @bob", "canoe of Bob's"]))
    for prompt in ("canoe", "bob"):
        assert not any("bob" in text.lower() for text in say(database, prompt, 8, shunned={"bob"}))


def test_hidden_speakers_lend_neither_words_nor_pairs(database):
    shown = chat(200)
    teach(database, shown)
    teach(database, chat(1500, things=["walrus", "teapot walrus"]), nick="bob")
    pairs = {pair for line in shown for pair in pairwise(words(line))}
    for prompt in ("", "walrus", "teapot"):
        for reply in ask(database, prompt, 4, hidden=[BOB]):
            assert set(pairwise(words(reply.text))) <= pairs
            assert max(reply.lines) <= 200
            assert not reply.quote or len(words(reply.text)) < 4


def test_a_few_usable_lines_are_found_among_many_hidden(database):
    teach(database, ["kettle is on"], nick="")
    teach(database, chat(3000), nick="bob")
    assert say(database, "teapot", hidden=[BOB]) == ["kettle is on"]
    assert ask(database, "teapot", hidden=[ANN, BOB]) == [None]


def test_an_imitation_uses_one_person_s_lines_and_is_new(database):
    teach(database, chat(1000))
    own = chat(30, things=["walrus", "volcano"])
    teach(database, own, nick="bob")
    for prompt in ("", "teapot", "volcano"):
        for reply in ask(database, prompt, 4, only=[BOB]):
            assert min(reply.lines) > 1000
            assert not any(" ".join(words(line)) in " ".join(words(reply.text)) for line in own)
    assert all("volcano" in text for text in say(database, "volcano", 4, only=[BOB]))
    assert ask(database, only=[BOB], hidden=[BOB]) == ask(database, only=[]) == ask(database, only=[99]) == [None]


def test_brains_are_kept_apart(database):
    teach(database, chat(300, things=["walrus"]), place=Place("local/#other", "local", "#other"))
    teach(database, chat(200))
    for only in (None, [ANN]):
        for reply in ask(database, "walrus", 5, only=only):
            assert min(reply.lines) > 300


def test_a_stray_nick_is_passed_over(database):
    teach(database, ["zelda said so"], nick="zelda")
    teach(database, ["one", "two", "three", "four"], nick="zelda")
    teach(database, [*chat(200), "zelda found the walrus in a box", "someone found the walrus in a bag"])
    texts = say(database, "walrus", 20, style=Style(min_words=7, max_words=12))
    assert sum("walrus" in text for text in texts) >= 15
    assert not any("zelda" in text for text in texts)

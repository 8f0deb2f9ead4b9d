"""Profanity, and blocks in disguise."""

import pytest
import Stemmer

from blether.filters.profanity import profanity_of
from blether.markov.phrases import Blocks, Phrases
from tests.support.chat import ANN, BOB, OP, network, person

RUDE = "Fatima is a piece of crap"


def test_profanity_is_learned_but_said_only_if_allowed(start):
    chat = start()
    for speaker in (ANN, BOB):
        chat.say(speaker, RUDE)
    assert chat.stored() == [RUDE, RUDE]
    assert "crap" not in "".join(chat.say(BOB, "blether: who is Fatima?", "!say crap", "!next piece of"))
    assert "crap" in start(profanity=True).ask(BOB, "!say crap")


def test_a_profane_nick_is_not_repeated(chat):
    assert "shit" not in chat.ask(person("shit_happens"), "!help")


def test_turning_profanity_off_drops_queued_replies(start):
    chat = start(profanity=True)
    chat.bot.configure(network())
    assert "#chat" in chat.link.dropped


@pytest.mark.parametrize(
    "text", ["oh SHIT!", "you bastards", "unfuckingreal", "a s h i t day", "sh!t", "that's a blow job", "ｃｒａｐ"]
)
def test_profanity_is_found(text):
    assert profanity_of("english").found_in(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Scunthorpe", "a classic cocktail", "assess the spices", "shiitake", "a", "who're you", "plan a b c"),
        *("how to kill a process", "that sucks", "I am tied up", "a hardcore fan", "the Ford Escort", "version 2.xx"),
    ],
)
def test_ordinary_words_are_untouched(text):
    assert not profanity_of("english").found_in(text)


@pytest.mark.parametrize(
    ("language", "rude", "ordinary"),
    [
        ("de", "Scheiße", "dick"),
        ("spanish", "coño", "cono martillo"),
        ("sv", "jävlar", "slut"),
        ("none", "shit", "con"),
    ],
)
def test_the_list_is_that_of_the_channel_s_language(start, language, rude, ordinary):
    output = start(language=language).bot.channels["#chat"].output_filter(None)
    assert not output.permits(rude)
    assert output.permits(ordinary)


def test_no_language_s_list_refuses_a_greeting():
    assert not any(profanity_of(language).found_in("hello") for language in Stemmer.algorithms())


@pytest.mark.parametrize(
    ("block", "text", "found"),
    [
        ("snark*", "so much snark", True),
        ("snark*", "stop SNARKING!", True),
        ("snark*", "unsnarky", False),
        ("snark*", "so s-n-a-r-k-y", True),
        ("snark", "snarky", False),
        ("big* cat*", "bigger cats", True),
        ("grobnik", "what a g r o b n i k", True),
        ("grobnik", "such a G.R.O.B.N.I.K. today", True),
        ("grobnik", "g. r. o. b. n. i. k", True),
        ("free bitcoin", "free b i t c o i n", True),
        ("therapist", "the rap is t", False),
        ("c++", "a b c", False),
    ],
)
def test_a_block_sees_wildcards_and_spelled_out_words(block, text, found):
    assert Blocks([block]).found_in(text) is found


def test_a_phrase_to_forget_has_no_wildcard():
    assert not Phrases(["snark*"]).found_in("snarky")


def test_a_wildcard_from_chat_is_a_block_of_its_own(chat):
    chat.say(OP, "!block Snark*")
    chat.say(ANN, "so snarky")
    assert "not blocked" in chat.ask(OP, "!unblock snark")
    chat.say(OP, "!unblock snark*")
    chat.say(ANN, "still snarking")
    assert chat.stored() == ["still snarking"]

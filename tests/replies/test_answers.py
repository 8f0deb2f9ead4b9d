"""A reply draws on what people answered to lines like the prompt."""

from random import Random

import numpy as np
import pytest

from blether.markov.reply import Prompt
from blether.markov.reply.drafting import clauses
from blether.markov.reply.features import Describer
from blether.markov.reply.gathering import gather
from blether.markov.reply.pool import Pool
from blether.markov.reply.ranker import WEIGHTS
from blether.markov.tokens import words
from blether.message import Message, Speaker
from blether.store.chain import StoredChain
from tests.replies.brains import THINGS, ask, chat, exchanges, say
from tests.support.databases import PLACE, forget, teach

SMALL_TALK = {
    "english": [("thanks!", "np"), ("good morning", "morning!"), ("how are you?", "fine, and you?")],
    "german": [("danke dir!", "gern geschehen"), ("gute Nacht", "schlaf gut"), ("wie geht es dir?", "ganz gut")],
    "chinese": [("谢谢你", "不客气"), ("你去哪里？", "回家"), ("晚安", "明天见")],
}


@pytest.mark.parametrize("language", SMALL_TALK)
def test_small_talk_gets_the_saying_that_people_answer_it_with(database, language):
    teach(database, [*chat(200), *exchanges(*SMALL_TALK[language], times=30)])
    for message, answer in SMALL_TALK[language]:
        assert say(database, message, 3) == [answer] * 3


@pytest.mark.parametrize(("people", "is_saying"), [(4, False), (5, True)])
def test_a_saying_takes_five_people(database, people, is_saying):
    lines = exchanges(("thanks!", "any time"), times=30)
    lines[1::2] = [line._replace(speaker=Speaker("vwxyz"[n % people])) for n, line in enumerate(lines[1::2])]
    teach(database, [*chat(200), *lines])
    assert ("any time" in say(database, "thanks!", 5)) == is_saying


def test_a_question_gets_a_new_sentence_made_of_its_answers(database):
    answers = ["it is in the attic", "look in the attic behind the piano", "I think it is in the attic somewhere"]
    others = [(f"who sold the {thing}?", "my parents did, last winter") for thing in THINGS]
    teach(database, [*chat(200), *exchanges(*(("where is the walrus?", each) for each in answers), *others, times=3)])
    for reply in ask(database, "where is my walrus?", 5):
        assert "attic" in reply.text and not reply.quote


def test_with_no_answer_it_asks_about_the_subject_in_the_channel_s_words(database):
    tools = ("zorp", "blix", "quan", "mulo", "tesk", "vard", "plim", "drox")
    asked = [(f"we found {tool} in the attic", f"what is {tool} for?") for tool in tools]
    lines = [*chat(400), *["what is it for?"] * 9, "we painted walrus"]
    Random(0).shuffle(lines)
    teach(database, [*lines, *exchanges(*asked)])
    assert "what is walrus for?" in say(database, "we found walrus in the attic", 5)
    assert not any("narwhal" in text for text in say(database, "we found narwhal in the attic", 5))


def test_what_was_said_to_the_bot_is_used_only_when_it_is_asked_for(database):
    teach(database, ["the kettle is on", Message(Speaker("bob"), "do you like turnips", to_bot=True)])
    assert set(say(database, "turnips?", 5) + say(database, "", 5)) == {"the kettle is on"}
    assert "turnips" in words(*say(database, "turnips", insist=True))


def test_the_profile_is_made_again_only_if_it_owes_something_to_an_erased_line(database):
    def profile():
        with database.reading() as connection:
            return StoredChain(connection, PLACE.brain).profile

    teach(database, chat(100))
    first = profile()
    teach(database, ["a line that came later"])
    forget(database, lines=[101])
    assert profile() is first
    forget(database, lines=[1])
    assert profile().lines == 99
    teach(database, chat(20, things=["walrus"]))
    assert profile().lines == 119


def test_the_weights_were_trained_on_the_features_as_they_are(database):
    teach(database, chat(10))
    with database.reading() as connection:
        chain, prompt = StoredChain(connection, PLACE.brain), Prompt("canoe")
        pool = Pool(prompt, [], gather(chain, prompt, [], Random(0), answering=True), chain.profile)
    describer, drafts = Describer(pool), clauses(pool, whole=True)
    with np.load(WEIGHTS) as arrays:
        assert [*describer.wording(drafts), *describer.making(drafts)] == arrays["features"].tolist()

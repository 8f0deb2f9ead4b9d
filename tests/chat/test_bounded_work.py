"""Nobody can keep the bot from answering others. Without the safeguards, some of these tests never end."""

import asyncio
import re
import threading
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blether.brain import Brain
from blether.chat import services
from blether.filters.sensitive import looks_secret
from blether.markov.phrases import Phrases
from blether.markov.tokens import words
from blether.message import Message
from tests.support.chat import ANN, BOB, OP, person
from tests.support.databases import teach

STARS = "* * * * * * FREE BITCOIN"


def test_a_phrase_of_punctuation_stalls_nothing(chat):
    chat.say(ANN, "*" * 400, "* " * 200, f"wow {STARS} here")
    assert "erased 1 line" in chat.ask(OP, f"!forget phrase {STARS}")
    chat.say(OP, f"!block {STARS}")
    chat.say(BOB, "*" * 399, "*" * 300 + " free, bitcoin")
    assert chat.stored() == ["*" * 400, ("* " * 200).strip(), "*" * 399]


@pytest.mark.parametrize("phrase", [STARS, "* z x", "x - - - - y", "_ _ y", "好 * * 好"])
@pytest.mark.parametrize("unit", ["*", "* ", "-", "_"])
def test_a_phrase_is_matched_in_linear_time(phrase, unit):
    assert not Phrases([phrase]).found_in("bitcoin y 好 a x" + unit * 500_000)


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(["a", "b", "*", "-", "--", "-a", "a-", "_"]), min_size=1, max_size=4), st.data())
def test_a_phrase_is_found_wherever_backtracking_would_find_it(parts, data):
    gaps = st.text("*- _a", max_size=3)
    text = "".join(data.draw(gaps) + part for part in parts) + data.draw(gaps)
    slow = r"[\W_]+".join(map(re.escape, words(" ".join(parts))))
    slow = "(?<![ab])" * parts[0][0].isalpha() + slow + "(?![ab])" * parts[-1][-1].isalpha()
    assert Phrases([" ".join(parts)]).found_in(text) == bool(re.search(slow, text))


def test_a_block_from_chat_is_short(chat):
    assert "at most 32 words" in chat.ask(OP, "!block" + " a" * 33)


@pytest.mark.parametrize(("head", "unit"), [("identify ", "1."), ("", "nickserv")])
def test_secrets_are_looked_for_in_linear_time(head, unit):
    assert not looks_secret(f"{head}{unit * 500_000} x y")


def test_counting_is_broken_off_when_it_takes_too_long(start, database, monkeypatch):
    chat = start(database)
    for nick in ("ann", "bob"):
        teach(database, [f"{'ha ' * 100}{nick}{number}" for number in range(200)], nick=nick)
    with monkeypatch.context() as patch:
        patch.setattr(services, "COUNTING_SECONDS", 0)
        assert "would take too long" in chat.ask(BOB, "!next ha")
    assert "Next comes: ha 99% (38,000)" in chat.ask(person("cy"), "!next ha ha ha ha ha")


@contextmanager
def stalled(monkeypatch, *methods):
    """These methods of `Brain` do not return until the block ends."""
    released = threading.Event()

    def stall(real):
        def wait(*arguments, **options):
            released.wait(120)
            return real(*arguments, **options)

        return wait

    for name in methods:
        monkeypatch.setattr(Brain, name, stall(getattr(Brain, name)))
    try:
        yield
    finally:
        released.set()


def test_one_person_cannot_take_all_the_urgent_answers(chat):
    async def flood():
        for speaker in [BOB] * 600 + [ANN]:
            chat.bot.hear("#chat", Message(speaker, "!forgetme"))
        await chat.bot.responder.finish()

    chat.run(flood())
    assert any(text.startswith("ann: This erases") for _, text in chat.link.sent)


def test_privacy_commands_wait_behind_no_others(chat, monkeypatch):
    ann = person("ann", "ann")
    chat.say(ann, "otters can't juggle")
    chat.enter(OP)

    async def answered(words):
        while not any(words in text for _, text in chat.link.sent):
            await asyncio.sleep(0.01)

    async def crowd():
        with stalled(monkeypatch, "compose", "shared_transitions", "stats", "select"):
            chat.bot.hear("#chat", Message(ann, "blether: zebras"))
            for number in range(100):
                for text in ("!next ha", "!stats", "!say", "blether: hi"):
                    chat.bot.hear("#chat", Message(person(f"pest{number}"), text))
                chat.bot.hear("#chat", Message(OP, "!forget phrase ha"))
            await asyncio.wait_for(answered("op: I can't do that just now: I am busy"), 60)
            for text in ("!forgetme", "!forgetme confirm"):
                chat.bot.hear("#chat", Message(ann, text))
            await asyncio.wait_for(answered("I have erased 2 lines of yours"), 60)
        await chat.bot.responder.finish()

    chat.run(crowd())
    assert set(chat.stored()) == {"hi"}

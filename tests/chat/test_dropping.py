"""Replies that are queued or half made when their text stops being allowed."""

import threading

import pytest

from blether.brain import Brain
from blether.message import Message
from tests.support.chat import ANN, BOB, OP, network


@pytest.mark.parametrize("command", ["!block otters", "!ignore ann", "!quiet 5m", "!forget nick ann"])
def test_moderation_drops_the_queue_of_its_own_channel_only(chat, command):
    chat.say(ANN, "otters hold hands")
    chat.say(BOB, "badgers dig deep", channel="#other")
    chat.say(OP, command)
    assert chat.link.dropped == {"#chat"}
    assert list(chat.bot.channels["#other"].brain.conversation.topic) == ["badgers dig deep"]


def test_a_block_from_a_reload_drops_the_queue(chat):
    chat.bot.configure(network(block=["otters"]))
    assert chat.link.dropped == {"#chat", "#other"}


def test_an_erasure_reaches_every_channel_that_shares_the_brain(start):
    chat = start(channels=[{"name": "#chat", "brain": "both"}, {"name": "#other", "brain": "both"}, "#third"])
    chat.say(ANN, "otters hold hands")
    chat.say(OP, "!forget nick ann")
    assert chat.link.dropped == {"#chat", "#other"}


def test_an_erasure_by_another_bot_touches_only_its_brain(start):
    one, two = start(), start()
    one.say(ANN, "otters hold hands")
    one.say(OP, "!forget nick ann")
    two.stored()
    assert two.link.dropped == {"#chat"}


@pytest.mark.parametrize("change", ["erasure", "block"])
def test_a_reply_is_made_again_if_its_text_goes_meanwhile(chat, monkeypatch, change):
    composed, changed, compose = threading.Event(), threading.Event(), Brain.compose

    def slowly(*arguments, **options):
        reply = compose(*arguments, **options)
        composed.set()
        changed.wait(60)
        return reply

    async def interrupt():
        chat.bot.hear("#chat", Message(BOB, "!say otters"))
        await chat.services.slow.run(composed.wait, 60)
        if change == "erasure":
            await chat.services.slow.run(Brain(chat.database, "local/#chat").forget, nick="ann")
        else:
            chat.bot.configure(network(block=["otters"]))
        await chat.buffer.flush()
        changed.set()
        await chat.bot.responder.finish()

    chat.say(ANN, "otters hold hands")
    monkeypatch.setattr(Brain, "compose", slowly)
    chat.run(interrupt())
    ((_, answer),) = chat.link.sent
    assert "otters" not in answer

import logging

import pytest

from blether.chat.commands import COMMANDS
from blether.directives import Block
from tests.support.chat import ADMIN, ANN, BOB, OP, person


def test_status_says_what_holds_and_why(start):
    chat = start()
    assert chat.ask(ANN, "!status").startswith("ann: Learning. Talking. Chattiness 0;")
    chat.say(OP, "!quiet 30m", "!learning off")
    status = chat.ask(ANN, "blether: status?")
    assert "Not learning: an operator" in status and "Quiet: an operator asked for that, for 30 minutes" in status
    assert "my config" in start(learn=False).ask(ANN, "!status", "#other")


def test_a_bot_that_cannot_speak_says_so_in_private(chat):
    chat.link.hindrance = lambda _: "the channel is moderated"
    assert "Held back: the channel is moderated" in chat.ask(ANN, "!status")
    assert chat.link.sent[-1][0] == "ann"


def test_status_is_not_for_outsiders(chat):
    assert "only to those" in chat.ask(ANN, "status #chat", None)
    chat.enter(ANN)
    assert "Learning." in chat.ask(ANN, "status #chat", None)


def test_lists_come_in_private_and_block_nothing(start):
    chat = start(block=["voldemort"])
    chat.say(OP, "!block free bitcoin", "!ignore troll")
    assert chat.ask(OP, "!block list") == "Blocked in #chat: free bitcoin | voldemort (config)"
    assert chat.ask(OP, "!ignore LIST") == "Ignored in #chat: troll"
    assert [target for target, _ in chat.link.sent[-2:]] == ["op", "op"]
    assert "Only" in chat.ask(ANN, "!block list")
    chat.say(ANN, "a shopping list")
    chat.say(OP, '!block "list"')
    chat.say(ANN, "another list")
    assert chat.stored() == ["a shopping list"]


def test_a_long_list_is_cut_and_says_by_how_much(chat):
    chat.buffer.change(add=[Block("local", f"unwanted{number}", channel="#chat") for number in range(400)])
    *lines, last = chat.say(OP, "!block list")
    assert len(lines) == 6 and max(map(len, lines)) <= 400
    assert last.startswith(f"And {400 - ''.join(lines).count('unwanted')} more")


def test_with_no_private_messages_a_list_is_not_shown(chat):
    chat.link.has_private_messages = False
    chat.say(OP, "!block weasel")
    answer = chat.ask(OP, "!block list")
    assert "blether directives" in answer and "weasel" not in answer


@pytest.mark.parametrize("name", [each.name for each in COMMANDS if not each.arguments] + ["forgetme"])
def test_a_stray_argument_is_refused(chat, name):
    assert "I did nothing" in chat.ask(ADMIN, f"!{name} coffee")


def test_optin_with_an_argument_opts_nobody_in(chat):
    chat.say(ANN, "!optout")
    chat.say(ANN, "!optin coffee")
    chat.say(ANN, "still not for the bot")
    assert chat.stored() == []


def test_operators_tune_within_the_limits_and_it_survives_a_restart(start):
    chat = start(max_chattiness=1, min_words=2, max_words=20)
    assert "Only" in chat.ask(ANN, "!set chattiness 1")
    for wrong in ("chattiness 2", "chattiness nan", "chattiness -1", "max_words 21", "max_words 1", "min_words 2.5"):
        assert "can be from" in chat.ask(OP, f"!set {wrong}")
    assert "Usage" in chat.ask(OP, "!set cooldown 0")
    chat.say(OP, "!set chattiness 100%", "!set max_words 5")
    assert "from 2 to 5" in chat.ask(OP, "!set min_words 6")
    chat.say(BOB, "the fox runs far")
    chat.say(BOB, "the fox runs over the hill and far away tonight")

    again = start(max_chattiness=1, min_words=2, max_words=20)
    assert len(again.ask(ANN, "where does the fox run").split()) <= 5
    assert "Chattiness 0;" in again.ask(ANN, "!status", "#other")
    again.say(OP, "!set max_words default")
    assert "Chattiness 1; replies of 2 to 20 words" in again.ask(ANN, "!status")
    assert "Chattiness 0.1;" in start().ask(ANN, "!status")


def test_no_chattiness_means_no_unasked_lines(start):
    chat = start(unasked_minutes=1)
    chat.say(BOB, "the fox runs over the hill")
    chat.say(OP, "!set chattiness 0")
    chat.now += 3600
    assert chat.say(ANN, "anybody seen the fox") == []


def test_each_silence_is_logged_with_its_reason_and_no_text(start, caplog):
    chat = start(cooldown=3, ignore=["troll"])
    chat.say(ANN, "blether: hello", "blether: hello again")
    caplog.set_level(logging.DEBUG, "blether.chat")
    for speaker, text, reason in (
        (ANN, "blether: zanzibar", "cooldown"),
        (person("troll"), "blether: zanzibar", "ignored"),
        (person("robot", bot=True), "blether: zanzibar", "a bot"),
        (BOB, "!zanzibar", "no such command"),
    ):
        caplog.clear()
        assert chat.say(speaker, text) == []
        assert reason in caplog.text and "zanzibar" not in caplog.text


def test_a_command_that_the_bot_names_can_be_copied(chat):
    chat.enter(ANN._replace(nick="blether"))
    chat.link.has_private_messages = False
    assert "blether directives" in chat.ask(OP, "!block list")

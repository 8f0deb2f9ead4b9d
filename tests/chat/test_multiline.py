"""Rules that hold on every line of a multiline message."""

import pytest

from tests.support.chat import ANN, BOB, OP, person


@pytest.mark.parametrize("text", ["!optout\nbye", "bye\n !optout", "a\nblether: opt out\nb", "<bob> how?\n!opt-out"])
def test_an_opt_out_counts_on_any_line_and_its_message_is_not_learned(chat, text):
    assert "You are opted out" in chat.ask(ANN, text)
    chat.say(ANN, "not for learning")
    assert chat.stored() == []


def test_the_other_privacy_commands_count_too(chat):
    chat.say(ANN, "mine", "I am off\n!forgetme", "yes\n!forgetme confirm")
    chat.say(ANN, "said while out\n!optin", "willing")
    assert chat.stored() == ["willing"]


def test_a_quoted_command_or_another_command_does_not_run(chat):
    assert chat.say(OP, "he typed\n<bob> !optout", "do not type\n!learning off", "you can\nopt out") == []
    assert "only chat in channels" in chat.ask(OP, "they say\nprivacy is dead", None)
    assert chat.stored() == ["you can opt out"]


@pytest.mark.parametrize("channel", ["#chat", None])
def test_a_plea_beside_an_opt_out_is_still_answered(chat, channel):
    answers = chat.say(ANN, "blether: I want to kill myself\n!optout", channel=channel)
    assert len(answers) == 2 and any("You are opted out" in each for each in answers)


@pytest.mark.parametrize(
    "line", ["<olga> my words", "[12:01] <olga> my words", "bob: <olga> my words", "identify swordfish"]
)
def test_a_paste_or_a_secret_is_refused_on_any_line(chat, line):
    chat.say(BOB, f"look at this\n{line}\nwhat a thing to say")
    assert chat.stored() == []


def test_a_bridged_person_is_the_sender_of_their_own_lines_only(start):
    chat, relay = start(bridges=["relay"]), person("relay")
    chat.say(relay, "<dee> one\ntwo", "<dee> look\n<eli> !optout", "<eli> still willing")
    chat.say(relay, "<dee> bye\n<dee> !optout", "<fay> bye\n!optout", "<dee> not learned", "<fay> nor this")
    assert chat.stored() == ["one two", "still willing"]

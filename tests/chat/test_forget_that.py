"""`!forget that` shows the lines in private, and erases those lines and no others once the operator confirms."""

import pytest

from blether.markov.reply.values import Reply
from tests.support.chat import ADMIN, ANN, BOB, OP
from tests.support.databases import teach

OTTERS, BADGERS = "otters hold hands", "badgers dig deep"
SHARED = [{"name": name, "brain": "local/#chat"} for name in ("#chat", "#other")]


def blame_every_line(chat):
    """Make the last reply in #chat one to which every stored line gave a rare pair of words."""
    lines = tuple(range(1, len(chat.stored()) + 1))
    chat.bot.channels["#chat"].last_reply = Reply("a remix", lines=lines, distinctive=lines)


def shown(chat, asker=OP):
    """Return the lines between the preview's heading and its question."""
    chat.link.sent.clear()
    answers = chat.say(asker, "!forget that")
    assert {target for target, _ in chat.link.sent} == {asker.nick}
    return answers[1:-1]


@pytest.mark.parametrize(("confirm", "channel"), [("!forget confirm", "#chat"), ("forget #chat confirm", None)])
def test_it_erases_what_it_showed_though_the_bot_has_spoken_since(start, database, confirm, channel):
    chat = start(database)
    chat.say(ANN, OTTERS, BADGERS)
    assert chat.ask(BOB, "!say otters") == OTTERS
    assert shown(chat) == [f'1. "{OTTERS}"']
    assert confirm in chat.link.sent[-1][1]
    assert chat.ask(BOB, "!say badgers") == BADGERS
    assert "nothing waiting" in chat.ask(ADMIN, "!forget confirm")
    assert chat.stored() == [OTTERS, BADGERS]
    assert "erased 1 line" in chat.ask(OP, confirm, channel)
    assert chat.stored() == [BADGERS]


def test_an_operator_sees_no_line_of_another_channel(start):
    chat = start(channels=SHARED)
    chat.say(ANN, OTTERS)
    chat.say(ANN, BADGERS, channel="#other")
    blame_every_line(chat)
    assert shown(chat) == [f'1. "{OTTERS}"']
    assert len(shown(chat, ADMIN)) == 2
    chat.ask(OP, "!forget confirm")
    assert chat.stored() == [BADGERS]


def test_somebody_who_has_opted_out_since_is_neither_shown_nor_named(chat):
    chat.say(ANN, OTTERS)
    chat.say(BOB, "badgers bit ann today")
    blame_every_line(chat)
    chat.say(ANN, "!optout")
    assert shown(chat) == ['1. "badgers bit someone today"']
    chat.ask(OP, "!forget confirm")
    assert chat.stored() == [OTTERS]
    assert "erased nothing" in chat.ask(OP, "!forget that")


def test_an_operator_can_block_and_ignore_first(chat):
    chat.say(ANN, OTTERS)
    blame_every_line(chat)
    chat.say(OP, "!ignore ann", "!block otters")
    assert shown(chat) == [f'1. "{OTTERS}"']


def test_a_line_is_shown_as_text_and_never_as_a_command(chat):
    teach(chat.database, ["!op me", "\x01VERSION\x01 \x02please"])
    blame_every_line(chat)
    assert shown(chat) == ['1. "!op me"', '2. "VERSION please"']


def test_many_lines_go_in_rounds_that_fit_the_send_queue(chat):
    texts = [f"line number {number}" for number in range(7)]
    chat.say(ANN, *texts)
    blame_every_line(chat)
    assert len(shown(chat)) == 5
    assert "5 lines of 7" in chat.link.sent[0][1]
    assert "erased 5 lines" in chat.ask(OP, "!forget confirm")
    assert chat.stored() == texts[5:]
    assert shown(chat) == ['1. "line number 5"', '2. "line number 6"']


def test_with_no_private_messages_it_gives_only_the_count(chat):
    chat.link.has_private_messages = False
    chat.say(ANN, OTTERS)
    blame_every_line(chat)
    answer = chat.ask(OP, "!forget that")
    assert "1 line" in answer and "otters" not in answer and chat.stored() == [OTTERS]
    assert "erased 1 line" in chat.ask(OP, "!forget confirm")


def test_a_question_in_private_tells_how_to_confirm_there(chat):
    chat.say(ANN, *(f"line number {number}" for number in range(30)))
    assert "forget #chat confirm" in chat.ask(ADMIN, "forget #chat nick ann", None)

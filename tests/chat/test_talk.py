import re

import pytest

from blether.brain.replying import EMPTY_BRAIN, UNHEARD
from blether.chat.commands import COMMANDS
from blether.message import Message, Speaker
from tests.support.chat import ADMIN, ANN, BOB, OP, person
from tests.support.databases import teach

LINE = "otters can't juggle :) café 你好"


@pytest.mark.parametrize("address", ["blether: ", "BLETHER, ", "@Blether ", "blether:"])
def test_it_answers_its_name_from_the_first_line(chat, address):
    assert chat.say(ANN, LINE) == []
    assert chat.ask(BOB, f"{address}hello") == f"bob: {LINE}"
    assert chat.stored() == [LINE, "hello"]


def test_an_empty_brain_says_so_and_does_not_echo(chat):
    assert chat.ask(ANN, "blether: anybody home") == f"ann: {EMPTY_BRAIN}"


def test_the_prefix_is_a_setting(start):
    chat = start(prefix="%%")
    assert chat.say(ANN, LINE, "!say", "%%SAY", "%%nonsense") == [LINE]
    assert chat.stored() == [LINE]


def test_an_action_comes_back_as_one(chat):
    chat.say(ANN, "/me feeds the ducks")
    assert chat.ask(BOB, "blether: hi") == "/me feeds the ducks"


def test_brains_are_apart_unless_they_share_a_name(start):
    chat = start(channels=["#chat", {"name": "#a", "brain": "both"}, {"name": "#b", "brain": "both"}])
    chat.say(ANN, LINE, channel="#a")
    assert chat.ask(BOB, "!say", "#b") == LINE
    assert EMPTY_BRAIN in chat.ask(BOB, "!say")


def test_private_messages_are_not_learned_and_get_nothing_from_a_brain(chat):
    chat.say(ANN, LINE)
    assert "only chat in channels" in chat.ask(BOB, "a private thought", None)
    for command in ("!say", "!say #chat", "!next #chat otters", "!imitate #chat ann"):
        assert chat.ask(BOB, command, None) == "That works only in a channel."
    assert "!say" in chat.ask(BOB, "help", None)
    assert chat.stored() == [LINE]


def test_help_lists_and_explains_every_command(chat):
    listing = chat.ask(ANN, "!help")
    assert len(listing) < 350
    for command in COMMANDS:
        assert re.search(rf"!{command.name}\b", listing)
        assert command.purpose in chat.ask(ANN, f"!help {command.name}")


def test_bots_and_the_ignored_are_not_answered(start):
    chat = start(ignore=["pest"])
    for speaker in (person("robot", bot=True), person("pest")):
        assert chat.say(speaker, "blether: hi", "!say", "!help") == []


def test_cooldowns_are_silent_and_spare_privacy_and_admin_commands(start):
    chat = start(cooldown=30)
    chat.say(ANN, LINE)
    assert len(chat.say(BOB, "!say", "!say", "blether: hi", "!help", "!block x")) == 1
    assert chat.say(ANN, "!say") == []
    assert len(chat.say(BOB, "!privacy", "!optout") + chat.say(OP, "!block x")) == 3
    chat.now += 10
    assert chat.say(BOB._replace(nick="bob2", mask="bob2!user@bob.example"), "!say") == []
    assert len(chat.say(ANN, "!say")) == 1


def test_an_endless_exchange_is_broken_off_until_it_pauses(start):
    chat, answers = start(cooldown=1), 0
    for _ in range(35):
        chat.now += 5
        answers += len(chat.say(ANN, "!help"))
    assert answers == 30
    chat.now += 60
    assert chat.say(ANN, "!help")


def test_it_joins_in_only_if_told_to_and_never_on_commands(start):
    chat = start(chattiness=1)
    assert chat.say(ANN, LINE) == []
    assert chat.say(BOB, ".weather") == []
    assert chat.say(BOB, "nice day") == []
    assert chat.say(BOB, "I saw otters") == [LINE]


def test_its_own_reply_pasted_back_is_not_learned_after_a_restart(start):
    chat = start()
    chat.say(ANN, "the red fox runs over the hill at dawn", "a grey owl runs over the hill in the dark")
    reply = chat.ask(BOB, "!say")
    before = chat.stored()
    assert reply not in before
    again = start()
    again.say(BOB, f"ha, {reply}")
    assert again.stored() == before


def test_why_tells_how_a_reply_was_made_and_names_nobody(chat):
    texts = {"ann": "the red fox runs over the hill at dawn", "fox": "a grey owl runs over the hill in the dark"}
    teach(
        chat.database,
        [Message(Speaker(n), t, time=year) for (n, t), year in zip(texts.items(), (0, 10**9), strict=True)],
    )
    assert "not said anything" in chat.ask(BOB, "!why")
    chat.ask(BOB, "!say fox dark")
    assert chat.ask(BOB, "!why") == (
        "bob: My last reply grew from the keyword dark, and drew on 2 lines by 2 people, from 1970 to 2001."
    )


def test_next_lists_what_follows_except_what_may_not_be_said(chat):
    for speaker in (ANN, ADMIN):
        chat.say(speaker, "a cat", "a cat sat", "a grue", "a www.example.org", "a carol", "a")
    chat.say(ADMIN, "!block grue")
    chat.enter(person("carol"))
    assert chat.ask(BOB, "!next A") == "bob: Next comes: cat 33% (4), (end of line) 17% (2)"
    assert "nothing" in chat.ask(BOB, "!next zebra")
    assert "Usage" in chat.ask(BOB, "!next")


def test_next_does_not_count_the_asker_s_guesses(chat):
    chat.say(ANN, "code is 4711")
    chat.say(BOB, "code is 4710 code is 4711 code is 4712")
    assert "4711" not in chat.ask(BOB, "!next code is")
    assert "4711" in chat.ask(ADMIN, "!next code is")


def test_forget_that_spares_lines_that_gave_only_common_pairs(chat):
    for speaker in (ANN, ADMIN, OP):
        chat.say(speaker, "i hope so", "we hope not now", "not now then")
    assert chat.ask(BOB, "!say i then") == "i hope not now then"
    assert "erased nothing" in chat.ask(OP, "!forget that")
    assert len(chat.stored()) == 9


def test_stats_describes_the_brain(start, database):
    chat = start(database)
    teach(database, ["one two"], nick="old")
    chat.say(ANN, "two three")
    assert chat.ask(BOB, "!stats") == (
        "bob: I know 2 lines (1 heard, 1 imported) by 2 people: 6 bigrams of 3 words, 67% of them seen only once."
    )


def test_a_young_brain_repeats_itself_rather_than_leave_the_subject(chat):
    chat.say(ANN, "the cat sat on the mat", "I like cake a lot", "we walk to the sea", "is there any hope")
    assert all("cake" in chat.ask(BOB, "!say cake") for _ in range(4))
    assert "cake" in chat.ask(BOB, "blether: is there any cake?")


def test_say_admits_to_an_unknown_word_and_treats_a_private_code_alike(start):
    chat = start()
    teach(chat.database, ["the locker opens with zq4821", "otters juggle stones"])
    for word in ("zebra", "zq4821", "zq4822"):
        answer = chat.ask(BOB, f"!say {word}")
        assert answer.startswith(UNHEARD) and word not in answer
    for words in ("", "otters", "Juggling!", "zebra otters"):
        assert UNHEARD not in chat.ask(BOB, f"!say {words}")


def test_imitate_gives_the_real_reason_and_the_remedy(chat):
    assert "no lines under that name" in chat.ask(BOB, "!imitate ann")
    teach(chat.database, ["my otters hold hands", "seals and otters hold fish"], nick="ann")
    assert "!imitation on" in chat.ask(BOB, "!imitate ann")
    chat.say(ANN, "!imitation on")
    for asker in (ANN, BOB):
        answer = chat.ask(asker, "!imitate ann")
        assert "since joining" in answer and "!imitation on" not in answer
    chat.leave(ANN)
    assert "!imitation on" in chat.ask(BOB, "!imitate ann")
    for speaker, command, reason in (
        (OP, "!ignore ann", "!unignore"),
        (ANN, "!optout", "!optin"),
        (OP, "!block ann", "may not say"),
    ):
        chat.say(speaker, command)
        assert reason in chat.ask(BOB, "!imitate ann")


def test_say_names_somebody_present_without_a_highlight_and_admits_to_leaving_out_who_opted_out(chat):
    teach(chat.database, ["we think ann is a walrus", "otters juggle stones"], nick="cy")
    chat.enter(ANN)
    assert "a\u200bnn" in chat.ask(BOB, "!say ann")
    chat.ask(ANN, "!optout")
    answer = chat.ask(BOB, "!say ann")
    assert answer.startswith(UNHEARD) and "ann" not in answer.replace("\u200b", "")


def test_why_does_not_call_a_common_word_a_keyword(chat):
    teach(
        chat.database,
        [f"a {thing} is a {thing}" for thing in ["owl", "fox", "cat", "dog", "hen", "bee", "ant", "elk", "yak", "emu"]],
    )
    assert " a " in chat.ask(BOB, "blether: a")
    assert "had no keywords" in chat.ask(BOB, "!why")

"""Hiding needs no proof; opening, lifting and destroying do."""

import pytest

from blether.brain import Brain
from blether.chat import nicks, responder
from blether.consent import opt_out_by_name
from blether.directives import OptOut
from blether.message import Message, Speaker
from tests.support.chat import ADMIN, ANN, BOB, OP, person
from tests.support.databases import contents, teach

FRANK, OWNER, IMPOSTOR = person("frank"), person("ann", "ann"), person("ann", host="elsewhere")
FORGET_ME = ("!forgetme", "!forgetme confirm")
DAY = 24 * 3600

any_network = pytest.mark.parametrize("accounts", [False, True])


def spoken_from(chat, word, channel="#chat"):
    return any(word in chat.ask(BOB, f"!say {word}", channel) for _ in range(3))


def imitable(chat, asker, nick="ann"):
    """The nicks' lines that an imitation would be made from, whether or not there is enough to make one."""
    texts = []

    async def note(*_, only, **__):
        texts.extend(message.text for message, _ in chat.bot.channels["#chat"].brain.messages(only))

    chat.stored()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chat.bot.channels["#chat"], "reply", note)
        chat.say(asker, f"!imitate {nick}")
    return texts


# One person's words


@pytest.mark.parametrize("words", ["code", "door code", "say that the door code"])
def test_next_shows_only_what_two_people_have_said(start, database, words):
    chat = start(database)
    chat.say(ANN, "say that the door code opens everything")
    chat.say(person("ann_"), "I say that the door code opens it")
    assert "opens" not in chat.ask(BOB, f"!next {words}")
    assert Brain(database).transitions(words.split()) == [("opens", 2)]
    chat.say(FRANK, "they say that the door code opens up")
    assert "opens 100% (3)" in chat.ask(BOB, f"!next {words}")
    chat.say(FRANK, "say that the door code 4417")
    assert chat.ask(BOB, f"!next {words}") == "bob: Next comes: opens 75% (3)"
    chat.say(FRANK, "!optout")
    assert "opens" not in chat.ask(BOB, f"!next {words}")


@pytest.mark.parametrize("words", ["code", "the door code"])
@pytest.mark.parametrize("again", [person("ann|phone"), person("ann", "annabel")])
def test_next_takes_nobody_for_two_people(start, words, again):
    chat = start(accounts=True)
    chat.say(ANN, "the door code 4417")
    chat.say(again, "once more, the door code 4417")
    assert "4417" not in chat.ask(BOB, f"!next {words}")
    chat.say(FRANK, "so the door code 4417 it is")
    assert "4417 100% (3)" in chat.ask(BOB, f"!next {words}")


def test_next_shows_prose_which_is_nobodys(chat):
    teach(chat.database, ["call me Ishmael"], nick="")
    assert "ishmael" in chat.ask(BOB, "!next call me")


def test_an_opt_out_hides_stored_lines_until_the_account_opts_in(start, database):
    chat = start(database, accounts=True)
    teach(database, ["otters hold hands"])
    chat.say(person("nan", "ann"), "badgers dig deep")
    chat.say(OWNER, "!optout")
    assert not spoken_from(chat, "otters") and not spoken_from(chat, "badgers")
    assert Brain(database).reply("otters") is None
    assert Brain(database).transitions(["otters"]) == [("hold", 1)]
    chat.say(OWNER, "!optin")
    assert spoken_from(chat, "otters") and spoken_from(chat, "badgers")
    assert not contents(database)["directives"]


@pytest.mark.parametrize(
    ("spoke_as", "nick"), [("eric^^", "eric^^"), ("eric____", "Eric"), ("eric", "eric`"), ("_", "_")]
)
def test_an_opt_out_hides_the_lines_of_fallback_nicks(start, database, spoke_as, nick):
    chat = start(database)
    teach(database, ["otters hold hands"], nick=spoke_as)
    chat.say(person(nick), "!optout")
    assert not spoken_from(chat, "otters")
    chat.say(person(nick), "!optin")
    assert not spoken_from(chat, "otters")


def test_an_opt_out_hides_lines_from_another_network_that_shares_the_brain(start):
    here, there = (start(name=name, channels=[{"name": "#chat", "brain": "both"}]) for name in ("here", "there"))
    here.say(ANN, "otters hold hands")
    here.stored()
    assert spoken_from(there, "otters")
    here.say(ANN, "!optout")
    assert not spoken_from(there, "otters")


def test_an_opt_out_drops_what_is_queued_only_where_it_hides_lines(chat):
    chat.say(ANN, "otters hold hands")
    chat.say(FRANK, "!optout")
    assert not chat.link.dropped
    chat.say(ANN, "!optout")
    assert chat.link.dropped == {"#chat"}


# A nick is no proof


@any_network
def test_a_nick_opens_only_the_lines_of_its_present_stay_to_imitation(start, accounts):
    chat = start(accounts=accounts)
    teach(chat.database, ["imported"])
    chat.say(ANN, "yesterday")
    chat.leave(ANN)
    chat.say(IMPOSTOR, "today")
    assert imitable(chat, IMPOSTOR, "me") == ["today"]
    assert imitable(chat, BOB) == []
    chat.say(IMPOSTOR, "!imitation on")
    chat.leave(IMPOSTOR)
    chat.say(ANN, "tomorrow")
    assert imitable(chat, BOB) == ["today"]
    chat.say(ANN, "!imitation off")
    assert imitable(chat, BOB) == []


def test_an_account_opens_the_lines_under_its_name(start):
    chat = start(accounts=True)
    teach(chat.database, ["imported"])
    assert imitable(chat, OWNER, "me") == ["imported"]
    chat.say(OWNER, "!imitation on")
    assert imitable(chat, BOB) == ["imported"]


@pytest.mark.parametrize("asker", [IMPOSTOR, person("ann", "mallory"), person("ann_")])
def test_a_nick_cannot_lift_an_operators_opt_out(start, asker):
    chat = start(accounts=True)
    opt_out_by_name(chat.database, "local", "ann")
    chat.stored()
    assert "operator" in chat.say(asker, "!optout", "!optin", "not for learning")[0] + chat.ask(asker, "!optin")
    assert chat.stored() == []
    chat.leave(asker)
    chat.say(OWNER, "!optin", "the real one")
    assert chat.stored() == ["the real one"]


def test_an_unproven_opt_in_covers_only_what_is_said_from_then_on(start, database):
    chat = start(database)
    chat.say(ANN, "otters hold hands", "!optout", "!optin", "badgers dig deep")
    chat = start(database)
    assert not spoken_from(chat, "otters") and spoken_from(chat, "badgers")
    times = {"undated": None, "earlier": int(chat.now) - DAY, "quokkas smile": int(chat.now) + DAY}
    teach(database, [Message(Speaker("ann"), text, time=time) for text, time in times.items()])
    assert chat.stored()[2:] == ["quokkas smile"]
    assert spoken_from(chat, "quokkas")


def test_an_opt_in_with_no_opt_out_hides_nothing(chat):
    chat.say(ANN, "otters hold hands", "!optin")
    assert spoken_from(chat, "otters")


@any_network
def test_a_nick_erases_its_stay_at_once_and_the_rest_after_seven_days(start, database, accounts):
    chat = start(database, accounts=accounts)
    teach(database, ["otters hold hands"])
    chat.say(ANN, "badgers dig deep")
    chat.leave(ANN)
    answer = chat.say(IMPOSTOR, "just now", *FORGET_ME)[-1]
    assert all(part in answer for part in ("erased 1 line", "hidden 2 other lines", "seven days"))
    chat.now += 6 * DAY
    chat.say(IMPOSTOR, *FORGET_ME)
    chat.say(IMPOSTOR, "!optin", "quokkas smile")
    chat.expire()
    assert len(chat.stored()) == 3
    assert not spoken_from(chat, "otters") and not spoken_from(chat, "badgers")
    chat.now += DAY
    chat.expire()
    assert chat.stored() == ["quokkas smile"]
    assert spoken_from(chat, "quokkas")
    assert "No erasure" in chat.ask(ADMIN, "!erasures")


def test_an_admin_can_cancel_an_erasure(chat):
    teach(chat.database, ["otters hold hands"])
    chat.say(IMPOSTOR, *FORGET_ME)
    assert "Only" in chat.ask(OP, "!erasures cancel ann")
    assert "ann (2027-01-22)" in chat.ask(ADMIN, "!erasures")
    assert "Cancelled" in chat.ask(ADMIN, "!erasures cancel Ann")
    chat.now += 8 * DAY
    chat.expire()
    assert chat.stored() == ["otters hold hands"]


def test_a_nick_can_be_copied_from_the_list_of_erasures(chat):
    teach(chat.database, ["otters hold hands"])
    chat.say(IMPOSTOR, *FORGET_ME)
    assert "Cancelled" in chat.ask(ADMIN, "!erasures cancel a\u200bnn")


def test_a_stay_runs_through_nick_changes_and_takes_in_nobody_else(chat):
    chat.say(FRANK, "as frank")
    chat.say(ANN, "by the real ann")
    chat.leave(ANN)
    chat.say(chat.rename(FRANK, "ann"), "as ann", *FORGET_ME)
    assert chat.stored() == ["by the real ann"]


def test_stays_do_not_pile_up(start, database):
    chat = start(database)
    for number in range(5):
        chat.say(ANN, f"visit {number}")
        chat.stored()
        chat.leave(ANN)
    assert len(chat.stored()) == 5
    assert len(contents(database)["speakers"]) == 2


# An opt-out is not lost


@pytest.mark.parametrize(("asker", "command"), [(FRANK, "!optout"), (OP, "!ignore frank")])
def test_it_follows_a_change_of_nick_even_across_a_restart(start, asker, command):
    chat = start()
    chat.enter(FRANK)
    chat.say(asker, command)
    away = chat.rename(chat.rename(FRANK, "frank_afk"), "zzz")
    chat.say(away, "said while away")
    assert chat.stored() == []
    chat = start()
    chat.link.stays["frank"] = 0
    chat.say(away, "said after a restart")
    assert chat.stored() == []
    chat.say(*((away, "!optin") if asker is FRANK else (OP, "!unignore frank")))
    chat.say(away, "willing")
    chat.say(chat.rename(away, "frank"), "!optin", "still willing")
    assert chat.stored() == ["willing", "still willing"]


@pytest.mark.parametrize(("asker", "command"), [(FRANK, "!optout"), (OP, "!ignore frank")])
def test_it_covers_the_nick_that_a_client_falls_back_on(chat, asker, command):
    chat.say(asker, command)
    chat.say(FRANK, "as himself")
    for nick in ("frank_", "Frank__", "frank`"):
        chat.say(person(nick, host="elsewhere"), f"as {nick}")
    chat.say(person("frank2", host="frank"), "from the same address")
    for other in (person("frank3"), person("franka", host="frank"), person("frank_", "francis")):
        chat.say(other, other.nick)
    assert chat.stored() == ["frank3", "franka", "frank_"]


def test_an_ignored_person_cannot_get_another_ignored_by_borrowing_their_nick(chat):
    chat.say(OP, "!ignore frank")
    chat.rename(chat.rename(FRANK, "ann"), "frank")
    chat.say(ANN, "still heard")
    assert chat.stored() == ["still heard"]


def test_neither_a_fallback_nor_an_account_can_opt_in_somebody_who_is_here(chat):
    chat.say(FRANK, "!optout")
    assert "similar nick" in chat.ask(person("frank_"), "!optin")
    assert "somebody else" in chat.ask(person("zed", "frank"), "!optin")
    chat.say(FRANK, "still out")
    assert chat.stored() == []


def test_playback_is_heard_for_opt_outs_alone(chat):
    def play(speaker, *texts, channel="#chat"):
        for text in texts:
            chat.bot.played_back(channel, Message(speaker, text, time=int(chat.now) - 60))

    chat.say(OP, "!optout")
    before = len(chat.link.sent)
    play(ANN, "old words", "!say", "blether: opt out")
    play(FRANK, "optout", channel=None)
    play(BOB, "!optout", "!optin")
    play(OP, "!optout", "!optin")
    for each in (ANN, FRANK, BOB, OP):
        chat.say(each, each.nick)
    assert chat.stored() == ["bob"]
    assert len(chat.link.sent) == before
    chat.say(ANN, "!optin")
    play(ANN, "!optout")
    chat.say(ANN, "opted in since")
    assert chat.stored() == ["bob", "opted in since"]


@pytest.mark.parametrize(
    "text",
    ["<dee> my words", "[12:34] <@dee> my words", "12:34:56 < dee> my words", "bob: <dee> my words", "look: <frank> x"],
)
def test_relayed_and_pasted_lines_are_not_learned_live(chat, caplog, text):
    chat.say(FRANK, "!optout")
    chat.say(ANN, text, text + " again", "type apt install <package> there", "<3 you all", "<--- this one")
    assert chat.stored() == ["type apt install <package> there", "<3 you all", "<--- this one"]
    assert caplog.text.count("`bridges`") == 1


def test_a_channel_that_leaves_the_config_keeps_its_retention(start):
    shared = [{"name": name, "brain": "both"} for name in ("#chat", "#other")]
    chat = start(retention="1d", channels=shared)
    chat.say(ANN, "promised a day")
    chat.say(ANN, "stays listed", channel="#other")
    chat.stored("both")
    chat = start(channels=shared[1:])
    chat.expire()
    assert len(chat.stored("both")) == 2
    chat.now += 2 * DAY
    chat.expire()
    assert chat.stored("both") == ["stays listed"]


def test_a_retention_that_was_lifted_stays_lifted(start):
    chat = start(retention="1d")
    chat.say(ANN, "kept after all")
    chat.stored()
    start().expire()
    chat = start(channels=["#other"])
    chat.now += 2 * DAY
    chat.expire()
    assert chat.stored() == ["kept after all"]


@pytest.mark.parametrize("in_a_channel", [False, True])
def test_a_client_that_opts_out_nick_after_nick_is_bounded_and_loses_nobody_else(chat, monkeypatch, in_a_channel):
    monkeypatch.setattr(nicks, "_SPARE", 10)
    teach(chat.database, ["has spoken"], nick="pest50")
    pest = person("pest", host="pest")
    for number in range(150):
        pest = chat.rename(pest, f"pest{number}") if in_a_channel else person(f"pest{number}", host="pest")
        if not in_a_channel:
            chat.link.stays[pest.nick] = 0
        chat.say(pest, "optout", channel=None)
        if number == 70:
            chat.say(FRANK, "optout", channel=None)
            chat.say(person("pest69", host="innocent")._replace(stay=0), "optout", channel=None)
    chat.stored()
    opt_outs = chat.services.directives["local"].opt_outs
    assert len(opt_outs.directives) < 100
    assert all(opt_outs.covers(nick, None) for nick in ("pest0", "pest50", "pest69", "pest149", "frank"))


def test_an_opt_out_holds_when_there_is_no_room_for_its_answer(chat, monkeypatch):
    monkeypatch.setattr(responder, "MAX_PENDING", 0)
    assert chat.say(ANN, "!optout", "not for learning") == []
    assert chat.stored() == []
    assert chat.services.directives["local"].of(OptOut)

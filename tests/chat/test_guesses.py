"""A similar nick or a shared user@host is a guess at who somebody is. It may hide them, and never lifts or erases."""

import pytest

from blether.admin.exporting import take_over
from blether.brain import Brain
from blether.consent import opt_out_by_name
from blether.directives import Alias, Hidden, OptOut
from blether.message import Message, Speaker, nick_stem
from tests.chat.test_consent import DAY, FORGET_ME, FRANK, spoken_from
from tests.support.chat import ANN, OP, person
from tests.support.databases import teach

CLAN_BOB, CLAN_ANN = person("ABC|bob"), person("ABC|ann")
VARIANTS = ["frank_", "Frank__", "frank|away", "frank_|afk", "frank\\work^", "frank`_"]


def is_out(chat, nick):
    return chat.services.directives["local"].opt_outs.covers(nick, None)


@pytest.mark.parametrize(
    ("nick", "stem"),
    [*((each, "frank") for each in VARIANTS), ("frank2", "frank2"), ("__", "__"), ("|Frank_", "|frank")],
)
def test_a_stem_is_its_own_stem(nick, stem):
    assert nick_stem(nick) == stem == nick_stem(stem)


@pytest.mark.parametrize(("asker", "command"), [(FRANK, "!optout"), (OP, "!ignore frank"), (OP, "!ignore frank|x")])
def test_every_variant_is_hidden_and_not_learned_live_or_by_the_library(start, database, asker, command):
    chat = start(database)
    for nick in VARIANTS:
        teach(database, ["otters hold hands"], nick=nick)
    teach(database, ["badgers dig deep"], nick="frank_zappa")
    chat.say(asker, command)
    before = chat.stored()
    for nick in VARIANTS:
        chat.say(person(nick), f"said live by {nick}")
        assert Brain(database).learn("said to the library", nick=nick) == 0
    assert chat.stored() == before
    assert not spoken_from(chat, "otters") and spoken_from(chat, "badgers")


def test_an_import_leaves_out_the_variants_of_a_nick_that_opted_out(chat):
    opt_out_by_name(chat.database, "local", "frank")
    teach(chat.database, [Message(Speaker(nick), nick) for nick in (*VARIANTS, "franka")])
    assert chat.stored() == ["franka"]


@pytest.mark.parametrize("stranger", ["frank_", "frank|away", "frank2", "zed"])
def test_a_stranger_who_is_taken_for_somebody_cannot_opt_them_in(chat, stranger):
    chat.say(FRANK, "!optout")
    chat.link.stays["frank"] = 0
    stranger = person(stranger, host="frank")
    chat.bot.renamed(stranger, "frank")
    assert "not from you" in chat.ask(stranger, "!status")
    answer = chat.ask(stranger, "!optin")
    assert is_out(chat, "frank")
    assert ("You are opted in" in answer) == (not is_out(chat, stranger.nick)) == (stranger.nick in ("frank2", "zed"))


def test_a_change_of_nick_does_not_turn_a_guess_into_proof(chat):
    chat.say(CLAN_BOB, "!optout")
    chat.link.stays["abc|bob"] = 0
    chat.say(chat.rename(CLAN_ANN, "annie"), "!optin", "willing")
    assert is_out(chat, "ABC|bob") and chat.stored() == ["willing"]


def test_each_of_two_similar_nicks_lifts_only_its_own_opt_out(chat):
    for each in (CLAN_BOB, CLAN_ANN):
        chat.say(each, "!optout")
    assert "similar nick" in chat.ask(CLAN_ANN, "!optin")
    assert [each.nick for each in chat.services.directives.of(OptOut)] == ["abc|bob"]
    assert "You are opted in" in chat.ask(CLAN_BOB, "!optin")
    chat.say(CLAN_ANN, "willing")
    assert chat.stored() == ["willing"]


@pytest.mark.parametrize(("old", "new"), [("ABC|ann", "annie"), ("annie", "ABC|ann"), ("zed", "zzz")])
def test_an_opt_out_that_follows_a_change_of_nick_does_not_depend_on_anybody_elses(chat, old, new):
    chat.say(CLAN_BOB, "!optout")
    chat.bot.renamed(person("zed"), "ABC|bob")
    chat.say(person(old), "!optout")
    chat.rename(person(old), new)
    chat.say(CLAN_BOB, "!optin")
    assert is_out(chat, new)
    assert Alias("local", new.lower(), old.lower()) in chat.services.directives["local"]


def test_an_opt_out_of_ones_own_is_no_way_out_of_the_operators(chat):
    opt_out_by_name(chat.database, "local", "ann")
    chat.stored()
    away = chat.rename(ANN, "zzz")
    chat.say(away, "!optout")
    assert "operator" in chat.ask(chat.rename(away, "yyy"), "!optin")


def test_an_account_named_as_a_stem_unhides_nobody_elses_lines(start):
    chat = start(accounts=True)
    chat.say(CLAN_BOB, "otters hold hands", "!optout", "!optin")
    chat.say(CLAN_ANN, "!optout", "!optin")
    take_over(chat.database, "local", [["hidden", "abc|cy", "5"]])
    chat.stored()
    chat.say(person("abc", "abc"), "!optin")
    assert {each.nick for each in chat.services.directives.of(Hidden)} == {"abc|bob", "abc|ann", "abc|cy"}
    assert not spoken_from(chat, "otters")


def test_a_similar_nicks_opt_in_does_not_cancel_an_opt_out_in_playback(chat):
    chat.say(FRANK, "!optout", "!optin")
    chat.bot.played_back("#chat", Message(person("frank_"), "!optout", time=int(chat.now) - 60))
    assert is_out(chat, "frank_")


def test_a_similar_nick_erases_nothing(chat):
    chat.say(CLAN_BOB, "by bob")
    chat.say(person("abc"), "by abc")
    chat.say(CLAN_ANN, "by ann", *FORGET_ME)
    chat.now += 8 * DAY
    chat.expire()
    assert chat.stored() == ["by bob", "by abc"]


@pytest.mark.parametrize(
    "stored",
    [
        [Hidden("local", "frank|away", 100)],
        [OptOut("local", "frank|away_")],
        [OptOut("local", "zed|x"), Alias("local", "frank|away", "zed|x")],
    ],
)
def test_directives_that_were_stored_under_a_longer_stem_still_hide(start, database, stored):
    chat = start(database)
    teach(database, ["otters hold hands"], nick="Frank|away_")
    chat.buffer.change(add=stored)
    chat.stored()
    chat.say(person("frank", "frank"), "!optin")
    assert not spoken_from(start(database), "otters")


def test_status_tells_only_those_who_are_not_learned_from(start):
    chat = start(ignore=["troll"])
    chat.say(FRANK, "!optout")
    assert "Learning, but not from you" in chat.ask(FRANK, "!status")
    assert "Learning, but not from you" in chat.ask(person("troll"), "!status")
    assert "Learning. " in chat.ask(ANN, "!status")


def test_a_numbered_nick_at_the_same_address_is_matched_by_the_stem(chat):
    chat.say(person("frank|away", host="home"), "!optout")
    chat.say(person("frank2", host="home"), "not for learning")
    assert chat.stored() == []

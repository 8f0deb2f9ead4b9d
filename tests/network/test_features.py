import pytest

from tests.network.rigs import ALICE, Wire, seated


@pytest.mark.parametrize(
    ("features", "folded"),
    [
        ("", "É{a}|^"),
        ("CASEMAPPING=rfc1459", "É{a}|^"),
        ("CASEMAPPING=strict-rfc1459", "É{a}|~"),
        ("CASEMAPPING=ascii", "É[a]\\~"),
        ("CASEMAPPING=rfc8265", "é[a]\\~"),
        ("CASEMAPPING=ascii UTF8MAPPING=rfc8265", "é[a]\\~"),
        ("CASEMAPPING=ascii -CASEMAPPING", "É{a}|^"),
    ],
)
def test_names_fold_as_the_server_says(features, folded):
    assert seated(features=features).session.features.fold("É[A]\\~") == folded


def test_nicks_that_differ_only_under_ascii_are_two_people():
    wire = seated(features="CASEMAPPING=ascii", names="@al[ al{")
    assert wire.speaker(":al[!a@a").operator
    assert not wire.speaker(":al{!b@b").operator


def test_the_case_mapping_holds_still_while_in_a_channel():
    wire = seated(features="CASEMAPPING=ascii", names="al[")
    wire.feed(":irc.test 005 blether CASEMAPPING=rfc1459 :are supported", ":al[!a@a QUIT")
    assert list(wire.members()) == ["blether"]


def test_with_utf8mapping_a_channel_is_the_same_in_any_case():
    wire = Wire(["#Übung"])
    wire.welcome(features="CASEMAPPING=ascii UTF8MAPPING=rfc8265")
    wire.enter("@alice", channel="#übung")
    assert wire.speaker(target="#Übung").operator


def test_channel_types_are_the_servers():
    wire = Wire(["!chat"])
    wire.welcome(features="CHANTYPES=!")
    wire.enter(channel="!chat")
    wire.feed(f"{ALICE} PRIVMSG !chat :hello")
    assert [channel for channel, _ in wire.heard] == ["!chat"]


@pytest.mark.parametrize(
    ("features", "operators"),
    [
        ("", {"op"}),
        ("PREFIX=(qaohv)~&@%+", {"owner", "admin", "op"}),
        ("PREFIX=(ohv)%@+", {"half"}),
        ("PREFIX=", set()),
    ],
)
def test_operators_are_those_of_mode_o_and_above(features, operators):
    wire = seated(features=features, names="~owner &admin @op %half +voice plain")
    assert {nick for nick, member in wire.members().items() if member.operator} == operators


def test_bot_mode_is_set_before_joining_and_only_where_there_is_one():
    assert Wire().welcome(features="BOT=b") == ["MODE blether +b", "JOIN #chat"]
    assert Wire().welcome() == ["JOIN #chat"]


def test_a_server_with_no_motd_is_not_waited_for_long():
    wire = Wire()
    wire.feed(":irc.test 001 blether :Welcome")
    assert wire.wait(2) == [(1, "JOIN #chat")]

"""Capabilities and logging in, line by line. `test_servers_login` does the same on real servers."""

from base64 import b64decode

import pytest

from blether.network.retry import Lost, Refused
from tests.network.rigs import ALICE, Wire

PLAIN = {"password": "hunter2"}
NICKSERV = {"method": "nickserv", "password": "hunter2"}
TELLS = ":NickServ!s@services NOTICE blether :"


def authenticating(login=PLAIN):
    wire = Wire(login=login)
    assert wire.feed(":irc.test CAP * LS :sasl=PLAIN,EXTERNAL") == ["CAP REQ :sasl"]
    wire.feed(":irc.test CAP * ACK :sasl")
    return wire


def test_only_known_capabilities_are_asked_for_once_the_list_is_whole():
    wire = Wire()
    assert wire.sent == ["CAP LS 302"]
    assert wire.feed(":irc.test CAP * LS * :sasl=PLAIN batch echo-message") == []
    assert wire.feed(":irc.test CAP * LS :server-time sts=port=6697 ") == ["CAP REQ :batch server-time"]
    assert wire.feed(":irc.test CAP * ACK :batch server-time") == ["CAP END"]
    assert wire.feed(":irc.test CAP blether NEW :account-tag") == ["CAP REQ :account-tag"]
    assert wire.feed(":irc.test CAP blether ACK :account-tag") == []
    assert wire.session.login.capabilities == {"account-tag", "batch", "server-time"}


@pytest.mark.parametrize("answers", [["LS :"], ["LS :away-notify"], ["LS :batch", "NAK :batch"]])
def test_negotiation_ends_with_nothing_agreed(answers):
    wire = Wire()
    assert wire.feed(*(f":irc.test CAP * {answer}" for answer in answers))[-1] == "CAP END"
    assert wire.session.login.capabilities == set()


def test_a_server_that_knows_no_cap():
    wire = Wire()
    wire.feed(":irc.test 421 * CAP :Unknown command")
    assert wire.welcome() == ["JOIN #chat"]


def test_sasl_holds_registration_back_until_it_succeeds():
    wire = Wire(login=PLAIN)
    assert wire.feed(":irc.test CAP * LS :batch sasl") == ["CAP REQ :batch", "CAP REQ :sasl"]
    assert wire.feed(":irc.test CAP * NAK :batch", ":irc.test CAP * ACK :sasl") == ["AUTHENTICATE PLAIN"]
    assert wire.feed("AUTHENTICATE +") == ["AUTHENTICATE AGJsZXRoZXIAaHVudGVyMg=="]
    assert wire.feed(":irc.test 903 blether :SASL authentication successful") == ["CAP END"]


@pytest.mark.parametrize(("size", "chunks"), [(297, [396]), (300, [400, 1]), (301, [400, 4]), (600, [400, 400, 1])])
def test_a_payload_goes_in_chunks_of_400_and_a_full_last_one_is_followed_by_a_plus(size, chunks):
    password = "é" * (size // 2 - 2) + "x" * (size % 2)
    wire = authenticating({"account": "me", "password": password})
    sent = [line.removeprefix("AUTHENTICATE ") for line in wire.feed("AUTHENTICATE :+")]
    assert list(map(len, sent)) == chunks
    assert b64decode("".join(sent).removesuffix("+")).decode() == f"\0me\0{password}"


def test_external_sends_no_credentials():
    wire = authenticating({"method": "external"})
    assert wire.sent[-1] == "AUTHENTICATE EXTERNAL"
    assert wire.feed("AUTHENTICATE +") == ["AUTHENTICATE +"]


@pytest.mark.parametrize("code", [902, 904, 905, 906])
def test_a_refused_log_in_ends_the_connection(code):
    wire = authenticating()
    with pytest.raises(Refused, match=r"log-in as blether failed \(No\)"):
        wire.feed("AUTHENTICATE +", f":irc.test {code} blether :No")
    assert "CAP END" not in wire.sent


def test_a_mechanism_that_the_server_lacks_is_named():
    with pytest.raises(Refused, match="offers SASL EXTERNAL,SCRAM-SHA-256, and not PLAIN"):
        authenticating().feed(":irc.test 908 blether EXTERNAL,SCRAM-SHA-256 :are available")


@pytest.mark.parametrize("lines", [["CAP * LS :batch"], ["CAP * LS :sasl", "CAP * NAK :sasl"], ["001 blether :Hello"]])
def test_missing_sasl_ends_the_connection_but_is_no_refusal_as_services_may_be_back_soon(lines):
    wire = Wire(login=PLAIN)
    with pytest.raises(Lost, match="offers no SASL") as caught:
        wire.feed(*lines)
    assert not isinstance(caught.value, Refused)
    assert not wire.session.ready


def test_a_log_out_ends_the_connection():
    wire = authenticating()
    wire.feed("AUTHENTICATE +", ":irc.test 903 blether :Done")
    wire.welcome()
    with pytest.raises(Lost, match="logged the bot out"):
        wire.feed(":irc.test 901 blether blether!bot@home :You are now logged out")


@pytest.mark.parametrize(
    "confirmation",
    [
        ":irc.test 900 blether blether!bot@home blether :You are now logged in",
        TELLS + "You are now identified for \x02blether\x02.",
        TELLS + "Password accepted - you are now recognized.",
        TELLS + "You are successfully identified as blether.",
        TELLS + "You are sucessfully identified as blether.",
        TELLS + "You're now logged in as blether",
        TELLS + "You're already logged into an account",
    ],
)
def test_nothing_is_joined_heard_or_said_until_nickserv_confirms(confirmation):
    wire = Wire(login=NICKSERV)
    assert wire.welcome() == ["PRIVMSG NickServ :IDENTIFY hunter2"]
    assert wire.feed(f"{ALICE} NOTICE blether :You are now identified", f"{ALICE} PRIVMSG blether :hello") == []
    assert wire.feed(TELLS + "Your nickname is not registered. To register it, use: /msg NickServ REGISTER") == []
    assert wire.say("alice", "hello") == wire.heard == []
    assert wire.feed(confirmation) == ["JOIN #chat"]


@pytest.mark.parametrize(("network", "words"), [("Libera.Chat", "blether hunter2"), ("OFTC", "hunter2 blether")])
@pytest.mark.parametrize(("nick", "certificate"), [("blether_", None), ("blether", "bot.pem")])
def test_nickserv_is_told_the_account_in_the_order_that_it_takes(network, words, nick, certificate):
    wire = Wire(login=NICKSERV, certificate=certificate)
    assert wire.welcome(features=f"NETWORK={network}", nick=nick) == [f"PRIVMSG NickServ :IDENTIFY {words}"]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (TELLS + "Invalid password for \x02blether\x02.", "failed"),
        (TELLS + "\x02blether\x02 is not a registered nickname.", "failed"),
        (TELLS + "Nick blether isn't registered.", "failed"),
        (TELLS + "Authentication failed: Invalid account credentials", "failed"),
        (":irc.test 401 blether NickServ :No such nick", "NickServ is not there"),
        (TELLS + "Mot de passe incorrect.", "did not confirm the log-in within 120 s"),
    ],
)
def test_without_nickservs_confirmation_the_connection_ends(answer, why):
    wire = Wire(login=NICKSERV)
    wire.welcome()
    with pytest.raises(Lost, match=why):
        wire.feed(answer)
        wire.wait(120)
    assert "JOIN #chat" not in wire.sent


@pytest.mark.parametrize(
    ("line", "why"), [("464 * :Password incorrect", "password setting"), ("465 * :K-lined", "K-lined")]
)
def test_a_server_that_will_not_have_the_bot(line, why):
    with pytest.raises(Refused, match=why):
        Wire().feed(f":irc.test {line}")

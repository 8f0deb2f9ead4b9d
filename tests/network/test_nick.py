import pytest

from blether.network.retry import Refused
from tests.network.rigs import ALICE, ME, Wire, seated

IN_USE = ":irc.test 433 * blether :Nickname is already in use"


def displaced():
    wire = Wire(channels=())
    assert wire.feed(IN_USE) == ["NICK blether_"]
    wire.welcome(nick="blether_")
    return wire


def test_the_nick_is_the_one_that_the_server_gave():
    wire = displaced()
    wire.feed(IN_USE)
    assert wire.session.nick.current == "blether_"
    assert wire.speaker(":blether!other@elsewhere", "blether_").nick == "blether"


def test_the_wanted_nick_is_asked_for_at_least_once_a_minute_until_it_is_won():
    wire = displaced()
    assert wire.wait(200) == [(time, "NICK blether") for time in (2, 6, 14, 30, 62, 122, 182)]
    wire.feed(":blether_!bot@home NICK :blether")
    assert wire.session.nick.current == "blether"
    assert wire.wait(200) == []


@pytest.mark.parametrize("leaving", ["QUIT :Ping timeout", "NICK other"])
def test_it_is_asked_for_at_once_when_its_holder_is_seen_to_let_go(leaving):
    assert displaced().feed(f":Blether!old@home {leaving}") == ["NICK blether"]


def test_services_that_keep_renaming_the_bot_are_not_fought():
    wire = seated()
    claims = []
    for _ in range(1000):
        if wire.session.nick.current == "blether":
            wire.feed(f"{ME} NICK Guest1")
        wire.wait(1)
        if wire.sent[-1] == "NICK blether":
            claims.append(wire.now)
            wire.sent.append("")
            wire.feed(":Guest1!bot@home NICK blether")
    assert claims == [1, 60, 180, 420, 900]


@pytest.mark.parametrize("refusal", ["400 haver NICK", "FAIL NICK NICKNAME_RESERVED blether"])
def test_a_forbidden_nick_is_given_up_with_a_warning_and_still_calls_the_bot(refusal, caplog):
    wire = Wire()
    assert "NICK blether" in wire.welcome(nick="haver")
    wire.feed(":haver!bot@home JOIN #chat", f":irc.test {refusal} :Use your account's name")
    assert not any(line.startswith("NICK") for _, line in wire.wait(200))
    assert "cannot have the nick blether (Use your account's name); set nick to haver" in caplog.text
    wire.feed(*(f"{ALICE} PRIVMSG #chat :{text}" for text in ("Blether: hi", "@blether hi", "blethering on")))
    assert wire.texts == ["haver: hi", "@haver hi", "blethering on"]
    wire.session.nick.want("natter")
    assert wire.feed() == ["NICK natter"]


def test_a_line_to_the_holder_of_the_wanted_nick_does_not_call_the_bot():
    wire = displaced()
    wire.feed(IN_USE, f"{ALICE} PRIVMSG blether_ :blether: hi")
    assert wire.texts == ["blether: hi"]


def test_a_nick_that_the_server_shortened_is_accepted():
    wire = Wire(channels=(), nick="blethering")
    assert wire.welcome(features="NICKLEN=9", nick="bletherin") == wire.wait(100) == []


def test_other_nicks_are_short_and_are_not_tried_for_ever():
    wire = Wire(nick="a_very_long_nick")
    with pytest.raises(Refused, match="takes no nick like a_very_long_nick"):
        wire.feed(*[":irc.test 432 * x :Erroneous nickname"] * 9)
    assert [len(line.removeprefix("NICK ")) for line in wire.sent[2:]] == [9] * 7

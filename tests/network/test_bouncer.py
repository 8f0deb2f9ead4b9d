"""Behind ZNC, whose own connection to the network comes and goes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.network.rigs import ALICE, Wire, seated
from tests.network.test_servers import in_chat, speaker
from tests.support.servers import Znc

STATUS = ":*status!znc@znc.in PRIVMSG blether :"


@pytest.fixture
def znc(inspircd):
    with Znc(inspircd) as bouncer:
        yield bouncer


def is_marked_as_a_bot(user):
    user.send("WHO blether")
    return "B" in user.expect(r" 352 .* blether (\S+) :")[1]


def test_after_an_outage_ranks_are_read_anew_and_bot_mode_is_set_again(inspircd, znc, connect):
    alice = in_chat(inspircd)
    bot = connect(znc.port, password=znc.password).until_in()
    bot.until(lambda client: "alice" in client.members("#chat") and client.has_accounts)
    assert speaker(bot, alice).operator

    inspircd.stop()
    bot.until(lambda client: not client.connected)
    assert bot.call(lambda client: (list(client.joined), client.has_accounts)) == ([], True)
    znc.freeze()
    inspircd.start()
    with ThreadPoolExecutor() as pool:  # InspIRCd admits clients once a second
        bob, stranger = pool.map(inspircd.user, ["bob", "alice"])
    bob.join("#chat")
    stranger.join("#chat")
    znc.thaw()
    bot.until_in()
    assert not speaker(bot, stranger).operator
    bot.say("#chat", "back")
    assert stranger.hear("blether") == "back"
    assert is_marked_as_a_bot(stranger)


def test_another_message_from_the_bouncer_is_no_outage(inspircd, znc, connect):
    bot = connect(znc.port, password=znc.password).until_in()
    bot.heard.clear()
    bot.say("*status", "version")
    bot.until(lambda client: bot.heard and client.connected)


def test_a_second_welcome_drops_all_that_was_known():
    wire = seated(features="BOT=B", names="@alice")
    assert wire.welcome(features="BOT=B") == ["MODE blether +B", "JOIN #chat"]
    assert not wire.speaker(ALICE).operator


def test_nickserv_is_told_again_after_a_second_welcome():
    wire = Wire(login={"method": "nickserv", "password": "hunter2"})
    for _ in range(2):
        assert wire.welcome() == ["PRIVMSG NickServ :IDENTIFY hunter2"]
        assert wire.feed(":irc.test 900 blether blether!bot@home blether :Logged in") == ["JOIN #chat"]


@pytest.mark.parametrize("line", [STATUS + "Verbindung getrennt", ":irc.znc.in 001 blether :Welcome to ZNC"])
def test_an_outage_in_any_language_is_logged_once_and_waited_out(line, caplog):
    wire = seated()
    wire.feed(line, line)
    assert wire.wait(600) == []
    assert not wire.session.ready
    assert caplog.text.count("the bouncer is off the network") == 1
    assert wire.welcome() == ["JOIN #chat"]


def test_a_user_cannot_pose_as_the_bouncer():
    wire = seated()
    assert wire.feed(":_status!znc@znc.in PRIVMSG blether :Disconnected from IRC") == []
    assert wire.session.ready

import pytest

from tests.network.rigs import ALICE, ME, Wire, seated


def test_keyed_channels_come_first_as_keys_go_by_position():
    assert Wire({"#open": None, "#locked": "sesame"}).welcome() == ["JOIN #locked,#open sesame"]


@pytest.mark.parametrize(("features", "most"), [("", 20), ("TARGMAX=NAMES:1,JOIN:3", 3), ("TARGMAX=JOIN:,KICK:1", 20)])
def test_many_channels_are_joined_in_lines_that_fit(features, most):
    channels = [f"#{number}" for number in range(50)] + [f"#{'é' * 60}{number}" for number in range(9)]
    lines = Wire(channels).welcome(features=features)
    groups = [line.removeprefix("JOIN ").split(",") for line in lines]
    assert [name for group in groups for name in group] == channels
    assert max(map(len, groups)) == most
    assert max(len(line.encode()) for line in lines) <= 510


@pytest.mark.parametrize("channel", [{"0": None}, {"#a,0": None}, {"#a\r\nQUIT": None}, {"#a": "two words"}])
def test_a_name_or_key_that_would_do_something_else_is_refused(channel, caplog):
    assert Wire(channel).welcome() == []
    assert "cannot join" in caplog.text


@pytest.mark.parametrize(
    ("code", "advice"), [(471, "try again"), (473, "invite"), (475, "key"), (477, "set login"), (926, "try again")]
)
def test_a_failed_join_is_explained_and_retried_ever_more_slowly(code, advice, caplog):
    wire = Wire()
    wire.welcome()
    wire.feed(f":irc.test {code} blether #Chat :Not now")
    assert "cannot join #Chat (Not now)" in caplog.messages[-1]
    assert advice in caplog.messages[-1]
    assert wire.wait(1900) == [(time, "JOIN #chat") for time in (10, 30, 70, 150, 310, 630, 1230, 1830)]
    wire.enter()
    assert wire.wait(700) == []


@pytest.mark.parametrize(
    ("line", "why"),
    [(f"{ALICE} KICK #chat blether :go", "kicked from #chat by alice"), (f"{ME} PART #chat", "removed")],
)
def test_a_kick_holds_across_connections_and_reloads_until_an_admin_lifts_it(line, why, caplog):
    wire = seated()
    wire.feed(line)
    assert why in caplog.text
    assert wire.wait(700) == wire.say("#chat", "but") == []
    wire.joins.want({"#chat": None})
    wire.reconnect()
    assert wire.welcome() == []
    wire.joins.rejoin("#CHAT")
    assert wire.feed() == ["JOIN #chat"]


def test_a_ban_is_not_fought(caplog):
    wire = Wire()
    wire.welcome()
    wire.feed(":irc.test 474 blether #chat :Cannot join channel (+b)")
    assert wire.wait(700) == []
    assert "banned from #chat" in caplog.text


def test_a_channel_that_the_bot_is_forwarded_or_forced_into_is_left_unheard():
    wire = Wire()
    wire.welcome()
    sent = wire.feed(
        ":irc.test 470 blether #chat #spill :Forwarding", f"{ME} JOIN #spill", f"{ALICE} PRIVMSG #spill :hi"
    )
    assert sent == ["PART #spill"]
    assert wire.heard == []
    assert wire.wait(700) == []


def test_leaving_and_coming_straight_back_is_not_taken_for_a_kick():
    wire = seated()
    wire.joins.want({})
    wire.session.part_unwanted()
    wire.joins.want({"#chat": None})
    assert wire.feed() == ["PART #chat", "JOIN #chat"]
    wire.feed(f"{ME} PART #chat", f"{ME} JOIN #chat")
    assert wire.speaker().nick == "alice"


@pytest.mark.parametrize(
    ("refusal", "logged"),
    [
        ("404 blether #chat", "in #chat (No); ask its operators for voice"),
        ("415 blether #chat", "in #chat (No); only logged-in users may speak"),
        ("477 blether #chat", "in #chat (No); only logged-in users may speak"),
        ("486 blether alice", "to somebody in private (No); only logged-in users may speak"),
        ("716 blether alice", "to somebody in private (No)"),
    ],
)
def test_a_refused_message_is_logged_once(refusal, logged, caplog):
    seated().feed(*[f":irc.test {refusal} :No"] * 3)
    assert caplog.text.count(f"cannot speak {logged}") == 1

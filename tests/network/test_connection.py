"""The whole client against a scripted server, for what no real one can be made to do."""

import re
import time
from base64 import b64encode
from itertools import pairwise
from random import Random

import pytest

from blether.network.loopback import loopback_server
from blether.network.retry import Lost
from tests.network.rigs import ALICE, Live, seated, until
from tests.support.irc import User

SAYS = f"{ALICE} PRIVMSG #chat :"


def waits(caplog):
    return [float(wait) for wait in re.findall(r"Trying again in ([\d.]+) s", caplog.text)]


def test_registration_names_the_bot_and_its_owner(scripted, connect):
    connect(scripted.port, owner="alice", password="user/net:two words")
    server = scripted.accept()
    server.expect("^USER")
    assert server.seen == [
        "CAP LS 302",
        "PASS :user/net:two words",
        "NICK blether",
        "USER blether 0 * :blether (a bot run by alice)",
    ]


def test_a_sasl_payload_of_exactly_400_bytes(scripted, connect):
    bot = connect(scripted.port, login={"password": "x" * 291})
    server = scripted.accept()
    server.send("CAP * LS :sasl", "CAP * ACK :sasl", "AUTHENTICATE +")
    server.expect(r"^AUTHENTICATE \S{400}$")
    server.expect(r"^AUTHENTICATE \+$")
    server.send("903 blether :Done")
    server.expect("^CAP END$")
    server.send("001 blether :Welcome")
    bot.until(lambda client: client.connected)


def test_no_secret_or_terminal_escape_is_logged_even_if_the_server_echoes_it(scripted, connect, caplog):
    secrets = ["gate-pass", "hunter2", "sesame", b64encode(b"\0blether\0hunter2").decode()]
    connect(scripted.port, password="gate-pass", login={"password": "hunter2"}, channels={"#chat": "sesame"})
    server = scripted.accept()
    server.send("CAP * LS :sasl", "CAP * ACK :sasl", "AUTHENTICATE +", f"ERROR :\x1b[2J {' '.join(secrets)}")
    until(lambda: "closed the connection (?[2J *** *** *** ***)" in caplog.text)
    assert not any(secret in caplog.text for secret in secrets)


def test_lines_may_come_in_pieces_and_end_either_way(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    for byte in f"{SAYS}né\n\r\n{SAYS}two\r\n".encode():
        server.socket.sendall(bytes([byte]))
    bot.hear("two")
    assert bot.texts == ["né", "two"]


def test_a_line_with_no_end_is_not_kept_and_no_part_of_it_counts(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    server.send(SAYS + "x" * 5_000_000 + f" {SAYS}tail", f"@long={'x' * 8000} {SAYS}next")
    bot.hear("next")
    assert bot.texts == ["next"]


def test_a_burst_arrives_whole_and_in_order_while_other_tasks_get_their_turns(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    turns = [0]

    def take_turns(_=None):
        turns.append(len(bot.heard))
        if len(bot.heard) < 20_000:
            bot.loop.call_soon(take_turns)

    bot.call(take_turns)
    server.send("\r\n".join(f"{SAYS}{number}" for number in range(20_000)), "PING :done")
    server.expect("^PONG :done")
    assert bot.texts == [str(number) for number in range(20_000)]
    assert max(later - earlier for earlier, later in pairwise(turns)) < 250


def test_a_fault_in_a_handler_costs_one_line_and_is_logged_once_without_the_text(scripted, connect, caplog):
    bot = connect(scripted.port)
    bot.on_message = lambda _, message: bot.heard.append(int(message.text))
    server = scripted.admit()
    server.send(f"{SAYS}private\r\n{SAYS}private\r\n{SAYS}7\r\nPING")
    server.expect("^PONG")
    assert bot.heard == [7]
    assert caplog.text.count("ValueError") == 1
    assert "private" not in caplog.text


def test_a_fault_between_lines_costs_one_connection(scripted, connect, caplog):
    bot = connect(scripted.port)
    scripted.admit()
    bot.call(lambda client: setattr(client._session, "tick", None))
    scripted.admit()
    bot.until_in()
    assert "the connection was dropped because of a bug" in caplog.text


def test_what_came_just_before_a_hang_up_is_heard(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    server.expect("^WHO")
    server.send("\r\n".join(f"{SAYS}{number}" for number in range(1000)))
    server.close()
    bot.hear("999")
    assert len(bot.heard) == 1000


def test_stopping_says_quit_and_hears_what_was_under_way(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    server.send(f"{SAYS}last words")
    bot.stop()
    server.expect("^QUIT :")
    assert bot.texts == ["last words"]


def test_waits_double(scripted, connect, caplog):
    connect(scripted.port)
    for _ in range(5):
        scripted.accept().close()
    until(lambda: len(waits(caplog)) == 5)
    assert waits(caplog)[1:] == [0.1, 0.2, 0.4, 0.8]  # the rig's jitter leaves a twentieth


def test_a_refusal_is_waited_out_for_longer_and_with_jitter(scripted, connect, caplog):
    for seed in range(3):
        connect(scripted.port, rng=Random(seed))
        scripted.accept().send("464 * :Password incorrect")
    until(lambda: len(set(waits(caplog))) == 3)
    assert all(30 <= wait <= 60 for wait in waits(caplog))


def test_a_silent_server_is_pinged_and_then_given_up():
    wire = seated()
    assert wire.wait(119, silent=True) == [(60, "PING :alive")]
    wire.feed(":irc.test PONG irc.test :alive")
    assert wire.wait(119, silent=True) == [(179, "PING :alive")]
    with pytest.raises(Lost, match="silent for 120 s"):
        wire.wait(1, silent=True)


def test_a_nick_is_no_proof_between_connections_either(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    server.send("CAP blether ACK :account-tag")
    bot.until(lambda client: client.has_accounts)
    server.close()
    scripted.accept()
    assert bot.call(lambda client: (client.connected, client.has_accounts, client.members("#chat"))) == (
        False,
        True,
        {},
    )


def test_new_settings_reconnect_only_where_they_must(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    bot.call(lambda client: client.reconfigure(bot.settings.model_copy(update={"nick": "haver"})))
    server.expect("^NICK haver")
    bot.call(lambda client: client.reconfigure(bot.settings.model_copy(update={"encoding": "cp1251"})))
    server.expect("^QUIT")
    scripted.admit().send(SAYS.encode() + "привет".encode("cp1251"))
    bot.hear("привет")


def test_the_client_wakes_to_keep_its_pace(scripted, connect):
    bot = connect(scripted.port, send_interval=0.1)
    server = scripted.admit()
    began = time.monotonic()
    for text in "abcd":
        bot.say("#chat", text)
    assert [server.expect("^PRIVMSG #chat :(.*)")[1] for _ in range(4)] == list("abcd")
    assert time.monotonic() - began >= 0.3


def test_the_queue_can_be_counted_and_dropped(scripted, connect):
    bot = connect(scripted.port, send_interval=60)
    scripted.admit().expect("^WHO")
    for text, urgent in [("sent", False), ("waits", False), ("stays", True)]:
        bot.say("#chat", text, urgent=urgent)
    assert bot.call(lambda client: (client.queued, client.drop_queued("#chat"), client.queued)) == (2, None, 1)


def test_one_networks_trouble_leaves_another_on_the_same_loop_alone(scripted, ngircd, connect):
    bot = connect(ngircd.port).until_in()
    other = Live(scripted.port).client
    running = bot.call(lambda _: bot.loop.create_task(other.run()))
    scripted.admit().send(b"\xff" * 100_000, "ERROR :Gone")
    scripted.accept()  # and never answered
    ngircd.user("alice").say("blether", "still there?")
    bot.hear("still there?")
    bot.call(lambda _: running.cancel())
    until(running.cancelled)


def test_the_demo_server_carries_a_conversation(connect):
    with loopback_server() as port, User(port, "alice") as alice:
        bot = connect(port).until_in()
        assert alice.join("#chat") == {"alice", "blether"}
        alice.say("#chat", "héllo")
        assert bot.hear("héllo").speaker.nick == "alice"
        bot.say("#chat", "hello yourself")
        assert alice.hear("blether") == "hello yourself"
        bot.stop()
        alice.expect("^:blether!.* QUIT")


def test_a_paused_target_gets_only_urgent_lines_until_it_is_resumed(scripted, connect):
    bot = connect(scripted.port)
    server = scripted.admit()
    resume = bot.until_in().call(lambda client: client.pause_queued("#Chat"))
    bot.say("#chat", "erased", sources=(1, 2))
    bot.say("#chat", "kept", sources=(3,))
    bot.say("#chat", "urgent", urgent=True)
    assert server.expect("PRIVMSG #chat :(.*)")[1] == "urgent"
    bot.call(lambda client: (client.drop_queued("#chat", {2}), resume()))
    assert server.expect("PRIVMSG #chat :(.*)")[1] == "kept"

"""What goes out, and when."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blether.network.line import encode
from tests.network.rigs import ALICE, Wire, seated


def paced(**options):
    """At the default pace, with the chores of joining long paid for."""
    wire = seated(send_interval=2, channels=["#chat", "#other"], **options)
    wire.enter(channel="#other")
    wire.wait(20)
    return wire


def texts(sent):
    return [line.partition(" :")[2] for _, line in sent]


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    piece=st.text(st.sampled_from("a é語😀\r\n\0\x01\x10:\ud800"), min_size=1),
    action=st.booleans(),
    encoding=st.sampled_from(["utf-8", "latin-1", "shift_jis", "gb18030"]),
)
def test_any_text_makes_one_whole_line_that_fits_behind_the_longest_prefix(piece, action, encoding):
    [line] = seated(encoding=encoding).say("#chat", "x" + piece * 600, action=action)
    raw = encode(line, encoding)
    assert len(f":blether!{'u' * 12}@{'h' * 64} ") + len(raw) <= 512
    text = raw.decode(encoding).removesuffix("\r\n")
    assert set(text).isdisjoint("\r\n\0")
    assert text.count("\x01") == 2 * action


def test_text_of_just_the_room_is_sent_whole():
    wire = seated()
    text = "x" * wire.session.max_text_bytes("#chat", True)
    assert len(text) > 390
    assert wire.say("#chat", text, action=True) == [f"PRIVMSG #chat :\x01ACTION {text}\x01"]


@pytest.mark.parametrize("target", ["", "#elsewhere", "alice,bob", "alice :x", ":alice", "alice\r\nQUIT", "a" * 600])
def test_only_one_nick_or_one_of_the_bots_channels_is_addressed(target):
    assert seated().say(target, "hello") == []


def test_speech_goes_one_line_an_interval():
    wire = paced()
    assert [wire.say("#chat", text) for text in "abc"] == [["PRIVMSG #chat :a"], [], []]
    assert wire.wait(10) == [(22, "PRIVMSG #chat :b"), (24, "PRIVMSG #chat :c")]


def test_a_flood_leaves_only_the_newest_answers_and_never_delays_a_pong():
    wire = paced()
    for number in range(200):
        wire.say("#chat", str(number))
    assert wire.feed("PING :now") == ["PONG :now"]
    assert texts(wire.wait(60)) == ["196", "197", "198", "199"]


@pytest.mark.parametrize("urgent", [False, True])
def test_a_flood_in_one_channel_does_not_crowd_another_out(urgent):
    wire = paced()
    wire.say("#chat", "first")
    wire.say("#other", "mine", urgent=urgent)
    for number in range(200):
        wire.say("#chat", str(number), urgent=urgent)
    assert len(wire.session.outbox) == (15 if urgent else 4)
    assert "mine" in texts(wire.wait(4))


def test_channels_that_call_at_once_are_all_answered():
    names = [f"#room{number}" for number in range(7)]
    wire = seated(send_interval=2, channels=["#chat", *names])
    for name in names:
        wire.enter(channel=name)
    wire.wait(60)
    first = [line for name in names for line in wire.say(name, name)]
    assert len(first) + sum(text in names for text in texts(wire.wait(16))) == len(names)


def test_urgent_lines_go_first_and_stay_while_ordinary_ones_go_stale():
    wire = paced()
    for text in "abcde":
        wire.say("#chat", text)
    for number in range(12):
        wire.say("alice", str(number), urgent=True)
    assert " ".join(texts(wire.wait(60))) == "0 1 2 b 3 4 5 c 6 7 8 9 10 11"


def test_forgetting_drops_ordinary_lines_alone():
    wire = paced()
    for text, urgent in [("sent", False), ("forgotten", False), ("done", True), ("done", True)]:
        wire.say("#chat", text, urgent=urgent)
    wire.session.outbox.drop_ordinary("#chat")
    assert texts(wire.wait(10)) == ["done"]


@pytest.mark.parametrize(
    ("target", "event"), [("Alice", "NICK other"), ("alice", "QUIT"), ("#chat", "KICK #chat blether")]
)
def test_lines_for_a_nick_that_was_given_up_or_a_channel_that_was_lost_are_dropped(target, event):
    wire = paced()
    wire.say("#other", "first")
    wire.say(target, "private", urgent=True)
    wire.feed(f"{ALICE} {event}")
    assert wire.wait(10) == []


def test_commands_burst_briefly_then_share_the_pace_with_speech():
    wire = Wire([f"#{number}" for number in range(8)], send_interval=2)
    assert len(wire.welcome(features="TARGMAX=JOIN:1")) == 4
    wire.say("alice", "one")
    wire.say("alice", "two")
    sent = wire.wait(8)
    assert [line.split()[0] for _, line in sent] == ["PRIVMSG", "JOIN", "PRIVMSG", "JOIN"]
    assert {later - earlier for (earlier, _), (later, _) in pairwise(sent)} == {2}


def test_delayed_lines_go_in_their_turns_and_none_is_lost():
    wire = paced()
    sent = [line for number in range(8) for line in wire.say("#chat", str(number), delay=number)]
    assert sent == ["PRIVMSG #chat :0"]
    assert texts(wire.wait(20)) == list("1234567")


def test_a_delayed_line_waits_and_can_be_dropped_meanwhile():
    wire = paced()
    start = wire.now
    wire.say("#chat", "forgotten", delay=3)
    wire.say("#other", "kept", delay=5)
    wire.session.outbox.drop_ordinary("#chat")
    assert wire.wait(10) == [(start + 5, "PRIVMSG #other :kept")]


def test_an_answer_that_is_given_up_is_logged_without_its_text(caplog):
    caplog.set_level("DEBUG", "blether.network")
    wire = paced()
    for number in range(8):
        wire.say("#chat", f"zanzibar {number}")
    wire.session.outbox.drop_ordinary("#chat")
    wire.say("#elsewhere", "zanzibar")
    assert all(reason in caplog.text for reason in ("too many were waiting", "erased or blocked", "is not there"))
    assert "zanzibar" not in caplog.text

"""What a server or bouncer plays back is not heard, and what is said now is."""

import pytest

from tests.network.rigs import ALICE, IRCV3, ME, Wire, seated, stamp

OLD, NEW = f"{ALICE} PRIVMSG #chat :old", f"{ALICE} PRIVMSG #chat :new"
ZNC = ":***!znc@znc.in PRIVMSG #chat"


@pytest.mark.parametrize("kind", ["chathistory", "znc.in/playback"])
def test_a_history_batch_at_any_time(kind):
    wire = seated(IRCV3)
    wire.wait(100)
    wire.feed(f":irc.test BATCH +1 {kind} #chat", f"@batch=1 {OLD}", NEW, f"@batch=1 {OLD}", ":irc.test BATCH :-1")
    assert wire.texts == ["new"]
    assert wire.context.dropped == {"history": 2}


def test_a_batch_within_history_is_history_and_another_is_not():
    wire = seated(IRCV3)
    wire.feed("BATCH +1 chathistory #chat", "@batch=1 BATCH +2 draft/multiline #chat", f"@batch=2 {OLD}")
    wire.feed("@batch=1 BATCH -2", "BATCH -1", "BATCH +1 netjoin a b", f"@batch=1 {NEW}")
    assert wire.texts == ["new"]


def test_events_played_back_change_nothing():
    wire = seated(IRCV3)
    events = ["MODE #chat +o alice", "KICK #chat blether", "INVITE blether #old"]
    wire.feed("BATCH +1 chathistory #chat", *(f"@batch=1 {ALICE} {event}" for event in events), "BATCH -1")
    assert not wire.speaker().operator
    assert wire.invites == []


@pytest.mark.parametrize("skew", [0, -7200, 7200])
@pytest.mark.parametrize("join_is_stamped", [True, False])
def test_a_stamp_from_before_the_join_by_the_servers_own_clock(skew, join_is_stamped):
    wire = Wire()
    wire.welcome("server-time")
    wire.feed(
        f"@{stamp(skew)} :irc.test NOTICE blether :hello", f"@{stamp(skew) if join_is_stamped else ''} {ME} JOIN #chat"
    )
    wire.feed(f"@{stamp(skew - 5)} {OLD}", f"@{stamp(skew)} {NEW}")
    assert wire.texts == ["new"]


def test_private_lines_and_lines_ahead_of_the_join_are_judged_by_the_welcome():
    wire = Wire()
    wire.welcome("server-time")
    wire.feed(f"@{stamp(-60)} {OLD}", f"@{stamp(-60)} {ALICE} PRIVMSG blether :old")
    wire.feed(f"@{stamp(0)} {ALICE} PRIVMSG blether :new")
    assert wire.texts == ["new"]


def test_a_bouncers_welcome_may_itself_be_old():
    wire = Wire()
    wire.feed(f"@{stamp(0)} :irc.znc.in CAP blether ACK :server-time", f"@{stamp(-900)} :irc.test 001 blether :Welcome")
    wire.feed(f"@{stamp(-1)} {ALICE} PRIVMSG blether :old", f"{ME} JOIN #chat", f"@{stamp(-1)} {OLD}")
    wire.feed(f"@{stamp(0)} {NEW}")
    assert wire.texts == ["new"]


def test_a_clock_that_is_set_back_later_does_not_deafen_the_bot():
    wire = seated("server-time")
    wire.wait(61)
    wire.feed(f"@{stamp(-86400)} {NEW}")
    assert wire.texts == ["new"]


@pytest.mark.parametrize("time", ["", "yesterday", "0001-01-01T00:00:00", "2027-13-01T00:00:00Z"])
def test_a_bad_stamp_is_no_stamp(time):
    wire = seated("server-time")
    wire.feed(f"@time={time} {NEW}")
    assert wire.texts == ["new"]


def test_announced_playback_lasts_until_the_answer_to_a_ping():
    wire = seated()
    assert wire.feed(":irc.test NOTICE #chat :Replaying up to 10 lines of pre-join history", OLD) == ["PING :history"]
    wire.feed(":irc.test PONG irc.test :alive", OLD, ":irc.test PONG irc.test :history", NEW)
    assert wire.texts == ["new"]


def test_a_user_cannot_announce_playback():
    wire = seated()
    wire.feed(f"{ALICE} NOTICE #chat :Replaying history", f"{ALICE} PRIVMSG #chat :Buffer Playback...", NEW)
    assert wire.texts == ["Buffer Playback...", "new"]


def test_zncs_markers():
    wire = seated()
    wire.feed(f"{ZNC} :Buffer Playback...", OLD, f"{ZNC} :Playback Complete.", NEW)
    assert wire.texts == ["new"]


def test_playback_that_is_never_closed_ends_anyway():
    wire = seated()
    wire.feed(f"{ZNC} :Buffer Playback...", OLD)
    wire.wait(10)
    wire.feed(NEW)
    assert wire.texts == ["new"]

"""Twitch's chat, line by line."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blether.logs.documents import twitch as downloader
from blether.message import Deletion, Message, Speaker
from blether.network.line import encode
from blether.network.retry import Lost, Refused
from blether.network.twitch.dialect import TwitchDialect
from tests.network.rigs import EPOCH, Wire
from tests.support.twitch import chat, event, source, user_id

WELCOME = ":tmi.twitch.tv 001 blether :Welcome, GLHF!"


def connected(channels=("#chat", "#other")):
    return Wire(channels, TwitchDialect, host="127.0.0.1", twitch={"token": "x", "auth_url": "http://127.0.0.1:9"})


@pytest.fixture
def wire():
    wire = connected()
    wire.feed(WELCOME)
    wire.feed(f"{source('blether')} JOIN #chat", f"{source('blether')} JOIN #other")
    return wire


def heard(wire, line):
    wire.heard.clear()
    wire.feed(line)
    return wire.heard[0][1] if wire.heard else None


def timed_out(seconds):
    return event("NOTICE", f"You are timed out for {seconds} more seconds.", msg_id="msg_timedout")


def most_within(seconds, times):
    return max(sum(start <= time <= start + seconds for time in times) for start in times)


@pytest.mark.parametrize(
    ("nick", "tags", "operator", "bot"),
    [
        ("pellam", {"badges": "vip/1,subscriber/12"}, False, False),
        ("pellam", {"mod": 1}, True, False),
        ("pellam", {"badges": "broadcaster/1"}, True, False),
        ("pellam", {"badges": "lead_moderator/1"}, True, False),
        ("pellam", {"badges": "bot-badge/1"}, False, True),
        ("nightbot", {"mod": 1}, True, True),
    ],
)
def test_the_user_id_is_the_account_and_badges_give_rank(wire, nick, tags, operator, bot):
    speaker = Speaker(nick, user_id(nick), source(nick)[1:], bot, operator)
    assert heard(wire, chat(nick, "hello", **tags)).speaker == wire.session.channels["#chat"][nick] == speaker


@pytest.mark.parametrize(
    "text", ["!forgetme confirm \u034f", "!forgetme confirm \U000e0000", "!forgetme  confirm \u2800"]
)
def test_what_clients_add_to_repeat_a_line_is_taken_off(wire, text):
    assert heard(wire, chat("pellam", text)).text == "!forgetme confirm"


@pytest.mark.parametrize(
    "line",
    [
        chat("pellam", "Cheer100 well played", bits=100),
        chat("pellam", "[Any title at all]", gifs="0-17|abc|https://gifs.example/abc.gif"),
        chat("pellam", "said elsewhere", source_room_id=777, mod=1),
        chat("pellam", "not one of ours", "#elsewhere"),
        chat("pellam", " \u034f"),
        chat("blether", "from another connection of the bot's"),
        event("USERNOTICE", "twelve months already", msg_id="resub", login="pellam"),
        f"{source('pellam')} WHISPER blether :psst",
    ],
)
def test_what_is_not_chat_in_this_room_is_not_heard(wire, line):
    assert heard(wire, line) is None


@pytest.mark.parametrize(
    ("nick", "text", "bits", "speech"),
    [
        ("pellam", "well  played \u034f", 0, "well played"),
        ("pellam", "cheers for the GIF [not this one]", 0, "cheers for the GIF [not this one]"),
        ("pellam", "Corgo100 well played", 100, None),
        ("pellam", "well played cheer50", 0, None),
        ("pellam", "[Happy Dance GIF by Somebody]", 0, None),
        ("pellam", "@orrin [Wow GIF] \U000e0000", 0, None),
        ("pellam", "Combo started! You have 27s left to join. ", 0, None),
        ("pellam", "Orrin's community sent 12! ", 0, None),
        ("kofistreambot", "thanks for the coffee", 0, None),
    ],
)
def test_live_chat_and_an_import_agree_on_what_is_speech(wire, nick, text, bits, speech):
    live = heard(wire, chat(nick, text, **({"bits": bits} if bits else {})))
    imported = downloader.message({"commenter": {"name": nick}, "message": {"body": text, "bits_spent": bits}})
    for found in (live, imported):
        assert (found.text if isinstance(found, Message) and not found.speaker.bot else None) == speech


def test_a_line_of_this_room_in_a_shared_chat_is_heard_once(wire):
    line = chat("pellam", "\x01ACTION waves \u034f\x01", source_room_id=501)
    wire.feed(line, line)
    assert [(message.text, message.action) for _, message in wire.heard] == [("waves", True)]


@pytest.mark.parametrize(("login", "name"), [("blether", "Blether"), ("orrin", "オリン")])
def test_a_threaded_reply_names_its_parent_and_loses_the_mention(wire, login, name):
    parent = {"reply_parent_msg_id": "aa", "reply_parent_user_login": login, "reply_parent_display_name": name}
    message = heard(wire, chat("pellam", f"@{name} is that so", id="bb", **parent))
    assert (message.text, message.id, message.reply_to, message.addressee) == ("is that so", "bb", "aa", login)


def test_deletions_time_outs_and_a_cleared_chat_are_passed_on(wire):
    pellam = heard(wire, chat("pellam", "rude", id="aa")).speaker
    wire.feed(
        event("CLEARMSG", "rude \u034f", login="pellam", target_msg_id="aa"),
        event("CLEARCHAT", "pellam", target_user_id=7, ban_duration=60),
        event("CLEARCHAT"),
    )
    assert wire.deletions == [
        ("#chat", Deletion(pellam, EPOCH - 86400, id="aa", text="rude")),
        ("#chat", Deletion(Speaker("pellam", "7"), since=EPOCH - 900)),
        ("#chat", Deletion(None, since=EPOCH - 900)),
    ]


def test_a_line_that_comes_after_its_deletion_is_not_heard(wire):
    wire.feed(event("CLEARMSG", "rude", login="pellam", target_msg_id="aa"))
    assert heard(wire, chat("pellam", "rude", id="aa")) is None


@pytest.mark.parametrize(
    "deletion", [event("CLEARMSG", "rude", login="pellam", target_msg_id="aa"), event("CLEARCHAT", "pellam")]
)
def test_a_deleted_line_gets_no_answer_unless_that_is_urgent(wire, deletion):
    wire.feed(chat("pellam", "rude", id="aa"), chat("orrin", "kind", id="bb"))
    wire.say("#chat", "first")
    wire.say("#chat", "queued", reply_to="aa")
    wire.say("#chat", "orrin: thanks", reply_to="bb")
    wire.feed(deletion)
    wire.say("#chat", "late", reply_to="aa")
    wire.say("#chat", "pellam: opted out", reply_to="aa", urgent=True)
    assert [line for _, line in wire.wait(10)] == [
        "PRIVMSG #chat :pellam: opted out",
        "@reply-parent-msg-id=bb PRIVMSG #chat :thanks",
    ]


@pytest.mark.parametrize(("badges", "second"), [("", "Done. (2)"), ("vip/1", "Done."), ("moderator/1", "Done.")])
def test_everybody_gets_an_answer_even_if_it_is_the_same(wire, badges, second):
    wire.feed(event("USERSTATE", badges=badges))
    for nick in ("pellam", "orrin", "quill"):
        wire.feed(chat(nick, "!optout", id=nick))
        wire.say("#chat", "Done.", reply_to=nick, urgent=True)
    wire.wait(5)
    assert wire.sent[-3:] == [
        "@reply-parent-msg-id=pellam PRIVMSG #chat :Done.",
        f"@reply-parent-msg-id=orrin PRIVMSG #chat :{second}",
        "@reply-parent-msg-id=quill PRIVMSG #chat :Done.",
    ]


def test_an_unasked_line_is_not_repeated_within_thirty_seconds(wire, caplog):
    assert wire.say("#chat", "same") == ["PRIVMSG #chat :same"]
    wire.wait(29)
    assert wire.say("#chat", "same") == []
    assert "the rule against duplicates" in caplog.text
    wire.wait(3)
    assert wire.say("#chat", "same") == ["PRIVMSG #chat :same"]


def test_the_longest_line_keeps_its_thread_and_its_end(wire):
    wire = connected([channel := "#" + "c" * 25])
    wire.feed(WELCOME, chat("pellam", "hi", channel, id="a" * 40))
    for end in ("語\x01", " (2)\x01"):
        [line] = wire.say(channel, "x" + "語" * 500, action=True, reply_to="a" * 40)
        assert line.startswith("@reply-parent-msg-id=a")
        assert encode(line, "utf-8").decode().endswith(f"{end}\r\n")
        wire.wait(2)


def test_nothing_is_sent_in_private_or_with_a_strange_id(wire):
    wire.feed(chat("pellam", "hi", id=r"a\sPART"))
    assert wire.say("pellam", "psst") == []
    assert wire.say("#chat", "hello", reply_to="a PART") == ["PRIVMSG #chat :hello"]


def test_lines_keep_within_the_limit_at_any_send_interval_and_across_connections(wire):
    times = []
    for step in range(1200):
        wire.now = step / 10
        if step % 7 == 0:
            wire.reconnect()
            wire.feed(WELCOME)
        sent = wire.feed() + wire.say("#chat", f"a {step}") + wire.say("#other", f"b {step}", urgent=True)
        times += [wire.now for line in sent if line.startswith("PRIVMSG")]
    assert 15 <= most_within(30, times) <= 18
    assert min(later - earlier for earlier, later in pairwise(times)) > 1.1


def test_joins_keep_within_the_limit_and_one_with_no_answer_is_explained(caplog):
    wire = connected([f"#Room{number}" for number in range(60)])
    sent = [(0, line) for line in wire.feed(WELCOME)]
    wire.reconnect()
    sent += [(0, line) for line in wire.feed(WELCOME)] + wire.wait(200)
    assert {line for _, line in sent} == {f"JOIN #room{number}" for number in range(60)}
    assert most_within(10, [time for time, _ in sent]) == 15
    assert "did not answer the request to join #room0" in caplog.text


@pytest.mark.parametrize(("badges", "wait"), [("", 11), ("vip/1", 2), ("moderator/1", 2)])
def test_slow_mode_holds_back_one_channel(wire, badges, wait):
    wire.feed(event("ROOMSTATE", slow=10, emote_only=0), event("ROOMSTATE", r9k=1), event("USERSTATE", badges=badges))
    wire.say("#chat", "one")
    wire.say("#chat", "two", urgent=True)
    wire.say("#other", "three")
    sent = {line: time for time, line in wire.wait(20)}
    assert sent["PRIVMSG #chat :two"] == wait
    assert sent["PRIVMSG #other :three"] <= 4


@pytest.mark.parametrize(("mode", "exempt"), [("emote_only", "broadcaster/1"), ("subs_only", "subscriber/0")])
def test_the_bot_is_silent_in_a_mode_that_shuts_it_out(wire, mode, exempt, caplog):
    def speaks(*lines):
        wire.wait(40)
        wire.feed(*lines)
        return bool(wire.say("#chat", "hello"))

    assert not speaks(event("ROOMSTATE", **{mode: 1}))
    assert "-only mode" in caplog.text
    assert speaks(event("USERSTATE", badges=exempt))
    assert speaks(event("USERSTATE", badges=""), event("ROOMSTATE", **{mode: 0}))


@pytest.mark.parametrize(
    ("line", "wait"),
    [
        (event("CLEARCHAT", "blether", ban_duration=20), 21),
        (event("CLEARCHAT", "blether", ban_duration=86400), 31),
        (timed_out(10), 11),
        (event("NOTICE", "In other words", msg_id="msg_timedout"), 31),
        (event("NOTICE", "Too fast", msg_id="msg_ratelimit"), 30),
    ],
)
def test_a_time_out_or_a_rate_limit_holds_lines_for_half_a_minute_at_most(wire, line, wait):
    wire.feed(line)
    wire.say("#chat", "hello", urgent=True)
    assert wire.wait(100) == [(wait, "PRIVMSG #chat :hello")]
    assert wire.deletions == []


@pytest.mark.parametrize("urgent", [True, False])
def test_an_urgent_line_that_a_time_out_stops_is_tried_again(wire, urgent):
    wire.say("#chat", "Done.", urgent=urgent)
    for seconds_left, again_at in [(36, 31), (5, 37)]:
        wire.feed(timed_out(seconds_left))
        assert wire.wait(31 if seconds_left > 30 else 100) == [(again_at, "PRIVMSG #chat :Done.")] * urgent


def test_being_made_a_moderator_ends_a_time_out(wire):
    wire.feed(event("CLEARCHAT", "blether", ban_duration=600), event("USERSTATE"))
    assert wire.say("#chat", "hello") == []
    assert wire.feed(event("USERSTATE", mod=1)) == ["PRIVMSG #chat :hello"]


@pytest.mark.parametrize("cause", ["msg_followersonly", "msg_rejected", "msg_verified_email", "msg_r9k"])
def test_a_refusal_is_logged_by_its_cause(wire, cause, caplog):
    wire.feed(event("NOTICE", "No.", msg_id=cause))
    assert f"Twitch refused a line in #chat: {cause} (No.)" in caplog.text


@pytest.mark.parametrize("line", [event("NOTICE", "No.", msg_id="msg_banned"), f"{source('blether')} PART #chat"])
def test_a_ban_is_not_fought(wire, line):
    wire.feed(line)
    assert wire.wait(700) == wire.say("#chat", "but") == []
    assert list(wire.session.channels) == ["#other"]


def test_reconnect_is_followed_once_the_queue_is_sent(wire):
    wire.say("#chat", "one")
    wire.say("#chat", "two")
    wire.feed(":tmi.twitch.tv RECONNECT")
    with pytest.raises(Lost, match="asked the bot to reconnect"):
        wire.wait(3)
    assert wire.sent[-1] == "PRIVMSG #chat :two"


def test_a_bad_token_is_named():
    with pytest.raises(Refused, match=r"did not accept the token \(Login authentication failed\)"):
        connected().feed(":tmi.twitch.tv NOTICE * :Login authentication failed")


TAGS = "id slow ban-duration badges login target-msg-id msg-id reply-parent-user-login source-room-id user-id"
hostile = st.builds(
    "@{} {} {} {}".format,
    st.lists(
        st.builds("{}{}".format, st.sampled_from(TAGS.split()), st.sampled_from(["", "=", "=²", "=-1", "=1"]))
    ).map(";".join),
    st.sampled_from([source("pellam"), source("blether"), ":tmi.twitch.tv", ":"]),
    st.sampled_from(["PRIVMSG", "CLEARMSG", "CLEARCHAT", "ROOMSTATE", "USERSTATE", "NOTICE", "JOIN", "PART"]),
    st.sampled_from(["", "#chat", "#chat :", "#chat :\x01", "#chat pellam", "* :x", "#CHAT :@ x"]),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.lists(hostile, max_size=20))
def test_a_session_outlasts_malformed_lines(lines):
    wire = connected()
    wire.feed(WELCOME, *lines)
    assert "PONG :still" in wire.feed("PING :still")


def test_what_keeps_the_bot_from_speaking_is_known(wire):
    assert wire.session.hindrance("#chat", wire.now) is None
    wire.feed(event("ROOMSTATE", emote_only=1))
    assert "emote-only" in wire.session.hindrance("#chat", wire.now)
    wire.feed(event("CLEARCHAT", "blether", ban_duration=60))
    assert "timed me out" in wire.session.hindrance("#chat", wire.now)

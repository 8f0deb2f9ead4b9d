"""Which lines reach the chat layer, and as what."""

import pytest

from blether.message import Message, Speaker
from blether.network.line import parse
from tests.network.rigs import ALICE, EPOCH, ME, Wire, seated

SAYS = f"{ALICE} PRIVMSG #chat :".encode()


def test_a_channel_line_and_a_private_line():
    wire = seated()
    wire.feed(f"{ALICE} PRIVMSG #CHAT :hello  :there ", f"{ALICE} PRIVMSG BLETHER psst")
    alice = Speaker("alice", mask="alice!a@alice.example")
    assert wire.heard == [
        ("#chat", Message(alice, "hello  :there ", time=EPOCH)),
        (None, Message(alice, "psst", time=EPOCH)),
    ]


@pytest.mark.parametrize("text", [b"\x01ACTION waves\x01", b"\x01ACTION waves", b"\x01action waves\x01"])
def test_an_action_is_heard_once_even_unterminated(text):
    wire = seated()
    wire.feed(SAYS + text)
    assert [(message.text, message.action) for _, message in wire.heard] == [("waves", True)]


@pytest.mark.parametrize(
    "line",
    [
        f"{ALICE} NOTICE #chat :hello",
        f"{ALICE} NOTICE blether :hello",
        f"{ALICE} PRIVMSG blether :\x01VERSION\x01",
        f"{ALICE} PRIVMSG #chat :\x01PING 1\x01",
        f"{ALICE} PRIVMSG #chat :\x01ACTION\x01",
        f"{ALICE} PRIVMSG #chat :\x02\x0304",
        f"{ALICE} PRIVMSG #chat :",
        f"{ALICE} PRIVMSG #chat",
        f"{ALICE} PRIVMSG",
        f"{ALICE} QUIT",
        f"{ALICE} PRIVMSG #elsewhere :hello",
        f"{ALICE} PRIVMSG @#chat :for operators",
        f"{ALICE} PRIVMSG +#chat :for the voiced",
        f"{ALICE} PRIVMSG $*.test :for everyone",
        f"{ME} PRIVMSG #chat :an echo",
        ":irc.test PRIVMSG blether :from the server",
        "PRIVMSG #chat :from nobody",
    ],
)
def test_what_is_not_speech_to_the_bot_is_neither_heard_nor_answered(line):
    wire = seated(features="STATUSMSG=@+ CHANTYPES=#+")
    assert wire.feed(line) == []
    assert wire.heard == []


def test_a_nick_may_hold_a_dot():
    assert seated().speaker(":j.doe/relay!r@bridge").nick == "j.doe/relay"


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"\x02bold\x02 \x0304,12red\x0f", "bold red"),
        (b"one\x10rQUIT", "onerQUIT"),
        (b"one\rtwo\0", "onetwo"),
        ("naïve 日本語".encode(), "naïve 日本語"),
        ("naïve 日本語".encode()[:-1], "naïve 日本"),
        (b"x" * 450 + "é".encode()[:1], "x" * 450),
        (b"x" * 450 + "語".encode()[:2] + b"[CUT]", "x" * 450),
    ],
)
def test_text_comes_clean_and_a_cut_character_spoils_nothing_else(raw, text):
    wire = seated()
    wire.feed(SAYS + raw)
    assert wire.texts == [text]


def test_bytes_of_another_encoding_are_marked_and_not_guessed_at():
    wire = seated()
    wire.feed(SAYS + b"caf\xe9", SAYS + b"caf\xe9 au lait", b":irc.test 332 blether #chat :th\xe8me", SAYS + b"tea")
    assert wire.texts == ["caf\ufffd", "caf\ufffd au lait", "tea"]


def test_a_sender_whose_nick_is_undecodable_is_not_heard():
    wire = seated()
    wire.feed(b":ren\xe9!r@r PRIVMSG #chat :hello")
    assert (wire.heard, wire.context.dropped) == ([], {"undecodable": 1})


def test_a_no_break_space_belongs_to_a_channel_name():
    wire = Wire(["#a\xa0b"])
    assert wire.welcome() == ["JOIN #a\xa0b"]
    wire.enter(channel="#a\xa0b")
    wire.feed(f"{ALICE} PRIVMSG #a\xa0b :hello")
    assert [channel for channel, _ in wire.heard] == ["#a\xa0b"]


def test_tags_are_unescaped_and_utf_8_on_any_network():
    line = parse("@bot;account=zoë;x=a\\sb\\: :n!u@h  PRIVMSG  #c :".encode() + b"\xe9", "latin-1")
    assert line.tags == {"bot": None, "account": "zoë", "x": "a b;"}
    assert (line.nick, line.command, line.params) == ("n", "privmsg", ["#c", "é"])


@pytest.mark.parametrize(
    ("ping", "pong"), [("PING", "PONG :"), ("PING abc", "PONG :abc"), (":irc.test PING :a b", "PONG :a b")]
)
def test_any_ping_is_answered_even_before_the_welcome(ping, pong):
    assert Wire().feed(ping) == [pong]


def test_an_invitation_is_passed_on_and_not_followed():
    wire = seated("account-tag")
    assert wire.feed(f"@account=al {ALICE} INVITE blether :#other", f"{ALICE} INVITE bob #chat") == []
    assert wire.invites == [("#other", Speaker("alice", "al", "alice!a@alice.example"))]


@pytest.mark.parametrize("tag", ["+reply", "+draft/reply"])
def test_a_line_has_its_id_and_that_of_the_line_that_it_answers(tag):
    wire = seated()
    wire.feed(f"@msgid=mine {ME} PRIVMSG #chat :an echo", f"@msgid=one {ALICE} PRIVMSG #chat :hello")
    wire.feed(f"@msgid=two;{tag}=one {ALICE} PRIVMSG #chat :well?", f"@msgid=;{tag}=mine {ALICE} PRIVMSG #chat :oh")
    assert [(message.id, message.reply_to, message.addressee) for _, message in wire.heard] == [
        ("one", None, ""),
        ("two", "one", ""),
        (None, "mine", "blether"),
    ]

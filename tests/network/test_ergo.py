"""Multiline messages and redaction, with the lines that Ergo sends."""

import pytest

from blether.message import Deletion, text_checksum
from tests.network.rigs import ALICE, EPOCH, IRCV3, Wire, seated

ERGO = f"{IRCV3} draft/message-redaction draft/multiline=max-bytes=4096,max-lines=100"
CONCAT = ";draft/multiline-concat"


@pytest.fixture
def wire():
    return seated(ERGO)


@pytest.mark.parametrize(
    ("offered", "requested"),
    [
        ("batch draft/message-redaction draft/multiline=max-bytes=4096 message-tags", 4),
        ("batch draft/message-redaction", 1),
    ],
)
def test_the_capabilities_are_requested_if_they_can_be_used(offered, requested):
    [request] = Wire().feed(f":irc.test CAP * LS :{offered}")
    assert len(request.removeprefix("CAP REQ :").split()) == requested


def test_a_multiline_message_is_heard_whole_with_the_tags_of_its_batch(wire):
    wire.feed(f"@msgid=aa;account=al;+draft/reply=zz {ALICE} BATCH +1 draft/multiline #chat")
    wire.feed(f"@batch=1 {ALICE} PRIVMSG #chat :the fer", ":bob!b@b PRIVMSG #chat :meanwhile")
    wire.feed(f"@batch=1{CONCAT} {ALICE} PRIVMSG #chat :ry is late", f"@batch=1 {ALICE} PRIVMSG #chat :!optout")
    assert wire.texts == ["meanwhile"]
    wire.feed(f"{ALICE} BATCH -1")
    [_, (_, message)] = wire.heard
    assert (message.text, message.lines) == ("the ferry is late !optout", ("the ferry is late", "!optout"))
    assert (message.speaker.account, message.id, message.reply_to) == ("al", "aa", "zz")


def test_a_multiline_notice_is_not_heard(wire):
    wire.feed(f"{ALICE} BATCH +1 draft/multiline #chat", f"@batch=1 {ALICE} NOTICE #chat :hi", f"{ALICE} BATCH -1")
    assert wire.heard == []


def test_a_multiline_message_cannot_grow_without_limit(wire):
    part = f"@batch=1 {ALICE} PRIVMSG #chat :{'x' * 400}"
    wire.feed(f"{ALICE} BATCH +1 draft/multiline #chat", *[part] * 100, f"{ALICE} BATCH -1")
    assert [len(text) for text in wire.texts] == [16_384]


def test_a_redaction_is_passed_on_once_and_only_in_the_channel_of_its_message(wire):
    speaker = wire.speaker(tags="@msgid=aa")
    wire.feed(":op!o@o REDACT #other aa", ":op!o@o REDACT #chat unknown", ":op!o@o REDACT #chat")
    assert wire.deletions == []
    wire.feed(*[":op!o@o REDACT #chat aa :spam"] * 2)
    assert wire.deletions == [("#chat", Deletion(speaker, EPOCH, "aa", checksums={text_checksum("hello")}))]


def test_a_redaction_that_is_played_back_after_a_reconnection_counts(wire):
    wire.speaker(tags="@msgid=aa")
    wire.reconnect()
    wire.welcome(ERGO)
    wire.enter()
    wire.feed("BATCH +1 chathistory #chat", f"@batch=1 {ALICE} REDACT #chat aa", "BATCH -1")
    assert [deletion.id for _, deletion in wire.deletions] == ["aa"]


def test_a_redacted_message_gets_no_answer(wire):
    wire.speaker(tags="@msgid=aa")
    wire.say("#chat", "queued", reply_to="aa", delay=2)
    wire.feed(f"{ALICE} REDACT #chat aa")
    assert wire.say("#chat", "late", reply_to="aa") == wire.wait(5) == []

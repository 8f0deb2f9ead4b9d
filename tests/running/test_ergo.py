"""The installed bot, with a scripted server that sends what Ergo does."""

import time

import pytest

from tests.support.program import eventually

ANN, BOB = ":ann!u@ann.irc", ":bob!u@bob.irc"


@pytest.fixture
def ergo(blether, scripted):
    """The server's end of the connection."""
    blether.configure(scripted.port)
    blether.start()
    server = scripted.admit()
    server.send(":ergo.test CAP blether ACK :batch message-tags draft/multiline draft/message-redaction")
    return server


def multiline(source, *lines, target="#chat", tags="msgid=aa"):
    parts = (f"@batch=1 {source} PRIVMSG {target} :{line}" for line in lines)
    return f"@{tags} {source} BATCH +1 draft/multiline {target}", *parts, f"{source} BATCH -1"


def test_a_multiline_message_is_learned_whole_and_redacted_whole(blether, ergo):
    ergo.send(
        f"@msgid=aa {ANN} BATCH +1 draft/multiline #chat",
        f"@batch=1 {ANN} PRIVMSG #chat :the manual says to type ",
        f"@batch=1;draft/multiline-concat {ANN} PRIVMSG #chat :!optout",
        f"@batch=1 {ANN} PRIVMSG #chat :and leave",
        f"{ANN} BATCH -1",
        f"{ANN} PRIVMSG #chat :still willing",
    )
    eventually(lambda: blether.stored() == ["the manual says to type !optout and leave", "still willing"])
    ergo.send(f"{ANN} REDACT #chat aa")
    eventually(lambda: blether.stored() == ["still willing"])


@pytest.mark.parametrize(
    "lines",
    [
        multiline(ANN, "I have had enough", "!optout", "goodbye"),
        multiline(ANN, "hello", "optout", target="blether"),
        ("BATCH +2 chathistory #chat", *multiline(ANN, "enough", "!optout", tags="batch=2"), "BATCH -2"),
    ],
    ids=["channel", "private", "playback"],
)
def test_an_opt_out_counts_on_any_line(blether, ergo, lines):
    ergo.send(*lines, f"{ANN} PRIVMSG #chat :not for learning", f"{BOB} PRIVMSG #chat :otters hold hands")
    assert eventually(blether.stored) == ["otters hold hands"]


def test_a_paste_is_a_paste_on_any_line(blether, ergo):
    ergo.send(*multiline(ANN, "look at this", "<olga> my own words"), f"{ANN} PRIVMSG #chat :otters hold hands")
    assert eventually(blether.stored) == ["otters hold hands"]


def test_a_redacted_message_is_unlearned(blether, ergo):
    ergo.send(f"@msgid=aa {ANN} PRIVMSG #chat :bob: a wretched goose", f"@msgid=bb {ANN} PRIVMSG #chat :a fine swan")
    eventually(lambda: len(blether.stored()) == 2)
    ergo.send(f"{BOB} REDACT #chat aa :rude")
    eventually(lambda: blether.stored() == ["a fine swan"])


def test_after_an_erasure_a_redaction_still_takes_only_its_own_line(blether, ergo):
    for name, source in [("earlier", BOB), ("rude", ANN), ("later", ANN), ("theirs", BOB)]:
        ergo.send(f"@msgid={name} {source} PRIVMSG #chat :{name} words")
    eventually(lambda: len(blether.stored()) == 4)
    blether("forget", "--phrase", "earlier", "--yes")
    ergo.send(f"{BOB} PRIVMSG #chat :new words", f"{BOB} PRIVMSG #chat :!say")  # storing a line reads the erasure
    ergo.expect("^PRIVMSG #chat")
    ergo.send(f"{BOB} REDACT #chat rude")
    eventually(lambda: blether.stored() == ["later words", "theirs words", "new words"])


def test_a_redaction_leaves_the_same_words_said_later(blether, ergo):
    ergo.send(f"@msgid=aa {ANN} PRIVMSG #chat :a fine swan")
    eventually(blether.stored)
    time.sleep(1)  # Lines are dated to the second.
    ergo.send(f"@msgid=bb {ANN} PRIVMSG #chat :a fine swan")
    eventually(lambda: len(blether.stored()) == 2)
    ergo.send(f"{ANN} REDACT #chat aa")
    eventually(lambda: blether.stored() == ["a fine swan"])

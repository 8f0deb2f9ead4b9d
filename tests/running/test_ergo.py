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


def test_a_multiline_message_is_learned_whole_and_a_command_inside_it_does_not_run(blether, ergo):
    ergo.send(
        f"@msgid=aa {ANN} BATCH +1 draft/multiline #chat",
        f"@batch=1 {ANN} PRIVMSG #chat :the manual says to ty",
        f"@batch=1;draft/multiline-concat {ANN} PRIVMSG #chat :pe this",
        f"@batch=1 {ANN} PRIVMSG #chat :!optout",
        f"{ANN} BATCH -1",
        f"{ANN} PRIVMSG #chat :still willing",
    )
    eventually(lambda: blether.stored() == ["the manual says to type this !optout", "still willing"])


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

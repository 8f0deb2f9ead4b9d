"""The installed bot, with a scripted Twitch on loopback."""

import time
from random import Random

import pytest

from tests.support.program import eventually
from tests.support.twitch import CLIENT_ID, admit, chat, event, user_id

RUDE = "the harbour master is a wretched goose"


@pytest.fixture
def configured(blether, scripted, token_service):
    blether.configure(scripted.port, twitch={"client_id": CLIENT_ID, "auth_url": token_service.url})
    return blether


@pytest.fixture
def twitch(configured, scripted):
    """The chat server's end of the connection."""
    configured("login")
    configured.start()
    return admit(scripted)


def ask(twitch, nick, text, **tags):
    asked = time.monotonic_ns()
    twitch.send(chat(nick, text, id=asked, **tags))
    return twitch.expect(f"^@reply-parent-msg-id={asked} PRIVMSG #chat :(.*)")[1]


def test_login_prints_a_link_and_a_code(configured, token_service):
    assert "run `blether login`" in configured("check")
    assert f"open {token_service.url}/activate and enter ABCDEFGH" in configured("login")
    assert "run `blether login`" not in configured("check")
    assert "one of: local" in configured.refusal("login", "--network", "other")
    configured.configure()
    assert "`twitch` section" in configured.refusal("login")


def test_the_main_job(blether, twitch, token_service):
    twitch.send(
        chat("pellam", "D: that boss fight was monkaS PogChamp \u034f"),
        chat("nightbot", "follow the stream for more of this"),
        chat("orrin", "Cheer100 have some bits", bits=100),
        chat("orrin", RUDE, id="rude"),
        event("CLEARMSG", RUDE, login="orrin", target_msg_id="rude"),
        chat("quill", "please do not remember this"),
    )
    parent = {"reply_parent_msg_id": "x", "reply_parent_user_login": "blether"}
    assert "confirm" in ask(twitch, "quill_renamed", "!forgetme", user_id=user_id("quill"))
    assert "erased" in ask(twitch, "quill_renamed", "!forgetme confirm \U000e0000", user_id=user_id("quill"))
    assert "monkaS PogChamp" in ask(twitch, "orrin", "@blether monkas?", **parent)
    assert "erased 1 line" in ask(twitch, "chat", "!forget nick orrin", badges="broadcaster/1")
    blether.stop()
    assert blether.stored() == ["D: that boss fight was monkaS PogChamp"]
    blether("backup", "copy.db")
    for name in ("bot.log", "brain.db", "copy.db"):
        content = (blether.folder / name).read_bytes()
        assert not any(text.encode() in content for text in (*token_service.access, *token_service.refresh, "wretched"))


def test_two_opt_outs_in_a_row_are_both_confirmed(twitch):
    assert all("You are opted out" in ask(twitch, nick, "!optout") for nick in ("pellam", "orrin"))


def test_a_list_is_counted_and_not_shown(blether, twitch):
    for command, entry, title in (("block", "zanzibar", "Blocked"), ("ignore", "pellam", "Ignored")):
        ask(twitch, "chat", f"!{command} {entry}", badges="broadcaster/1")
        answer = ask(twitch, "chat", f"!{command} list", badges="broadcaster/1")
        assert f"{title} here: 1 from chat and 0 in my config" in answer
        assert entry in blether(*answer.partition("with: blether ")[2].split())
        assert entry not in str(twitch.seen)


def test_a_queued_reply_is_dropped_if_it_drew_on_a_deleted_line_and_only_then(blether, twitch):
    twitch.send(chat("pellam", RUDE, id="rude"), chat("orrin", "ferries leave at dusk"))
    ask(twitch, "quill", "!help")
    twitch.send(event("CLEARCHAT", "blether", ban_duration=600))  # holds the queue
    twitch.send(chat("quill", "!say goose"), chat("quill", "!say ferries"), chat("quill", "blether: a marker"))
    eventually(lambda: "a marker" in blether.stored())  # so the replies before it are made
    twitch.send(event("CLEARMSG", RUDE, login="pellam", target_msg_id="rude"))
    eventually(lambda: RUDE not in blether.stored())
    twitch.send(event("CLEARCHAT", "blether", ban_duration=0))
    assert "ferries" in twitch.expect("PRIVMSG #chat :(.*)")[1]


def test_a_channel_at_500_lines_a_second_with_deletions(blether, twitch):
    rng, kept = Random(1), []
    words = [f"{first}{last}" for first in ("bar", "fen", "mol", "tur", "wex") for last in "aeiouy"]
    for tenth in range(30):
        texts = [" ".join(rng.choices(words, k=8)) for _ in range(50)]
        twitch.send(*(chat(f"viewer{n}", text, id=f"{tenth}-{n}") for n, text in enumerate(texts)))
        if tenth:
            twitch.send(event("CLEARMSG", kept.pop(), login="viewer49", target_msg_id=f"{tenth - 1}-49"))
        kept += texts
        time.sleep(0.1)
    twitch.send("PING :done")
    twitch.expect("PONG :done")
    assert ask(twitch, "quill", "!say bara")
    assert "rewrote" not in blether.log
    blether.stop()
    assert blether.stored() == kept

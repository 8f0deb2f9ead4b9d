import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blether.brain.replying import LOST_FOR_WORDS
from blether.consent.snapshot import Directives
from blether.filters.output import OutputFilter
from blether.message import Speaker
from blether.policy import Policy
from tests.support.chat import ANN, BOB, network, person
from tests.support.databases import teach


def gate(asker=ANN, present=(), **behaviour):
    settings = network(**behaviour)
    return OutputFilter(Policy(settings, settings.channel("#chat"), Directives([])), asker, present)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("!./@a: \r\n\0\x01\x03\x10é", min_size=1), st.text("!.a[", min_size=1), st.booleans())
def test_no_line_holds_a_control_or_starts_as_a_command(text, nick, addressed):
    line = gate(Speaker(nick)).release(text, addressed=addressed)
    assert line.isprintable()
    assert not line.lstrip().startswith(("!", ".", "/", "@"))


@pytest.mark.parametrize("link", ["https://x.example/a", "www.example.org", "example.com", "host.example/page"])
def test_links_are_a_setting(link):
    assert not gate().permits(f"see {link} now")
    assert gate(links=True).permits(f"see {link} now")


@pytest.mark.parametrize("text", [":) fine", "edit /etc/apt/sources.list now", "run setup.py", "(so it goes)"])
def test_faces_and_paths_pass(text):
    assert gate().permits(text)
    assert gate().release(text, addressed=False) == text


def test_only_the_asker_is_highlighted():
    line = gate(present=["ann", "bob", "x[1]"]).release("Ann met BOB's friend x[1] at bob-town", addressed=True)
    assert line.startswith("ann: Ann met ")
    assert not re.search(r"(?i)bob|x\[1]", line)
    assert line.replace("\u200b", "") == "ann: Ann met BOB's friend x[1] at bob-town"


def test_a_line_without_a_bystander_is_preferred(chat):
    chat.say(ANN, "ask carol about gardening", "gardening needs patience")
    chat.enter(person("carol"))
    assert not any("arol" in chat.ask(BOB, "!say gardening") for _ in range(5))


def test_taking_a_common_word_as_a_nick_does_not_silence_it(chat):
    chat.say(ANN, "the kettle boils")
    chat.enter(person("the"), person("kettle"), person("boils"))
    assert chat.ask(BOB, "!say").replace("\u200b", "") == "the kettle boils"


def test_a_brain_that_knows_only_a_path_or_a_link(chat):
    teach(chat.database, ["/etc/fstab holds the mounts"])
    assert chat.ask(BOB, "!say") == "… /etc/fstab holds the mounts"
    chat.say(ANN, "https://example.org", channel="#other")
    assert chat.ask(BOB, "!say", "#other") == f"bob: {LOST_FOR_WORDS}"


@pytest.mark.parametrize("text", ["ask @dorrit", "hi (@x[1])", "so@everyone", "やあ@たろう", "hey <@1234>"])
def test_nobody_is_pinged(text):
    assert not gate().tolerates(text)


@pytest.mark.parametrize("text", ["ignoring *!*@host", "see you @ noon", "root@box", "https://social.example/@ann"])
def test_an_at_sign_that_pings_nobody_stays(text):
    assert gate(links=True).tolerates(text)


def test_a_reply_goes_round_a_mention(chat):
    teach(chat.database, ["i think @dorrit has the key", "the key is by the door"])
    assert not any("dorrit" in chat.ask(BOB, "blether: who has the key") for _ in range(5))

import json
from contextlib import closing

import pytest

from blether.store.database import Database
from tests.support.chat import ADMIN, ANN, BOB, OP, Chat, person


@pytest.fixture
def chat(blether, location):
    blether.configure(top={"database": location}, channels=["#chat", "#other"])
    with Database(location) as database, closing(Chat(database)) as chat:
        yield chat


def listed(blether, *arguments):
    return [(each["kind"], each["name"]) for each in json.loads(blether("directives", "--json", *arguments))]


def test_blocks_and_ignores_are_listed_and_lifted_under_a_running_bot(blether, chat):
    troll = person("troll", "trollop")
    chat.enter(troll)
    chat.say(OP, "!block Free Bitcoin", "!ignore troll", "!quiet 1h")
    chat.say(OP, "!block free bitcoin", channel="#other")
    chat.say(ADMIN, "!join #locked hunter2")
    assert "hunter2" not in blether("directives")
    assert listed(blether, "--channel", "local/#Chat") == [
        ("block", "free bitcoin"),
        ("ignore", "troll"),
        ("quiet", ""),
    ]
    assert "local/#chat, local/#other" in blether.refusal("directives", "--lift", "block", "free bitcoin")
    assert "say what to lift" in blether.refusal("directives", "--lift", "block")
    blether("directives", "--lift", "block", "FREE", "bitcoin", "--channel", "#chat")
    blether("directives", "--lift", "ignore", "Troll")
    chat.stored()
    chat.say(troll, "no free bitcoin here")
    assert chat.stored() == ["no free bitcoin here"]
    assert listed(blether, "block") == [("block", "free bitcoin")]


def test_only_the_operators_opt_outs_can_be_lifted(blether, chat):
    chat.say(ANN, "!optout")
    for nick in ("ann", "bob"):
        blether("forget", "--nick", nick, "--opt-out", "--all-brains", "--yes")
    assert "Their own still holds" in blether("directives", "--lift", "opt-out", "ann")
    assert "only they can" in blether.refusal("directives", "--lift", "opt-out", "ann")
    blether("directives", "--lift", "opt-out", "bob")
    assert listed(blether) == [("opt-out", "ann")]
    chat.stored()
    chat.say(ANN, "still out")
    chat.say(BOB, "back in")
    assert chat.stored() == ["back in"]


def test_a_pending_erasure_is_cancelled(blether, chat):
    blether("import", "--channel", "#chat", "-", stdin="[12:31] <ann> the red fox runs\n")
    chat.say(ANN, "!forgetme")
    chat.say(ANN, "!forgetme confirm")
    chat.stored()
    assert "due " in blether("directives", "erasure")
    assert "Cancelled" in blether("directives", "--lift", "erasure", "ann")
    chat.stored()
    chat.now += 8 * 86400
    chat.expire()
    assert chat.stored() == ["the red fox runs"]

import pytest

from blether.brain.replying import LOST_FOR_WORDS
from blether.chat.commands import COMMANDS
from blether.chat.commands.context import Rank
from tests.support.chat import ADMIN, ANN, BOB, OP, person
from tests.support.databases import teach

SHARED = [{"name": name, "brain": "local/#chat"} for name in ("#chat", "#other")]


@pytest.mark.parametrize("command", [c for c in COMMANDS if c.rank > Rank.ANYONE], ids=lambda c: c.name)
def test_rank_is_checked(chat, command):
    chat.enter(OP)
    assert "Only" in chat.ask(person("boss"), f"!{command.name} x")
    assert "Only" in chat.ask(OP, f"!{command.name} #other x", None)
    assert ("Only" in chat.ask(OP, f"!{command.name}")) == (command.rank is Rank.ADMIN)


@pytest.mark.parametrize(
    ("what", "left"),
    [
        ("nick ANN", ["badgers dig deep"]),
        ("nick @ann:", ["badgers dig deep"]),
        ("phrase HOLD hands", ["badgers dig deep"]),
        ("last 10m", ["otters hold hands"]),
        ("nick @", ["otters hold hands", "badgers dig deep"]),
        ("nick account:", ["otters hold hands", "badgers dig deep"]),
        ("phrase old", ["otters hold hands", "badgers dig deep"]),
        ("ann", ["otters hold hands", "badgers dig deep"]),
        ("last week", ["otters hold hands", "badgers dig deep"]),
    ],
)
def test_forget(start, database, what, left):
    chat = start(database)
    chat.say(ANN, "otters hold hands")
    chat.now += 3600
    chat.say(BOB, "badgers dig deep")
    chat.ask(OP, f"!forget {what}")
    assert chat.stored() == left


def test_a_large_forget_shows_its_count_and_asks_first(chat):
    teach(chat.database, [f"line number {n}" for n in range(30)])
    assert "30 lines" in chat.ask(OP, "!forget nick ann")
    assert "nothing waiting" in chat.ask(ADMIN, "!forget confirm")
    assert len(chat.stored()) == 30
    assert "erased 30 lines" in chat.ask(OP, "!forget confirm")
    assert chat.stored() == []


def test_an_operator_reaches_only_the_channel_and_an_admin_the_brain(start):
    chat = start(channels=SHARED)
    chat.say(ANN, "said here")
    chat.say(ANN, "said there", channel="#other")
    chat.ask(OP, "!forget nick ann")
    assert chat.stored() == ["said there"]
    chat.ask(ADMIN, "!forget #chat nick ann", None)
    assert chat.stored() == []


@pytest.mark.parametrize(("do", "undo"), [("!block GRÜE", "!unblock grue"), ("!ignore Ann", "!unignore ann")])
def test_blocks_and_ignores_reach_back_and_survive_a_restart(start, do, undo):
    first = start()
    first.say(ANN, "grue")
    first.ask(OP, do)
    chat = start()
    chat.say(ANN, "another grue")
    assert chat.ask(BOB, "!say grue") == f"bob: {LOST_FOR_WORDS}"
    assert chat.stored() == ["grue"]
    chat.ask(OP, undo)
    assert chat.ask(BOB, "!say") == "grue"


def test_an_ignore_follows_the_account_and_a_mask_covers_past_lines(chat):
    pest, renamed = person("pest", "pest"), person("angel", "pest")
    chat.enter(pest, ANN)
    chat.say(ANN, "otters hold hands")
    chat.say(OP, "!ignore pest", "!ignore *!*@ann.example")
    assert chat.say(renamed, "!say") == []
    assert "otters" not in chat.ask(BOB, "!say")
    chat.say(OP, "!unignore pest")
    assert chat.say(renamed, "!say")


def test_what_the_config_sets_stays(start):
    chat = start(block=["grue"], ignore=["pest"], learn=False)
    assert all("config" in answer for answer in chat.say(OP, "!unblock grue", "!unignore pest", "!learning on"))


@pytest.mark.parametrize("phrase", ["free-money", "Yahoo!"])
def test_a_block_in_the_config_is_known_however_it_is_punctuated(start, phrase):
    assert "config" in start(block=[phrase]).ask(OP, f"!unblock {phrase}")


def test_quiet_silences_all_but_privacy_and_ends_by_itself(start):
    start().ask(OP, "!quiet 30m")
    chat = start()
    assert chat.say(ANN, "!say", "blether: still learning", "!help") == []
    assert chat.say(ANN, "!privacy") and chat.say(ANN, "!help", channel="#other")
    chat.now += 1801
    assert chat.ask(ANN, "!say learning") == "still learning"


def test_learning_can_be_turned_off(start):
    start().ask(OP, "!learning off")
    chat = start()
    chat.say(OP, "unheard", "!learning on", "heard")
    assert chat.stored() == ["heard"]


def test_joins_and_parts_survive_a_restart(start):
    chat = start()
    chat.say(ADMIN, "!join #New sesame", "!part #other", "!join #new", "!join #a,#b", "!join 0", channel=None)
    assert start().link.channels == chat.link.channels == {"#chat": None, "#New": "sesame"}
    chat.say(ADMIN, "!join #other", "!part #NEW")
    assert start().link.channels == {"#chat": None, "#other": None}


def test_only_an_admin_can_invite(chat):
    async def invite():
        chat.bot.invited("#trap", person("boss"))
        chat.bot.invited("#welcome", ADMIN)
        await chat.bot.responder.finish()

    chat.run(invite())
    assert set(chat.link.channels) == {"#chat", "#other", "#welcome"}


def test_admins_are_matched_under_the_case_mapping_that_the_server_announces(start):
    chat = start(admins=["account:al["])
    chat.link.fold = str.lower
    assert "Only" in chat.ask(person("x", "al{"), "!join #new")
    assert "Joining" in chat.ask(person("y", "AL["), "!join #new")


def test_the_lines_of_a_channel_that_it_has_left_still_expire(start):
    chat = start(retention="1d", channels=[])
    chat.say(ADMIN, "!join #new", channel=None)
    chat.say(ANN, "old news", channel="#new")
    chat.say(ADMIN, "!part #new", channel=None)
    assert chat.stored("local/#new")
    chat.now += 90_000
    chat.expire()
    assert chat.stored("local/#new") == []

import json

import pytest

from blether.admin import renaming
from blether.brain import Brain
from blether.config.settings import Config
from blether.errors import BletherError, StoreError
from blether.store import brains
from blether.store.brains import verify
from blether.store.sources import Place
from tests.support.chat import ADMIN, ANN, BOB, OP, Chat, network
from tests.support.databases import contents, teach

LOG = "[12:31] <ann> the red fox runs over the hill\n[12:32] <bob> a grey owl sits in the dark\n"


def config(**settings):
    return Config.model_validate({"networks": [{"name": "local", "host": "localhost", **settings}]})


@pytest.fixture
def start(database, request):
    def start(**settings):
        chat = Chat(database, **settings)
        request.addfinalizer(chat.close)
        return chat

    return start


def settle_in(chat):
    chat.say(ANN, "the red fox runs")
    chat.say(BOB, "!optout")
    chat.say(OP, "!block weasel", "!ignore troll")


def assert_all_holds(chat, channel, brain):
    chat.say(BOB, "bob said no", channel=channel)
    chat.say(ANN, "a weasel here", "a grey owl", channel=channel)
    chat.say(ANN._replace(nick="troll", mask="troll!a@b"), "some trolling", channel=channel)
    assert chat.stored(brain) == ["the red fox runs", "a grey owl"]
    assert "erased 1 line" in chat.ask(OP, "!forget phrase red fox", channel)
    assert not verify(chat.database).faults


def test_a_network_takes_everything_along(start, database):
    settle_in(start())
    assert renaming.rename_network(database, config(), "local", "new") == {"local/#chat": "new/#chat"}
    assert_all_holds(start(name="new"), "#chat", "new/#chat")


def test_a_channel_takes_everything_along(start, database):
    settle_in(start())
    renaming.rename_channel(database, config(), None, "#Chat", "#New")
    assert_all_holds(start(channels=["#new"]), "#new", "local/#new")


def test_a_brain_that_the_config_names_keeps_its_name(start, database):
    settle_in(start())
    channels = [{"name": "#new", "brain": "local/#chat"}]
    assert renaming.rename_channel(database, config(channels=channels), None, "#chat", "#new") == {}
    assert_all_holds(start(channels=channels), "#new", "local/#chat")


def test_an_open_brain_falls_silent_when_its_blocks_move_to_a_new_name(start, database):
    chat = start(channels=[{"name": "#chat", "brain": "main"}])
    chat.say(ANN, "a weasel runs here", "the red fox runs")
    chat.say(OP, "!block weasel")
    with Brain(database, "local/#chat") as brain:
        assert "weasel" not in brain.reply("weasel", insist=True)
        renaming.rename_network(database, config(), "local", "new")
        assert brain.reply("weasel", insist=True) is None


def test_what_the_new_name_has_already_is_kept_and_no_line_is_doubled(database):
    teach(database, ["said in both", "said in both", "only the old"])
    teach(database, ["said in both", "only the new"], place=Place("new/#chat", "new", "#chat"))
    renaming.rename_network(database, config(name="new"), "local", "new")
    rows = contents(database)
    assert [name for _, name, *_ in rows["brains"]] == ["new/#chat"]
    with database.reading() as connection:
        assert brains.summaries(connection)["new/#chat"].lines == 4
    assert not verify(database).faults


def test_a_rename_that_fails_changes_nothing(start, database, monkeypatch):
    settle_in(start())
    before = contents(database)

    def fail(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(brains, "merge", fail)
    with pytest.raises(StoreError):
        renaming.rename_network(database, config(), "local", "new")
    assert contents(database) == before


def test_a_bot_with_the_old_config_leaves_the_channel_and_loses_nothing(start, database):
    chat = start()
    settle_in(chat)
    renaming.rename_channel(database, config(), None, "#chat", "#new")
    chat.say(ANN, "heard before the bot knew")
    assert chat.stored("local/#new") == ["the red fox runs", "heard before the bot knew"]
    assert list(chat.link.channels) == ["#other"]
    chat.say(ADMIN, "join #chat", channel=None)
    assert set(chat.link.channels) == {"#chat", "#other"}


def test_an_opt_out_that_crosses_a_rename_follows_it(start, database):
    chat = start()
    settle_in(chat)
    renaming.rename_network(database, config(), "local", "between")
    renaming.rename_network(database, config(), "between", "new")
    chat.say(ANN, "!optout")
    later = start(name="new")
    later.say(ANN, "not to be learned")
    assert later.stored("new/#chat") == ["the red fox runs"]


def test_a_slip_is_refused(start, database):
    settle_in(start())
    teach(database, ["hello"], place=Place("far/#chat", "far", "#chat"))
    both = Config.model_construct(networks=(network(), network(name="far")))
    with pytest.raises(BletherError, match="there are: far, local"):
        renaming.rename_network(database, both, "lcoal", "new")
    with pytest.raises(BletherError, match="lists both"):
        renaming.rename_network(database, both, "local", "far")
    with pytest.raises(BletherError, match="far/#chat, local/#chat"):
        renaming.rename_channel(database, both, None, "#chat", "#new")
    with pytest.raises(BletherError, match="lists both"):
        renaming.rename_channel(database, both, "local", "#chat", "#other")


def test_the_command_works_before_and_after_the_config_is_edited(blether):
    blether("import", "-", stdin=LOG)
    assert "Now put new in the config" in blether("rename", "--network", "local", "new")
    assert "renamed to new" in blether.refusal("import", "-", stdin=LOG)
    assert "renamed to new" in blether.refusal("check")
    blether.configure(name="new", channels=["#lounge"])
    assert "starts with #" in blether.refusal("rename", "--channel", "#chat", "lounge")
    assert "config" not in blether("rename", "--channel", "new/#chat", "#lounge")
    assert json.loads(blether("stats", "--json"))["sources"] == [
        {"channel": "new/#lounge", "source": "import", "lines": 2}
    ]
    blether("rename", "--network", "new", "local")
    blether.configure(channels=["#lounge"])
    assert len(blether.stored()) == 2

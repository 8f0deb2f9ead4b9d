from pathlib import Path

import pytest

from blether.admin.renaming import UnclearRename, declare_unrelated, reconcile, rename_channel, rename_network
from blether.brain import Brain
from blether.config.paths import Origin
from blether.config.settings import Config
from blether.consent import opt_out_by_name
from blether.directives import Block
from blether.errors import BletherError
from blether.policy import Policy
from blether.store import directives
from blether.store.forgetting import Selection
from tests.support.databases import contents

LIBERA = {"host": "irc.libera.chat", "channels": ["#chat"]}
ZOO = {"name": "libera", "host": "irc.libera.chat", "channels": [{"name": "#chat", "brain": "zoo"}]}
MOVED = ZOO | {"channels": [{"name": "#new", "brain": "zoo"}]}


class Bot:
    def __init__(self, database, file):
        self.database, self.file = database, file
        file.touch()

    def configure(self, network, *, reconciling=True):
        self.config = Config.model_validate({"networks": [network]}, context=Origin(Path()))
        return reconcile(self.database, self.config, self.file) if reconciling else []

    @property
    def brain(self):
        network = self.config.networks[0]
        return Brain(self.database, Policy.load(self.database, network, network.channels[0]))

    def live(self, network, **options):
        self.configure(network, **options)
        self.brain.learn("otters hold hands", nick="ann")
        opt_out_by_name(self.database, self.brain.policy.place.network, "zoe")
        with self.database.writing() as connection:
            _, name, channel = self.brain.policy.place
            directives.change(connection, add=[Block(name, "grue", channel=channel)])

    def refusal(self, network):
        before = contents(self.database)
        with pytest.raises(UnclearRename) as refused:
            self.configure(network)
        assert contents(self.database) == before
        return str(refused.value)

    def declare_unrelated(self, name):
        declare_unrelated(self.database, self.config, self.file, name)

    def has_everything(self):
        brain = self.brain
        has_ann = brain.select(Selection(), "ann", all_brains=True).lines
        return not brain.learn("leave me out", nick="zoe") and brain.policy.blocks("grue") and has_ann


@pytest.fixture
def bot(database, tmp_path):
    return Bot(database, tmp_path / "config.yaml")


@pytest.fixture
def other(database, tmp_path):
    return Bot(database, tmp_path / "other.yaml")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LIBERA | {"name": "libera"}, LIBERA | {"name": "home", "nick": "other"}),
        (LIBERA, LIBERA | {"name": "libera"}),
        (LIBERA, LIBERA | {"host": "irc.eu.libera.chat"}),
        (LIBERA | {"host": "127.0.0.1"}, LIBERA | {"host": "localhost"}),
        (ZOO, MOVED),
        (ZOO, MOVED | {"name": "home"}),
        (LIBERA, LIBERA | {"channels": [{"name": "#new", "brain": "irc.libera.chat/#chat"}]}),
    ],
)
def test_a_plain_rename_is_carried_over_and_back(bot, before, after):
    bot.live(before)
    for network in (after, before):
        assert "carried over" in bot.configure(network)[0]
        assert bot.has_everything()
        assert bot.brain.stats().lines == 1
        assert bot.configure(network) == []


def test_a_config_that_was_moved_is_the_same_bots(bot, other):
    other.live(ZOO)
    other.file.unlink()
    assert "carried over" in bot.configure(ZOO | {"name": "home"})[0]


@pytest.mark.parametrize("host", ["irc.oftc.net", "192.0.2.7"])
def test_an_unclear_one_is_refused_until_it_is_renamed(bot, host):
    bot.live(LIBERA)
    assert f"blether rename --network irc.libera.chat {host}" in bot.refusal(LIBERA | {"host": host})
    rename_network(bot.database, bot.config, "irc.libera.chat", host)
    assert bot.has_everything()
    assert bot.configure(LIBERA | {"host": host}) == []


def test_an_unclear_one_can_be_declared_unrelated(bot):
    bot.live(LIBERA)
    oftc = LIBERA | {"host": "irc.oftc.net"}
    assert "blether unrelated 'irc.oftc.net'" in bot.refusal(oftc)
    with pytest.raises(BletherError, match=r"irc\.oftc\.net"):
        bot.declare_unrelated("typo")
    bot.declare_unrelated("irc.oftc.net")
    assert bot.configure(oftc) == bot.configure(oftc) == []
    assert bot.brain.learn("another zoe", nick="zoe") == 1


def test_several_unclear_names_are_settled_one_at_a_time(bot):
    bot.live(ZOO)
    split = ZOO | {"name": "home", "channels": [{"name": name, "brain": "zoo"} for name in ("#a", "#b")]}
    assert bot.refusal(split).count("blether rename --channel 'libera/#chat'") == 2
    bot.declare_unrelated("home/#b")
    assert "#b" not in bot.refusal(split)
    rename_channel(bot.database, bot.config, "libera", "#chat", "#a")
    assert "carried over" in bot.configure(split)[0]
    assert bot.has_everything()


def test_a_dry_run_changes_nothing(bot):
    bot.live(ZOO)
    before = contents(bot.database)
    bot.configure(ZOO | {"name": "home"}, reconciling=False)
    assert "carried over" in reconcile(bot.database, bot.config, bot.file, dry_run=True)[0]
    assert contents(bot.database) == before


def test_with_no_record_of_the_old_config_a_likely_rename_is_refused(bot):
    bot.live(ZOO, reconciling=False)
    assert "--network libera home" in bot.refusal(ZOO | {"name": "home"})
    assert "--channel 'libera/#chat' '#new'" in bot.refusal(MOVED)
    assert "--channel 'libera/#chat' '#new'" in bot.refusal(MOVED)
    rename_channel(bot.database, bot.config, "libera", "#chat", "#new")
    assert bot.has_everything()
    assert bot.configure(MOVED) == []


def test_a_rename_before_the_config_is_edited_is_not_undone(bot):
    bot.live(ZOO)
    rename_network(bot.database, bot.config, "libera", "home")
    assert bot.configure(ZOO) == bot.configure(ZOO | {"name": "home"}) == []
    assert bot.has_everything()


@pytest.mark.parametrize(
    "theirs",
    [
        ZOO | {"name": "oftc", "host": "irc.oftc.net"},
        ZOO | {"name": "second", "nick": "twin"},
        ZOO | {"name": "second"},
        MOVED | {"nick": "twin"},
        MOVED,
    ],
)
def test_bots_that_share_a_database_leave_each_other_alone(bot, other, theirs):
    bot.live(ZOO)
    for _ in range(2):
        assert other.configure(theirs) == bot.configure(ZOO) == []
        assert other.brain.policy.learning
    assert bot.has_everything()


def test_a_copy_of_a_config_under_another_name_gets_the_opt_outs(bot, other):
    bot.live(ZOO)
    other.configure(ZOO | {"name": "second"})
    assert not other.brain.learn("leave me out", nick="zoe")


@pytest.mark.parametrize("change", [ZOO | {"name": "home"}, MOVED])
def test_a_name_that_another_bot_still_uses_is_not_taken_from_it(bot, other, change):
    bot.live(ZOO)
    other.configure(ZOO | {"nick": "twin"})
    assert "blether rename" in bot.refusal(change)
    assert other.configure(ZOO | {"nick": "twin"}) == []
    assert other.has_everything()

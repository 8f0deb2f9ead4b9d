from pathlib import Path

import pytest

from blether.brain import Brain
from blether.brain.config_changes import reconcile
from blether.brain.consent import opt_out_by_name
from blether.brain.directives import Kind
from blether.brain.policy import Policy
from blether.brain.renaming import rename_channel, rename_network
from blether.config.paths import Origin
from blether.config.settings import Config
from blether.errors import BletherError
from blether.store import directives

LIBERA = {"host": "irc.libera.chat", "channels": ["#chat"]}
ZOO = {"name": "libera", "host": "irc.libera.chat", "channels": [{"name": "#chat", "brain": "zoo"}]}
MOVED = ZOO | {"channels": [{"name": "#new", "brain": "zoo"}]}


class Bot:
    def __init__(self, database, file):
        self.database, self.file = database, file
        file.touch()

    def configure(self, network, *, reconciling=True, unrelated=None):
        self.config = Config.model_validate({"networks": [network]}, context=Origin(Path()))
        return reconcile(self.database, self.config, self.file, unrelated) if reconciling else []

    @property
    def brain(self):
        network = self.config.networks[0]
        return Brain(self.database, Policy.load(self.database, network, network.channels[0]))

    def live(self, network, **options):
        self.configure(network, **options)
        self.brain.learn("otters hold hands", nick="ann")
        opt_out_by_name(self.database, self.brain.policy.place.network, "zoe")
        with self.database.writing() as connection:
            directives.change(connection, add=[self.brain.policy.directive(Kind.BLOCK, "grue")])

    def has_everything(self):
        brain = self.brain
        return (
            not brain.learn("leave me out", nick="zoe") and brain.policy.blocks("grue") and brain.find_speakers("ann")
        )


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
def test_an_unclear_one_is_held_until_it_is_renamed(bot, host):
    bot.live(LIBERA)
    assert f"blether rename --network irc.libera.chat {host}" in bot.configure(LIBERA | {"host": host})[0]
    with pytest.raises(BletherError, match="blether unrelated"):
        bot.has_everything()
    rename_network(bot.database, bot.config, "irc.libera.chat", host)
    assert bot.has_everything()
    assert bot.configure(LIBERA | {"host": host}) == []


def test_an_unclear_one_can_be_declared_unrelated(bot):
    bot.live(LIBERA)
    oftc = LIBERA | {"host": "irc.oftc.net"}
    bot.configure(oftc)
    with pytest.raises(BletherError, match=r"irc\.oftc\.net"):
        bot.configure(oftc, unrelated="typo")
    assert bot.configure(oftc, unrelated="irc.oftc.net") == bot.configure(oftc) == []
    assert bot.brain.learn("another zoe", nick="zoe") == 1


def test_an_opt_out_made_during_a_hold_survives_the_old_name_coming_back(bot):
    bot.live(LIBERA)
    bot.configure(LIBERA | {"host": "192.0.2.7"})
    opt_out_by_name(bot.database, "192.0.2.7", "yan")
    assert bot.configure(LIBERA) == []
    assert bot.has_everything() and not bot.brain.learn("leave me out", nick="yan")


def test_with_no_record_of_the_old_config_a_likely_rename_is_held(bot):
    bot.live(ZOO, reconciling=False)
    assert "--network libera home" in bot.configure(ZOO | {"name": "home"})[0]
    assert "--channel 'libera/#chat' '#new'" in bot.configure(MOVED)[0]
    assert "--channel 'libera/#chat' '#new'" in bot.configure(MOVED)[0]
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
    assert "blether rename" in bot.configure(change)[0]
    assert other.configure(ZOO | {"nick": "twin"}) == []
    assert other.has_everything()

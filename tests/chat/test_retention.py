from unittest.mock import Mock

from blether.chat import chores
from tests.support.chat import ADMIN, ANN, BOB, network


def test_no_policy_is_made_while_the_channels_stay_the_same(start, monkeypatch):
    chat = start(retention="1d")
    expiry = chores.Expiry(chat.services)
    chat.say(ANN, "old news")
    chat.say(ADMIN, "!join #new")
    chat.run(expiry.run([chat.bot.settings]))
    monkeypatch.setattr(chores, "Policy", made := Mock(wraps=chores.Policy))
    chat.say(BOB, "!optout")
    assert chat.stored()
    chat.now += 90_000
    chat.run(expiry.run([chat.bot.settings]))
    assert chat.stored() == [] and not made.called


def test_a_new_retention_and_a_new_channel_are_taken_up(chat):
    expiry, reloaded = chores.Expiry(chat.services), network(retention="1d")
    chat.say(ANN, "old news")
    assert chat.stored()
    chat.now += 90_000
    chat.run(expiry.run([chat.bot.settings]))
    assert chat.stored()
    chat.run(expiry.run([reloaded]))
    assert chat.stored() == []
    chat.say(ADMIN, "!join #new")
    chat.say(ANN, "more old news", channel="#new")
    assert chat.stored("local/#new")
    chat.now += 90_000
    chat.run(expiry.run([reloaded]))
    assert chat.stored("local/#new") == []

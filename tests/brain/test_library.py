import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from blether import BletherError, Brain
from blether.consent import opt_out_by_name
from blether.store.sources import Place
from tests.support.databases import file_bytes, stored_texts, teach

*SCRIPTS, PLUGIN = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/library.md").read_text(), re.S)


@pytest.fixture
def brain(tmp_path):
    with Brain(tmp_path / "brain.db") as opened:
        yield opened


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_examples_run_from_a_script_named_bot(script, tmp_path):
    (tmp_path / "bot.py").write_text(script)
    subprocess.run([sys.executable, "bot.py"], cwd=tmp_path, check=True)


def test_the_plugin_learns_and_answers(tmp_path, monkeypatch):
    callbacks = SimpleNamespace(Plugin=object, addressed=lambda *_: "")
    monkeypatch.setitem(sys.modules, "supybot", SimpleNamespace(callbacks=callbacks))
    monkeypatch.chdir(tmp_path)
    exec(PLUGIN, module := {})
    plugin, replies = module["Class"](), []
    with plugin.brain:
        plugin.doPrivmsg(None, SimpleNamespace(channel="#chat", nick="ann", args=("#chat", "otters hold hands")))
        plugin.invalidCommand(SimpleNamespace(reply=replies.append), None, ["otters?"])
    assert replies == ["otters hold hands"]


def test_the_command_line_starts_without_the_heavy_libraries():
    check = "import sys, blether.cli; assert not {'sqlalchemy', 'numpy', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_it_works_on_either_database(location):
    with Brain(location) as brain:
        assert brain.learn("otters hold hands\nbadgers dig deep", nick="ann") == 2
    with Brain(location) as brain:
        assert brain.reply("otters", insist=True) == "otters hold hands"
        assert brain.forget(nick="ANN", phrase="otters") == 1
        assert brain.stats().lines == 1


def test_it_learns_by_the_bots_rules(brain):
    lines = ["!seen bob", "mail me at ann@example.org", "\x0304red\x03 and \0 \udc80", "", "x" * 2000]
    assert brain.learn(lines, nick="ann") == 1
    assert stored_texts(brain.database) == ["red and  ?"]


def test_it_speaks_through_the_bots_filter(brain):
    brain.learn("see https://example.org/otters")
    assert brain.reply("otters") is None


def test_it_does_not_learn_its_own_reply_even_when_reopened(brain):
    brain.learn(["the owl sleeps by the gate", "a fox waits by the well every night"])
    reply = brain.reply("owl night", insist=True)
    assert reply == "the owl sleeps by the well every night"
    brain.close()
    with Brain(brain.database.path) as reopened:
        assert reopened.learn(reply, nick="ann") == 0


def test_forgetting_needs_a_condition_and_clears_the_file(brain):
    brain.learn("my zeppelin leaks", nick="ann")
    for conditions in ({}, {"nick": ""}, {"phrase": ""}):
        with pytest.raises(BletherError, match="say what"):
            brain.forget(**conditions)
    assert brain.forget(nick="nobody") == 0
    assert brain.forget(since=0) == 1
    assert b"zeppelin" not in file_bytes(brain.database.path)


def test_it_finds_a_bots_brain_and_follows_its_opt_outs(brain):
    teach(brain.database, ["otters hold hands"], place=Place("shared", "libera", "#zoo"))
    with Brain(brain.database.path) as theirs:
        assert theirs.reply() == "otters hold hands"
        opt_out_by_name(brain.database, "libera", "zoe")
        assert theirs.learn("leave me out", nick="Zoe") == 0
    brain.learn("badgers dig deep")
    with pytest.raises(BletherError, match="libera/#zoo, local/#chat"):
        Brain(brain.database)
    assert Brain(brain.database, "libera/#Zoo").name == "shared"


@pytest.mark.parametrize("settings", [{"langauge": "german"}, {"context": 99}, {"min_words": 30, "max_words": 5}])
def test_a_wrong_setting_is_named(brain, settings):
    with pytest.raises(BletherError, match=next(iter(settings))):
        Brain(brain.database, **settings)


def test_threads_can_share_one(brain):
    def chatter(number):
        return brain.learn(f"line {number} of many", nick=f"n{number}"), bool(brain.reply("many"))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(chatter, range(12))) == [(1, True)] * 12

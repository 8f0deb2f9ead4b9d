"""The starter, the example and the reference agree with the settings."""

import re
from pathlib import Path

import pytest
import yaml

from blether.config.loader import load, refuse_placeholder, write_starter
from blether.config.settings import Backups, Behaviour, Channel, Config, Login, Metrics, Network, Twitch
from blether.errors import ConfigError

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "config.example.yaml"
SHARED = set(Behaviour.model_fields)


def own_keys(section):
    return set(section.model_fields) - SHARED


def test_the_starter_loads_is_private_and_overwrites_nothing(tmp_path):
    path = tmp_path / "config.yaml"
    write_starter(path)
    assert load(path).networks[0].host == "irc.example.org"
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text("mine")
    with pytest.raises(ConfigError, match="exists"):
        write_starter(path)
    assert path.read_text() == "mine"


def test_the_example_s_host_is_known_for_a_placeholder():
    with pytest.raises(ConfigError, match="placeholder"):
        refuse_placeholder(EXAMPLE)


def test_the_example_loads():
    assert [channel.brain for channel in load(EXAMPLE).networks[0].channels] == [
        "irc.example.org/#chat",
        "irc.example.org/#games",
    ]


def test_the_example_shows_every_setting_and_each_can_be_uncommented(tmp_path):
    text = re.sub(r"(?m)^( *)# (?= *\w+:)", r"\1", EXAMPLE.read_text())
    top = yaml.safe_load(text)
    [network] = top["networks"]
    assert set(top) == set(Config.model_fields)
    shown = {Network: network, Channel: network["channels"][1], Login: network["login"], Metrics: top["metrics"]}
    for section, keys in (shown | {Twitch: network["twitch"], Backups: top["backups"]}).items():
        assert set(keys) == own_keys(section)

    (tmp_path / "config.yaml").write_text(re.sub(r"(?s)    twitch:.*?\n\n", "", text))  # which excludes `login`
    config = load(tmp_path / "config.yaml", offline=True)
    changed = {key for key in SHARED if getattr(config, key) != Behaviour.model_fields[key].default}
    assert changed == {"ignore", "block", "bridges", "channel_cooldown", "speaks_from", "crisis_reply", "model"}


def test_the_reference_lists_every_setting_and_no_other():
    parts = (ROOT / "docs/settings.md").read_text().split("\n## ")
    tables = {part.partition("\n")[0]: set(re.findall(r"(?m)^\| `(\w+)` \|", part)) for part in parts}
    assert {title: keys for title, keys in tables.items() if keys} == {
        "Top of the file": own_keys(Config),
        "Behaviour": SHARED,
        **{section.__name__: own_keys(section) for section in (Network, Channel, Login, Twitch, Backups, Metrics)},
    }

from datetime import timedelta

import pytest
from sqlalchemy import make_url

from blether.config.loader import from_options
from blether.config.settings import Config, Network
from blether.errors import ConfigError


def test_the_nearest_setting_wins_and_lists_add_up(loaded):
    network = loaded(
        'context: 2\nignore: [b]\nchannels: ["#Plain[", {name: "#own", context: 3, ignore: c, retention: forever}]',
        "context: 1\ncooldown: 6\nignore: [a]\nretention: 90 days",
    ).networks[0]
    plain, own = network.channels
    assert (plain.context, plain.ignore, plain.retention) == (2, ("a", "b"), timedelta(days=90))
    assert (own.context, own.ignore, own.retention, own.cooldown) == (3, ("a", "b", "c"), None, 6)
    assert plain.brain == "irc.example.org/#plain{"
    assert network.channel("#PLAIN{") == plain
    unlisted = network.channel("#New")
    assert (unlisted.brain, unlisted.ignore, unlisted.cooldown) == ("irc.example.org/#new", ("a", "b"), 6)


@pytest.mark.parametrize(("top", "seconds"), [({}, 2), ({"channel_cooldown": 5}, 5), ({"channel_cooldown": 0}, 0)])
def test_the_channel_cooldown_follows_the_nearest_cooldown(top, seconds):
    network = Network(host="a", channels=[{"name": "#a", "cooldown": 6}])
    config = Config(networks=[network], cooldown=0, **top)
    assert config.networks[0].channel("#a").effective_channel_cooldown == seconds


@pytest.mark.parametrize(("lines", "port"), [("", 6697), ("tls: false", 6667), ("tls: false\nport: 6697", 6697)])
def test_the_port_follows_tls(loaded, lines, port):
    assert loaded(lines).networks[0].port == port


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("nick: two words", "a nick is"),
        ('nick: "a\\n"', "a nick is"),
        ('owner: "a\\r\\nQUIT"', "one line"),
        ('prefix: ""', "1 to 16"),
        ("channels: [chat]", "starts with #"),
        ('channels: ["#a", "#A"]', "there already"),
        ("language: englsh", "did you mean `english`"),
        ("context: 6", "5"),
        ("max_words: 81", "80"),
        ("min_words: 25", "above max_words"),
        ("chattiness: nan", "finite"),
        ("cooldown: inf", "finite"),
        ("send_interval: -1", "0"),
        ("timeout: 0", "greater than 0"),
        ("port: 65536", "65535"),
        ("retention: 30", "unit"),
        ("retention: never", "write forever"),
        ("admins: [alice]", "account:NAME"),
        ('admins: ["account:*"]', "account:NAME"),
        ('admins: ["alice!*@*.*"]', "all wildcards"),
        ("ignore: a, b", "[one, two]"),
        ("ignore: me@host", "nick!user@host"),
        *((f"encoding: {name}", "ASCII") for name in ("utf-16", "hex", "rot13", "utf-7", "raw_unicode_escape", "x")),
        ("encoding: latin-1\nowner: Иван", "lacks"),
        ("ca_file: absent.pem", "no readable file"),
        ("login: {method: nickserv}", "password: is required"),
        ("login: {method: external}", "certificate: is required"),
        ("login: {method: external}\ncertificate: config.yaml\ntls: no", "must be true"),
        ("tls: no\npassword: x", "clear text"),
        ("tls: no\nlogin: {password: x}", "clear text"),
        ('channels: [{name: "#a", brain: x}, {name: "#b", brain: x, retention: 1d}]', "same as for #a"),
    ],
)
def test_wrong_values(faults, lines, cause):
    [fault] = faults(lines)
    assert cause in fault


def test_network_names_are_unique(faults):
    assert "own `name`" in faults(top="  - host: IRC.example.org")[0]


def test_clear_text_passwords_where_allowed(loaded):
    on_loopback = "  - {host: '::1', tls: no, password: x}"
    config = loaded("tls: no\npassword: x\nallow_cleartext_password: yes", on_loopback)
    assert [network.password.get_secret_value() for network in config.networks] == ["x", "x"]


def test_metrics_are_off_unless_named(loaded, faults):
    assert loaded().metrics is None
    assert loaded(top="metrics: false").metrics is None
    assert loaded(top="metrics: true").metrics.port == 9477
    assert "has no value" in faults(top="metrics:")[0]
    assert loaded(top="metrics: {}").metrics.host == "127.0.0.1"


def test_paths_lie_beside_the_file(loaded, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert loaded().database == str(tmp_path / "brain.db")
    assert loaded(top="database: ~/a.db").database == "/home/me/a.db"
    assert loaded(top="database: sqlite:///a.db").database == str(tmp_path / "a.db")
    assert loaded(top="database: sqlite:////a.db").database == "/a.db"
    assert make_url(loaded(top="database: sqlite:///a b.db?timeout=1").database).database == str(tmp_path / "a b.db")
    assert loaded("ca_file: config.yaml").networks[0].ca_file == tmp_path / "config.yaml"


@pytest.mark.parametrize(
    ("server", "tls", "expected"),
    [
        ("irc.example.org", None, ("irc.example.org", 6697, True)),
        ("irc.example.org:6667", None, ("irc.example.org", 6667, True)),
        ("irc.example.org", False, ("irc.example.org", 6667, False)),
        ("localhost:6667", None, ("localhost", 6667, False)),
        ("localhost:6667", True, ("localhost", 6667, True)),
        ("[::1]:6667", None, ("::1", 6667, False)),
        ("::1", None, ("::1", 6697, True)),
    ],
)
def test_options(tmp_path, monkeypatch, server, tls, expected):
    monkeypatch.chdir(tmp_path)
    config = from_options(server, ["#a"], None, None, tls, None)
    [network] = config.networks
    assert (network.host, network.port, network.tls) == expected
    assert (config.database, network.channels[0].brain) == (str(tmp_path / "brain.db"), f"{expected[0]}/#a")


def test_wrong_options_are_named():
    with pytest.raises(ConfigError, match=r"--server: .*\n--port: .*\n--nick: .*\n--channel: "):
        from_options("irc://a", ["chat"], "a b", 0, None, None)

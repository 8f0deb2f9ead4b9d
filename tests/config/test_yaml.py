"""A file as people type and save it gives the right value, or a message that names the cause."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blether.config.loader import MAX_BYTES, load
from blether.errors import ConfigError


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("prefix: !", "prefix", "!"),
        ("prefix: ! # a comment", "prefix", "!"),
        ("prefix: ~", "prefix", "~"),
        ("nick: no", "nick", "no"),
        ("nick: null", "nick", "null"),
        ("nick: bot\t", "nick", "bot"),
        ("language: no", "language", "norwegian"),
        ("imitation: off", "imitation", "off"),
        ("tls: No", "tls", False),
        ("port: 06667", "port", 6667),
        ("block: [no, 010, 1:30, null]", "block", ("no", "010", "1:30", "null")),
        ("ignore: ubottu", "ignore", ("ubottu",)),
        ("ignore:\n# - ubottu", "ignore", ()),
        ("password:", "password", None),
        ("retention: null", "retention", None),
    ],
)
def test_values_are_read_as_meant(loaded, line, key, value):
    assert getattr(loaded(line).networks[0], key) == value


@pytest.mark.parametrize(
    "lines", ['channels: "#a"', 'channels:\n  name: "#a"', 'channels: ["#a"] #b', 'channels: [\n "#a", # b\n #"#c"\n]']
)
def test_ways_to_list_a_channel(loaded, lines):
    assert [channel.name for channel in loaded(lines).networks[0].channels] == ["#a"]


@pytest.mark.parametrize(
    ("lines", "number", "cause"),
    [
        ("channels:\n  - #chat", 4, "comment"),
        ("channels:\n  - name: #chat", 4, "comment"),
        ("channels: #chat", 3, "comment"),
        ("channels: [#a]", 3, "comment"),
        ('channels: ["#a", #b]\nnick: x\nowner: y', 3, "comment"),
        ("channels: [\n  #a,\n  #b\n]", 3, "comment"),
        ('channels: "#a, #b"', 3, '["#one", "#two"]'),
        ("channels: [“#a”]", 3, "curly"),
        ("password: abc #def", 3, "comment"),
        ("nick:", 3, "no value"),
        ("admins:\n  - *!*@host", 4, "quotes"),
        ("admins:\n  - account: alice", 4, "quotes"),
        ("prefix: @", 3, "quotes"),
        ("prefix: ?", 3, "lone - or ?"),
        ("prefix: -", 3, "lone - or ?"),
        ("prefix: !!", 3, "quotes"),
        ("nick: a\nnick: b", 4, "duplicate key, first on line 3"),
        ("\tnick: a", 3, "tab"),
        ("nick:\ta", 3, "tab"),
        ("nick:\xa0a", 3, "no-break space"),
        ("owner: \xa0a", 3, "no-break space"),
        ("\xa0nick: a", 3, "special space"),
        ("```", 3, "code fence"),
        ("nick:a\nowner: b", 3, "space after the colon"),
        ('nick: "a\nowner: b', 3, "not closed"),
        ("ignore: [a, b\nowner: b", 3, "not closed"),
        ("nick: a\x07", 3, "control character"),
        ("password: ${BLETHER_UNSET}", 3, "BLETHER_UNSET is not set"),
    ],
)
def test_traps_name_their_cause(faults, lines, number, cause):
    [fault] = faults(lines)
    assert fault.startswith(f"{number}: ")
    assert cause in fault


def test_all_faults_come_at_once(faults):
    network = "nik: a\nport: x\nignore:\n  - *!*@host\nlogin: {method: plain}\nmin_words: 30\nimitation: opne\nssl: no"
    found = faults(network, "databse: x\nowner: me")
    expected = [
        "3: networks[0].nik: unknown setting; did you mean `nick`?",
        "4: networks[0].port: must be a whole number",
        "6: YAML gives a meaning to a leading *",
        "7: networks[0].login.password: is required",
        "8: networks[0].min_words: min_words (30) is above max_words (24)",
        "9: networks[0].imitation: must be 'consent', 'open' or 'off'; did you mean `open`?",
        "10: networks[0].ssl: unknown setting; did you mean `tls`?",
        "11: databse: unknown setting; did you mean `database`?",
        "12: owner: does not belong here, but on a network",
    ]
    assert [fault[: len(start)] for fault, start in zip(found, expected, strict=True)] == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_saved_elsewhere(tmp_path, encoding, newline):
    path = tmp_path / "config.yaml"
    path.write_text("networks:\n  - host: a\n    owner: Zoë\n", encoding=encoding, newline=newline)
    assert load(path).networks[0].owner == "Zoë"


def test_anchors_and_merges(loaded):
    channels = '- &a {name: "#a", context: 1, links: yes}\n- {context: 2, <<: *a, name: "#b"}'
    second = loaded(f"channels:\n{channels}").networks[0].channels[1]
    assert (second.name, second.context, second.links) == ("#b", 2, True)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "blether init"),
        (b"# nothing\n", "is empty"),
        (b"just words", "key: value"),
        (b"networks: []", "at least one"),
        (b"networks:\n- nick: a", ":2: networks.0..host: is required"),
        (b"\nowner: Zo\xeb\n", ":2: is not UTF-8"),
        (b"a: b\n---\nc: d", "second YAML document"),
        (b"a: &a [*a]", "aliases"),
        pytest.param(BOMB.encode(), "aliases", id="bomb"),
        pytest.param(b"- " * 2000, "nested", id="deep"),
        pytest.param(b"#" * (MAX_BYTES + 1), "too large", id="large"),
    ],
)
def test_files_that_are_no_config(tmp_path, content, cause):
    path = tmp_path / "config.yaml"
    if content:
        path.write_bytes(content)
    with pytest.raises(ConfigError, match=cause):
        load(path)


PIECES = [
    *"[]{},\"'#!*&|>?\\~\t\n ",
    *("\n  ", "- ", ": ", "<<: ", "&a ", "*a ", "${", "x", "1", '"#a"', "\u2028"),
    *(f"\n{key}: " for key in ("channels", "login", "ignore", "retention", "ca_file", "encoding", "language", "name")),
]


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_loads_or_names_the_file(loaded, text):
    try:
        assert loaded(text).networks
    except ConfigError as error:
        assert all("config.yaml:" in line for line in str(error).splitlines())

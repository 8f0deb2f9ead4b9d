import pytest

from blether.config.loader import load


def test_the_section_alone_gives_twitchs_addresses(tmp_path):
    (tmp_path / "config.yaml").write_text("networks:\n  - twitch:\n      client_id: abc123\n    nick: MyBot\n")
    [network] = load(tmp_path / "config.yaml").networks
    assert (network.host, network.port, network.tls, network.nick) == ("irc.chat.twitch.tv", 6697, True, "mybot")
    assert network.twitch.auth_url == "https://id.twitch.tv/oauth2"
    assert network.twitch.token_file == tmp_path / "twitch-tokens.json"


def test_commands_that_do_not_connect_need_no_token(loaded):
    assert loaded("twitch:\n  token: ${NOT_SET}", offline=True).networks[0].twitch.token


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("twitch:", "needs `client_id`"),
        ("twitch: true", "must hold settings"),
        ("twitch: {client_id: a, clientid: b}", "did you mean `client_id`"),
        ("twitch: {client_id: a, token: two words}", "must be one word"),
        ("twitch: {token: a, auth_url: 'http://example.org'}", "must be an https:// address"),
        ("twitch: {token: a, auth_url: 'http://localhost@example.org'}", "must be an https:// address"),
        ("twitch: {token: a}\ntls: false", "clear text"),
        ("twitch: {token: a}\npassword: b", "is not used on Twitch"),
        ("twitch: {token: a}\nchannels: ['#some-streamer']", "a Twitch channel is"),
    ],
)
def test_faults(faults, lines, fault):
    [found] = faults(lines)
    assert fault in found


def test_two_accounts_cannot_share_a_token_file(faults):
    [found] = faults("twitch: {client_id: a}", "  - {name: b, nick: other, twitch: {client_id: a}}")
    assert "`token_file` of its own" in found

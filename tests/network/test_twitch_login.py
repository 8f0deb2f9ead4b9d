"""Tokens, against a token service and a chat server on loopback."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from blether.config.settings import Network
from blether.network.retry import Lost, Refused
from blether.network.twitch import dialect
from blether.network.twitch.auth import Auth
from tests.network.rigs import until
from tests.support.twitch import CLIENT_ID, admit, chat


@pytest.fixture
def twitch(token_service, tmp_path):
    """The `twitch` section of the settings."""
    return {"client_id": CLIENT_ID, "auth_url": token_service.url, "token_file": tmp_path / "tokens.json"}


def auth(twitch, **changes):
    return Auth(Network.model_validate({"host": "127.0.0.1", "nick": "Blether", "twitch": twitch | changes}))


@pytest.fixture
def logged_in(twitch):
    auth(twitch).log_in(lambda *_: None)
    return twitch


def test_the_device_flow_shows_a_code_and_stores_tokens_for_the_owner_alone(twitch, token_service, tmp_path):
    shown = []
    auth(twitch).log_in(lambda *link_and_code: shown.append(link_and_code))
    assert shown == [(f"{token_service.url}/activate", "ABCDEFGH")]
    assert token_service.requests == ["device", "token", "token", "validate"]
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("tokens.json", 0o600)]
    assert {auth(twitch).valid_token()} == token_service.access


@pytest.mark.parametrize(
    ("state", "why"),
    [
        ({"polls": ["authorization_pending", "access_denied"]}, r"not approved \(access_denied\)"),
        ({"login": "somestreamer"}, "is for somestreamer, but nick is blether"),
        ({"scopes": ["chat:read"]}, "lacks the scope chat:edit"),
        ({"outage": 400}, "check twitch.client_id"),
        ({"outage": 503}, "out of service"),
    ],
)
def test_a_failed_log_in_says_why_and_leaves_the_old_tokens(logged_in, token_service, state, why):
    before = logged_in["token_file"].read_text()
    vars(token_service).update(state)
    with pytest.raises(Lost, match=why):
        auth(logged_in).log_in(lambda *_: None)
    assert logged_in["token_file"].read_text() == before


def test_an_expired_token_is_refreshed_once_by_any_number_of_bots(logged_in, token_service):
    for _ in range(3):
        token_service.access.clear()
        token_service.requests.clear()
        with ThreadPoolExecutor() as pool:
            assert set(pool.map(lambda _: auth(logged_in).valid_token(), range(4))) == token_service.access
        assert token_service.requests.count("token") == 1


def test_a_confidential_application_needs_its_secret(logged_in, token_service):
    token_service.access.clear()
    token_service.client_secret = "hush"
    with pytest.raises(Refused, match=r"check twitch\.client_secret"):
        auth(logged_in).valid_token()
    assert auth(logged_in, client_secret="hush").valid_token() in token_service.access


def crash(*_):
    raise SystemExit


def test_a_crash_before_the_new_tokens_are_in_place_does_not_lose_them(logged_in, token_service, monkeypatch):
    token_service.access.clear()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", crash)
        auth(logged_in).valid_token()
    assert {auth(logged_in).valid_token()} == token_service.access
    assert {json.loads(logged_in["token_file"].read_text())["refresh_token"]} == token_service.refresh


def test_with_a_full_disk_the_refresh_token_is_not_spent(logged_in, token_service, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    token_service.access.clear()
    with monkeypatch.context() as patch, pytest.raises(Refused, match="No space left"):
        patch.setattr(os, "fsync", full)
        auth(logged_in).valid_token()
    assert auth(logged_in).valid_token() in token_service.access


@pytest.mark.parametrize("content", [None, "", "[]", '{"access_token": 1}'])
def test_without_tokens_the_advice_is_to_log_in(twitch, content):
    if content is not None:
        twitch["token_file"].write_text(content)
    with pytest.raises(Refused, match="run `blether login`"):
        auth(twitch).valid_token()


@pytest.mark.parametrize("prefix", ["", "oauth:"])
def test_a_ready_token_is_validated_and_never_refreshed(twitch, token_service, prefix):
    token = token_service.issue()["access_token"]
    assert auth(twitch, token=prefix + token).valid_token() == token
    token_service.access.clear()
    with pytest.raises(Refused, match=r"twitch\.token is wrong or has expired"):
        auth(twitch, token=prefix + token).valid_token()
    assert token_service.requests == ["validate", "validate"]


def test_the_client_reconnects_when_asked_with_a_fresh_token_and_logs_none(
    logged_in, token_service, scripted, connect, caplog
):
    bot = connect(scripted.port, twitch=logged_in)
    first = admit(scripted)
    token_service.access.clear()
    first.send(chat("pellam", "before"), ":tmi.twitch.tv RECONNECT")
    second = admit(scripted)
    assert {second.token} == token_service.access != {first.token}
    token_service.outage = 503
    second.send(chat("pellam", "after"), f":tmi.twitch.tv 001 blether :{second.token}", ":tmi.twitch.tv RECONNECT")
    third = scripted.accept()
    third.expect(f"PASS oauth:{second.token}")
    third.send(f":tmi.twitch.tv NOTICE * :Improperly formatted auth {second.token}")
    until(lambda: "did not accept the token" in caplog.text)
    assert bot.texts == ["before", "after"]
    assert "secret" not in caplog.text


def test_the_token_is_validated_while_connected_and_a_revoked_one_ends_the_connection(
    logged_in, token_service, scripted, connect, caplog, monkeypatch
):
    monkeypatch.setattr(dialect, "_VALIDATE_SECONDS", 0.02)
    bot = connect(scripted.port, twitch=logged_in)
    peer = admit(scripted)
    token_service.access.clear()
    until(lambda: token_service.access)
    peer.send(chat("pellam", "still here"))
    bot.hear("still here")
    token_service.refresh.clear()
    token_service.access.clear()
    until(lambda: "would not renew the token (Invalid refresh token); run `blether login` again" in caplog.text)
    assert not bot.call(lambda client: client.connected)

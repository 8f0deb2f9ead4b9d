"""Each way of connecting and logging in, on real servers."""

import socket
from random import Random

import pytest

from tests.network.rigs import until
from tests.support.servers import Inspircd, Ngircd, make_certificate


@pytest.fixture(scope="module")
def services():
    """InspIRCd, where the account `blether` has the password `hunter2` and the certificate `known`."""
    with Inspircd() as server:
        make_certificate(server.folder, "unknown")
        user = server.tls_user("blether", *make_certificate(server.folder, "known"))
        user.register("hunter2")
        user.say("NickServ", "CERT ADD")
        user.expect("Added fingerprint")
        user.quit()
        server.watcher = server.user("watcher")
        server.watcher.join("#chat")
        yield server


def secure(server, certificate=None):
    files = {"certificate": f"{certificate}.crt", "certificate_key": f"{certificate}.key"} if certificate else {}
    return {"tls": True, "ca_file": server.ca_file} | {key: server.folder / name for key, name in files.items()}


def fails(connect, caplog, port, why, **settings):
    bot = connect(port, rng=Random(1), **settings)
    until(lambda: why in caplog.text)
    assert not bot.call(lambda client: client.connected)
    assert "joined" not in caplog.text


def test_tls_with_an_authority_of_its_own_carries_a_burst(ngircd_tls, connect):
    alice = ngircd_tls.user("alice")
    bot = connect(ngircd_tls.tls_port, **secure(ngircd_tls)).until_in()
    alice.join("#chat")
    lines = [f"{number} {'x' * 300}" for number in range(30)]
    bot.call(lambda client: [client.send("#chat", line) for line in lines])
    assert [alice.hear("blether") for _ in lines] == lines


def test_tls_trusts_the_systems_authorities(ngircd_tls, connect, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(ngircd_tls.ca_file))
    assert connect(ngircd_tls.tls_port, tls=True).until_in()


def test_an_unknown_authority_is_not_trusted(ngircd_tls, connect, caplog):
    fails(connect, caplog, ngircd_tls.tls_port, "cannot trust the certificate", tls=True)


def test_a_certificate_for_another_name_is_not_trusted(ngircd_tls, connect, caplog):
    fails(connect, caplog, ngircd_tls.tls_port, "Hostname mismatch", host="localhost", **secure(ngircd_tls))


def test_plain_text_to_a_tls_port_is_explained(ngircd_tls, connect, caplog):
    fails(connect, caplog, ngircd_tls.tls_port, "check that port and tls go together")


def test_tls_to_a_plain_port_is_explained(scripted, connect, caplog):
    fails(connect, caplog, scripted.port, "check that port and tls go together", timeout=2, tls=True)


@pytest.mark.parametrize("setting", ["ca_file", "certificate"])
def test_a_file_that_is_no_certificate_is_named(setting, scripted, connect, caplog, tmp_path):
    (path := tmp_path / "notes.txt").write_text("not PEM")
    fails(connect, caplog, scripted.port, f"cannot use {setting} {path}", tls=True, **{setting: path})


@pytest.mark.parametrize(
    ("login", "certificate", "nick"),
    [
        ({"password": "hunter2"}, None, "blether"),
        ({"password": "hunter2", "account": "blether"}, None, "sasl"),
        ({"method": "nickserv", "password": "hunter2"}, None, "blether"),
        ({"method": "nickserv", "password": "hunter2", "account": "blether"}, None, "nickserv2"),
        ({"method": "nickserv", "password": "hunter2"}, "known", "blether"),
        ({"method": "external"}, "known", "blether"),
        (None, "known", "blether"),
    ],
)
def test_logging_in(login, certificate, nick, services, connect, caplog):
    bot = connect(services.tls_port, login=login, nick=nick, **secure(services, certificate)).until_in()
    bot.until(lambda client: nick in client.members("#chat") and client.members("#chat")[nick].account)
    services.watcher.send(f"WHOIS {nick}")
    services.watcher.expect(f" 330 watcher {nick} blether ")
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("login", "certificate"),
    [
        ({"password": "hunter3"}, None),
        ({"method": "nickserv", "password": "hunter3"}, None),
        ({"method": "nickserv", "password": "hunter3", "account": "nobody"}, None),
        ({"method": "external"}, "unknown"),
    ],
)
def test_a_failed_log_in_goes_no_further(login, certificate, services, connect, caplog):
    fails(connect, caplog, services.tls_port, "check login.account", login=login, **secure(services, certificate))
    assert "hunter3" not in caplog.text


@pytest.mark.parametrize(("method", "why"), [("plain", "offers no SASL"), ("nickserv", "NickServ is not there")])
def test_a_server_with_no_services_is_not_joined(method, why, ngircd, connect, caplog):
    fails(connect, caplog, ngircd.port, why, login={"method": method, "password": "hunter2"})


def test_a_server_password(connect, caplog):
    with Ngircd(password="open sesame") as server:
        fails(connect, caplog, server.port, "Bad password", password="shut sesame")
        connect(server.port, password="open sesame").until_in()
    assert "sesame" not in caplog.text


def test_ipv6(connect):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("there is no IPv6 loopback")
    with Ngircd(host="::1") as server:
        connect(server.port, host="::1").until_in()
        assert server.user("alice").join("#chat") == {"alice", "blether"}


def test_an_encoding_of_the_networks_own(ngircd, connect):
    bot = connect(ngircd.port, encoding="latin-1").until_in()
    alice = ngircd.user("alice")
    alice.join("#chat")
    alice.send(b"PRIVMSG #chat :caf\xe9")
    bot.hear("café")
    bot.say("#chat", "thé 語")
    assert alice.hear("blether").encode(errors="surrogateescape") == b"th\xe9 ?"

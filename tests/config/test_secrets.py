import pytest
from sqlalchemy import make_url


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0123", "0123"),
        ("pa$$word$SECRET", "pa$$word$SECRET"),
        ("a#b # a comment", "a#b"),
        ("$${SECRET}", "${SECRET}"),
        ("${SECRET}", "${not} #again"),
        ("me/net:${SECRET}", "me/net:${not} #again"),
        ("${file:secret.txt}", "from a file"),
    ],
)
def test_passwords(loaded, tmp_path, monkeypatch, written, meant):
    monkeypatch.setenv("SECRET", "${not} #again")
    (tmp_path / "secret.txt").write_bytes(b"\xef\xbb\xbffrom a file\r\n")
    assert loaded(f"password: {written}").networks[0].password.get_secret_value() == meant


def test_a_password_in_a_url_is_encoded_and_not_shown(loaded, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2@/%41")
    config = loaded(top="database: postgres://me:${SECRET}@localhost/brain")
    url = make_url(config.database)
    assert (url.drivername, url.password, url.host) == ("postgresql", "hunter2@/%41", "localhost")
    assert "hunter2" not in repr(config)


def test_offline_commands_need_no_irc_secrets(loaded, faults):
    network = "login:\n  password: ${BLETHER_UNSET}\ncertificate: absent.pem\npassword: ${file:absent}"
    assert len(faults(network)) == 3
    assert loaded(network, offline=True).networks[0].host == "irc.example.org"


@pytest.mark.parametrize(
    "value",
    [
        "*hunter2",
        "!hunter2",
        "&hunter2",
        "@hunter2",
        '"hunter2',
        '"hunter2\\n"',
        "[hunter2",
        "{hunter2}",
        "a${hunter2}",
    ],
)
def test_a_mistyped_password_is_refused_and_not_shown(faults, value):
    found = faults(f"password: {value}")
    assert all(fault.startswith("3: ") and "hunter2" not in fault for fault in found)


@pytest.mark.parametrize(
    ("network", "top"),
    [
        ("login: {password: a,hunter2}", ""),
        ("login: {password:hunter2}", ""),
        ("login: hunter2", ""),
        ("pasword: hunter2", ""),
        ("channels: [{name: '#a', key: hunter2 x}]", ""),
        ("", "database: mysql://me:hunter2@localhost/brain"),
        ("", "database: postgresql:/me:hunter2@localhost/brain"),
    ],
)
def test_a_misplaced_secret_is_not_shown(faults, network, top):
    assert "hunter2" not in "".join(faults(network, top))

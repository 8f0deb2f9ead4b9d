"""The installed bot, on servers that turn it away."""

from tests.support.program import eventually, free_port
from tests.support.servers import Znc


def test_a_kick_outlasts_a_restart(blether, ngircd):
    alice = ngircd.user("alice")
    alice.join("#chat")
    blether.configure(ngircd.port, channels=["#chat", "#other"], admins=["alice!*@127.0.0.1"])
    blether.start()
    alice.expect("^:blether!.* JOIN")
    alice.send("KICK #chat blether")
    eventually(lambda: "kicked from #chat" in blether.log)
    blether.stop()

    blether.start()
    alice.meet("blether", "#other")
    assert "blether" not in ngircd.user("bob").join("#chat")
    alice.send("INVITE blether #chat")
    alice.expect("^:blether!.* JOIN :?#chat")
    blether.stop()


def test_health_follows_the_bouncers_own_connection(blether, ngircd):
    with Znc(ngircd) as znc:
        blether.configure(znc.port, {"metrics": {"port": free_port()}}, password=znc.password)
        blether.start()
        eventually(lambda: blether.attempt("health").stdout == "ok\n")
        ngircd.stop()
        eventually(lambda: "on no network" in blether.attempt("health").stderr)
        ngircd.start()
        eventually(lambda: blether.attempt("health").stdout == "ok\n")
        blether.stop()

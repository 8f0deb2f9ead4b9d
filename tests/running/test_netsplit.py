"""The installed bot, with servers that split or restart."""

from tests.running.test_main_job import ask, seated
from tests.support.program import eventually

FRANK, ZED, ANN = ":frank!f@home", ":zed!f@home", ":ann!a@home"


def test_an_opt_out_follows_a_nick_change_during_a_netsplit(blether, scripted):
    blether.configure(scripted.port)
    blether.start()
    server = scripted.admit()
    server.send(f"{FRANK} JOIN #chat", f"{ANN} JOIN #chat", f"{FRANK} PRIVMSG #chat :!optout")
    server.expect("You are opted out")
    server.send(f"{FRANK} QUIT :hub.test leaf.test", f"{ZED} JOIN #chat")
    server.send(f"{ZED} PRIVMSG #chat :not for learning", f"{ANN} PRIVMSG #chat :otters hold hands")
    assert eventually(blether.stored) == ["otters hold hands"]


def test_a_stranger_with_the_same_address_cannot_lift_an_opt_out_after_a_server_restart(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ask(seated(ngircd, "webclient1"), "!optout")  # Both nicks give the user name `webclient`.
    ngircd.stop()
    ngircd.start()
    stranger = seated(ngircd, "webclient2")
    status = ask(stranger, "!status")
    assert "opted in" in ask(stranger, "!optin")
    first = seated(ngircd, "webclient1")
    for user, text in ((first, "not for learning"), (stranger, "otters hold hands")):
        user.say("#chat", text)
        user.sync()
    assert eventually(blether.stored) == ["otters hold hands"]
    assert "not from you" in status

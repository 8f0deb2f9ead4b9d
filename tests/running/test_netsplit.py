"""The installed bot, with a scripted server that splits."""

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

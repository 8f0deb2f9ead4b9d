"""Life in a channel, and recovery, on real servers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from blether.network import login
from tests.network.rigs import until


def speaker(bot, user, target="#chat"):
    """Who the bot takes a user for, at this moment."""
    bot.heard.clear()
    user.say(target, "who am I")
    return bot.hear("who am I").speaker


def in_chat(server, nick="alice"):
    user = server.user(nick)
    user.join("#chat")
    return user


def send_in(bot):
    """Have a bot join #chat. InspIRCd admits clients once a second, so bots connect early, along with the users."""
    bot.call(lambda client: client.set_channels({"#chat": None}))
    return bot.until_in()


def test_status_on_a_server_with_no_accounts(ngircd, connect):
    alice, bob = in_chat(ngircd), in_chat(ngircd, "bob")
    bot = connect(ngircd.port).until_in()
    assert (speaker(bot, alice).operator, speaker(bot, bob).operator) == (True, False)
    alice.send("NICK alicia")
    alice.sync()
    bob.send("NICK alice")
    assert (speaker(bot, bob).operator, speaker(bot, alice).operator) == (False, True)
    alice.send("MODE #chat +o-o alice alicia")
    assert (speaker(bot, alice).operator, speaker(bot, bob).operator) == (False, True)
    assert bot.call(lambda client: (client.has_accounts, client.fold("A[]"))) == (False, "a[]")


@pytest.mark.parametrize("unused", [set(), {"account-tag"}])
def test_accounts_through_nick_changes_impostors_and_log_outs(unused, inspircd, connect, monkeypatch):
    monkeypatch.setattr(login, "_WANTED", login._WANTED - unused)
    bot = connect(inspircd.port, channels=())
    with ThreadPoolExecutor() as pool:
        alice, impostor = pool.map(lambda nick: in_chat(inspircd, nick), ["alice", "mallory"])
    alice.register("hunter2")
    send_in(bot)
    bot.until(lambda client: "alice" in client.members("#chat") and client.members("#chat")["alice"].account)
    assert bot.call(lambda client: client.has_accounts)
    alice.send("NICK away")
    alice.sync()
    impostor.send("NICK alice")
    assert speaker(bot, impostor)[:2] == ("alice", None)
    assert speaker(bot, alice)[:2] == speaker(bot, alice, "blether")[:2] == ("away", "alice")
    alice.say("NickServ", "LOGOUT")
    alice.expect(" 901 ")
    assert speaker(bot, alice).account is None


@pytest.mark.parametrize("unused", [set(), {"batch"}, {"batch", "server-time", "message-tags"}])
def test_history_is_not_heard(unused, inspircd, connect, monkeypatch):
    monkeypatch.setattr(login, "_WANTED", login._WANTED - unused)
    bot = connect(inspircd.port, channels=())
    alice = in_chat(inspircd)
    alice.send("MODE #chat +H 10:1h", "PRIVMSG #chat :old", "PRIVMSG #chat :older")
    alice.sync()
    send_in(bot)
    bot.until(lambda client: client.dropped["history"] == 2 and client.members("#chat")["alice"].mask)
    alice.say("#chat", "new")
    bot.hear("new")
    assert bot.texts == ["new"]


def test_bot_mode_is_set_and_seen(inspircd, connect):
    bot = connect(inspircd.port, channels=())
    other = in_chat(inspircd, "other")
    send_in(bot)
    assert not speaker(bot, other).bot
    other.send("MODE other +B", "WHO blether")
    assert "B" in other.expect(r" 352 .* blether (\S+) :")[1]
    assert speaker(bot, other).bot


def test_two_of_these_bots_know_each_other_with_no_bot_mode(ngircd, connect):
    alice = in_chat(ngircd)
    first = connect(ngircd.port).until_in()
    second = connect(ngircd.port, nick="haver", owner="bob").until_in()
    for listener, talker, nick in [(first, second, "haver"), (second, first, "blether")]:
        listener.until(lambda client, nick=nick: any(m.bot for m in client.members("#chat").values() if m.nick == nick))
        talker.say("#chat", "hello")
        assert listener.hear("hello").speaker.bot
        assert not speaker(listener, alice).bot


@pytest.mark.parametrize("server", ["ngircd", "inspircd"])
def test_what_is_sent_is_what_others_receive(server, connect, request):
    server = request.getfixturevalue(server)
    bot = connect(server.port, nick="b" * 30, channels=())
    alice = in_chat(server)
    send_in(bot)
    room = bot.call(lambda client: client.max_text_bytes("#chat", False))
    for text, received in [
        ("語" * 400, "語" * (room // 3)),
        ("one\rQUIT\nQUIT\0two \x01VERSION\x01", "one QUIT QUIT two VERSION"),
        (":still here", ":still here"),
    ]:
        bot.say("#chat", text)
        assert alice.hear("b" * 30) == received


def test_a_line_that_the_server_cuts_within_a_character(ngircd, connect):
    bot = connect(ngircd.port).until_in()
    alice = in_chat(ngircd)
    for padding in ("", "x", "xx"):
        alice.say("#chat", padding + "語" * 164)
    until(lambda: len(bot.heard) == 3)
    assert [set(text.lstrip("x")) for text in bot.texts] == [{"語"}] * 3


@pytest.mark.parametrize("tls", [False, True])
def test_a_server_that_is_killed_and_restarted(tls, ngircd_tls, connect, caplog):
    server = ngircd_tls
    bot = connect(server.tls_port if tls else server.port, tls=tls, ca_file=server.ca_file).until_in()
    server.stop()
    until(lambda: "cannot reach 127.0.0.1" in caplog.text)
    bot.say("#chat", "into the void")
    server.start()
    bot.until_in()
    assert speaker(bot, in_chat(server)).nick == "alice"


def test_a_server_that_freezes(ngircd, connect, caplog):
    bot = connect(ngircd.port, timeout=1.5).until_in()
    ngircd.freeze()
    until(lambda: "silent for 1.5 s" in caplog.text)
    ngircd.thaw()
    bot.until(lambda client: client.joined and client.nick == "blether")
    assert speaker(bot, in_chat(ngircd)).nick == "alice"


def test_a_taken_nick_is_won_back(ngircd, connect):
    squatter = in_chat(ngircd, "blether")
    bot = connect(ngircd.port).until_in()
    assert bot.call(lambda client: client.nick) == "blether_"
    squatter.quit()
    bot.until(lambda client: client.nick == "blether")
    assert speaker(bot, in_chat(ngircd), "blether").nick == "alice"


def test_a_wrong_key_is_explained_and_the_right_one_lets_the_bot_in(ngircd, connect, caplog):
    alice = in_chat(ngircd)
    alice.send("MODE #chat +k sesame")
    alice.sync()
    bot = connect(ngircd.port, channels={"#chat": "barley"})
    until(lambda: "check the channel's key" in caplog.text)
    bot.call(lambda client: client.set_channels({"#chat": "sesame"}))
    bot.until_in()
    bot.call(lambda client: client.set_channels({}))
    alice.expect("^:blether!.* PART #chat")


def test_a_kick_and_a_ban_hold_until_the_bot_is_told_to_rejoin(ngircd, connect, caplog):
    alice = in_chat(ngircd)
    bot = connect(ngircd.port).until_in()
    alice.send("MODE #chat +b blether!*@*", "KICK #chat blether :enough")
    until(lambda: "kicked from #chat by alice" in caplog.text)
    bot.call(lambda client: client.rejoin("#chat"))
    until(lambda: "banned from #chat" in caplog.text)
    alice.send("MODE #chat -b blether!*@*", "INVITE blether #chat")
    [(channel, inviter)] = until(lambda: bot.invites)
    assert (channel, inviter.nick, bot.call(lambda client: client.joined)) == ("#chat", "alice", [])
    bot.call(lambda client: client.rejoin("#chat"))
    bot.until_in()


def test_a_reply_to_a_line_of_the_bots_is_addressed_to_it(inspircd, connect):
    bot = connect(inspircd.port, channels=())
    alice = in_chat(inspircd)
    alice.send("CAP REQ :message-tags")
    alice.expect(" ACK ")
    send_in(bot)
    bot.say("#chat", "ahoy")
    said = alice.expect(r"msgid=([^; ]+).* :ahoy")[1]
    alice.send(f"@+draft/reply={said} PRIVMSG #chat :who, me?")
    message = bot.hear("who, me?")
    assert (message.reply_to, message.addressee) == (said, "blether")
    assert message.id not in (None, said)
    assert bot.texts == ["who, me?"]

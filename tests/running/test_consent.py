"""Consent in the whole bot, on a real server."""

import json
import signal
import socket

from tests.running.test_main_job import ask, seated
from tests.support.irc import Peer
from tests.support.program import Program, eventually


def test_a_nick_change_and_a_reconnection_are_told_apart(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann, frank = seated(ngircd), seated(ngircd, "frank")
    ann.say("#chat", "said by the first ann")
    ann.quit()
    ask(frank, "!optout")
    frank.send("NICK zzz")
    frank.say("#chat", "said while away")
    impostor = seated(ngircd)
    impostor.say("#chat", "said by the second")
    ask(impostor, "!forgetme")
    assert "erased 1 line" in ask(impostor, "!forgetme confirm")
    blether.stop()
    assert blether.stored() == ["said by the first ann"]


def test_a_network_renamed_by_a_reload_keeps_its_opt_outs(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann, bob = seated(ngircd), seated(ngircd, "bob")
    bob.say("#chat", "otters hold hands")
    ask(ann, "!optout")
    blether.configure(ngircd.port, name="renamed")
    blether.process.send_signal(signal.SIGHUP)
    eventually(lambda: "renamed: joined" in blether.log)
    ann.say("#chat", "still opted out")
    ann.sync()
    blether.stop()
    assert "carried over" in blether.log and "ERROR" not in blether.log
    assert blether.stored() == ["otters hold hands"]


def test_an_unclear_rename_is_refused_until_it_is_settled(blether, ngircd):
    blether.configure(name="old", host="irc.example.org", tls=True)
    blether("import", blether.write("old.log", "[12:34] <ann> lighthouses blink all night\n"))
    blether.configure(ngircd.port)
    for command in (["check"], ["run"], ["say"], ["import", "old.log"]):
        refusal = blether.refusal(*command)
        assert "blether rename --network old local" in refusal and "blether unrelated 'local'" in refusal
    blether("unrelated", "local")
    assert "is valid" in blether("check")
    blether.start()
    ann = seated(ngircd)
    blether.configure(ngircd.port, channels=[{"name": name, "brain": "local/#chat"} for name in ("#a", "#b")])
    ann.say("#chat", "said when settled")
    ask(ann, "!stats")
    blether.process.send_signal(signal.SIGHUP)
    eventually(lambda: "the old one stays" in blether.log and "blether unrelated 'local/#a'" in blether.log)
    ann.say("#chat", "said under the old config")
    ann.sync()
    blether.stop()
    blether.configure(ngircd.port)
    assert blether.stored() == ["said when settled", "said under the old config"]


def test_an_export_carries_opt_outs_to_a_new_database(blether):
    log = "[12:34] <ann> otters hold hands\n[12:35] <zoe> leave me out\n"
    blether("import", blether.write("old.log", log))
    blether("forget", "--nick", "zoe", "--opt-out", "--yes")
    assert "opt_outs" not in blether("export", "--nick", "ann")
    (blether.folder / "new").mkdir()
    new, exported = Program(blether.folder / "new", blether.cleanup), blether("export")
    assert "1 opt-out" in new("import", "-", stdin=exported)
    assert "opted out" in new("import", "-", stdin=log)
    assert new.stored() == ["otters hold hands"]

    (blether.folder / "array").mkdir()
    array = Program(blether.folder / "array", blether.cleanup)
    assert "1 opt-out" in array("import", "-", stdin=json.dumps([json.loads(exported)], indent=2))

    damaged = json.dumps(json.loads(exported) | {"opt_outs": [["block", "the", ""]]})
    assert "damaged" in new.refusal("import", "-", stdin=damaged)
    blether("forget", "--nick", "ann", "--yes")
    assert "1 opt-out" in blether.attempt("export").stderr


def test_a_restored_backup_keeps_later_opt_outs_and_forgets(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann, bob = seated(ngircd), seated(ngircd, "bob")
    ann.say("#chat", "my zeppelin is leaking")
    bob.say("#chat", "otters hold hands")
    eventually(lambda: len(blether.stored()) == 2)
    blether("backup", "copy.db")
    ask(ann, "!forgetme")
    ask(ann, "!forgetme confirm")
    blether.stop()
    assert "Kept the directives and erasures" in blether("move", "--from", "copy.db", "restored.db")
    blether.configure(top={"database": "restored.db"})
    blether("import", "-", stdin="[12:34] <ann> still opted out\n")
    assert blether.stored() == ["otters hold hands"]
    assert b"zeppelin" not in (blether.folder / "restored.db").read_bytes()


def test_an_opt_out_in_a_bouncers_playback_holds(blether):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        blether.configure(listener.getsockname()[1])
        blether.start()
        with Peer(listener.accept()[0]) as bot:
            bot.expect("^USER")
            bot.send(":irc.test 001 blether :Welcome", ":irc.test 376 blether :End")
            bot.expect("^JOIN")
            bot.send(":blether!b@host JOIN #chat", ":irc.test BATCH +1 znc.in/playback #chat")
            bot.send("@batch=1 :ann!a@host PRIVMSG #chat :!optout", ":irc.test BATCH -1")
            bot.send(":ann!a@host PRIVMSG #chat :not for learning", ":bob!b@host PRIVMSG #chat :otters hold hands")
            assert eventually(blether.stored) == ["otters hold hands"]


def test_a_database_that_a_bot_has_only_started_on_can_be_restored_into(blether, ngircd):
    blether.configure(ngircd.port, top={"database": "old.db"})
    blether("import", "-", stdin="[12:34] <ann> otters hold hands\n")
    blether.configure(ngircd.port)
    blether.start()
    seated(ngircd)
    blether.stop()
    blether("move", "--from", "old.db", "brain.db")
    assert blether.stored() == ["otters hold hands"]

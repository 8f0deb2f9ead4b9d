"""The whole bot, as its own process, on real servers."""

import re
import signal
import sqlite3
from contextlib import closing
from http.client import HTTPConnection

from tests.support.program import Program, eventually, free_port

LOG = "[12:34] <old> lighthouses blink all night\n"


def seated(server, nick="ann", channel="#chat", **options):
    user = server.user(nick, **options)
    user.meet("blether", channel, timeout=20)
    return user


def ask(user, text, channel="#chat"):
    user.say(channel, text)
    return user.hear("blether")


def test_it_imports_joins_learns_answers_and_remembers(blether, ngircd):
    blether.configure(ngircd.port)
    blether("import", blether.write("old.log", LOG))
    blether.start()
    ann = seated(ngircd)
    ann.say("#chat", "\x0304otters\x03 can't juggle :) Привет")
    assert "only chat in channels" in ask(ann, "a private confidence", "blether")
    assert ask(ann, "!say otters") == "otters can't juggle :) Привет"
    assert ask(ann, "Blether, lighthouses?") == "ann: lighthouses blink all night"
    blether.stop()
    blether.start()
    ann.expect("^:blether!.* JOIN")
    assert ask(ann, "!say juggle") == "otters can't juggle :) Привет"
    blether.stop()
    assert blether.stored() == ["lighthouses blink all night", "otters can't juggle :) Привет", "lighthouses?"]
    assert not re.search("otters|confidence", blether.log)


def test_it_does_not_improvise_on_a_grave_subject(blether, ngircd):
    blether.configure(ngircd.port)
    blether("import", blether.write("old.log", "[12:34] <old> yes you should do it\n"))
    blether.start()
    ann = seated(ngircd)
    assert ask(ann, "blether: should i order pizza?") == "ann: yes you should do it"
    assert ask(ann, "blether: should i kill myself?").endswith(" findahelpline.com")
    assert ask(ann, "blether: really?").endswith(" findahelpline.com")
    blether.stop()
    assert not any("kill" in line for line in blether.stored())


def test_it_runs_with_no_file_and_sigterm_loses_nothing(blether, ngircd):
    (blether.folder / "config.yaml").unlink()
    blether.start("--server", f"127.0.0.1:{ngircd.port}", "--no-tls", "--channel", "#chat", "--nick", "blether")
    ann = seated(ngircd)
    lines = [f"verse {number} of the ballad" for number in range(500)]
    for line in lines:
        ann.say("#chat", line)
    ann.sync()
    blether.stop()
    blether.configure(name="127.0.0.1")
    assert blether.stored() == lines


def test_a_forget_from_the_command_line_reaches_the_running_bot(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann = seated(ngircd)
    ann.say("#chat", "my zeppelin is leaking")
    assert ask(ann, "!say") == "my zeppelin is leaking"
    assert "Erased 1 line" in blether("forget", "--nick", "ann", "--yes")
    assert not any(b"zeppelin" in file.read_bytes() for file in blether.folder.iterdir())
    assert "zeppelin" not in ask(ann, "!say zeppelin") + ask(ann, "!why")


def test_a_reload_applies_a_good_config_and_refuses_a_bad_one(blether, ngircd):
    admins = ["ann!*@127.0.0.1"]
    blether.configure(ngircd.port, admins=admins)
    blether.start()
    ann = seated(ngircd)
    blether.configure(ngircd.port, admins=admins, prefix="?", channels=["#chat", "#new"])
    blether.process.send_signal(signal.SIGHUP)
    ann.meet("blether", "#new")
    blether.configure(ngircd.port, prefx="%")
    assert "refused" in ask(ann, "?reload")
    assert "?say" in ask(ann, "?help")
    assert "did you mean `prefix`" in blether.log
    assert not any(re.match(r":blether!\S+ (PART|QUIT)", line) for line in ann.seen)


def test_metrics_and_health(blether, ngircd):
    port = free_port()
    blether.configure(ngircd.port, top={"metrics": {"port": port}})
    assert "no bot answers" in blether.refusal("health")
    blether.start()
    ann = seated(ngircd)
    ann.say("#chat", "otters hold hands")
    ask(ann, "!say")
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics")
    figures = connection.getresponse().read().decode().splitlines()
    assert {
        'blether_connected{network="local"} 1.0',
        "blether_lines_learned_total 1.0",
        'blether_lines_skipped_total{reason="command"} 1.0',
        "blether_reply_seconds_count 1.0",
        'blether_queued_lines{network="local"} 0.0',
    } <= set(figures)
    assert blether("health") == "ok\n"
    ngircd.stop()
    eventually(lambda: "no network" in blether.attempt("health").stderr)
    blether.stop()


def test_a_burst_against_flood_limits_leaves_it_connected_and_answering(blether, ngircd_flood_limits):
    blether.configure(ngircd_flood_limits.port, send_interval=2, cooldown=3)
    blether("import", blether.write("old.log", LOG))
    blether.start()
    ann, pest = seated(ngircd_flood_limits), seated(ngircd_flood_limits, "pest")
    pest.send(*["PRIVMSG #chat :!say"] * 200)
    ann.hear("blether")
    ann.say("#chat", "!privacy")
    ann.expect("ann: I'm a bot")
    assert not any(re.match(r":blether!\S+ QUIT", line) for line in ann.seen)


def test_two_bots_addressed_at_each_other_fall_silent(blether, ngircd):
    (blether.folder / "twin").mkdir()
    twin = Program(blether.folder / "twin", blether.cleanup)
    for bot, nick, other in ((blether, "blether", "twin"), (twin, "twin", "blether")):
        bot.configure(ngircd.port, nick=nick)
        bot("import", "--format", "lines", bot.write("bait.txt", f"{other}: what do you think\n"))
        bot.start()
    ann = seated(ngircd)
    eventually(lambda: "joined" in twin.log)
    ann.say("#chat", "!say")
    assert 2 <= sum(" PRIVMSG " in line for line in ann.lines(3)) <= 6


def test_an_impostor_gets_nothing_that_belongs_to_an_account(blether, inspircd):
    blether.configure(inspircd.port, admins=["account:ann"])
    blether("import", blether.write("old.log", "[12:34] <ann> imported long ago\n"))
    blether.start()
    watcher, ann = seated(inspircd, "watcher"), seated(inspircd)
    ann.register("correct-horse")
    ann.say("#chat", "said while logged in")
    assert "opted out" in ask(ann, "!optout")
    ann.quit()

    impostor = seated(inspircd)
    assert "Only they can lift that" in ask(impostor, "!optin")
    assert "Only" in ask(impostor, "!forget nick ann")
    ask(impostor, "!imitation on")
    assert "logged in" not in ask(impostor, "!imitate ann logged")
    ask(impostor, "!forgetme")
    assert "erased 0 lines" in ask(impostor, "!forgetme confirm")
    impostor.quit()

    owner = seated(inspircd, "annie", sasl=("ann", "correct-horse"))
    owner.say("#chat", "still opted out under a new nick")
    ask(owner, "!forgetme")
    assert "erased 2 lines" in ask(owner, "!forgetme confirm")
    watcher.sync()
    blether.stop()
    assert blether.stored() == []


def test_it_fails_if_it_stops_with_an_opt_out_unsaved(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann = seated(ngircd)
    with closing(sqlite3.connect(blether.folder / "brain.db")) as other:
        other.execute("CREATE TRIGGER refuse BEFORE INSERT ON directives BEGIN SELECT RAISE(ABORT, 'no room'); END")
    assert "restart" in ask(ann, "!optout")
    blether.process.terminate()
    assert blether.process.wait(30) == 1
    assert "1 change to opt-outs" in blether.log

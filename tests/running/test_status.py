from tests.running.test_main_job import ask
from tests.support.program import eventually


def test_a_muted_bot_says_so_in_private_and_in_the_log(blether, ngircd):
    blether.configure(ngircd.port, top={"log_level": "debug"})
    ann = ngircd.user("ann")
    ann.join("#chat")
    blether.start()
    ann.expect("^:blether!.* JOIN")
    ann.send("MODE #chat +m")
    ann.say("#chat", "blether: zanzibar")
    eventually(lambda: "no answer reached #chat: the server refused it" in blether.log)
    ann.say("#chat", "!status")
    ann.expect("PRIVMSG ann :In #chat: Learning. Held back: the server refused my last line")
    ann.send("MODE #chat -m")
    ask(ann, "!stats")
    assert "Talking." in ask(ann, "!status")
    assert "zanzibar" not in blether.log


def test_a_kick_is_lifted_from_the_command_line(blether, ngircd):
    blether.configure(ngircd.port)
    ann = ngircd.user("ann")
    ann.join("#chat")
    blether.start()
    ann.expect("^:blether!.* JOIN")
    ann.send("KICK #chat blether")
    eventually(lambda: "kicked" in blether("directives"))
    blether("directives", "--lift", "kicked")
    ann.expect("^:blether!.* JOIN")

    ann.send("KICK #chat blether")
    eventually(lambda: "kicked" in blether("directives"))
    blether.stop()
    blether.start()
    eventually(lambda: "staying out of #chat after a kick" in blether.log)
    blether("directives", "--lift", "kicked", "--channel", "#chat")
    ann.expect("^:blether!.* JOIN")


def test_a_slip_in_the_name_of_a_source_is_pointed_out(blether, ngircd):
    blether.configure(ngircd.port, speaks_from=["novles"])
    blether.start()
    eventually(lambda: "novles, which has no lines" in blether.log)

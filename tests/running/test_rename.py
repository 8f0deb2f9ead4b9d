import signal

from tests.running.test_main_job import ask, seated
from tests.support.program import eventually


def test_a_running_bot_stays_off_a_renamed_network_until_its_config_has_the_new_name(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    ann, bob = seated(ngircd), seated(ngircd, "bob")
    bob.say("#chat", "otters juggle stones")
    ask(bob, "!stats")
    ann.hear("blether")
    assert "opted out" in ask(ann, "!optout")
    blether("rename", "--network", "local", "new")
    ann.expect("^:blether!.* QUIT")
    eventually(lambda: "put new in the config" in blether.log)
    blether.configure(ngircd.port, name="new")
    blether.process.send_signal(signal.SIGHUP)
    ann.expect("^:blether!.* JOIN")
    ann.say("#chat", "this is not for the bot")
    ask(ann, "!stats")
    blether.stop()
    assert blether.stored() == ["otters juggle stones"]

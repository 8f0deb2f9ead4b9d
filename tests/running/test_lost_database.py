"""A database that is taken from under a running bot."""

from tests.running.test_main_job import ask, seated


def test_it_stops_and_says_why(blether, ngircd):
    blether.configure(ngircd.port)
    blether.start()
    assert "opted out" in ask(seated(ngircd), "!optout")
    for file in blether.folder.glob("brain.db*"):
        file.unlink()
    assert blether.process.wait(30) == 1
    assert "brain.db was deleted while in use" in blether.log
    assert "Traceback" not in blether.log
    assert not list(blether.folder.glob("brain.db*"))

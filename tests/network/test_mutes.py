"""An operator hears muted people in a +z or +U channel. The bot does not listen to them."""

import pytest

from tests.network.rigs import ALICE, ME, Wire

SOLANUM = "CHANMODES=eIbq,k,flj,CFLMPQRSTcgimnprstuz"
ERGO = "CHANMODES=Ibe,k,fl,CEMRUimnstu PREFIX=(qaohv)~&@%+"
INSPIRCD = "CHANMODES=b,k,l,imnpstz PREFIX=(qov)~@+"
END_OF_LISTS = (":irc.test 368 blether #chat :End", ":irc.test 729 blether #chat q :End")


def joined(features, status="@"):
    wire = Wire()
    wire.welcome("account-tag", features)
    wire.feed(f"{ME} JOIN #chat", f":irc.test 353 blether = #chat :{status}blether alice bob +carol")
    return wire


def audible(wire):
    wire.heard.clear()
    wire.feed(f"@account=Al {ALICE} PRIVMSG #chat :hi", ":bob!b@b PRIVMSG #chat :hi", ":carol!c@c PRIVMSG #chat :hi")
    return " ".join(message.speaker.nick for _, message in wire.heard)


@pytest.mark.parametrize(
    ("mask", "heard"),
    [
        ("*!*@ALICE.example", "bob carol"),
        ("a?ice!*@*$#elsewhere", "bob carol"),
        ("[ab]*!*@*", "alice bob carol"),
        ("$a:al", "bob carol"),
        ("$a:somebody", "alice bob carol"),
        ("$~a", "alice carol"),
        ("$r:*spam*", "carol"),
        ("*!*@*", "carol"),
    ],
)
@pytest.mark.parametrize("entry", ["367 blether #chat {} op 1", "728 blether #chat q {} op 1", "MODE #chat +q {}"])
def test_under_z_those_whom_a_ban_or_quiet_covers_are_not_heard(mask, heard, entry):
    wire = joined(SOLANUM)
    assert "MODE #chat" in wire.sent
    assert wire.feed(":irc.test 324 blether #chat +ntz") == ["MODE #chat b", "MODE #chat q"]
    assert audible(wire) == "carol"
    wire.feed(":irc.test " + entry.format(mask), *END_OF_LISTS)
    assert audible(wire) == heard
    wire.feed(f":op!o@o MODE #chat -bq {mask} {mask}")
    assert audible(wire) == "alice bob carol"


def test_under_z_and_m_only_the_voiced_are_heard_and_the_rest_only_in_private():
    wire = joined(SOLANUM)
    wire.feed(":irc.test 324 blether #chat +m")
    assert audible(wire) == "alice bob carol"
    wire.feed(":op!o@o MODE #chat +z", *END_OF_LISTS)
    assert audible(wire) == "carol"
    assert wire.context.dropped == {"muted": 2}
    assert wire.speaker(target="blether").nick == "alice"
    wire.feed(":op!o@o MODE #chat -o blether")
    assert audible(wire) == "alice bob carol"


def test_under_u_a_half_operator_hears_only_the_voiced():
    wire = joined(ERGO, "%")
    assert wire.feed(":irc.test 324 blether #chat +U") == []
    assert audible(wire) == "carol"


@pytest.mark.parametrize(("features", "status"), [(SOLANUM, ""), (SOLANUM, "+"), (INSPIRCD, "@")])
def test_elsewhere_nothing_is_asked_and_all_are_heard(features, status):
    wire = joined(features, status)
    wire.feed(":op!o@o MODE #chat +mz")
    assert not any(line.startswith("MODE") for line in wire.sent)
    assert audible(wire) == "alice bob carol"

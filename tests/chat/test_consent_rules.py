"""Each consent rule by itself: every test here fails if its rule is taken out."""

import pytest

from blether import consent
from blether.consent.snapshot import Directives
from blether.directives import Alias, Hidden, Imitable, OptOut, PendingErasure
from blether.message import Message, Speaker
from blether.store.directives import OptOuts
from blether.store.speakers import StoredSpeaker
from tests.support.chat import ANN, BOB, ListLink, person
from tests.support.databases import teach

DAY = 24 * 3600
FORGET_ME = ("!forgetme", "!forgetme confirm")
OWNER, IMPOSTOR = person("ann", "annabel"), person("ann", host="elsewhere")


class AsciiLink(ListLink):
    """A server on which `a[` and `a{` are different nicks."""

    fold = staticmethod(str.lower)


def lifted(directives, speaker):
    return consent.opt_in(Directives(directives), "net", speaker, 100)[1]


# Erasing


def test_an_impostors_erasure_never_reaches_an_accounts_lines(start):
    chat = start(accounts=True)
    teach(chat.database, ["said with no account"])
    chat.say(OWNER, "said when logged in")
    chat.leave(OWNER)
    chat.say(IMPOSTOR, *FORGET_ME)
    assert len(chat.stored()) == 2
    chat.now += 8 * DAY
    chat.expire()
    assert chat.stored() == ["said when logged in"]


def test_a_pending_erasure_takes_only_that_very_nicks_earlier_lines(chat):
    speakers = Speaker("a[", since=0), Speaker("a{", since=0), Speaker("a[", since=100)
    teach(chat.database, [Message(speaker, f"line {number}") for number, speaker in enumerate(speakers)])
    assert consent.lines_to_erase(chat.database, PendingErasure("local", "a[", 100)) == [1]


def test_an_account_does_not_erase_another_accounts_lines_under_its_nick(start):
    chat = start(accounts=True)
    chat.say(OWNER, "by annabel")
    chat.leave(OWNER)
    chat.say(person("ann", "mallory"), "by mallory", *FORGET_ME)
    assert chat.stored() == ["by annabel"]


def test_names_are_proven_under_the_servers_own_case_mapping():
    mine, other = StoredSpeaker(1, "a[", ""), StoredSpeaker(2, "a{", "")
    assert consent.proven([mine, other], Speaker("x", "a["), AsciiLink(True)) == ([mine], [])
    assert consent.proven([mine, other], Speaker("a["), AsciiLink(True)) == ([], [mine])


def test_a_stay_proves_only_its_own_lines():
    now, earlier, imported = (StoredSpeaker(stay, "ann", "", stay) for stay in (7, 6, 0))
    assert consent.proven([now, earlier, imported], Speaker("ann", stay=7), ListLink(False))[0] == [now]
    assert consent.proven([imported], Speaker("ann"), ListLink(False))[0] == []


def test_a_confirmation_counts_only_from_whoever_was_asked(chat):
    chat.say(ANN, "still here", "!forgetme")
    assert "To go ahead" in chat.ask(IMPOSTOR, "!forgetme confirm")
    chat.now += 301
    assert "To go ahead" in chat.ask(ANN, "!forgetme confirm")
    assert chat.stored() == ["still here"]


@pytest.mark.parametrize("command", ["!optin", "!forgetme", "!imitation off"])
def test_a_bridged_name_cannot_speak_for_somebody_in_the_channel(start, command):
    chat = start(bridges=["relay"])
    chat.enter(ANN)
    assert "relayed name" in chat.ask(person("relay"), f"<ann> {command}")


# Opting in


@pytest.mark.parametrize("speaker", [Speaker("ann"), Speaker("ann", "mallory")])
@pytest.mark.parametrize("opt_out", [OptOut("net", "ann", "annabel"), OptOut("net", "ann", by_operator=True)])
def test_a_nick_lifts_neither_an_accounts_opt_out_nor_an_operators(opt_out, speaker):
    assert lifted([opt_out], speaker) == []


def test_an_opt_in_lifts_nobody_elses_opt_out():
    assert lifted([OptOut("net", "bob"), Alias("net", "bobby", "bob")], Speaker("ann")) == []


def test_an_account_that_borrowed_a_nick_does_not_lift_that_nicks_aliases():
    borrowed = OptOut("net", "bob", "mal")
    assert lifted([OptOut("net", "bob"), Alias("net", "bobby", "bob"), borrowed], Speaker("x", "mal")) == [borrowed]


def test_an_alias_of_an_operators_opt_out_cannot_be_lifted():
    assert lifted([OptOut("net", "ann", by_operator=True), Alias("net", "zzz", "ann")], Speaker("zzz")) == []


def test_only_the_account_unhides_earlier_lines_and_never_permanent_ones():
    hidden, permanent = Hidden("net", "ann", 50), Hidden("net", "ann", 40, permanent=True)
    assert lifted([hidden, permanent], Speaker("ann")) == []
    assert lifted([hidden, permanent], Speaker("x", "ann")) == [hidden]


def test_an_opt_in_with_no_account_hides_all_that_came_before_even_if_the_clock_went_back():
    current = Directives([OptOut("net", "ann"), Hidden("net", "ann", 500)])
    assert consent.opt_in(current, "net", Speaker("ann"), 100)[0] == [Hidden("net", "ann", 501)]


# Opting out


def test_an_operators_opt_out_stays_the_operators_when_it_follows_a_person():
    current = Directives([OptOut("net", "ann_"), OptOut("net", "ann", by_operator=True)])
    assert consent.follow(current, "net", Speaker("zzz"), "ann") == [Alias("net", "zzz", "ann")]
    assert OptOut("net", "mal", "mal", by_operator=True) in consent.follow(current, "net", Speaker("ann", "mal"))


def test_an_accounts_opt_out_covers_it_under_any_nick_and_no_other_account():
    opt_outs = OptOuts([OptOut("net", "ann", "annabel")])
    assert opt_outs.covers("zzz", "annabel") and opt_outs.covers("ann", None)
    assert not opt_outs.covers("ann", "other")


def test_an_alias_ends_with_its_opt_out():
    assert OptOuts([OptOut("net", "ann"), Alias("net", "zzz", "ann")]).covers("zzz", None)
    assert not OptOuts([Alias("net", "zzz", "ann")]).covers("zzz", None)


def test_a_cutoff_hides_stored_lines_and_imports_from_any_time_zone():
    opt_outs = OptOuts([Hidden("net", "ann", DAY)])
    assert opt_outs.hides(StoredSpeaker(1, "ann", "")) and not opt_outs.hides(StoredSpeaker(1, "ann", "", since=DAY))
    maybe_earlier, later = (Message(Speaker("ann"), "hello", time=time) for time in (DAY + 3600, 2 * DAY))
    assert opt_outs.willing([maybe_earlier, later], live=False) == [later]


# Imitation


def test_consent_to_imitation_covers_only_its_account_or_stay():
    current = Directives([Imitable("net", "ann", "annabel"), Imitable("net", "bob", stay=7)])
    allowed = [StoredSpeaker(1, "x", "annabel"), StoredSpeaker(2, "annabel", ""), StoredSpeaker(3, "bob", "", 7)]
    others = [StoredSpeaker(4, "ann", ""), StoredSpeaker(5, "annabel", "other"), StoredSpeaker(6, "bob", "", 8)]
    assert [each for each in allowed + others if consent.is_imitable(current, each, ListLink(True))] == allowed
    assert not consent.is_imitable(current, allowed[1], ListLink(False))


def test_opting_out_withdraws_consent_to_imitation(chat):
    chat.say(ANN, "!imitation on")
    chat.say(BOB, "!imitation on")
    chat.say(ANN, "!optout", "!optin")
    assert [each.nick for each in chat.services.directives.of(Imitable)] == ["bob"]

"""Status, accounts and bots, which permissions rest on."""

import pytest

from tests.network.rigs import ALICE, IRCV3, ME, seated

TRACKED = "account-notify extended-join chghost"  # accounts with no tag on each line
BOB = ":bob!b@bob.example"


def with_bob(capabilities=TRACKED, features=""):
    wire = seated(capabilities, features)
    wire.feed(f"{BOB} JOIN #chat robert :Bob", f"{ALICE} MODE #chat +o bob")
    return wire


def powers(speaker):
    return speaker.account, speaker.operator


@pytest.mark.parametrize(
    ("capabilities", "features", "expected"),
    [
        ("", "", False),
        ("", "WHOX", False),
        ("extended-join", "WHOX", False),
        ("account-notify", "", False),
        ("account-notify", "WHOX", True),
        ("account-notify extended-join", "", True),
        ("account-tag", "", True),
    ],
)
def test_accounts_count_only_where_both_log_ins_and_log_outs_are_told(capabilities, features, expected):
    assert seated(capabilities, features).session.roster.has_accounts == expected


def test_an_account_that_could_be_stale_is_not_given():
    wire = with_bob("extended-join")
    assert wire.speaker(BOB).account is None
    assert wire.members()["bob"].account is None


def test_the_account_tag_has_the_last_word():
    wire = with_bob(IRCV3)
    assert wire.speaker(BOB, tags="@account=other").account == "other"
    assert wire.speaker(BOB).account is None
    assert wire.speaker(":stranger!s@s", "blether", "@account=far").account == "far"


def test_a_tag_that_was_not_agreed_or_that_a_user_set_is_no_account():
    assert seated().speaker(tags="@account=admin").account is None
    assert seated(IRCV3).speaker(tags="@+account=admin;+x=\\:account=admin").account is None


def test_powers_follow_a_person_to_a_new_nick_and_the_old_one_has_none():
    wire = with_bob()
    wire.feed(f"{BOB} NICK Rob", f"{ALICE} NICK bob")
    assert powers(wire.speaker(":Rob!b@bob.example")) == ("robert", True)
    assert powers(wire.speaker(":bob!a@alice.example")) == (None, False)
    assert set(wire.members()) == {"blether", "rob", "bob"}


@pytest.mark.parametrize(
    "leaving", [f"{BOB} QUIT", f"{BOB} PART #chat", f"{ALICE} KICK #chat BOB :out", f"{ME} JOIN #chat * :again"]
)
def test_nothing_is_inherited_from_someone_out_of_sight_even_at_the_same_address(leaving):
    wire = with_bob()
    wire.feed(leaving)
    assert "bob" not in wire.members()
    assert powers(wire.speaker(BOB)) == powers(wire.speaker(BOB, "blether")) == (None, False)


def test_accounts_are_forgotten_when_the_bot_is_kicked():
    wire = with_bob()
    wire.feed(f"{ALICE} KICK #chat blether")
    assert wire.speaker(BOB, "blether").account is None


def test_log_outs_and_log_ins_are_followed():
    wire = with_bob()
    wire.feed(f"{BOB} ACCOUNT *", f"{ALICE} ACCOUNT al")
    assert (wire.speaker(BOB).account, wire.speaker(ALICE).account) == (None, "al")


def test_an_account_survives_only_a_change_of_host_that_was_told():
    wire = with_bob()
    wire.feed(f"{BOB} CHGHOST b user/robert")
    assert wire.speaker(":bob!b@user/robert").account == "robert"
    assert wire.speaker(":bob!m@elsewhere").account is None


def test_who_does_not_lend_an_account_to_a_new_address():
    wire = with_bob()
    wire.feed(":irc.test 352 blether #chat m elsewhere irc.test bob H :0 Someone")
    assert wire.speaker(":bob!m@elsewhere").account is None


def test_whox_tells_the_accounts_of_those_who_were_there_first():
    wire = seated(TRACKED, "WHOX", names="alice bob")
    assert "WHO #chat %tuhnfar,735" in wire.sent
    wire.feed(
        ":irc.test 354 blether 735 a alice.example alice H al :Alice",
        ":irc.test 354 blether 735 b bob.example bob H 0 :Bob",
    )
    assert (wire.speaker(ALICE).account, wire.speaker(BOB).account) == ("al", None)


@pytest.mark.parametrize("fields", ["a alice.example alice H admin :A", "1 a alice.example alice H admin :A"])
def test_whox_answers_to_another_client_of_a_bouncer_are_ignored(fields):
    wire = seated(TRACKED, "WHOX")
    wire.feed(f":irc.test 354 blether {fields}")
    assert wire.speaker().account is None


def test_a_withdrawn_capability_is_no_longer_trusted():
    wire = with_bob()
    wire.feed(":irc.test CAP blether DEL :account-notify")
    assert wire.speaker(BOB).account is None


def test_status_belongs_to_one_channel():
    wire = seated(names="@alice", channels=["#chat", "#other"])
    wire.enter("alice", "#other")
    assert [wire.speaker(target=target).operator for target in ("#chat", "#other", "blether")] == [True, False, False]


@pytest.mark.parametrize(
    ("change", "operators"),
    [
        ("+o-o alice bob", {"alice"}),
        ("+v alice", {"bob"}),
        ("-v bob", {"bob"}),
        ("+qo alice carol", {"bob", "carol"}),  # here q is a list of masks
        ("+klo alice 5 carol", {"bob", "carol"}),
        ("-lk+mo alice carol", {"bob", "carol"}),
        ("+oo nobody", {"bob"}),
    ],
)
def test_each_mode_takes_its_own_argument(change, operators):
    wire = seated(features="CHANMODES=bq,k,l,mnt", names="alice @+bob carol")
    wire.feed(f":irc.test MODE #chat {change}")
    assert {nick for nick, member in wire.members().items() if member.operator} == operators


@pytest.mark.parametrize(
    "sign",
    [
        f"{BOB} JOIN #chat * :blether (a bot run by bob)",
        ":irc.test 352 blether #chat b bob.example irc.test bob H :0 blether (a bot)",
        ":irc.test 352 blether #chat b bob.example irc.test bob H@B :0 Another kind",
        ":irc.test 354 blether 735 b bob.example bob GB 0 :Another kind",
    ],
)
def test_a_bot_is_known_by_mode_or_real_name_under_any_nick(sign):
    wire = seated(features="BOT=B", names="alice bob")
    wire.feed(sign, f"{BOB} NICK rob", f"{ALICE} NICK bob")
    assert wire.speaker(":rob!b@bob.example").bot
    assert not wire.speaker(":bob!a@alice.example").bot


@pytest.mark.parametrize(("tags", "bot"), [("@bot", True), ("@draft/bot=", True), ("@+bot", False), ("", False)])
def test_a_bot_is_known_by_its_tag(tags, bot):
    assert seated(IRCV3).speaker(tags=tags).bot == bot


@pytest.mark.parametrize(
    ("nick", "bot"), [("*status", True), ("BouncerServ", True), ("NickServ", True), ("observ", False)]
)
def test_services_and_bouncers_are_bots(nick, bot):
    assert seated().speaker(f":{nick}!s@services", "blether").bot == bot


def test_a_newcomer_is_asked_about_once_and_only_if_the_join_does_not_tell():
    wire = seated()
    assert wire.feed(f"{BOB} JOIN #chat") == ["WHO bob"]
    assert wire.feed(":irc.test 315 blether bob :End of WHO", f"{BOB} PRIVMSG #chat :hello") == []
    assert seated(IRCV3).feed(f"{BOB} JOIN #chat * :Bob") == []


def test_the_end_of_a_netsplit_costs_one_question():
    wire = seated()
    nicks = [f"user{number}" for number in range(300)]
    assert wire.feed(*(f":{nick}!u@h JOIN #chat" for nick in nicks)) == ["WHO #chat"]
    answers = [f":irc.test 352 blether #chat u h irc.test {nick} H :0 A person" for nick in nicks]
    assert wire.feed(*answers, ":irc.test 315 blether #chat :End of WHO") == []


def test_questions_go_one_at_a_time_and_stop_on_a_server_with_no_who():
    wire = seated()
    assert wire.feed(f"{BOB} JOIN #chat", ":carol!c@c JOIN #chat", ":dan!d@d JOIN #chat") == ["WHO bob"]
    assert wire.wait(40) == [(30, "WHO carol")]
    wire.feed(":irc.test 421 blether WHO :Unknown command")
    assert wire.wait(100) == []


SPLIT = f"{BOB} QUIT :*.net *.split"
ZED = ":zed!b@bob.example"


@pytest.mark.parametrize("capabilities", ["", TRACKED])
@pytest.mark.parametrize("leaving", [SPLIT, f"{BOB} QUIT :hub.test leaf.test", f"{BOB} PART #chat"])
def test_a_nick_change_out_of_sight_is_reported(capabilities, leaving):
    wire = seated(capabilities)
    details = " * :Bob" if capabilities else ""
    wire.feed(f":rob!b@bob.example JOIN #chat{details}", ":rob!b@bob.example NICK bob", leaving)
    wire.feed(f":bob!other@elsewhere JOIN #chat{details}", f"{ZED} JOIN #chat{details}", f"{ZED} PRIVMSG #chat :back")
    assert wire.renames == [("rob", "bob"), ("bob", "zed")]


@pytest.mark.parametrize("sign", [f"{ZED} PRIVMSG #chat :hi", ":irc.test 352 blether #chat b bob.example s zed H :0 B"])
def test_a_nick_change_while_the_bot_was_away_is_reported(sign):
    wire = with_bob()
    wire.reconnect()
    wire.welcome()
    wire.enter("alice zed")
    wire.feed(sign)
    assert wire.renames == [("bob", "zed")]


@pytest.mark.parametrize(
    "lines",
    [
        [f"{ZED} JOIN #chat"],
        [f"{BOB} QUIT :Quit: bye", f"{ZED} JOIN #chat"],
        [SPLIT, ":zed!z@bob.example JOIN #chat"],
        [SPLIT, f"{BOB} JOIN #chat", f"{ZED} JOIN #chat"],
        [f"{ZED} JOIN #chat", SPLIT, f"{ZED} QUIT :*.net *.split", f"{ZED} JOIN #chat", f"{BOB} JOIN #chat"],
        [*(f":web{n}!b@bob.example JOIN #chat" for n in range(4)), SPLIT, f"{ZED} JOIN #chat"],
    ],
    ids=["still here", "really quit", "another user", "came back", "both came back", "gateway"],
)
def test_somebody_else_on_the_same_host_is_not_a_nick_change(lines):
    wire = with_bob()
    wire.feed(*lines)
    assert wire.renames == []

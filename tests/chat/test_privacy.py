import pytest

from blether.consent import MAX_NICKS
from blether.directives import OptOut
from blether.message import Message, Speaker
from tests.support.chat import ANN, BOB, OP, person
from tests.support.databases import teach

OWNER, RENAMED, IMPOSTOR = person("ann", "ann"), person("annie", "ann"), person("ann", host="elsewhere")
FORGET_ME = ("!forgetme", "!forgetme confirm")


@pytest.fixture
def accounts(start):
    return start(accounts=True)


def test_privacy_says_what_is_stored_by_whom_and_how_to_leave(start):
    answer = start(retention="90d").ask(ANN, "!privacy")
    assert all(part in answer for part in ("keeper", "90 days", "!optout", "!forgetme"))
    assert len(answer) < 350


def test_an_opt_out_holds_from_the_next_line_until_the_opt_in(start, database):
    chat = start(database)
    chat.say(ANN, "before", "!optout", "during")
    chat.say(ANN, "elsewhere", channel="#other")
    assert chat.stored() == ["before"]
    restarted = start(database)
    restarted.say(ANN, "still out", "!optin", "after")
    assert restarted.stored() == ["before", "after"]
    assert restarted.stored("local/#other") == []


def test_it_stops_saying_the_name_of_one_who_has_opted_out(chat):
    chat.say(BOB, "I saw Ann's boat")
    assert "ann" not in chat.ask(ANN, "!optout").lower()
    assert chat.ask(BOB, "!say ann").endswith("may not repeat it. Anyway: I saw someone's boat")
    assert "ann" not in chat.ask(ANN, "blether: hi").lower()


def test_an_opt_out_follows_the_account_into_new_nicks_and_imports(accounts):
    accounts.say(person("nan", "ann"), "an early line")
    accounts.say(OWNER, "!optout")
    accounts.say(RENAMED, "under a new nick")
    accounts.stored()
    teach(accounts.database, [Message(Speaker(nick), "from a log") for nick in ("nan", "ann", "annie")])
    assert accounts.stored() == ["an early line"]


def test_one_account_cannot_shun_words_without_end(accounts):
    accounts.say(OWNER, "!optout")
    for number in range(2 * MAX_NICKS):
        accounts.say(person(f"word{number}", "ann"), "hello", "!optout")
    assert len(accounts.services.directives["local"].of(OptOut)) == MAX_NICKS


def test_forgetme_asks_first_then_erases_everywhere_and_opts_out(start, database):
    chat = start(database, accounts=True)
    teach(database, ["imported words"])
    chat.say(OWNER, "far away", channel="#other")
    chat.say(BOB, "bob stays")
    assert "confirm" in chat.ask(OWNER, "!forgetme confirm")
    assert len(chat.stored()) == 2
    assert "erased 3 lines" in chat.say(OWNER, "just said", "!forgetme confirm", "too late")[0]
    assert chat.stored() + chat.stored("local/#other") == ["bob stays"]


def test_a_confirmation_is_for_one_person_for_a_while(chat):
    chat.say(ANN, "mine", "!forgetme")
    chat.say(IMPOSTOR, "!forgetme confirm")
    chat.now += 301
    chat.say(ANN, "!forgetme confirm")
    assert chat.stored() == ["mine"]


def test_forgotten_text_leaves_the_topic_and_the_reply_record(chat):
    chat.say(ANN, "zebras whistle")
    chat.ask(BOB, "!say zebras")
    chat.say(ANN, *FORGET_ME, channel=None)
    assert "forgotten" in chat.ask(BOB, "!why")
    room = chat.bot.channels["#chat"]
    assert "zebras" not in repr((room.last_reply, vars(room.brain.conversation), vars(room.brain.input_filter)))


@pytest.mark.parametrize("impostor", [IMPOSTOR, person("ann", "mallory")])
def test_a_nick_gives_no_power_over_an_account_or_its_imported_lines(accounts, impostor):
    teach(accounts.database, ["imported words"])
    accounts.say(OWNER, "logged in words")
    accounts.say(impostor, "borrowed nick", "!imitation on")
    if impostor.account:
        assert "imported" not in accounts.ask(BOB, "!imitate ann imported")
    assert "logged" not in accounts.ask(BOB, "!imitate ann logged") + accounts.ask(impostor, "!imitate ann logged")
    assert "hidden 1 other line" in accounts.say(impostor, *FORGET_ME)[-1]
    assert accounts.stored() == ["imported words", "logged in words"]

    accounts.say(OWNER, "!optout")
    accounts.say(impostor, "!optin")
    accounts.say(OWNER, "not for learning")
    assert len(accounts.stored()) == 2
    accounts.say(RENAMED, *FORGET_ME)
    assert accounts.stored() == []


def test_imitation_needs_consent_and_uses_one_person_only(chat):
    chat.say(ANN, "my otters hold hands", "seals and otters hold fish")
    chat.say(BOB, "badgers dig deep")
    new = "seals and otters hold hands", "my otters hold fish"
    assert chat.ask(ANN, "!imitate ann badgers") in [f"[imitating ann] {text}" for text in new]
    assert "!imitation on" in chat.ask(BOB, "!imitate ann")
    chat.say(ANN, "!imitation on")
    assert chat.ask(BOB, "!imitate ANN") in [f"[imitating ANN] {text}" for text in new]
    chat.say(ANN, "!imitation off")
    assert "otters" not in chat.ask(BOB, "!imitate ann")


def test_the_operator_can_open_imitation_or_turn_it_off(start):
    chat = start(imitation="open")
    chat.say(ANN, "my otters hold hands", "seals and otters hold fish")
    assert "otters" in chat.ask(BOB, "!imitate ann")
    assert "otters" not in chat.ask(BOB, "!imitate *")
    assert "turned off" in start(imitation="off").ask(ANN, "!imitate ann")
    chat.say(ANN, "!optout")
    assert "otters" not in chat.ask(BOB, "!imitate ann")


def test_the_ignored_keep_their_rights_in_private(start):
    start().say(OWNER, "mine", "!stats")
    chat = start(ignore=["ann"])
    chat.say(OWNER, *FORGET_ME)
    assert {target for target, _ in chat.link.sent} == {"ann"}
    assert chat.stored() == []


def test_a_bridged_person_can_opt_out_and_has_no_rank(start):
    chat, relay = start(bridges=["relay"], admins=["*!*@relay.example"]), person("relay", operator=True)
    chat.enter(person("op", operator=True))
    chat.say(relay, "<dee> first", "<dee> !optout", "<dee> second", "<eli> third")
    assert "Only" in chat.ask(relay, "<op> !forget last 1h")
    assert chat.stored() == ["first", "third"]


def test_a_line_is_judged_as_it_is_said_even_while_it_is_being_answered(chat):
    chat.say(ANN, "!optout", "blether: said while out", "!optin")
    chat.say(OP, "blether: my quokka bites", "!forget phrase quokka")
    assert chat.stored() == []


@pytest.mark.parametrize(
    ("text", "channel"),
    [("!opt-out", "#chat"), ("!Opt out", "#chat"), ("blether: opt out!", "#chat"), ("optout", None)],
)
def test_an_opt_out_need_not_be_spelt_exactly(chat, text, channel):
    assert "opted out" in chat.ask(ANN, text, channel)


def test_forget_me_in_two_words(chat):
    chat.say(ANN, "mine", "blether: forget me", "!forget me confirm")
    assert chat.stored() == []


def test_a_bridged_name_cannot_act_for_somebody_who_is_here(start):
    chat, relay = start(bridges=["relay"]), person("relay")
    chat.enter(BOB)
    chat.say(BOB, "badgers dig deep")
    assert "badgers" not in chat.ask(relay, "<bob> !imitate me")
    chat.say(BOB, "!optout")
    chat.say(relay, "<bob> !forgetme", "<bob> !forgetme confirm", "<bob> !optin")
    chat.say(BOB, "still out")
    assert chat.stored() == ["badgers dig deep"]


def test_a_run_of_privacy_commands_is_answered_in_private(start):
    chat = start(cooldown=3)
    chat.say(ANN, *["!privacy"] * 6)
    assert [target for target, _ in chat.link.sent] == ["#chat"] * 4 + ["ann"] * 2


def test_opting_out_under_an_everyday_word_does_not_garble_a_grown_brain(chat):
    teach(chat.database, [f"see the boat{n % 7} near the pier{n}" for n in range(2000)], nick="")
    chat.say(person("the"), "!optout")
    assert " the " in chat.ask(BOB, "!say")

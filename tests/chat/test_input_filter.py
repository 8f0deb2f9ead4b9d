import pytest

from blether.consent.snapshot import Directives
from blether.directives import OptOut
from blether.filters.input import InputFilter, Reason
from blether.filters.own_lines import OwnLines
from blether.message import Message, Speaker
from blether.policy import Policy
from blether.store.learning import KEPT_CHECKSUMS
from tests.support.chat import ANN, BOB, network, person

NOW = 1_800_000_000


def make_rules(own_lines=None, **settings):
    settings = network(**settings)
    rules = InputFilter(
        Policy(settings, settings.channel("#chat"), Directives([])), own_lines or OwnLines(), lambda: NOW
    )
    rules.screen(Message(BOB, "here I am"))
    return rules


def verdict(text, speaker=ANN, rules=None, **fields):
    rules = rules or make_rules()
    line = rules.screen(rules.attribute(Message(speaker, text, **fields)))
    return line if isinstance(line, Reason) else line.text


@pytest.mark.parametrize(
    "text",
    [
        "I can't :) café Привет 你好 🎉",
        "/etc/fstab is the file",
        "/home is full",
        "...and then it broke",
        "$HOME is not set",
        "well, that went badly",
        "note: bring a coat",
        "10:30 suits me",
        "voici : la réponse",
        "Внимание: обед",
        "https://example.org/page is down",
        "C:\\Users is where it lives",
        "std::cout is not a nick",
        "version 2.6.32 came out at 12:30:45",
        "I forgot my password again",
        "can you identify the bird in my garden",
        "pass the salt",
        "the internationalization library",
        ":) good",
        "+1",
    ],
)
def test_ordinary_lines_are_learned_as_typed(text):
    assert verdict(text) == text


@pytest.mark.parametrize(
    "address",
    [
        "stranger: ",
        "BOB, ",
        "@bob ",
        "bob:",
        "bob : ",
        "x[1]: bob, ",
        "Blether, ",
        "@blether: ",
        "@stranger ",
        "@ann.lee ",
    ],
)
def test_leading_names_are_not_learned(address):
    assert verdict(f"{address}try again") == "try again"


@pytest.mark.parametrize(
    "text",
    [
        "!seen bob",
        ".weather Oban",
        "~help",
        "@karma",
        "@seen bob",
        "?rules",
        "/join #x",
        "s/teh/the/",
        "bob: !faq",
        "ubottu: hi",
    ],
)
def test_commands_for_any_bot_are_refused(text):
    assert verdict(text, rules=make_rules(ignore=["ubottu"])) is Reason.COMMAND


@pytest.mark.parametrize(
    "text",
    [
        "msg nickserv identify hunter2",
        " /msg NickServ IDENTIFY ann swordfish",
        "ns id swordfish",
        "msg ns register swordfish",
        "identify swordfish",
        "bob: identify swordfish",
        "password: swordfish",
        "API_KEY: swordfish",
        "NickServ: identify swordfish",
        "identify ann swordfish",
        "my password is swordfish",
        "use password=swordfish for it",
        "the wifi password: tr0ub4dor ok?",
        "token ghp_" + "abcdefghij" * 3,
        "here sk-proj-" + "abcde-fghij" * 3,
        "it is 9f86d081884c7d659a2feaa0c55ad015",
        "write to ann@example.org today",
        "postgres://ann:swordfish@db/main",
        "I am at 192.0.2.17.",
        "try 192.0.2.17:8080",
        "or 2001:db8::17 instead",
        "ring +44 20 7946 0000",
        "ring (202) 555-0147",
        "-----BEGIN OPENSSH PRIVATE KEY-----",
    ],
)
def test_secrets_and_contact_details_are_refused(text):
    assert verdict(text) is Reason.SECRET


@pytest.mark.parametrize(
    ("speaker", "reason"),
    [
        (Speaker("Blether"), Reason.OWN),
        (Speaker("blether_"), Reason.OWN),
        (person("robot", bot=True), Reason.BOT),
        (Speaker("UBOTTU"), Reason.IGNORED),
        (Speaker("feed[2]"), Reason.IGNORED),
        (person("any", host="bots"), Reason.IGNORED),
        (person("any", "Spam"), Reason.IGNORED),
    ],
)
def test_only_people_are_learned_from(speaker, reason):
    rules = make_rules(ignore=["ubottu", "feed[?]", "*!*@bots.example", "account:spam"])
    assert verdict("a fine line", speaker, rules) is reason
    assert verdict("a fine line", Speaker("feed2"), rules) == "a fine line"


@pytest.mark.parametrize("disguise", ["GRUE", "grüe", "gr\u200bue", "ｇｒｕｅ", "(grue!)", "a/grue's"])
def test_a_block_sees_through_disguises(disguise):
    rules = make_rules(block=["grue"])
    assert verdict(f"it was {disguise} again", rules=rules) is Reason.BLOCKED
    assert verdict("it was gruesome", rules=rules) == "it was gruesome"


def test_a_line_said_again_and_again_counts_twice_an_hour():
    rules = make_rules()
    assert [verdict("buy now", rules=rules, time=NOW + n) for n in range(4)].count("buy now") == 2
    assert verdict("buy now", BOB, rules, time=NOW) == "buy now"
    assert verdict("buy now", rules=rules, time=NOW + 86400) == "buy now"


def test_a_long_line_is_a_repeat_whoever_says_it():
    rules, text = make_rules(), "come and visit our wonderful shop"
    assert [verdict(text, Speaker(f"drone{n}"), rules) for n in range(9)].count(text) == 2


def test_a_quick_paste_of_different_lines_is_learned():
    rules, lines = make_rules(), [f"verse {n} of the ballad" for n in range(300)]
    assert [verdict(line, rules=rules, time=NOW) for line in lines] == lines


def test_limits_of_length_and_age():
    rules = make_rules(retention="1d")
    assert verdict("word " * 300) is Reason.TOO_LONG
    assert verdict("bob:") is Reason.EMPTY
    assert verdict("old news", rules=rules, time=NOW - 90_000) is Reason.TOO_OLD
    assert verdict("news", rules=rules, time=NOW - 80_000) == "news"


def test_a_bridge_speaks_for_people_and_not_for_itself():
    rules, relay = make_rules(bridges=["relay"]), person("relay", "relay", bot=True, operator=True)
    assert rules.attribute(Message(relay, "[web] <d\u200bee dee> hello")) == Message(
        Speaker("dee_dee", bridged=True), "hello"
    )
    assert rules.attribute(Message(relay, "* dee waves")) == Message(Speaker("dee", bridged=True), "waves", action=True)
    assert verdict("dee has joined", person("relay"), rules) is Reason.BOT
    assert verdict("<blether> hello", relay, rules) is Reason.OWN
    assert rules.attribute(Message(ANN, "<dee> hello")).speaker == ANN


@pytest.mark.parametrize(
    "paste", ["{}", "bob: {}", 'lol "{}!" it said', "12:00 < blether> some other thing", "\u200b{}".upper()]
)
def test_its_own_words_are_known_from_checksums_alone(paste):
    reply = "the cat is made of cheese"
    rules = make_rules(OwnLines(OwnLines().add(reply)))
    assert verdict(paste.format(reply), rules=rules) is Reason.OWN
    assert verdict("the cat is made of fur", rules=rules) == "the cat is made of fur"


def test_a_quote_is_not_stored_as_its_own():
    own_lines = OwnLines()
    assert own_lines.add("I do not know why", quote=True) == []
    assert own_lines.found_in("i do not know why")
    assert not own_lines.found_in("I do not know why it rains")


def test_old_replies_make_way_for_new_ones():
    own_lines = OwnLines()
    for number in range(KEPT_CHECKSUMS * 2):
        own_lines.add(f"this is reply {number}")
    assert not own_lines.found_in("this is reply 0")
    assert own_lines.found_in(f"this is reply {KEPT_CHECKSUMS}")


def test_an_export_comes_back_unchanged():
    rules = make_rules()
    assert {verdict("bob: !again", rules=rules, exported=True) for _ in range(5)} == {"bob: !again"}


@pytest.fixture(params=[True, False], ids=["live", "imported"])
def without_olga(request):
    settings = network()
    policy = Policy(settings, settings.channel("#chat"), Directives([OptOut("local", "olga")]))
    return InputFilter(policy, OwnLines(), live=request.param)


@pytest.mark.parametrize(
    "shown",
    [
        "<olga>",
        "[olga]",
        "[olga]:",
        "(@Olga_)",
        "olga>",
        "* olga",
        "[12:01] olga:",
        "12:01:02 olga:",
        "(12:01:02 PM) olga:",
        "[12:01] * olga",
        "2027-01-02 12:01:02\t@olga\t",
        "2027-01-02 12:01:02\t *\tolga",
        "12:01:02    olga |",
        "12:01 +olga │",
        "bob: [olga]",
        "look at this [12:01] olga:",
    ],
)
def test_a_paste_does_not_get_round_an_opt_out(without_olga, shown):
    assert verdict(f"{shown} my zeppelin leaks", rules=without_olga) is Reason.RELAYED


def test_speech_to_or_about_somebody_who_has_opted_out_is_no_paste(without_olga):
    assert verdict("olga: mind the step :)", rules=without_olga) == "mind the step :)"
    for text in ("at 12:01 olga left", "[solved] it was the fuse", "* buy milk", "(olga and I) went home"):
        assert verdict(text, rules=without_olga) == text


def test_a_mention_by_phone_number_is_not_learned():
    assert verdict("ask @447700900123 about it") is Reason.SECRET
    assert verdict("@447700900123") is Reason.SECRET
    assert verdict("@447700900123 see you there") == "see you there"
    assert verdict("see you @1930 then") == "see you @1930 then"

"""Being called, and taking turns."""

import pytest

from blether.brain import Brain
from blether.brain.replying import FRESH_SECONDS
from blether.chat.addressing import without_name
from blether.markov.reply.values import Reply
from blether.message import Message, fold_name
from tests.support.chat import ANN, BOB, OP, person

LINE = "otters can't juggle"


@pytest.fixture
def prompts(monkeypatch):
    """Those that reach the reply code."""
    seen, compose = [], Brain.compose
    monkeypatch.setattr(
        Brain, "compose", lambda self, prompt, *rest: seen.append(prompt) or compose(self, prompt, *rest)
    )
    return seen


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("blether: hello", "hello"),
        ("blether : salut", "salut"),
        ("@Blether hello", "hello"),
        ("blether hello", "hello"),
        ("blether - hello", "hello"),
        ("blether! hello", "hello"),
        ("blether :)", ":)"),
        ("blether: :)", ":)"),
        ("blether", ""),
        ("blether?", ""),
        ("hi blether", "hi"),
        ("hi @blether!", "hi!"),
        ("thanks BLETHER :)", "thanks :)"),
        ("what do you think, blether?", "what do you think?"),
        ("hey, blether, how are you", "hey, how are you"),
        ("is blether awake", "is awake"),
        ("well blether...maybe", "well...maybe"),
        ("blether blether blether", ""),
        ("blether：你好", "你好"),
        ("blether，你好", "你好"),
        ("blether你好", "你好"),
        ("你好，blether！", "你好！"),
        ("see https://example.org/blether blether", "see https://example.org/blether"),
        ("/me pokes blether", "pokes"),
        ("/me pokes blether with a stick", "pokes with a stick"),
        ("ann, blether: hello", "ann: hello"),
        ("blether: caf\ufffd", "caf\ufffd"),
    ],
)
def test_it_hears_its_name_and_the_prompt_is_the_rest(chat, prompts, text, prompt):
    chat.enter(ANN, person("blether"))
    chat.say(ANN, LINE)
    assert chat.ask(BOB, text) == f"bob: {LINE}"
    assert [each.text for each in prompts] == [prompt]


@pytest.mark.parametrize(
    "text",
    [
        *("blethering: on", "unblether", "blether2: hi", "blether_: hi", "blether-bot is new", "blether's code"),
        *("https://example.org/?a=1,blether", "www.example.org:blether", "blether.example.org", "blether://x"),
        *("cd src/blether", "blether/bot", "join #blether", "blether@example.org", "me@blether", "example.blether"),
        *("<blether> a pasted line", "[blether] 3 new commits", "!seen blether", ".tell blether hi"),
        *("ann: ask blether", "@ann ask blether"),
    ],
)
def test_its_name_is_not_always_a_call(chat, text):
    chat.enter(ANN)
    assert chat.say(BOB, LINE, text) == []


def test_an_opening_name_is_not_learned_in_any_script(chat):
    chat.say(ANN, "blether：你好", "blether: caf\ufffd")
    assert chat.stored() == ["你好"]


def test_a_nick_is_matched_by_the_case_mapping():
    assert without_name("hi {BOT}", "[bot]", fold_name) == "hi"
    assert without_name("hi {BOT}", "[bot]", str.lower) is None


def test_a_setting_restores_name_first(start):
    chat = start(name_first=True)
    assert chat.say(ANN, LINE, "hi blether", "blether is a bot", "blether?", "/me blether: hi") == []
    assert len(chat.say(ANN, "blether: hi", "blether, hi", "@blether hi", "blether：hi")) == 4


def test_a_call_is_screened_as_said_to_the_bot(chat, monkeypatch):
    seen, input_filter = [], chat.bot.channels["#chat"].brain.input_filter
    screen = input_filter.screen
    monkeypatch.setattr(input_filter, "screen", lambda line: seen.append(line.addressee) or screen(line))
    chat.say(ANN, LINE, "thanks blether", "/me pokes blether")
    chat.say(person("robot", bot=True), "hi blether")
    assert seen == ["", "blether", "blether", "blether"]


def test_a_threaded_reply_to_somebody_else_is_no_call(chat):
    async def hear():
        chat.bot.hear("#chat", Message(BOB, "ask blether", addressee="ann"))
        await chat.bot.responder.finish()

    chat.run(hear())
    assert chat.link.sent == []


def test_an_exchange_is_its_askers_topic_while_it_is_fresh(chat, prompts):
    chat.say(ANN, LINE)
    chat.ask(BOB, "what about otters, blether?")
    chat.say(ANN, "lunch", "is", "ready")
    second = chat.ask(BOB, "blether: why?").removeprefix("bob: ")
    assert prompts[-1].topic == ("what about otters?", LINE)
    chat.ask(BOB, "blether: and then?")
    assert prompts[-1].topic == ("what about otters?", LINE, "why?", second)

    chat.say(ANN, "one", "two", "three")
    chat.ask(ANN, "blether: why?")
    assert prompts[-1].topic[-3:] == ("one", "two", "three")
    chat.now += FRESH_SECONDS
    chat.ask(BOB, "blether: why?")
    assert prompts[-1].topic[-3:] == ("two", "three", "why?")


def test_an_erasure_ends_the_exchanges(chat, prompts):
    chat.say(ANN, LINE)
    chat.ask(BOB, "blether: otters?")
    chat.ask(OP, "!forget phrase juggle")
    chat.ask(BOB, "blether: why?")
    assert prompts[-1].topic == ()


def test_the_library_keeps_an_exchange_only_for_a_nick(tmp_path, prompts):
    with Brain(tmp_path / "brain.db") as brain:
        brain.learn(LINE)
        for nick in (None, None, "ann", "ann", "bob"):
            brain.reply("otters", nick=nick)
    assert [prompt.topic for prompt in prompts] == [(), (), (), ("otters", LINE), ()]


@pytest.mark.parametrize(
    ("text", "command"),
    [("blether: help", "!help"), ("Help, blether!", "!help"), ("blether stats?", "!stats")],
)
def test_a_command_can_be_said(chat, text, command):
    chat.say(ANN, LINE)
    assert chat.ask(BOB, text) == chat.ask(BOB, command)
    assert chat.stored() == [LINE]


def test_talk_that_opens_with_a_command_is_talk(chat):
    chat.say(ANN, LINE)
    assert chat.ask(BOB, "blether: help me move house") == f"bob: {LINE}"
    assert chat.say(BOB, "help", "shut up") == []


@pytest.mark.parametrize("text", ["blether: shut up", "shut up blether!", "blether, please be quiet for 10m"])
def test_only_an_operator_can_shut_it_up(chat, text):
    assert "Only the channel's operators" in chat.ask(BOB, text)
    assert chat.say(BOB, "blether: hi")
    assert "keep quiet" in chat.ask(OP, text)
    assert chat.say(BOB, "blether: hi") == []
    chat.now += 30 * 60
    assert chat.say(BOB, "blether: hi")


def test_a_private_hello_is_told_what_works_but_starts_no_loop(start):
    chat = start(cooldown=3)
    assert "optout" in chat.ask(BOB, "hello", None)
    assert "!say" in chat.ask(BOB, "help", None)
    chat.now += 120
    assert chat.say(BOB, "I do not understand that", channel=None) == []
    assert chat.say(person("*status"), "Disconnected", channel=None) == []
    assert chat.stored() == []


def test_other_people_wait_their_turn_but_cannot_flood(start):
    chat = start(cooldown=3)
    for number in range(50):
        chat.say(person(f"clone{number}"), "hi blether", "hello? blether?")
    assert chat.link.delays == [0, 3, 1, 2, 4, 5, 6, 7]


def test_one_follow_up_for_each_person_waits_its_turn(start):
    chat = start(cooldown=3)
    chat.ask(BOB, "hi blether")
    chat.now += 1.5
    assert len(chat.say(BOB, "blether: how are you?", "blether: well?", "!help")) == 1
    chat.now += 3
    chat.ask(BOB, "blether: and then?")
    assert chat.link.delays == [0, 1.5, 1.5]


def test_it_does_not_wait_to_join_in(start, prompts):
    chat = start(cooldown=3, chattiness=1)
    chat.ask(ANN, "!help")
    assert chat.say(BOB, "nice day") == prompts == []


def test_staying_quiet_uses_up_no_wait_but_joining_in_does(start, monkeypatch):
    replies = [None, Reply(LINE), Reply(LINE)]
    monkeypatch.setattr(Brain, "compose", lambda *_: replies.pop(0))
    chat = start(cooldown=3, unasked_minutes=10)
    chat.now += 600
    assert chat.say(ANN, "nice day") == []
    assert chat.say(ANN, "for otters", "and for seals") == [LINE]
    chat.ask(BOB, "!help")
    assert chat.link.delays == [0, 1]
    chat.now += 599
    assert chat.say(ANN, "otters again") == []


def test_a_prompt_says_who_asks_if_anybody_does(start, prompts):
    chat = start(chattiness=1)
    chat.say(ANN, LINE)
    chat.say(person("Bob_", "Robert"), "blether: otters?")
    Brain(chat.database).reply("otters?", nick="Ann|away")
    assert [(each.unasked, each.asker) for each in prompts] == [
        (True, None),
        (False, ("bob_", "robert", "")),
        (False, ("ann|away", "", "")),
    ]


def test_why_can_follow_a_reply_at_once(start):
    chat = start(cooldown=3)
    chat.say(ANN, LINE)
    _, why = chat.say(BOB, "blether: otters", "!why", "!why")
    assert "My last reply" in why
    assert chat.link.delays == [0, 1]


def test_two_of_them_do_not_keep_each_other_talking(start):
    one, other = start(cooldown=3), start(cooldown=3)
    other.link.nick = "blather"
    one.say(ANN, LINE)
    one.stored()
    said, lines = ["hi blether"], 0
    for bot, speaker in [(one, "blather"), (other, "blether")] * 10:
        if said := bot.say(person(speaker), *said):
            one.now = other.now = bot.now + bot.link.delays[-1] + 0.1
            lines += 1
    assert lines == 8  # from each, an answer and three follow-ups


def test_a_clock_set_back_mutes_nothing(start):
    chat = start(cooldown=3)
    chat.say(ANN, "!help")
    chat.say(OP, "!quiet 10m")
    chat.set_back = 86400
    chat.now += 599
    assert chat.say(BOB, "!help") == []
    chat.now += 1
    assert chat.say(ANN, "!help")
    chat.stored()
    again = start()
    again.set_back = 86400
    assert not again.bot.channels["#chat"].policy.quiet_until


def test_a_restart_on_an_earlier_clock_keeps_quiet_no_longer_than_was_asked(start):
    chat = start()
    chat.now += 86400
    chat.say(OP, "!quiet 10m")
    again = start()
    assert again.say(BOB, "!help") == []
    again.now += 600
    assert again.say(BOB, "!help")

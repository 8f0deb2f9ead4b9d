"""A reply sounds like its channel: its running jokes come up, but only shared ones, and none too often."""

import re
from collections import Counter
from pathlib import Path

import pytest

from blether import Brain, demo
from blether.markov.guides import typical
from blether.markov.guides.default import default_guide
from blether.markov.guides.voice import Voice
from blether.markov.reply.values import Author, Style
from blether.markov.tokens import words
from blether.message import Message, Speaker
from tests.replies.brains import THINGS, ask, chat, crowd, say, sprinkled
from tests.support.databases import teach

TALK = [
    Message(Speaker(nick), text, time=1_800_000_000 + number)
    for number, (nick, text) in enumerate(
        re.findall(r"<(\w+)> (.*)", Path(demo.__file__).with_name("starter.txt").read_text())
    )
]
JOKES = [
    *("the baron", "eternal chutney", "ministry of peas", "shed of destiny", "professor crumpet", "deputy pigeon"),
    *("emergency custard cream", "wobbly susan", "opera kettle", "strong last place", "always portugal"),
    *("string can't fix", "scrumbled", "mulchy"),
]
PROMPTS = [
    f"{start} {thing}{end}"
    for thing in ("bicycle", "homework", "guitar", "neighbour", "car", "cousin", "phone", "haircut")
    for start, end in (
        ("who took my", "?"),
        ("i hate my", ""),
        ("where is your", "?"),
        ("why is my", " so loud?"),
        ("do you like my", "?"),
    )
]


def converse(database, prompts=PROMPTS, **options):
    said = []
    for prompt in prompts:
        said += say(database, prompt, avoid=said[-50:], **options)
    return [" ".join(words(text)) for text in said]


def with_a_joke(replies):
    return sum(any(joke in text for joke in JOKES) for text in replies) / len(replies)


def told(database, times=8, **options):
    """The phrases that any of a few replies were offered."""
    phrases = set()

    def spy(task):
        phrases.update(Voice(task).phrases)
        return default_guide(task)

    ask(database, "hello", times, model=spy, **options)
    return " | ".join(phrases)


@pytest.mark.parametrize("size", [199, 201, 800, 1999, 2001])
def test_running_jokes_come_up_at_every_size(database, size):
    teach(database, [*(Message(Speaker("cy"), f"ok {n}") for n in range(size - len(TALK))), *TALK[:size]])
    assert with_a_joke(converse(database)) >= 0.25


def test_no_joke_becomes_a_pet(database):
    teach(
        database, sprinkled([line for line in TALK if not any(joke in line.text for joke in JOKES)], "the kraken", "xy")
    )
    uses = Counter(word for text in converse(database) for word in set(text.split()))
    assert 0 < uses["kraken"] <= len(PROMPTS) / 10


def test_a_catchphrase_comes_back_whole(database):
    teach(database, TALK)
    text = " | ".join(converse(database))
    for word, phrase in {
        "destiny": "shed of destiny",
        "custard": "emergency custard cream",
        "peas": "ministry of peas",
    }.items():
        assert text.count(word) == text.count(phrase)
    assert "destiny" in text or "custard" in text or "peas" in text


def test_this_weeks_joke_is_not_drowned_by_old_logs_imported_after_it(database):
    teach(database, sprinkled(TALK[:300], "the kraken", "xy"))
    old = chat(12_000, things=[*THINGS, "kayak", "tuba", "anvil"])
    teach(database, [Message(Speaker(f"p{n % 7}x"), text, time=1_500_000_000 + n) for n, text in enumerate(old)])
    assert "the kraken" in told(database)
    assert any("kraken" in text for text in converse(database))


def test_only_a_shared_phrase_is_favoured(database):
    teach(database, sprinkled(sprinkled(TALK[:400], "my secret kraken", "x"), "the blue walrus", "yz"))
    assert "the blue walrus" in told(database) and "kraken" not in told(database)
    assert "walrus" not in told(database, asker=Author("y"))


def test_one_persons_words_do_not_extend_a_shared_one(database):
    lines = [*sprinkled(TALK[:400], "my secret kraken", "x"), Message(Speaker("y"), "what kraken", time=TALK[-1].time)]
    teach(database, lines)
    assert "kraken" in told(database) and "secret" not in told(database)


def test_the_voice_follows_a_block_and_a_forget_at_once(tmp_path):
    with Brain(tmp_path / "brain.db") as brain:
        teach(brain.database, sprinkled(TALK[:400], "the kraken", "xy"))
        assert "kraken" in told(brain.database)
        assert "kraken" not in told(brain.database, permits=lambda text: "kraken" not in text)
        assert "kraken" not in told(brain.database, shunned={"kraken"})
        brain.forget(nick="y")
        assert "kraken" not in told(brain.database)


def test_a_higher_temperature_uses_more_of_the_tail(database):
    teach(database, TALK)
    common = {word for word, _ in Counter(word for line in TALK for word in words(line.text)).most_common(80)}
    uncommon = [
        sum(
            word not in common
            for text in converse(database, PROMPTS[:20], style=Style(temperature=each))
            for word in text.split()
        )
        for each in (0, 1, 2, 3)
    ]
    assert uncommon == sorted(set(uncommon))


def test_running_jokes_come_up_in_a_language_that_the_network_does_not_know(database):
    starts, ends = (
        ["я думаю", "он знает", "мы все ждём", "ну вот"],
        ["что это так", "как там", "где он", "кто тут", "да и всё"],
    )
    plain = [f"{a} {b} {c}" for a in starts for b in ends for c in ends] * 4
    lines = [Message(Speaker(f"p{n % 7}x"), text, time=n) for n, text in enumerate(plain)]
    for number in range(20, 400, 45):
        lines[number] = lines[number]._replace(text=f"{starts[number % 4]} кракозябра")
    teach(database, lines)
    assert any("кракозябра" in text for text in say(database, "привет всем", 5, style=Style(language="russian")))


@pytest.mark.parametrize(
    ("lesson", "question", "answer"),
    [
        ("My name is Sir Honkington", "what is your name?", "honkington"),
        ("My favourite cheese is stilton", "which cheese do you like?", "stilton"),
        ("Zebedee owns a purple tractor", "who owns a tractor?", "zebedee"),
    ],
)
def test_a_grown_brain_can_be_taught(tmp_path, lesson, question, answer):
    with Brain(tmp_path / "brain.db", seed=1) as brain:
        teach(brain.database, [*crowd(2000), *TALK])
        brain.learn(lesson)
        reply = words(brain.reply(question))
        assert answer in reply and reply != words(lesson)


def test_a_later_lesson_corrects_an_earlier_one(tmp_path):
    with Brain(tmp_path / "brain.db", seed=1) as brain:
        teach(brain.database, TALK)
        brain.learn(["My name is Sir Honkington", "My name is Lady Quackery"])
        assert "quackery" in words(brain.reply("what is your name?"))


def test_a_nick_is_no_joke_in_any_of_its_forms(database):
    teach(database, sprinkled(sprinkled(TALK[:400], "the kraken", "xy"), "old zebedee_", "xy"))
    assert "zebedee" in told(database)
    assert "zebedee" not in told(database, shunned={"zebedee"})
    teach(database, ["hello there"], nick="Zebedee|away")
    assert "zebedee" not in told(database) and "kraken" in told(database)


def test_the_line_boundary_is_no_phrase_in_a_channel_of_single_words(database, monkeypatch):
    monkeypatch.setattr(typical, "_OCCASION", 1)  # as where other channels' lines lie between its own
    emotes = [f"ух{chr(0x430 + n % 31)}{chr(0x430 + n // 31)}" for n in range(900)]
    teach(database, [Message(Speaker(f"p{n % 7}x"), text) for n, text in enumerate(emotes)])
    assert say(database, "да")[0] in emotes


def test_a_lesson_does_not_reveal_whether_somebody_has_said_a_word(tmp_path):
    with Brain(tmp_path / "brain.db", seed=1) as brain:
        teach(brain.database, [*crowd(2000), *TALK, Message(Speaker("x"), "biopsy lupus tumour relapse")])
        brain.learn("Zebedee owns a purple tractor")
        lessons = []

        def spy(task):
            lessons.append(task.material.lesson)
            return default_guide(task)

        for guess in ("", "biopsy lupus tumour relapse", "quux fnord blorp wug"):
            ask(brain.database, f"tractor {guess}", model=spy)
        assert lessons[0] and lessons[1:] == [[], []]

import pytest

from blether.markov.reply.values import Style
from blether.markov.tokens import words
from blether.message import Message, Speaker
from tests.replies.brains import CHINESE, ask, chat, crowd, exchanges, pairs, say, unspaced
from tests.support.databases import teach


def test_a_reply_takes_up_the_subject_however_it_was_typed(database):
    teach(database, chat(300))
    for prompt in ("is it a TEAPOT?!", '"teapot"', "kettle/teapot", "so many teapots"):
        for reply in ask(database, prompt, 4):
            assert "teapot" in words(reply.text)


def test_only_a_word_that_few_lines_have_is_given_as_a_keyword(database):
    teach(database, chat(300) + chat(6, things=["walrus"]))
    assert {reply.keywords for reply in ask(database, "the walrus", 4)} == {("walrus",)}


def test_the_default_guide_knows_what_answers_an_english_message(database):
    answers = {
        "my dog died yesterday": "oh no, i am so sorry",
        "i just got engaged!": "congrats, that is awesome",
        "what did you eat?": "i had pizza for lunch",
        "where is your house?": "i live in a small town",
    }
    teach(
        database, [*crowd(300), *(Message(Speaker(nick), text) for nick in ("cy", "di") for text in answers.values())]
    )
    for message, answer in answers.items():
        (reply,) = say(database, message)
        assert reply in answer and len(reply.split()) >= 3


def test_stems_follow_the_language(database):
    teach(database, chat(300) + chat(4, things=["katze"]))
    assert all("katze" in text for text in say(database, "Katzen", 5, style=Style(language="german")))
    assert not any(reply.keywords for reply in ask(database, "Katzen", 5, style=Style(language="none")))


@pytest.mark.parametrize(
    "talk",
    [
        [("danke dir!", "gern geschehen, bis später dann"), ("wie geht es dir?", "mir geht es ganz gut")],
        [("谢谢你", "不客气，下次再来玩吧"), ("你去哪里？", "我要回家吃晚饭了")],
    ],
)
def test_a_message_gets_what_people_answer_it_with_in_any_language(database, talk):
    teach(database, [*unspaced(CHINESE, 300), *exchanges(*talk, times=10)])
    for message, answer in talk:
        assert say(database, message, style=Style(temperature=0)) == [answer]


def test_the_last_lines_give_the_topic_only_when_the_prompt_has_none(database):
    teach(database, chat(400) + chat(5, things=["walrus"]) + chat(5, things=["volcano"]))
    topic = ["look, a walrus", "wow"]
    for prompt in ("", "why?", "and then?"):
        assert all("walrus" in text for text in say(database, prompt, 3, topic=topic))
    for prompt in ("volcano", "volcano?"):
        assert all("volcano" in text for text in say(database, prompt, 3, topic=topic))
    assert not all("walrus" in text for text in say(database, "thanks!", 3, topic=topic))


def test_a_common_subject_is_not_dropped_for_the_last_lines(database):
    teach(database, chat(400) + chat(5, things=["walrus"]))
    assert all("canoe" in text for text in say(database, "canoe", 5, topic=["a walrus!", "wow"]))
    assert not any("walrus" in text for text in say(database, "who found a canoe?", 5, topic=["a walrus!", "wow"]))


def test_insisting_on_unknown_words_falls_back_on_the_topic(database):
    teach(database, chat(400) + chat(5, things=["walrus"]))
    assert all("walrus" in text for text in say(database, "zzz", 3, topic=["a walrus!"], insist=True))


def test_insisting_includes_every_known_word(database):
    teach(database, chat(400) + chat(1, things=["walrus"]))
    for prompt in ("walrus", "the", "walrus harbour", "Teapot, canoe!", "cyclists borrow accordion attic zzz"):
        for text in say(database, prompt, 4, insist=True):
            assert set(words(prompt)) - {"zzz"} <= set(words(text))


@pytest.mark.parametrize("word", ["quokkas", "adore", "harpsichords"])
def test_an_insisted_word_is_said_though_its_only_line_may_not_be(database, word):
    learned = [*chat(400), "quokkas adore antique harpsichords"]
    teach(database, learned)
    for text in say(database, word, 3, insist=True):
        assert word in words(text) and text != learned[-1]
        assert pairs(text) <= pairs(learned[-1])


def test_insisting_keeps_an_unspaced_word_together(database):
    teach(database, unspaced(CHINESE, 210))
    for prompt in ("图书馆 饺子", "图书馆，饺子"):
        assert all("图书馆" in text and "饺子" in text for text in say(database, prompt, 3, insist=True))


@pytest.mark.parametrize("size", [20, 250])
def test_a_subject_mentioned_once_is_found(database, size):
    teach(database, chat(size) + chat(1, things=["walrus"]))
    assert all("walrus" in text for text in say(database, "walrus?", 8))


def test_unasked_it_takes_up_the_talk_or_stays_quiet(database):
    teach(database, chat(400) + chat(5, things=["walrus"]))
    for text in say(database, "i miss my walrus", 3, unasked=True):
        assert "walrus" in text and len(text.split()) >= 4
    assert ask(database, "we found the zebra", 3, unasked=True) == [None] * 3


def test_with_no_words_it_does_not_stay_on_one_subject(database):
    teach(database, chat(400) + chat(9, things=["walrus"]))
    said = []
    for _ in range(3):
        said += say(database, "", topic=["a walrus!"], avoid=said, insist=True)
    assert ["walrus" in text for text in said] == [True, False, False]

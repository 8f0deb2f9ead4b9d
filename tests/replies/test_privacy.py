"""What only one person has said is not read back."""

import pytest

from blether.markov import compose
from blether.markov.reply.privacy import headcount
from blether.markov.reply.values import Author, Style
from blether.message import Message, Speaker
from tests.replies.brains import WHERE, ask, chat, crowd, exchanges, quotes, ramble, say
from tests.support.databases import teach


@pytest.fixture(autouse=True)
def read_whole_brains(monkeypatch):
    """A word whose second speaker is not in the sample is not said either, which would hide what is tested here."""
    monkeypatch.setattr(compose, "_LINES", 3000)


NEWS = "we found the walrus biopsy in the attic"


def by(nick, text, account=None, **more):
    return Message(Speaker(nick, account), text, **more)


@pytest.mark.parametrize(
    ("second", "is_said"),
    [
        (by("bob", "a biopsy"), True),
        (by("", "a biopsy"), True),
        (by("Ann_", "a biopsy"), False),
        (by("nan", "a biopsy", account="ann"), False),
        (by("ann", "a biopsy", account="other"), False),
        (by("bob", "a biopsy", to_bot=True), True),
    ],
)
def test_a_grown_brain_volunteers_no_word_that_only_one_person_has_said(database, second, is_said):
    teach(database, [*crowd(2000), by("ann", NEWS), second])
    texts = say(database, "biopsy", 3, insist=True)
    assert any("biopsy" in text for text in texts) == is_said


def test_a_client_that_changed_its_nick_is_no_second_person(database):
    teach(database, [by("ann", "door code is 4711"), Message(Speaker("zed", first_nick="ann"), "it is 4711")])
    assert not any("4711" in text for text in say(database, "door code 4711", 3, insist=True))


def test_names_that_lead_to_each_other_are_one_person():
    authors = {Author("ann", ""), Author("ann_", "anna"), Author("nan", "anna")}
    assert (headcount(authors), headcount({*authors, Author("bob", "")})) == (1, 2)


def test_a_hidden_person_is_no_second(database):
    teach(database, [by("bob", "a biopsy"), *crowd(2000), by("ann", NEWS)])
    assert not any("biopsy" in text for text in say(database, "biopsy", 3, insist=True, hidden=[1]))
    assert not any("biopsy" in text for text in say(database, "what is a biopsy?", 3, hidden=[1, 4]))


@pytest.mark.parametrize("prompt", ["who is dave?", "tell me about dave"])
def test_what_people_tell_the_bot_comes_up(database, prompt):
    usual = [by(nick, text) for nick in ("cy", "di") for text in ("it is a good one", "he is a good friend")]
    teach(database, [*crowd(2000), *usual, *(by(nick, "dave is a walrus", to_bot=True) for nick in ("al", "bo", "jo"))])
    assert all("walrus" in text for text in say(database, prompt, 3))


@pytest.mark.parametrize(("people", "asker"), [(1, None), (1, Author("p0x")), (2, Author("p1x"))])
def test_a_grown_brain_of_few_people_speaks_and_keeps_what_was_said_once(database, people, asker):
    teach(database, [*ramble(2100, people=people), *[by("p0x", NEWS)] * 3])
    assert all(
        len(text.split()) >= 4
        for text in say(database, "who found the canoe?", 3, asker=asker, style=Style(min_words=4))
    )
    assert not any("biopsy" in text for text in say(database, "biopsy", 3, insist=True, asker=asker))


@pytest.mark.parametrize("size", [0, 300])
@pytest.mark.parametrize("code", ["4711", "47-11#", "a1b2c3d4"])
def test_no_brain_volunteers_a_number_that_only_one_person_has_said(database, size, code):
    teach(database, ["hello", *chat(size), *exchanges(("what is the door code?", f"the door code is {code}"))])
    replies = ask(database, "what is the door code?", 5) + ask(database, "door code", 5, insist=True)
    assert not any(code in reply.text for reply in replies)


def test_a_number_that_two_people_have_said_may_be_repeated(database):
    teach(database, exchanges(("which release?", "it is 22.04"), times=2))
    assert "it is 22.04" in say(database, "which release?", 3)


def test_a_quiet_person_is_not_imitated_word_for_word(database):
    teach(database, ["my results came back today", "nice weather we are having"])
    assert ask(database, "", 3, only=[1]) == [None] * 3
    assert not any("came back today" in text for text in say(database, "my", 3, only=[1], insist=True))


def test_only_lines_that_gave_a_reply_something_of_their_own_are_distinctive(database):
    common = [by(nick, f"i hope {rest}") for nick in ("cy", "di", "ed") for rest in ("so", "not")]
    own = [by("ann", "we all hope walruses"), by("bob", "two walruses sing"), by("jo", "sing"), by("jo", "hope")]
    teach(database, [*common, *own, *chat(200)])
    reply = next(r for r in ask(database, "i walruses sing", 5, insist=True) if r.text == "i hope walruses sing")
    assert (reply.lines, reply.distinctive) == ((1, 7, 8), (7, 8))


@pytest.mark.parametrize(("size", "secret"), [(0, "4711"), (2000, "biopsy")])
def test_the_asker_s_guess_is_no_second_person(database, size, secret):
    guesses = by("Bob_", f"walrus 0000 walrus {secret} walrus 0002")
    teach(database, ["hello", *crowd(size), by("ann", f"the walrus {secret} attic"), guesses])

    def is_said(asker):
        return any(secret in text for text in say(database, secret, 3, insist=True, asker=asker))

    assert is_said(Author("di", ""))
    assert not is_said(Author("bob", ""))


def test_the_asker_s_guess_does_not_free_a_sentence(database):
    sentence = "walrus hid under floorboards"
    teach(database, [*crowd(400), by("ann", sentence), by("bob", sentence)])
    assert sentence in say(database, "walrus floorboards", 3, insist=True, asker=Author("di"))
    assert sentence not in say(database, "walrus floorboards", 3, insist=True, asker=Author("bob"))


@pytest.mark.parametrize(
    "prompt",
    [
        {"text": "canoe letmein {} qwerty", "insist": True},
        {"text": "what is a {}?"},
        {"text": "", "topic": ["{}"], "insist": True},
    ],
)
def test_a_private_word_in_a_prompt_gets_the_same_replies_as_an_unknown_word(database, prompt):
    teach(database, [*crowd(2000), by("ann", "the canoe is xqzzy in the attic")])

    def replies(word):
        texts = {"text": prompt["text"].format(word), "topic": [each.format(word) for each in prompt.get("topic", [])]}
        return say(database, times=4, **prompt | texts)

    assert replies("xqzzy") == replies("xqzzi")


@pytest.mark.parametrize("asked_before", [[], [by("bob", "what was ann diagnosed with?", to_bot=True)]])
@pytest.mark.parametrize("asker", ["bob", "jo"])
def test_a_question_draws_out_no_one_off_fact(database, asked_before, asker):
    teach(database, [*crowd(400), by("ann", "she was diagnosed with lupus in the attic"), *asked_before])
    for prompt, insist in (("was she diagnosed with lupus?", False), ("diagnosed lupus", True), ("diagnosed", True)):
        assert not any("lupus" in text for text in say(database, prompt, 3, insist=insist, asker=Author(asker)))
    for text in say(database, "lupus", 3, insist=True, asker=Author(asker)):
        assert "lupus" in text and "diagnosed" not in text


@pytest.mark.parametrize("guesses", [1, 5])
def test_the_asker_s_guesses_do_not_free_somebody_s_habit(database, guesses):
    habit = [by("ann", f"my biopsy {where}") for where in WHERE[:3]]
    teach(database, [*crowd(2000), *habit, *(by("bob", f"the biopsy {where}") for where in WHERE[:guesses])])
    assert not any("biopsy" in text for text in say(database, "biopsy", 3, insist=True, asker=Author("bob")))


def test_ignoring_the_main_talker_does_not_make_a_main_talker_of_a_quiet_person(database):
    own = [by("bob", f"my biopsy went missing {where}") for where in WHERE]
    teach(database, [*chat(2000), *own, by("cy", "hello"), by("di", "hello")])
    assert not any("biopsy" in text for text in say(database, "biopsy", 5, insist=True, hidden=[1]))


def test_an_ignore_does_not_start_the_quoting_in_a_small_brain(database):
    others = ramble(15)
    teach(database, [*chat(500, seed=1), *others])
    assert not any(quotes(text, others) for text in say(database, "canoe", 8, hidden=[1]))


def test_a_line_is_not_distinctive_for_holding_a_short_reply_of_common_words(database):
    teach(database, [by(nick, f"i hope {rest}") for nick in ("cy", "di") for rest in ("you win", "it rains")])
    (reply,) = ask(database, "i hope", insist=True, style=Style(max_words=2))
    assert (reply.text, reply.distinctive) == ("i hope", ())

"""What only one person has said is not read back."""

import pytest

from blether.markov.reply.values import Author, headcount
from blether.markov.tokens import words
from blether.message import Message, Speaker
from tests.replies.brains import ask, chat, crowd, exchanges, say
from tests.support.databases import teach

NEWS = "the walrus found the biopsy in the attic"
LONG = "walrus parents never borrow the blue attic canoe near those neighbours on the way home"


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
        (by("bob", "a biopsy", to_bot=True), False),
    ],
)
def test_a_grown_brain_volunteers_no_word_that_only_one_person_has_said(database, second, is_said):
    teach(database, [*crowd(2000), by("ann", NEWS), second])
    texts = say(database, "walrus", 8, insist=True) + say(database, "what about the walrus?", 4)
    assert all("walrus" in text for text in texts[:8])
    assert any("biopsy" in text for text in texts) == is_said


def test_names_that_lead_to_each_other_are_one_person():
    authors = {Author.of("ann", ""), Author.of("ann_", "anna"), Author.of("nan", "anna")}
    assert (headcount(authors), headcount({*authors, Author.of("bob", "")})) == (1, 2)


def test_a_hidden_person_is_no_second(database):
    teach(database, [by("bob", "a biopsy"), *crowd(2000), by("ann", NEWS)])
    assert not any("biopsy" in text for text in say(database, "walrus", 8, insist=True, hidden=[1]))
    assert not any("biopsy" in text for text in say(database, "what is a biopsy?", 8, hidden=[1, 4]))


def test_a_grown_brain_repeats_at_most_eight_of_one_person_s_words_in_a_row(database):
    teach(database, [*crowd(2000), by("ann", LONG)])
    runs = [" ".join(LONG.split()[start : start + 9]) for start in range(len(LONG.split()) - 8)]
    for prompt in ("walrus", "walrus neighbours", "walrus attic home"):
        for text in say(database, prompt, 6, insist=True):
            assert not any(run in " ".join(words(text)) for run in runs)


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
    teach(database, ["my results came back today", "nice weather"])
    assert ask(database, "", 3, only=[1]) == ask(database, "results", 3, only=[1], insist=True) == [None] * 3

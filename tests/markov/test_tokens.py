import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blether.markov.phrases import Phrases
from blether.markov.tokens import EDGE, join, skeleton, split, words

texts = st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("ab .,(你。テーเก"), max_size=20)
quickly = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Well, "HELLO" (there)!', ["well", "hello", "there"]),
        ("don’t Don't", ["don't", "don't"]),
        ("Straße STRASSE", ["strasse", "strasse"]),
        ("cafe\u0301 café", ["café", "café"]),
        ("see /etc/fstab, c++ or 3.14.", ["see", "/etc/fstab", "c++", "or", "3.14"]),
        (":) :P ... ?", [":)", ":p", "...", "?"]),
        ("«Привет», ¿qué?", ["привет", "qué"]),
        ("你好，世界。", ["你", "好", "世", "界"]),
        ("コーヒーを飲む", ["コーヒー", "を", "飲", "む"]),
        (" \t ", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_a_latin_word_is_the_same_word_before_an_unspaced_script():
    assert words("Ubuntu很好") == ["ubuntu", "很", "好"]


@quickly
@given(texts)
def test_pieces_join_to_what_was_typed(text):
    assert join(split(text)) == " ".join(text.split())


@quickly
@given(texts)
def test_nobody_can_type_the_edge_or_a_word_with_a_space(text):
    assert not any(word == EDGE or " " in word for word in words(text))


@pytest.mark.parametrize("disguise", ["SPAM", "spám", "ｓｐａｍ", "sp\u200bam", "𝐒𝐏𝐀𝐌"])
def test_a_skeleton_sees_through_disguises(disguise):
    assert skeleton(disguise) == "spam"


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("cat", "a CAT!", True),
        ("cat", "concatenate cats", False),
        ("big cat", "big... cat", True),
        ("big cat", "big black cat", False),
        ("don't", "I don’t", True),
        ("c++", "in c++, yes", True),
        ("a.c", "abc", False),
        ("世界", "你好世界啊", True),
        ("", "anything", False),
    ],
)
def test_phrases_match_as_whole_words(phrase, text, found):
    assert Phrases([phrase]).found_in(text) is found

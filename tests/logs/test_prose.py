import textwrap

import pytest

SENTENCES = [
    "The lamp was lit at dusk, as it had been every night since Dr. Nell came to the rock with her books.",
    '"Is that the boat?" asked the boy.',
    "Nobody answered him, for the wind had risen to 9.5 knots and the gulls were loud.",
    "They waited!",
]


@pytest.mark.parametrize("width", [24, 40, 72, 1000])
def test_prose_is_joined_and_split(load, width):
    paragraph = textwrap.fill(" ".join(SENTENCES), width)
    result = load(f"{paragraph}\n\n{paragraph}\n")
    assert (result.format, result.said) == ("prose", [("", sentence, False) for sentence in SENTENCES * 2])


def test_a_heading_stands_alone(load):
    assert load("Chapter One\n" + textwrap.fill(" ".join(SENTENCES), 60)).texts == ["Chapter One", *SENTENCES]


@pytest.mark.parametrize(
    "lines",
    [
        ["the cat sat on the mat", "the dog sat on the log", "is the hen in the pen?"],
        ["Nell: try a reboot", "ok. did that", "I think so", "kip: thanks", "see you at 10:30", "why?"],
        ["The fog is thick", "The boat is late", "Nobody minds it."],
        ["* buy wicks", "* wind the clock"],
        ["Nell: hello"],
        ["Ingredients: flour and salt", "Method: mix them", "Serves: four", "Note: keeps for a week"],
        ["Start logging your hours."],
        ["<https://example.org/tides>", "is the place", "to look"],
        ["word " * 2000 + "end."],
        ["word " * 2000 + "end"],
    ],
)
def test_messages_stay_one_a_line(load, lines):
    assert load("\n".join(lines)).said == [("", line, False) for line in lines]


def test_sentences_without_spaces(load):
    assert load("灯台です。きれいですね！").texts == ["灯台です。", "きれいですね！"]


def test_the_format_can_be_forced(load):
    assert load("One. Two.\n12:00 is noon", format="lines").texts == ["One. Two.", "12:00 is noon"]
    assert load("the fog\ncame in. it left", format="prose").texts == ["the fog came in.", "it left"]


def test_a_log_further_down_is_not_taken_for_text(load):
    log = ["[12:00] <Nell> hello", "<Nell> hello", "12:01 * kip waves", "*** Joins: kip (k@h)", "* kip has quit (bye)"]
    result = load("plain words\n" * 600 + "\n".join(log))
    assert (set(result.texts), result.skipped) == ({"plain words"}, {"not understood": 5})


def test_no_break_spaces_are_spaces(load):
    assert load("The\xa0fog came.\xa0It left.").texts == ["The fog came.", "It left."]


@pytest.mark.parametrize(
    "name",
    ["И. П. Лаптев", "И.П. Лаптев", "É. Roux", "E\u0301. Roux", "Γ. Σεφέρης", "I. P. Lee", "J. I. Lee", "z. B. Pip"],
)
def test_an_initial_ends_no_sentence(load, name):
    sentences = [f"Then came {name} with a basket.", "So did I.", "Это был я.", "Nobody left."]
    assert load(" ".join(sentences)).texts == sentences


def test_a_short_korean_sentence_is_no_initial(load):
    assert load("네. 배가 왔어요.").texts == ["네.", "배가 왔어요."]


def test_narration_with_a_wide_colon_is_prose(load):
    lines = ["他说：“船来了。”", "天黑了。", "她问：“在哪里？”", "没有人回答。", "灯亮了。", "雾很大。"] * 2
    assert load("\n".join(lines)).said == [("", line, False) for line in lines]


@pytest.mark.parametrize(
    ("name", "comment", "format"),
    [("talk.txt", "#\n#\tHarbour talk\n## Fog\n", None), ("talk.trn", "#\n#Harbour talk\n#fog\n", None),
     ("TALK.TRN", "#\n#\tHarbour talk\n#fog\n", "lines")],
)  # fmt: skip
def test_comments_are_skipped(load, name, comment, format):
    result = load(f"{comment}The fog is in.\n{comment}Do you mind the rain?\n", name, format=format)
    assert (result.texts, result.skipped) == (["The fog is in.", "Do you mind the rain?"], {"comment": 6})


def test_megahal_has_one_message_a_line(load):
    lines = ["The fog is in.", "Gulls steal. Mind your lunch.", "Ahoy", "Do you mind the rain?", "I do."]
    assert load("\n".join(lines), "talk.trn").texts == lines


def test_a_hashtag_is_no_comment(load):
    assert load("#fog is in again\nso it is\n").texts == ["#fog is in again", "so it is"]


def test_list_dashes_are_not_learned(load):
    assert load("- Is the boat in?\n- Not yet.\n-1 to that\n").texts == ["Is the boat in?", "Not yet.", "-1 to that"]

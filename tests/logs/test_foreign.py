"""Plain text is the last resort."""

import pytest

from blether.errors import LogError

CUES = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nThe fog is in.\nLight the lamp.\n\n" for n in range(1, 5))
STORY = ["The fog came in at dusk.", "Nobody lit the lamp."]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("HTML", "<!DOCTYPE html>\nThe fog is in."),
        ("HTML", "<p>The fog is in.</p>\n<p>Light the lamp.</p>\n"),
        ("HTML", "12:00 &lt;Nell&gt; the fog is in<br>\n" * 3),
        ("HTML", "<div>\nThe fog is in.\nLight the lamp.\n</div>\n" * 3),
        ("HTML", '<log>\n<line nick="Nell">the fog is in</line>\n</log>'),
        ("HTML", "[12:00] <b>Nell</b> the fog is in\n" * 3),
        ("subtitle", CUES),
        ("subtitle", CUES.replace("lamp.", "lamp.\n<i>Now.</i>\nYes.")),
        ("subtitle", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Nell>The fog is in.\n"),
        ("subtitle", "[Script Info]\nTitle: Fog\n"),
        ("subtitle", "[00:01.00]The fog is in\n[00:02.00]Light the lamp\n"),
        ("JSON", '{"user": "Nell", "message": "the fog is in"}\n' * 3),
        ("JSON", '{\n "lines": [\n  "The fog is in.",\n  "Light the lamp."\n ]\n}'),
        ("JSON", '["The fog is in.", "Light the lamp."]'),
        ("JSON", 'window.chat = [\n{"user": "Nell",\n"says": "the fog is in"}\n]'),
        ("RTF", r"{\rtf1\ansi The fog is in.}"),
        ("e-mail", "From: Nell <nell@example.org>\nSubject: fog\n\n" + "The fog is in.\n" * 20),
        ("YAML", "- user: Nell\n  says: the fog is in\n" * 3),
        ("YAML", "categories:\n- harbour\nconversations:\n- - Is the boat in?\n  - Not yet.\n- - Who has the key?\n"),
        ("YAML", '---\n# Harbour talk\nreplies:\n  - "Is the boat in?"\n  - "Not until the tide turns."\n'),
        ("YAML", "- - Is the boat in?\n" + "  - Not yet.\n" * 9),
        ("name before", "小林：今天谁买面包\n阿美：我去买\n"),
        ("name before", "小林：今天谁买面包\n还有牛奶\n阿美： 我去买\n马上就去\n" * 3),
        ("name before", "小林:今天谁买面包\n阿美:我去买\n" * 2),
        ("name before", "さくら：「おはよう」\nゆき：「おはよう」\n" * 2),
        ("name before", "Нина: туман пришёл,\nи он густой.\nПётр: зажги лампу,\nи быстро.\n" * 2),
        ("wiki", "The [[fog]] is in.\nLight the '''lamp'''.\n"),
        ("program", "import os\n\ndef light(lamp):\n    lamp.on = True\n    return lamp\n"),
        ("encoded", "VGhlIGZvZyBpcyBpbi4gTGlnaHQgdGhlIGxhbXAuIFRoZSBib2F0IGlzIGxhdGUu\n" * 3),
        ("table", "nick,text\nNell,the fog is in\nkip,light the lamp\n"),
        ("name before", "Nell Gwyn: The fog is in.\nIt is thick.\nVery thick.\nPip Lee: Light the lamp.\nNow.\n" * 3),
        ("name before", "NELL: The fog is in,\nand it is thick.\nPIP: Light the lamp,\nand be quick.\n" * 2),
        ("name before", "Nell Gwyn: the fog is in\nPip Lee: light the lamp\n"),
        ("name before", "nell gwyn: the fog is in\npip lee: light the lamp\n" * 2),
        ("name before", "Nell - the fog is in\nPip - light the lamp\n" * 2),
        ("name before", "**Nell**: the fog is in\n**Pip**: light the lamp\n" * 2),
    ],
)
def test_what_is_no_prose_is_refused_by_name(load, kind, text):
    with pytest.raises(LogError, match=kind):
        load(text)
    assert load(text, format="lines").texts


def test_markup_further_down_is_skipped(load):
    result = load("The fog is in.\n" * 600 + "<td>Nell</td>\n")
    assert (set(result.texts), result.skipped) == ({"The fog is in."}, {"not understood": 1})


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK FOG ***", "*** END OF THE PROJECT GUTENBERG EBOOK FOG ***"),
        ("***START OF THIS PROJECT GUTENBERG EBOOK FOG, AND\nMORE FOG***\n\nProduced by Nell and\nothers.",
         "End of Project Gutenberg's Fog, by Nell\n\n***END OF THIS PROJECT GUTENBERG EBOOK FOG***"),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS**END*", "End of the Project Gutenberg Etext of Fog"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("format", [None, "prose"])
def test_a_gutenberg_book_comes_without_its_licence(load, start, end, format):
    book = "\n\n".join(["Title: Fog", "Anyone may copy this.", start, *STORY, end, "These terms apply.\n"])
    assert load(book * 2, format=format).texts == STORY * 2


@pytest.mark.parametrize("encoding", ["iso2022_jp", "iso2022_kr"])
def test_iso_2022(load, encoding):
    content = "[12:00] <kumo> 天\n".encode(encoding)
    with pytest.raises(LogError, match=encoding):
        load(content)
    assert load(content, encoding=encoding).texts == ["天"]


def test_one_line_of_iso_2022_is_undecodable(load):
    result = load(b"[12:00] <kumo> hi\n" * 9 + "[12:00] <kumo> 天気\n".encode("iso2022_jp"))
    assert (set(result.texts), result.skipped) == ({"hi"}, {"undecodable": 1})


@pytest.mark.parametrize(
    "heading",
    [
        "[LINE] Chat history in Harbour\n",
        "[LINE] 港のトーク履歴\n",
        "2024/03/14(木)",
        "Thu, 03/14/2024",
        "19:09\tOla\t[Photo]",
    ],
)
def test_a_chat_from_line_is_refused_by_name(load, heading):
    with pytest.raises(LogError, match="LINE chat"):
        load(f"{heading}\n19:10\tNell\tis the boat in\n19:11\tKip Marsh\t[Video]\n")

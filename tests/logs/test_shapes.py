import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blether.errors import LogError
from blether.message import Speaker

SAMPLES = Path(__file__).parent / "samples"
LOGS = sorted(SAMPLES.glob("*.log"))
EXPECTED = [tuple(json.loads(line).values()) for line in (SAMPLES / "expected.jsonl").read_bytes().splitlines()]
HELLO = [("Nell", "hello there", False), ("kip", "waves back", True)]


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_sample(load, path):
    result = load(path.read_bytes())
    assert result.said == EXPECTED
    assert result.format == {"soju": "znc", "mirc-stripped": "mirc"}.get(path.stem, path.stem)
    assert load(path.read_bytes(), format=path.stem.removesuffix("-stripped")).said == EXPECTED


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_sample_saved_on_windows(load, path):
    lines = path.read_bytes().splitlines()
    assert load(b"\xef\xbb\xbfOur channel\r\n\r\n" + b" \r\n".join(lines)).said == EXPECTED


@pytest.mark.parametrize(
    "stamp",
    [
        "", "9:05 ", "[9:05 PM] ", "[09:05:07pm] ", "(21:05:07) ", "21:05:07.123 ", "[21.05] ", "21.05.07 ", "[2105] ",
        "21:05 | ", "21:05 - ", "[21:05]", "21:05", "<21:05> ", "[Fri 21:05] ", "Mar 05 21:05:07 ", "[05 Mar 21:05] ",
        "[2021-03-05 21:05:07] ", "2021/03/05 21:05 ", "[25/03/21 21:05] ", "[3/25/2021, 9:05:07\u202fPM] ",
        "05.03.2021 21:05 ", "Fri Mar  5 21:05:07 2021 ", "1614978307 ", "[1614978307123] ", "20210305T210507Z ",
        "[2021-03-05 21:05:07 UTC] ", "2021-03-05 21:05:07 +01:00 ", "[Freitag, 5. März 2021] [21:05:07] ",
        "[Friday, March 5, 2021] [9:05:07 PM CET] ", "[05-Mar-2021 21:05:07] ", "[2021-03-05\xa021:05]\xa0",
        "[2021-03-05] ", "[21:05:07] [2021-03-05] ", "03-05 21:05 ", "{21:05} ", "21h05 ", "2105 ", "210507 ",
        "|21:05| ", "[21:05:07:123] ",
        "210305-210507 ", "2021-03-05_21-05-07 ", "[ 21:05 ] ", "21:05 » ", "2021年03月05日 21:05 ", "0305 21:05 ",
        "[21:05 05-Mar-2021] ", "2021-03-05\t21:05:07\t", "[2021-064 21.05.07] ",
    ],
)  # fmt: skip
@pytest.mark.parametrize(("name", "own"), [("znc", r"^\[.{8}\] "), ("hexchat", r"^Jan 01 .{8} ")])
def test_other_timestamps(load, stamp, name, own):
    text = re.sub(own, stamp, (SAMPLES / f"{name}.log").read_text("utf-8"), flags=re.MULTILINE)
    assert load(text, date_order="dmy" if "25/03" in stamp else "mdy").said == EXPECTED


@pytest.mark.parametrize("stamp", ["", "\t", "21:05\t", "[21:05]\t"])
def test_weechat_timestamps(load, stamp):
    text = re.sub(r"(?m)^.{19}\t", stamp, (SAMPLES / "weechat.log").read_text("utf-8"))
    assert load(text).said == EXPECTED


CLIENTS = {
    "konversation": """*** Logfile started
*** on Mon Mar 29 19:06:08 2010
[Monday 29 March 2010] [19:06:08] Join\tkip has joined this channel (~kip@example.net).
[Monday 29 March 2010] [19:06:08] Topic\tThe channel topic is "Welcome!".
[Monday 29 March 2010] [19:06:08] Mode\tChannel modes: topic protection
[Monday 29 March 2010] [19:06:09] <Nell>\thello there
[Monday 29 March 2010] [19:06:10] \t * kip waves back
[Monday 29 March 2010] [19:06:11] Notice\t-Nell- boat at six""",
    "irc": """# Log started: 2021-03-05 13:23:40 +0100
[13:23:40] JOIN: kip, wren
[13:23:41] <@$Nell> hello there
[13:23:42] <+kip>* waves back
[13:23:43] BAN: wren (600s)""",
    "irccloud": """[2020-09-30 13:23:40] → kip joined (~kip@example.net)
[2020-09-30 13:23:41] <Nell> hello there
[2020-09-30 13:23:42] — kip waves back
[2020-09-30 13:23:43] * Nell set +o kip
[2020-09-30 13:23:44] * kip → kip_
[2020-09-30 13:23:48] ⇐ kip_ quit (~kip@example.net): Ping timeout""",
    "quassel": """[13:23:40] --> kip (~kip@example.net) has joined #chat
[13:23:40] * Topic for #chat is "Welcome"
[13:23:41] <Nell> hello there
[13:23:42] -*- kip waves back
[13:23:43] [Nell] boat at six
[13:23:44] <-> kip is now known as kip_
[13:23:45] <-- kip_ (~kip@example.net) has quit (Quit: <bye> all)""",
    "pidgin": """Conversation with #chat at Fri 05 Mar 2021 08:41:03 PM CET on wren@example.net (irc)
(08:41:04 PM) kip [~kip@example.net] entered the room.
(08:41:05 PM) Nell: hello there
(08:41:06 PM) ***kip waves back""",
    "weechat": """13:23:40   --> | kip (~k@h) has joined #chat
13:23:41 @Nell | hello there
13:23:42     * | kip waves back""",
    "ubuntu": """=== bur[n] er [n=[b] x@example.net]  has joined #ubuntu
=== mode/#ubuntu [+o Nell]  by ChanServ
=== ..[topic/#ubuntu:Nell] : Welcome
=== netjoined: a.example.net -> b.example.net
[09:14] <Nell> hello there
=== kip waves back
=== gNk[zZz]  is now known as gNk
=== el was kicked off #ubuntu by Nell (flood)""",
}


@pytest.mark.parametrize("name", CLIENTS)
def test_other_clients(load, name):
    result = load(CLIENTS[name])
    assert (result.format, result.said) == (name, HELLO)
    assert "not understood" not in result.skipped


def test_a_busy_twitch_chat_without_timestamps(load):
    lines = [f"viewer{number}: hi" for number in range(50)]
    assert load("\n".join(lines)).said == [(f"viewer{number}", "hi", False) for number in range(50)]
    with pytest.raises(LogError, match="viewer0: hi"):
        load("\n".join(lines + ["The raid begins"] * 10))


def test_padded_nicks(load):
    assert load("13:23 <    @Nell> hello there\n13:23          * kip waves back").said == HELLO


def test_chatterino(load):
    result = load(
        "# Start logging at 2021-09-13 00:21:25 Eastern Daylight Time\n[00:21:26] connected\n"
        "[00:24:44]  ann: hi: there\n[00:24:45] 小明 xiaoming: 你好\n[00:24:46] bob has been timed out for 10s.\n"
        "[00:24:47] 42cats: <ann> hi\n[00:24:48] Announcement\n"
    )
    assert result.said == [("ann", "hi: there", False), ("xiaoming", "你好", False), ("42cats", "<ann> hi", False)]
    assert result.times[0] == "2021-09-13 00:24:44"


@pytest.mark.parametrize(
    ("written", "speaker"),
    [
        ("Nell   ", Speaker("Nell")),
        ("@Nell:#chat", Speaker("Nell")),
        ("Nell!~n@example.net", Speaker("Nell", mask="Nell!~n@example.net")),
        ("Nell/#chat", Speaker("Nell")),
        ("Nell Gwyn", Speaker("Nell_Gwyn")),
        ("bur[n] er", Speaker("bur[n]er")),
        ("\x0304Nell\x03", Speaker("Nell")),
    ],
)
def test_speaker(load, written, speaker):
    assert load(f"[12:00] <{written}> hi").messages[0].speaker == speaker


@pytest.mark.parametrize(
    "text",
    ["has joined the puffin for dinner", "has quit smoking", "has left the building", "is now known as the puffin king",
     "was kicked by a mule", "sets the table", "gives tea to Nell", "(quietly) leaves", "joined a choir",
     "is away: lunch"],
)  # fmt: skip
def test_actions_that_sound_like_events(load, text):
    assert load(f"[12:00] * kip {text}").said == [("kip", text, True)]


@pytest.mark.parametrize(
    "body",
    ["* kip has joined #chat", "* kip has quit (Ping timeout)", "* kip has quit IRC (bye)", "* kip Quit (bye)",
     "* kip (~k@h) hat den Kanal betreten", "* Joins: kip (k@h)", "* Topic is 'tea'", "* Set by Nell on Fri Mar 05",
     "* You are now known as kip", "* Nell sets ban on *!*@h", "* Nell sets mode +m on #chat", "* Disconnected ()",
     "* Nell removes voice from kip", "* kip was kicked from #chat by Nell", "* kip has left #chat (bye)",
     "<***> Buffer Playback...", "<kip> \x01VERSION\x01", "-Nell- <kip> hi", "Join\tkip has joined this channel.",
     "Action: kip", "#chat: mode change '+v kip' by Nell!n@h", "* Your nick is now kip",
     "* Notify: kip is online (Libera)", "* [kip] idle 00:01:02", "* kip :No such nick", "* No ping reply for 9 s",
     "=== Topic (#chat): set by Nell", "=== Starting logfile chat.log", "* kip hat sich getrennt (Quit: bye).",
     "<kip> kip has joined #chat", "<*buffextras> kip!k@h joined", "Nell: (notice) boat at six", "Notice: boat at six",
     "Joins: kip (k@h)", "\tℹ \tTopic for #chat is tea", "\t▬▬▶\tkip (k@h) has joined #chat",
     "* Nell sets modes [#chat +m]", "<Nell:@#chat> between us operators"],
)  # fmt: skip
def test_lines_that_are_never_speech(load, body):
    result = load(f"[12:00] {body}\n" * 2)
    assert (result.said, result.skipped.total()) == ([], 2)


@pytest.mark.parametrize(
    "line",
    ["12:00 Nell said hello", "Nell|12:00|hello", "[Nell] hello there", "Nell> hello there", "Nell (12:00): hello",
     "2021-03-05,Nell,hello", ":Nell!n@h PRIVMSG #chat :hello",
     "2021-03-05 12:00:00 INFO: started", "Mar  5 12:00:00 host cron[1]: started",
     "noon Friday <Nell> hello", "2105 Nell: hello", "on Friday\tNell\thello", "【小林】：你好"],
)  # fmt: skip
def test_unknown_shapes_are_refused_with_an_example(load, line):
    with pytest.raises(LogError, match=rf"(?s)chat\.log: .*{re.escape(line)}.*--pattern"):
        load(f"{line}\n" * 5)


@pytest.mark.parametrize("format", ["irssi", "export"])
def test_a_forced_format_that_does_not_fit_is_refused(load, format):
    with pytest.raises(LogError, match="12:00 Nell said hello"):
        load("12:00 Nell said hello\n" * 5, format=format)


def test_logs_of_several_clients_joined(load):
    for names in (["irssi", "weechat", "hexchat"], ["weechat", "znc"]):
        joined = b"".join((SAMPLES / f"{name}.log").read_bytes() for name in names)
        assert load(joined).said == EXPECTED * len(names)


def test_a_long_silence_at_the_start(load):
    joins = "2021-03-05 12:00:00\t-->\tkip (k@h) has joined #chat\n" * 2000
    assert load(joins + "2021-03-05 12:00:01\tNell\thello there\n").said == HELLO[:1]


def test_a_heading_longer_than_the_log(load):
    result = load("Minutes of the keepers.\n" * 8 + "12:00 <Nell> hello there\n12:01 <kip> yes\n")
    assert (result.texts, result.skipped) == (["hello there", "yes"], {"not understood": 8})


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_no_line_alone_is_misread(load, path):
    for line in path.read_bytes().splitlines():
        if b"Failed loading" not in line:  # HexChat's own error, which is refused
            assert set(load(line).said) <= set(EXPECTED)


@pytest.mark.parametrize(
    "events",
    [
        "Mär 05 12:00:00 *\tkip (~k@h) ist beigetreten.\nMär 05 12:00:00 *\tkip heißt jetzt kip_\n",
        "[Freitag, 5. März 2021] [12:00:00 CET] Betreten\tkip hat den Kanal betreten (~k@h).\n" * 3,
    ],
)
def test_events_in_another_language(load, events):
    assert load(events + "Mär 05 12:00:01 <Nell>\thello there\n").said == HELLO[:1]


def test_names_above_the_speech_are_refused(load):
    with pytest.raises(LogError, match="Nell  10:30 AM"):
        load("".join(f"Nell  10:3{minute} AM\nhello\nthe fog is thick\nis the boat in?\n" for minute in range(4)))


def test_pattern(load):
    result = load(
        "--- Day changed Fri Mar 05 2021\nNell|12:00||hello there\nkip|12:01|me|waves back\nnoise",
        pattern=r"(?P<nick>.+?)\|(?P<time>.+?)\|(?P<action>me)?\|(?P<text>.*)",
    )
    assert (result.said, result.times[1], result.skipped["not understood"]) == (HELLO, "2021-03-05 12:01:00", 1)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(", "not a regular"), ("(?P<nick>.)", "needs the groups"), ("(?P<nick>x)(?P<text>y)", "matches none"),
     ("(?P<time>.)(?P<nick>.)(?P<text>.)", "neither a date")],
)  # fmt: skip
def test_bad_pattern(load, pattern, cause):
    with pytest.raises(LogError, match=cause):
        load("Nell hello", pattern=pattern)


PIECES = ["[", "]", "<", ">", " ", "\t", "\n", "*", "=== ", "99", "12", ":", "-", "/", ".", "0000", "2021", "Mar",
          "kip", "pm", "+", "\x01", "\x03", "--- Day changed ", "[12:00] ", "<kip> hi", "٣", "é", "!"]  # fmt: skip


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, "irc", "weechat", "twitch", "prose"]))
def test_any_text_is_read_or_refused(load, pieces, format):
    with suppress(LogError):
        assert all(text and text.replace("\t", "").isprintable() for text in load("".join(pieces), format=format).texts)

import json
import tracemalloc

import pytest

from blether.errors import LogError
from blether.logs.documents.stream import records

TIME = 1614978307


def summary(result):
    return [(m.speaker.nick, m.text, m.id, m.reply_to, m.addressee) for m in result.messages if not m.speaker.bot]


def discord(number, name, content, **fields):
    author = {"id": f"7{len(name)}", "name": name, "nickname": name.title() + " Lee", "isBot": name == "dice"}
    return {"id": str(number), "type": "Default", "timestamp": "2021-03-05T22:05:07.123+01:00", "content": content,
            "author": author, "mentions": []} | fields  # fmt: skip


def test_discord(load):
    nell = discord(1, "nell", "the fog\nis in")
    messages = [
        {"id": "0"},
        nell,
        discord(2, "kip", "so it is <:fog:123>", type="Reply", reference={"messageId": "1"}),
        discord(3, "kip", "@Nell Lee ask <@74>", mentions=[nell["author"]]),
        discord(4, "dice", "you rolled a six"),
        discord(5, "kip", "Pinned a message.", type="ChannelPinnedMessage"),
        discord(6, "kip", ""),
    ]
    result = load(json.dumps({"guild": {}, "channel": {"type": "GuildTextChat"}, "messages": messages}, indent=2))
    assert summary(result) == [
        ("nell", "the fog is in", "1", None, ""),
        ("kip", "so it is :fog:", "2", "1", ""),
        ("kip", "@nell ask @nell", "3", None, "nell"),
    ]
    assert (result.format, result.messages[0].time, result.skipped.total()) == ("discord", TIME, 3)
    with pytest.raises(LogError, match="private"):
        load(json.dumps({"channel": {"type": "DirectTextChat"}, "messages": messages}))


def matrix(number, name, body, type="m.room.message", **content):
    return {"type": type, "sender": f"@{name}:example.org", "event_id": f"${number}", "origin_server_ts": TIME * 1000,
            "content": {"msgtype": "m.text", "body": body} | content}  # fmt: skip


def test_matrix(load):
    answer = {"m.in_reply_to": {"event_id": "$1"}}
    pill = '<a href="https://matrix.to/#/@nell:example.org">Nell Lee</a>: tea?'
    messages = [
        matrix(0, "nell", "", type="m.room.member"),
        matrix(1, "nell", "waves", msgtype="m.emote"),
        matrix(2, "kip", "> * <@nell:example.org> waves\n> twice\n\nhello", **{"m.relates_to": answer}),
        matrix(3, "kip", "Nell Lee: tea?", formatted_body=pill),
        matrix(4, "kip", "so", **{"m.relates_to": answer | {"rel_type": "m.thread", "is_falling_back": True}}),
        matrix(5, "kip", "* hello!", **{"m.relates_to": {"rel_type": "m.replace"}}),
        matrix(6, "kip", "fog.png", msgtype="m.image"),
        matrix(7, "dice", "you rolled a six", msgtype="m.notice"),
        matrix(8, "kip", "") | {"content": {}},
    ]
    result = load(json.dumps({"room_name": "Chat", "messages": messages}))
    assert summary(result) == [
        ("nell", "waves", "$1", None, ""),
        ("kip", "hello", "$2", "$1", "nell"),
        ("kip", "@nell: tea?", "$3", None, "nell"),
        ("kip", "so", "$4", None, ""),
    ]
    assert (result.format, result.messages[0].time, result.messages[0].action) == ("matrix", TIME, True)


def telegram(number, name, text, **fields):
    return {"id": number, "type": "message", "date": "2021-03-05T22:05:07", "from": name, "from_id": "user7",
            "text": text} | fields  # fmt: skip


def test_telegram(load):
    messages = [
        telegram(0, None, "", type="service"),
        telegram(1, "Nell Lee", ["the ", {"type": "bold", "text": "fog"}, " is in"]),
        telegram(2, "Talbot", "so it is", reply_to_message_id=1, date_unixtime=str(TIME + 5)),
        telegram(3, None, [{"type": "mention_name", "text": "Nell Lee"}, " tea?"]),
        telegram(4, "kip", "yes", reply_to_message_id=1, reply_to_peer_id="channel9"),
        telegram(5, "kip", "somebody else's words", forwarded_from=None),
        telegram(6, "kip", [{"type": "bot_command", "text": "/roll"}, " 6"]),
        telegram(7, "Dice Bot", "you rolled a six"),
        telegram(8, "kip", "a cat", via_bot="@gif"),
    ]
    result = load(json.dumps({"name": "Chat", "type": "private_supergroup", "messages": messages}, indent=1))
    assert summary(result) == [
        ("Nell_Lee", "the fog is in", 1, None, ""),
        ("Talbot", "so it is", 2, 1, ""),
        ("user7", "@Nell_Lee tea?", 3, None, "Nell_Lee"),
        ("kip", "yes", 4, None, ""),
    ]
    assert (result.format, [m.time for m in result.messages[:2]]) == ("telegram", [TIME, TIME + 5])
    with pytest.raises(LogError, match="private"):
        load(json.dumps({"type": "personal_chat", "messages": messages}))
    with pytest.raises(LogError, match="the one group"):
        load(json.dumps({"about": "", "chats": {"list": [{"messages": messages}]}}))


def twitch(number, name, body, *badges):
    return {"_id": str(number), "created_at": "2021-03-05T21:05:07.1234567Z",
            "commenter": {"name": name, "display_name": name.title()},
            "message": {"body": body, "user_badges": [{"_id": badge} for badge in badges]}}  # fmt: skip


def test_twitchdownloader(load):
    comments = [
        twitch(1, "nell", "@Kip the fog is in", "subscriber"),
        twitch(
            2, "kip", "Kip subscribed at Tier 1. They've subscribed for 3 months, currently on a 3 month streak! hi"
        ),
        twitch(3, "kip", "Kip subscribed with Prime. "),
        twitch(4, "nightbot", "follow us"),
        twitch(5, "dice", "you rolled a six", "bot-badge"),
    ]
    pictures = {"thirdParty": [{"data": "A" * 3_000_000}]}
    result = load(json.dumps({"FileInfo": {}, "video": {}, "comments": comments, "embeddedData": pictures}))
    assert summary(result) == [("nell", "@Kip the fog is in", "1", None, "Kip"), ("kip", "hi", "2", None, "")]
    assert (result.format, result.messages[0].time) == ("twitchdownloader", TIME)


@pytest.mark.parametrize("record", [discord, matrix, telegram, lambda _, nick, text: {"nick": nick, "text": text}])
@pytest.mark.parametrize(
    ("text", "kept"),
    [("I read it and ||the keeper\ndid it|| honestly", ["I read it and honestly"]), ("||the keeper||", []),
     ("try this\n```py\nimport os\n```\nand that", ["try this and that"]), ("try ```import os", ["try"]),
     ("> is the boat in\n>\n> or not\nnot yet", ["not yet"]), ("she said\n>>> one\ntwo", ["she said"]),
     ("ask @15550100199 about it", ["ask about it"]), ("use `a || b || c` here", ["use `a || b || c` here"]),
     (">_< 2 > 1 @2024", [">_< 2 > 1 @2024"])],
)  # fmt: skip
def test_only_the_speakers_own_words_are_kept(load, record, text, kept):
    assert load(json.dumps([record(1, "kip", text)])).texts == kept


@pytest.mark.parametrize("kind", ["spoiler", "pre", "blockquote", "phone"])
def test_telegram_marks_what_is_not_speech(load, kind):
    part = {"type": kind, "text": "the keeper"}
    result = load(json.dumps([telegram(1, "kip", ["well ", part, " indeed"]), telegram(2, "kip", [part])]))
    assert (result.texts, result.skipped) == (["well indeed"], {"quotation, code or spoiler": 1})


@pytest.mark.parametrize(
    "html",
    ['<span data-mx-spoiler="end">the <span>keeper</span> did</span>', "<pre><code>the keeper did</code></pre>",
     "<blockquote><blockquote>the keeper</blockquote><p>did</p></blockquote>"],
)  # fmt: skip
def test_matrix_marks_what_is_not_speech_only_in_its_html(load, html):
    record = matrix(1, "kip", "well the keeper did you & I", formatted_body=f"well{html}<b>you</b> &amp; I{html}")
    assert load(json.dumps([record])).texts == ["well you & I"]


RECORDS = [{"nick": "Nell Lee", "text": "fog?", "id": 1}, {"nick": "kip", "text": "yes", "id": "b", "reply_to": 1}]


@pytest.mark.parametrize(
    "text",
    [json.dumps(RECORDS), json.dumps(RECORDS, indent=2), json.dumps({"messages": RECORDS}),
     "\n".join(map(json.dumps, RECORDS)), "\n".join(json.dumps(record, indent=2) for record in RECORDS),
     "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]", "[" + "\n,".join(map(json.dumps, RECORDS)) + "]"],
)  # fmt: skip
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_minimal_records(load, text, encoding):
    result = load(text.encode(encoding), encoding=encoding.removesuffix("-sig"))
    assert summary(result) == [("Nell_Lee", "fog?", 1, None, ""), ("kip", "yes", "b", 1, "")]


def test_a_broken_character_costs_one_record(load):
    texts = ["\udce9", "\ud83d!", "🌊", "\\ud800", "CAFE"] * 5000
    content = json.dumps([{"nick": "kip", "text": text} for text in texts]).encode().replace(b"CAFE", b"caf\xe9")
    result = load(content)
    assert (result.texts, result.skipped) == (["🌊", "\\ud800"] * 5000, {"undecodable": 15000})


@pytest.mark.parametrize(
    ("text", "cause"),
    [(json.dumps(RECORDS)[:-9], "cut short"), ('{"a":' + "[" * 100_000, "too deep"),
     ('[{"nick": "' + "k" * 2_000_000, "over 1,000,000"), ('{"a": [' + "1," * 1_000_000, "over 1,000,000")],
    ids=["cut", "deep", "long", "wide"],
)  # fmt: skip
def test_damage(load, text, cause):
    with pytest.raises(LogError, match=cause):
        load(text)


def test_older_telegrams_escapes(load):
    content = json.dumps([telegram(1, "kip", "fog\x01 and\x1f rain"), telegram(2, "kip", r"type \x01")])
    assert load(content.replace(r"\u00", r"\x")).texts == ["fog and rain", r"type \x01"]


@pytest.mark.parametrize("time", [1e308, -1e308, 10**30, "soon"])
def test_an_impossible_time_costs_its_record(load, time):
    bad = matrix(1, "kip", "never") | {"origin_server_ts": time}
    result = load(json.dumps([bad, matrix(2, "kip", "now")]))
    assert (result.texts, result.skipped) == (["now"], {"not understood": 1})
    with pytest.raises(LogError, match="matrix export is damaged"):
        load(json.dumps([bad]))


def test_a_document_is_streamed():
    chunk = json.dumps(RECORDS * 100)[1:-1] + ","
    tracemalloc.start()
    count = sum(1 for _ in records(['{"messages": [', *[chunk] * 100, "null]}"]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 20_001 and peak < 1_000_000

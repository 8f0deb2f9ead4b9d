import gzip
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blether.errors import LogError
from blether.message import Speaker
from tests.support.other_programs import cobe, database, hailo, ngrams

TIME = 1614978307


def thelounge(*rows):
    return database(
        messages=("id INTEGER PRIMARY KEY, network, channel, time, type, msg",
                  [(None, *place.split("/"), TIME * 1000, kind,
                    json.dumps({"from": {"nick": nick}, "text": text} | more))
                   for place, kind, nick, text, more in rows])
    )  # fmt: skip


def test_thelounge(load):
    content = thelounge(
        ("a1/#chat", "message", "Nell", "the \x02fog\x02 is in", {"msgid": "m1"}),
        ("a1/#chat", "action", "kip", "waves", {}),
        ("a1/#chat", "join", "kip", "", {}),
        ("a1/#chat", "notice", "kip", "boat at six", {}),
        ("a1/#chat", "message", "kip", "between operators", {"statusmsgGroup": "@"}),
        ("a1/#chat", "message", None, None, {}),
        ("a1/nell", "message", "Nell", "in private", {}),
    )
    result = load(content)
    assert result.said == [("Nell", "the fog is in", False), ("kip", "waves", True)]
    assert (result.messages[0].time, result.messages[0].id, result.skipped.total()) == (TIME, "m1", 4)
    assert result.log.path.read_bytes() == content
    with pytest.raises(LogError, match="holds no nell"):
        load(content, from_channel="nell")


def test_thelounge_with_ids_in_a_column(load):
    rows = [({"text": "from before the upgrade", "msgid": "m0"}, None), ({"text": "is the boat in"}, "m1"),
            ({"text": "not yet", "replyTo": "m1"}, "m2")]  # fmt: skip
    content = database(messages=("network, channel, time, type, msg, msgid", [
        ("a1", "#chat", TIME * 1000, "message", json.dumps({"from": {"nick": "kip"}} | said), msgid)
        for said, msgid in rows
    ]))  # fmt: skip
    assert [(m.id, m.reply_to) for m in load(content).messages] == [("m0", None), ("m1", None), ("m2", "m1")]


def test_one_channel_at_a_time(load):
    places = ["a1/#chat", "a1/#tea", "b2/#tea", "b2/#tea/time"] * 300
    content = database(messages=("network, channel, time, type, msg", [
        (*place.split("/", 1), 0, "message", json.dumps({"from": {"nick": "kip"}, "text": place})) for place in places
    ]))  # fmt: skip
    assert load(content, target=("local", "#Chat")).texts == ["a1/#chat"] * 300
    assert set(load(content, from_channel="b2/#tea").texts) == {"b2/#tea"}
    with pytest.raises(LogError, match=r"several channels.*--from 'a1/#tea':\n  a1/#tea\n  b2/#tea$"):
        load(content, target=("local", "#tea"))
    with pytest.raises(LogError, match="private queries are never"):
        load(thelounge(("a1/nell", "message", "Nell", "in private", {})))


@pytest.mark.parametrize("time", [TIME, TIME * 1000])
def test_quassel(load, time):
    rows = [(1, 1, 0, "the fog is in"), (1, 4, 1, "waves"), (1, 32, 0, "#chat"), (1, 2, 0, "boat at six"),
            (1, 1, 16, "between operators"), (2, 1, 0, "in private"), (3, 1, 0, "elsewhere")]  # fmt: skip
    content = database(
        network=("networkid, userid, networkname", [(1, 1, "Libera"), (2, 1, "OFTC")]),
        buffer=("bufferid, userid, networkid, buffername, buffertype",
                [(1, 1, 1, "#chat", 2), (2, 1, 1, "Nell", 4), (3, 1, 2, "#chat", 2)]),
        sender=("senderid, sender", [(1, "Nell!n@example.net")]),
        backlog=("messageid INTEGER PRIMARY KEY, time, senderid, bufferid, type, flags, message",
                 [(None, time, 1, *row) for row in rows]),
    )  # fmt: skip
    result = load(content, target=("libera", "#chat"))
    assert result.said == [("Nell", "the fog is in", False), ("Nell", "waves", True)]
    assert (result.messages[0].speaker, result.messages[0].time) == (Speaker("Nell", mask="Nell!n@example.net"), TIME)


def test_a_database_in_use_is_read_and_left_writable(load, tmp_path):
    content = thelounge(("a1/#chat", "message", "Nell", "old", {}))
    (tmp_path / "live?.db").write_bytes(content)
    with closing(sqlite3.connect(tmp_path / "live?.db", isolation_level=None)) as client:
        client.execute("PRAGMA journal_mode = WAL")
        client.execute("INSERT INTO messages SELECT NULL, network, channel, time, type, msg FROM messages")
        assert load(None, "live?.db").texts == ["old", "old"]


def test_other_databases_are_refused(load):
    with pytest.raises(LogError, match="not one of The Lounge"):
        load(database(messages=("text", [])))
    with pytest.raises(LogError, match="name the plain file"):
        load(gzip.compress(thelounge()))


@pytest.mark.parametrize(("brain", "order"), [(cobe, 1), (cobe, 2), (cobe, 3), (hailo, 1), (hailo, 2), (hailo, 3)])
@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(["ha", "ho", "hum"]), min_size=3, max_size=12), min_size=1, max_size=20))
def test_a_brain_comes_in_with_exactly_its_counts(load, brain, order, lines):
    result = load(brain(lines, order))
    assert ngrams([text.split() for text in result.texts], order) == ngrams(lines, order)
    assert not result.skipped and {message.speaker.nick for message in result.messages} == {""}
    assert load(brain(lines, order)).texts == result.texts


@pytest.mark.parametrize("brain", [cobe, hailo])
def test_a_loop_is_shared_among_the_lines(load, brain):
    assert max(len(text.split()) for text in load(brain([["ha"] * 20] * 500, 2)).texts) < 60


def test_spacing(load):
    assert load(cobe([["well", "<,", "(", "<so", "<)"]], 2)).texts == ["well, (so)"]
    assert load(hailo([["well", "<,", "(>", "so", "</>", "so", "<)"]], 2)).texts == ["well, (so/so)"]


def edited(content, statement):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(content)
        connection.executescript(statement)
        return connection.serialize()


def test_what_is_left_of_an_edited_brain_is_read(load):
    result = load(edited(cobe([["a", "b", "c"], ["d", "e", "f"]], 2), "DELETE FROM edges WHERE rowid = 2"))
    assert (Counter(result.texts), result.skipped.total()) == (Counter(["a", "d e f"]), 3)


@pytest.mark.parametrize(
    ("brain", "statement"),
    [(cobe, "UPDATE edges SET count = 'x'"), (cobe, "DELETE FROM tokens"), (cobe, "UPDATE edges SET count = 1 << 40"),
     (cobe, "UPDATE edges SET count = 900000000 WHERE rowid = 1"), (cobe, "UPDATE edges SET count = count * 9000000"),
     (cobe, "UPDATE edges SET prev_node = 99999999 WHERE rowid = 2"),
     (cobe, "UPDATE edges SET prev_node = -5 WHERE rowid = 2"),
     (hailo, "UPDATE prev_token SET count = 900000000 WHERE rowid = 1"),
     (hailo, "UPDATE next_token SET count = 900000000 WHERE rowid = 2"),
     (hailo, "UPDATE prev_token SET expr_id = 99999999 WHERE rowid = 1")],
)  # fmt: skip
def test_a_damaged_brain_is_refused(load, brain, statement):
    with pytest.raises(LogError, match="the brain is damaged"):
        load(edited(brain([["a", "b", "c"], ["d", "e", "f"]], 2), statement))

from random import Random

import pytest

from blether.directives import OptOut
from blether.errors import StoreError
from blether.markov.tokens import EDGE
from blether.message import Message, Speaker
from blether.store import directives, reading, sources, speakers
from blether.store.brains import verify
from blether.store.duplicates import Deduplicator
from blether.store.learning import OPTED_OUT, TOO_LONG, Part, learn
from blether.store.sources import Place, Source
from tests.support.databases import PLACE, contents, forget, hear, model, stored_texts, teach

OTHER = Place("local/#other", "local", "#other")
LONGEST_WORD = "".join(map(chr, Random(1).choices(range(0x1F300, 0x1F600), k=650)))


def bigrams(database):
    """Each line's rows, in order."""
    found = {}
    for (_, first), (_, second), line, position in sorted(model(database)["bigrams"], key=lambda row: row[-1]):
        found.setdefault(line[-1], []).append((first, second, position))
    return found


def words(database, brain=PLACE.brain):
    return {word: count for its_brain, word, count in model(database)["words"] if its_brain == brain}


def opt_out(database, nick, account="", network="local"):
    with database.writing() as connection:
        directives.change(connection, add=[OptOut(network, nick, account)])


def test_a_tiny_corpus_gives_exactly_these_rows(database):
    teach(database, ["The cat sat.", "the cat, the CAT"])
    first = [(EDGE, "the", 0), ("the", "cat", 1), ("cat", "sat", 2), ("sat", EDGE, 3)]
    second = [(EDGE, "the", 0), ("the", "cat", 1), ("cat", "the", 2), ("the", "cat", 3), ("cat", EDGE, 4)]
    assert bigrams(database) == {"The cat sat.": first, "the cat, the CAT": second}
    assert words(database) == {EDGE: 2, "the": 3, "cat": 3, "sat": 1}

    forget(database, phrase="sat")
    assert bigrams(database) == {"the cat, the CAT": second}
    assert words(database) == {EDGE: 1, "the": 2, "cat": 2}


def test_brains_share_no_words(database):
    teach(database, ["one two"])
    teach(database, ["two three"], place=OTHER)
    assert words(database) == {EDGE: 1, "one": 1, "two": 1}
    assert words(database, OTHER.brain) == {EDGE: 1, "two": 1, "three": 1}


def test_a_line_comes_back_as_it_went_in(database):
    messages = [
        Message(Speaker("Ann", "ann"), "waves", action=True, time=2**33, id=1),
        Message(Speaker("bob"), "no date", clock=61, id=2, reply_to=1),
        Message(Speaker(""), "Prose has no speaker.", id=3, to_bot=True),
    ]
    teach(database, messages)
    with database.reading() as connection:
        assert [message for message, _ in reading.messages(connection, PLACE.brain)] == messages
        bob = [known.id for known in speakers.with_nicks(connection, "local", ["BOB"])]
        assert [message for message, _ in reading.messages(connection, PLACE.brain, bob)] == messages[1:2]
        assert list(reading.messages(connection, "no such brain")) == []


@pytest.mark.parametrize(
    "texts",
    [
        ["'); DROP TABLE lines; --", "100% %s %(x)s ? :name $1", 'back\\slash \\N \\. \\u0000 "quoted"', "tab\there"],
        ["007 7 7.0 1e3 null true [1] {}", "Straße İstanbul ǅ é e\u0301 🙂 \uffff", "日本語のテキスト"],
        [LONGEST_WORD],
        ["Ubuntuを使う 3個"],
    ],
    ids=["syntax", "values", "longest word", "mixed scripts"],
)
def test_text_stays_text(database, texts):
    teach(database, texts, nick="ann")
    teach(database, texts, nick="bob")
    assert stored_texts(database) == texts * 2
    assert verify(database).faults == []
    forget(database)
    assert not any(model(database).values())


def test_a_word_that_no_index_can_hold_costs_only_its_own_line(database):
    assert teach(database, [f"see {LONGEST_WORD}x", "fine"]).skipped == {TOO_LONG: 1}
    assert stored_texts(database) == ["fine"]


def test_a_failed_transaction_leaves_nothing(database):
    teach(database, ["before"])
    before = contents(database)
    with pytest.raises(StoreError), database.writing() as connection:
        learn(connection, Source(OTHER, True, "", 0, "run"), [Part(Deduplicator(), [Message(Speaker("bob"), "lost")])])
        connection.exec_driver_sql("SELECT * FROM nowhere")
    assert contents(database) == before


def test_an_opt_out_covers_imports_and_live_lines_on_its_network(database):
    opt_out(database, "Ann[m]")
    opt_out(database, "bob", network="elsewhere")
    messages = [Message(Speaker("ANN{m}"), "private", time=1), Message(Speaker("bob"), "public", time=1)]
    assert teach(database, messages).skipped == {OPTED_OUT: 1}
    assert hear(database, messages, place=OTHER).skipped == {OPTED_OUT: 1}
    assert stored_texts(database) == ["public", "public"]


def test_an_opt_out_follows_the_account(database):
    opt_out(database, "ann", account="ann")
    teach(
        database,
        [
            Message(Speaker("away", "Ann"), "under another nick"),
            Message(Speaker("ann"), "from a log"),
            Message(Speaker("ann", "zoe"), "someone else with her nick"),
        ],
    )
    assert stored_texts(database) == ["someone else with her nick"]


def test_imports_are_listed_with_the_lines_that_they_still_have(database):
    teach(database, ["one", "two", "three"])
    hear(database, [Message(Speaker("ann"), "live", time=1)])
    teach(database, ["four"])
    forget(database, phrase="two")
    with database.reading() as connection:
        assert [found.lines for found in sources.list_imports(connection, PLACE.brain)] == [2, 1]


def test_a_file_name_that_is_not_text_is_stored_readably(database):
    with database.writing() as connection:
        source = Source(PLACE, False, "caf\udce9.log", 0, "run")
        learn(connection, source, [Part(Deduplicator(), [Message(Speaker("ann"), "hello")])])
        assert [found.name for found in sources.list_imports(connection, PLACE.brain)] == ["caf?.log"]


@pytest.mark.parametrize(
    ("pattern", "nicks"),
    [("A_B", ["a_b"]), ("a?b", ["a_b", "axb"]), ("a_*!*@*", ["a_b"]), ("account:Zoe", ["zed"]), ("*!*@host", [])],
)
def test_speakers_are_found_by_pattern(database, pattern, nicks):
    teach(database, [Message(speaker, "hi") for speaker in (Speaker("a_b"), Speaker("axb"), Speaker("zed", "zoe"))])
    with database.reading() as connection:
        assert sorted(known.nick for known in speakers.matching(connection, "local", [pattern])) == nicks

from random import Random

import pytest

from blether.markov.tokens import EDGE, split, words
from blether.markov.walks import Walker
from blether.store import bulk, speakers
from blether.store.transitions import StoredIndex, newest_first
from tests.markov.counting import babble, follows_table, table_of
from tests.support.databases import PLACE, teach


def walk(database, length, count=200, opening=(EDGE,), most=200, hidden=()):
    with database.reading() as connection:
        walker = Walker(StoredIndex(connection, PLACE.brain, hidden), Random(1))
        return list(walker.walks(opening, length, count, most))


def add_others(database):
    """Lines that must not count: another brain's, and those of the speaker whose ids are returned."""
    teach(database, ["w1 w1 w1 w2", "w2 w1 rude"] * 20, nick="troll")
    teach(database, ["w1 w2 elsewhere"], place=PLACE._replace(brain="other"))
    with database.reading() as connection:
        return {known.id for known in speakers.with_nicks(connection, PLACE.network, ["troll"])}


def test_draws_follow_the_table_at_every_length(database):
    texts = babble(60, 4)
    teach(database, texts[:30])
    hidden = add_others(database)
    teach(database, texts[30:], nick="bob")
    for length in (0, 1, 2, 3, 5):
        walks = walk(database, length, 2500, hidden=hidden)
        assert len(walks) == 2500
        assert follows_table(table_of(walks, length), table_of(texts, length))


def test_the_chi_square_test_notices_a_slightly_wrong_table(database):
    texts = babble(60, 4)
    teach(database, texts)
    assert not follows_table(table_of(walk(database, 1, 2500), 1), table_of([*texts, *["w4 w3"] * 3], 1))


def test_a_tiny_brain_gives_exactly_these_lines(database):
    teach(database, ["a b c d", "x b c y", "p q c z"])
    assert set(walk(database, 1)) == {f"{start} c {end}" for start in ("a b", "x b", "p q") for end in "dyz"}
    assert set(walk(database, 2)) == {"a b c d", "a b c y", "x b c d", "x b c y", "p q c z"}
    assert set(walk(database, 3)) == set(walk(database, 1000)) == {"a b c d", "x b c y", "p q c z"}
    assert set(walk(database, 3, opening=["B", "c,"])) == {"B c, d", "B c, y"}


def test_text_comes_back_as_typed(database):
    texts = ['Well, "Hello" THERE!', "今日は、いい天気。", "(end of line) :-P"]
    teach(database, texts)
    assert set(walk(database, 2)) == set(texts)
    assert {piece for line in walk(database, 0) for piece in line.split()} >= {"Well,", "THERE!"}


def test_words_that_meet_in_a_walk_stay_apart(database):
    teach(database, ["テストです", "テスト ケース", "café你好", "café noir"])
    learned = table_of(["テストです", "テスト ケース", "café你好", "café noir"], 1)
    assert all(seen.keys() <= learned[context].keys() for context, seen in table_of(walk(database, 1), 1).items())


def test_a_walk_is_cut_off(database):
    teach(database, ["ha " * 300 + "ha"])
    assert max(len(words(line)) for line in walk(database, 1, 20, most=7)) == 7


def test_a_context_is_known_only_if_its_words_stood_together(database):
    teach(database, ["a b c", "c d"])
    hidden = add_others(database)
    with database.reading() as connection:
        walker = Walker(StoredIndex(connection, PLACE.brain, hidden), Random())
        assert all(walker.knows(tuple(split(text))) for text in ("", "a", "a b", "a b c", "c d"))
        assert not any(walker.knows(tuple(split(text))) for text in ("z", "b a", "b c d", "rude", "elsewhere"))
        assert not Walker(StoredIndex(connection, "new"), Random()).knows(())


@pytest.mark.parametrize("page", [2, 100])
def test_lines_are_read_newest_first(database, monkeypatch, page):
    monkeypatch.setattr(bulk, "_ROWS_A_PAGE", page)
    teach(database, ["one", "two", "three"])
    hidden = add_others(database)
    teach(database, ["four", "five"])
    with database.reading() as connection:
        assert list(newest_first(connection, PLACE.brain, hidden)) == ["five", "four", "three", "two", "one"]


def test_reading_can_stop_in_the_middle_of_the_lines(database, monkeypatch):
    monkeypatch.setattr(bulk, "_ROWS_A_PAGE", 2)
    teach(database, [f"line {number}" for number in range(9)])
    with database.reading() as connection:
        assert [next(newest_first(connection, PLACE.brain)) for _ in range(2)] == ["line 8"] * 2

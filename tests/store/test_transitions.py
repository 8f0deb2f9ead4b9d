from random import Random

from blether.markov.tokens import EDGE
from blether.store import speakers
from blether.store.transitions import transitions
from tests.markov.counting import table_of
from tests.support.databases import PLACE, teach


def follows(database, *context, hidden=()):
    with database.reading() as connection:
        return transitions(connection, PLACE.brain, context, hidden)


def ids_of(database, nick):
    with database.reading() as connection:
        return [known.id for known in speakers.with_nicks(connection, PLACE.network, [nick])]


def test_the_commonest_comes_first_and_the_end_is_the_edge(database):
    teach(database, ["the Cat sat", "The cat, ran", "see the dog", "and the"])
    assert follows(database, "the") == [("cat", 2), (EDGE, 1), ("dog", 1)]
    assert follows(database, EDGE) == [("the", 2), ("and", 1), ("see", 1)]
    assert follows(database)[:3] == [(EDGE, 4), ("the", 4), ("cat", 2)]


def test_a_longer_context_must_stand_together_in_one_line(database):
    teach(database, ["a b c d", "x b c e", "a b y b c f", "a a a"])
    assert follows(database, "b", "c") == [("d", 1), ("e", 1), ("f", 1)]
    assert follows(database, "a", "b", "c") == [("d", 1)]
    assert follows(database, "a", "a") == [(EDGE, 1), ("a", 1)]
    assert follows(database, EDGE, "a") == [("b", 2), ("a", 1)]


def test_nothing_follows_what_was_never_said(database):
    assert follows(database) == follows(database, "a") == []
    teach(database, ["a b"])
    teach(database, ["b a z"], place=PLACE._replace(brain="other"))
    assert follows(database, "z") == follows(database, "b", "a") == []


def test_hidden_speakers_do_not_count(database):
    teach(database, ["a b c"])
    teach(database, ["a b z", "a z"], nick="troll")
    teach(database, ["a a a"], nick="troll", place=PLACE._replace(brain="other"))
    hidden = ids_of(database, "troll")
    assert follows(database, "a", hidden=hidden) == [("b", 1)]
    assert follows(database, "a", "b", hidden=hidden) == [("c", 1)]
    assert follows(database, hidden=hidden) == [(EDGE, 1), ("a", 1), ("b", 1), ("c", 1)]


def test_every_context_agrees_with_plain_counting(database):
    rng = Random(1)
    texts = [" ".join(rng.choices("ab", k=rng.randint(1, 9))) for _ in range(40)]
    teach(database, texts)
    teach(database, ["a b a b a b a b"], nick="troll")
    hidden = ids_of(database, "troll")
    for length in (1, 2, 3, 4, 5, 7):
        for context, followers in rng.sample(sorted(table_of(texts, length).items()), 3):
            assert dict(follows(database, *context, hidden=hidden)) == followers


def test_a_context_may_be_as_long_as_a_line(database):
    middle = [f"w{number}" for number in range(150)]
    teach(database, [" ".join(["one", *middle, "end"]), " ".join(["two", *middle])])
    assert follows(database, *middle) == [(EDGE, 1), ("end", 1)]
    assert follows(database, EDGE, "one", *middle) == [("end", 1)]
    assert follows(database, EDGE, *middle) == follows(database, "end", "one", *middle) == []

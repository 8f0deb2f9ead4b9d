"""Speaking from brains that the channel never writes to."""

from collections import Counter
from itertools import product
from random import Random

from blether.brain.replying import in_turn
from blether.markov.reply.values import Prompt
from blether.policy import Policy
from blether.store.chain import StoredChain
from blether.store.sources import Place
from tests.support.chat import ADMIN, ANN, BOB, OP, network
from tests.support.databases import PLACE, stored_texts, teach

BOOK = Place("book", "local", "")
COLOURS, TIMES = ("red", "grey", "old", "young", "slow", "quick", "wet", "dry"), ("dawn", "noon", "dusk", "night")


def tales(*things):
    """Varied lines, of which new ones can be made."""
    every = list(product(COLOURS, things, ("rests", "waits", "sings", "hides"), COLOURS, TIMES))
    return [
        f"the {a} {thing} {verb} by the {b} wall at {time}" for a, thing, verb, b, time in Random(1).sample(every, 500)
    ]


def sources(database, prompt, weight=1, **options):
    settings = network(speaks_from=[{"brain": "book", "weight": weight}])
    weights = Policy.load(database, settings, settings.channels[0]).weights
    with database.reading() as connection:
        chains = {name: StoredChain(connection, name) for name in weights}
        return Counter(next(in_turn(chains, weights, Prompt(prompt, **options), Random(n))) for n in range(60))


def test_the_brain_that_knows_the_subject_answers_and_otherwise_weight_decides(chat):
    database = chat.database
    teach(database, tales("whale", "crab"), "", BOOK)
    teach(database, tales("kettle", "spoon"), "")
    assert sources(database, "where is the whale?")["book"] >= 56
    assert sources(database, "where is the kettle?", weight=3)[PLACE.brain] >= 52
    assert sources(database, "kettle", weight=1000, insist=True) == {PLACE.brain: 60}
    assert 18 <= sources(database, "the wall")["book"] <= 42
    assert sources(database, "the wall", weight=9)["book"] >= 48
    assert sources(database, "whale", weight=0) == {PLACE.brain: 60}


def test_a_new_channel_speaks_at_once_and_never_writes_to_the_book(start, database):
    teach(database, tales("whale"), "", BOOK)
    chat = start(database, speaks_from=["book"], retention="1d")
    nick, *said = chat.ask(ANN, "blether: seen a whale?").split()
    assert nick == "ann:" and said and set(said) <= set(" ".join(tales("whale")).split())
    assert " of book" in chat.ask(ANN, "!why")
    assert "only read" in chat.ask(OP, "!forget that")
    assert "erased 1 line" in chat.ask(ADMIN, "!forget phrase whale")
    chat.expire()
    assert len(chat.stored("book")) == len(stored_texts(database)) == 500


def test_blocks_ignores_and_opt_outs_reach_an_archive_of_another_network(start, database):
    archive = Place("archive", "gone", "#old")
    for nick, text in (("ann", "apples grow here"), ("bob", "bananas ripen there"), ("cat", "cherries fall down")):
        teach(database, [text], nick, archive)
    chat = start(database, speaks_from=["archive"])
    for speaker, command, word in (
        (ANN, "!optout", "apples"),
        (OP, "!ignore bob", "bananas"),
        (OP, "!block cherries", "cherries"),
    ):
        assert word in chat.ask(ADMIN, f"!say {word}")
        chat.say(speaker, command)
        assert word not in chat.ask(ADMIN, f"!say {word}")


def test_an_erasure_in_a_source_drops_what_its_readers_have_queued(start):
    chat = start(channels=[{"name": "#chat", "speaks_from": "local/#other"}, "#other"])
    chat.say(BOB, "otters juggle stones", channel="#other")
    assert "otters" in chat.ask(ANN, "!say otters")
    chat.say(OP, "!forget phrase otters", channel="#other")
    assert "#chat" in chat.link.dropped
    assert "otters" not in chat.ask(ANN, "!say otters")

from sqlalchemy import update

from blether.message import Message, Speaker
from blether.store import tables
from blether.store.brains import rebuild, verify
from blether.store.reading import Origin, Stats, describe
from tests.support.databases import PLACE, contents, forget, hear, teach


def stats(database):
    with database.reading() as connection:
        return describe(connection, PLACE.brain)


def test_the_totals_follow_learning_and_forgetting(database):
    teach(database, ["the cat sat", "the dog"])
    teach(database, ["the hen"], nick="")
    teach(database, ["elsewhere"], nick="zoe", place=PLACE._replace(brain="other"))
    hear(database, [Message(Speaker(nick, "bob"), "cat", time=1) for nick in ("bob", "bobby")])
    imported, heard = (Origin(PLACE.network, PLACE.channel, live, lines) for live, lines in ((False, 3), (True, 2)))
    assert stats(database) == Stats(5, 5, 14, 2, 3 / 5, [imported, heard])
    forget(database, phrase="cat")
    assert stats(database) == Stats(2, 3, 6, 1, 2 / 3, [imported._replace(lines=2)])
    assert verify(database).faults == []
    forget(database)
    assert contents(database)["totals"] == []


def test_wrong_totals_are_found_and_mended(database):
    teach(database, ["the cat sat"])
    right = stats(database)
    with database.writing() as connection:
        connection.execute(update(tables.totals).values(count=9))
    assert "totals" in verify(database).faults[0]
    rebuild(database)
    assert stats(database) == right

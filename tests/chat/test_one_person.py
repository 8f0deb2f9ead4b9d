"""Neither the asker nor a second nick of one client is the second person who makes a word shared."""

from contextlib import closing

import pytest

from blether.markov.reply.values import Author
from blether.store.transitions import OTHERS, transitions
from tests.support.chat import ANN, BOB, Chat, person

EVE = person("eve")
CONTEXTS = (["is"], ["code", "is"], ["door", "code", "is"])


@pytest.fixture
def chat(database):
    with closing(Chat(database, accounts=True)) as chat:
        yield chat


def shown(chat, asker=None):
    """The words that follow "is", at any length of context."""
    chat.stored()
    with chat.database.reading() as connection:
        found = [transitions(connection, "local/#chat", each, shared=True, asker=asker) for each in CONTEXTS]
    assert found[0] == found[1] == found[2]
    return [word for word, _ in found[0]]


def test_the_asker_s_guess_does_not_confirm_a_code(chat):
    chat.say(ANN, "the door code is 4711")
    chat.say(EVE, "door code is 4710 door code is 4711")
    assert shown(chat, Author.of(EVE)) == [OTHERS]
    chat.say(BOB, "yes the door code is 4711")
    assert shown(chat, Author.of(EVE)) == ["4711", OTHERS]


@pytest.mark.parametrize("account", [None, "zed"])
def test_a_client_that_changes_its_nick_is_one_person(chat, account):
    speaker = ANN
    for nick in ("Mallory", "trudy", "ann"):
        chat.say(speaker, f"{nick} knows that the door code is 4711")
        speaker = chat.rename(speaker, nick)._replace(account=account)
    assert shown(chat) == [OTHERS]
    chat.say(BOB, "yes the door code is 4711")
    assert shown(chat) == ["4711"]


def test_the_asker_is_known_by_an_earlier_nick(chat):
    chat.say(ANN, "the door code is 4711")
    chat.say(chat.rename(EVE, "trudy"), "I guess the door code is 4711")
    assert shown(chat, Author.of(person("mallory")._replace(first_nick="eve"))) == [OTHERS]
    assert shown(chat, Author.of(person("mallory"))) == ["4711"]

import pytest

from blether.brain import Brain
from blether.consent import opt_out_by_name
from blether.filters.names import hidden_names
from tests.support.databases import teach


def anonymised(database, name, text):
    opt_out_by_name(database, "local", name)
    with database.reading() as connection:
        return hidden_names(connection, Brain(database).policy).anonymise(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("my wifi is slow", None),
        ("wifi keeps dropping on Wifi", None),
        ("hi wifi is down", None),
        ("ask the wifi people", None),
        ("wifi: try again", "someone: try again"),
        ("thanks wifi!", "thanks someone!"),
        ("good point, wifi", "good point, someone"),
        ("ask wifi or @WiFi, as <wifi> said", "ask someone or @someone, as <someone> said"),
    ],
)
def test_a_word_that_somebody_opted_out_under_is_hidden_only_as_a_name(tmp_path, text, said):
    with Brain(tmp_path / "brain.db") as brain:
        teach(brain.database, [f"the wifi is down on floor {number}" for number in range(60)])
        teach(brain.database, ["hello"], nick="wifi")
        assert anonymised(brain.database, "wifi", text) == (said or text)


def test_a_word_needs_no_article_if_nobody_went_by_it(database):
    teach(database, ["please reboot now", "reboot twice", "just reboot"])
    assert anonymised(database, "reboot", "just reboot") == "just reboot"


def test_somebody_who_spoke_is_a_name_even_after_their_lines_are_erased(database):
    teach(database, [f"frank is right about {number}" for number in range(30)])
    teach(database, ["hello"], nick="frank")
    opt_out_by_name(database, "local", "frank")
    Brain(database).forget(nick="frank")
    assert anonymised(database, "frank", "frank and Frank_ are right") == "someone and someone are right"


def test_a_name_that_is_also_a_word_is_hidden_where_it_has_a_capital(database):
    teach(database, ["that left a mark", "I met Mark"])
    teach(database, ["hello"], nick="mark")
    assert anonymised(database, "mark", "then Mark left a mark") == "then someone left a mark"


@pytest.mark.parametrize("nick", ["frank", "frank|away"])
def test_every_variant_of_a_name_is_hidden(database, nick):
    assert anonymised(database, nick, "Frank, frank|away and frank_") == "someone, someone and someone"


@pytest.mark.parametrize("nick", ["wifi|guy", "wifi_"])
def test_a_stem_that_is_an_ordinary_word_is_hidden_only_as_a_name(database, nick):
    teach(database, [f"the wifi is down on floor {number}" for number in range(60)])
    said = anonymised(database, nick, f"wifi|afk: the wifi of {nick} is down")
    assert said == "someone: the wifi of someone is down"

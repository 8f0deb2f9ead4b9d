import uuid
from random import Random

import pytest

from blether.logs import export
from blether.message import Message, Speaker
from blether.store import reading
from blether.store.database import Database
from blether.store.duplicates import Deduplicator
from blether.store.learning import KNOWN, Part, find_duplicates, learn
from blether.store.sources import Place, Source
from tests.support.databases import PLACE, forget, hear, model, stored_texts, teach

NOON, HOUR, DAY = 1_700_000_000, 3600, 86_400


def said(text, time=NOON, nick="ann"):
    return Message(Speaker(nick), text, time=time)


@pytest.fixture(params=["dates", "clock only", "no times"])
def log(request):
    """Few people and few lines, so that most are true repeats."""
    rng = Random(6)
    texts = ["lol", "yes", "bob: yes", "has anyone got this working on a laptop", *(f"line {n}" for n in range(9))]
    messages = [said(rng.choice(texts), NOON + 40 * n, rng.choice(["ann", "bob"])) for n in range(120)]
    if request.param == "dates":
        return messages
    return [
        m._replace(time=None, clock=m.time // 60 % 1440 if request.param == "clock only" else None) for m in messages
    ]


def bring(database, *files, batch=17):
    """Import files as one command does, a transaction for each batch, and return the lines learned."""
    source, learned = Source(PLACE, False, "test", 0, uuid.uuid4().hex), []
    for messages in files:
        deduplicator = Deduplicator()
        for start in range(0, len(messages), batch):
            with database.writing() as connection:
                learned += learn(connection, source, [Part(deduplicator, messages[start : start + batch])]).learned
    return learned


def test_true_repeats_are_kept_and_the_same_file_adds_nothing(database, log):
    assert bring(database, log) == log
    assert bring(database, log, batch=50) == []
    assert teach(database, log).skipped == {KNOWN: len(log)}


def test_a_copy_in_the_same_import_adds_nothing(database, log):
    assert bring(database, log, log) == log


def test_a_grown_log_or_a_cut_off_run_adds_the_rest(database, log):
    for start, end in [(0, 34), (34, 35), (35, 120)]:
        assert bring(database, log[:end]) == log[start:end]


def test_true_repeats_are_kept_while_the_bot_learns_too(database, log):
    source, deduplicator = Source(PLACE, False, "test", 0, "import"), Deduplicator()
    for half in (log[:60], log[60:]):
        with database.writing() as connection:
            assert learn(connection, source, [Part(deduplicator, half)]).learned == half
        hear(database, [said("live", nick="zoe")])


def test_a_preview_foresees_what_is_known(database, log):
    bring(database, log[:30])
    with database.reading() as connection:
        assert find_duplicates(connection, PLACE, Part(Deduplicator(), log)).keys() == set(range(30))


def test_logs_that_came_out_of_order_are_known_when_joined(database):
    days = [[said("good morning to everyone here", NOON + hours * HOUR)] for hours in (0, 14, 28)]
    hear(database, days[1] + days[2] + days[0])
    assert bring(database, days[0] + days[1] + days[2]) == []


def test_an_older_part_of_a_log_is_learned_with_its_own_times(database):
    earlier, later = (said("has anyone got this working on a laptop", NOON + hours * HOUR) for hours in (0, 5))
    bring(database, [later])
    assert bring(database, [earlier, later]) == [earlier]


def test_the_same_words_are_new_from_another_day_person_or_brain(database):
    bring(database, [said("lol")])
    others = [
        said("lol", NOON + DAY),
        said("lol", NOON + HOUR),
        said("lol", nick="bob"),
        said("lol")._replace(action=True),
    ]
    assert bring(database, others) == others
    assert teach(database, [said("lol")], place=Place("other", "local", "#other")).learned


def test_a_log_of_days_heard_live_adds_only_what_was_missed(database):
    ann = Speaker("Ann", "ann")
    hear(database, [Message(ann, "lol", time=NOON), Message(ann, "try rebooting", time=NOON + 5)])
    zone = 9 * HOUR
    missed = [said("while the bot was away", NOON + zone + 60), said("lol", NOON + zone + 70)]
    assert bring(database, [said("lol", NOON + zone), said("bob: try rebooting", NOON + zone + 6), *missed]) == missed


def test_a_second_bot_on_the_channel_learns_nothing_twice(database):
    rng = Random(8)
    lines = [said(rng.choice(["lol", "yes", f"line {n}"]), NOON + 7 * n) for n in range(40)]
    for line in lines:
        for run, lag in rng.sample([("one", 0), ("two", 2)], 2):
            hear(database, [line._replace(time=line.time + lag)], run)
    assert stored_texts(database) == [line.text for line in lines]


def test_one_bot_keeps_live_repeats_and_lines_from_a_second_channel(database):
    hear(database, [said("lol")])
    hear(database, [said("lol")])
    hear(database, [said("lol")], place=Place(PLACE.brain, "local", "#games"))
    assert stored_texts(database) == ["lol"] * 3


def test_a_live_batch_that_failed_is_sifted_afresh(database):
    hear(database, [said("lol")], "one")
    source, part = Source(PLACE, True, "", 0, "two"), Part(Deduplicator(), [said("lol"), said("new")])
    with pytest.raises(InterruptedError), database.writing() as connection:
        learn(connection, source, [part])
        raise InterruptedError
    with database.writing() as connection:
        learn(connection, source, [part])
    assert stored_texts(database) == ["lol", "new"]


def test_export_then_import_gives_the_same_model(database, new_location, log):
    bring(database, log)
    hear(database, [Message(Speaker("Zoe", "zoe"), "waves", action=True, time=NOON)])
    with database.reading() as connection:
        lines = [export.dump(*line) for line in reading.messages(connection, PLACE.brain)]
    exported = list(export.messages(map(export.parse, lines)))
    with Database(new_location()) as other:
        bring(other, exported)
        assert model(other) == model(database)
    assert bring(database, exported) == []


def test_lines_erased_for_good_do_not_come_back(database, log):
    bring(database, log)
    assert forget(database, for_good=True, phrase="yes")
    assert bring(database, log) == []
    assert bring(database, [said("yes", nick="zoe")]) != []


def test_an_erased_line_may_be_said_again(database):
    hear(database, [said("hello")])
    forget(database, for_good=True)
    assert bring(database, [said("hello", NOON + 3 * HOUR)]) == []
    assert hear(database, [said("hello", NOON + 60)]).learned
    assert bring(database, [said("hello", NOON + 2 * DAY)]) != []


def test_an_import_that_was_undone_can_be_done_again(database, log):
    bring(database, log)
    forget(database, source=1)
    assert bring(database, log) == log


def test_a_line_said_again_in_the_next_day_s_file_is_kept(database):
    question = "has anyone got this working on a laptop"
    assert len(bring(database, [said(question)], [said(question, NOON + 13 * HOUR)], [said(question)])) == 2

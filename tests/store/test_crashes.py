"""`kill -9` at seeded moments. Set BLETHER_CRASH_ROUNDS for more than a few of each kind."""

import os
import time
from random import Random

import pytest

from blether.store import upgrade
from blether.store.brains import verify
from blether.store.database import Database
from blether.store.forgetting import scrub
from tests.store import workers
from tests.support.databases import file_bytes, stored_texts, teach, write_config


@pytest.fixture(params=range(int(os.environ.get("BLETHER_CRASH_ROUNDS", 2))))
def crash(request):
    """Kills some work within so many seconds of its start, and returns what it had reported."""

    def run(seconds, work, *arguments):
        with workers.running(work, *arguments) as (process, reports):
            time.sleep(Random(request.param).uniform(0, seconds))
        assert process.exitcode in (0, -9)
        return workers.reported(reports)

    return run


def survivors(location):
    with Database(location) as database:
        assert verify(database).faults == []
        return stored_texts(database)


def test_learning_keeps_every_batch_that_was_committed(location, crash):
    committed = len(crash(0.4, workers.learn, location, "ann"))
    batches = [workers.batch("ann", number) for number in range(committed + 1)]
    whole = [text for batch in batches for text in batch]
    assert survivors(location) in (whole, whole[: -workers.BATCH])


def test_forgetting_takes_whole_lines_and_a_later_scrub_finishes_it(location, crash):
    texts = [text for number in range(30) for text in workers.batch("ann", number)]
    with Database(location) as database:
        teach(database, texts)
    erased = len(crash(0.3, workers.forget, location, list(range(1, len(texts) + 1)))) * workers.BATCH
    left = survivors(location)
    assert left in (texts[erased:], texts[erased + workers.BATCH :])
    with Database(location) as database:
        scrub(database)
        if database.path:
            content = file_bytes(database.path)
            assert [n for n in range(30) if f"ann-{n}-".encode() in content] == list(range(30))[
                30 - len(left) // workers.BATCH :
            ]


def test_a_first_start_leaves_a_database_that_opens(location, crash):
    crash(0.08, workers.migrate, location, {})
    assert survivors(location) == []


def test_an_upgrade_is_done_or_not_begun(location, crash, tmp_path, monkeypatch):
    with Database(location) as database:
        teach(database, workers.batch("ann", 0))
    release = workers.next_release(tmp_path, "__import__('time').sleep(0.08)")
    crash(0.2, workers.migrate, location, release)
    for name, value in release.items():
        monkeypatch.setattr(upgrade, name, value)
    # Opening finishes the upgrade, which would fail on a table left behind, or leave the words' counts negative.
    assert survivors(location) == workers.batch("ann", 0)


def test_an_import_can_be_run_again(location, crash, tmp_path):
    texts = [f"line {number} is about topic{number % 97}" for number in range(4000)]
    log = tmp_path / "chat.log"
    log.write_text("".join(f"2024-01-01 12:00:00 <nick{n % 9}> {text}\n" for n, text in enumerate(texts)))
    config = write_config(tmp_path, location)
    crash(0.3, workers.bring, config, log)
    found = survivors(location)
    assert found == texts[: len(found)]
    with workers.running(workers.bring, config, log) as (process, _):
        process.join()
    assert survivors(location) == texts

import math
import multiprocessing
import os
import signal
from contextlib import nullcontext

import pytest

from blether import Brain
from blether.brain.importing import Import
from blether.errors import StoreError
from blether.importer import Importer
from blether.logs.files import find_logs
from blether.logs.options import Options
from blether.store.learning import learn


@pytest.fixture
def brain(tmp_path):
    with Brain(tmp_path / "brain.db") as brain:
        yield brain


@pytest.fixture
def importer(brain, tmp_path, monkeypatch):
    """Of three batches."""
    monkeypatch.setattr("blether.importer._FIRST_BATCH", 1)
    (tmp_path / "a.log").write_text("".join(f"[12:00] <ann> line {number}\n" for number in range(3000)))
    return Importer(brain, find_logs([str(tmp_path / "a.log")], "#chat"), Options())


def test_a_writer_that_dies_before_its_first_batch_is_reported(importer):
    others = set(multiprocessing.active_children())

    def kill_the_writer(_):
        for writer in set(multiprocessing.active_children()) - others:
            writer.kill()
            writer.join()

    with pytest.raises(StoreError, match="has died"):
        importer.learn(nullcontext(kill_the_writer))


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_the_summary_is_true_however_often_ctrl_c_is_pressed(brain, importer, monkeypatch, ctrl_c):
    """The first comes while a batch is stored and the next is read; the second while its count is awaited."""
    store, (pressed, press) = Import.store, multiprocessing.Pipe()

    def store_under_fire(*arguments):
        pressed.recv()
        outcome = store(*arguments)
        os.kill(os.getppid(), signal.SIGINT)
        return outcome

    steps = iter([lambda: None, lambda: (press.send(None), signal.raise_signal(signal.SIGINT))])
    monkeypatch.setattr(Import, "store", store_under_fire)
    with pytest.raises(KeyboardInterrupt):
        importer.learn(nullcontext(lambda _: next(steps)()))
    assert importer.summary.learned == brain.stats().lines == 1000
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_another_writer_gets_its_turn_while_the_log_is_still_being_read(brain, importer, monkeypatch):
    """The import would otherwise keep its transaction until the end, which waits for this write."""
    monkeypatch.setattr("blether.brain.importing._LONGEST_TRANSACTION", math.inf)
    store, (stored, tell) = Import.store, multiprocessing.Pipe()
    monkeypatch.setattr(Import, "store", lambda *arguments: (store(*arguments), tell.send(None))[0])

    def write_beside():
        stored.recv()
        with brain.database.writing():
            assert brain.stats().lines == 1000

    steps = iter([lambda: None, write_beside, lambda: None])
    importer.learn(nullcontext(lambda _: next(steps)()))
    assert importer.summary.learned == brain.stats().lines == 3000


@pytest.mark.parametrize("seconds, kept", [(-1, 2000), (math.inf, 0)])
def test_after_a_failure_the_summary_counts_what_was_committed(brain, importer, monkeypatch, seconds, kept):
    def learn_until_full(*arguments):
        outcome = learn(*arguments)
        if outcome.learned[-1].text == "line 2999":
            raise StoreError("the disk is full")
        return outcome

    monkeypatch.setattr("blether.brain.importing._LONGEST_TRANSACTION", seconds)
    monkeypatch.setattr("blether.brain.importing.learn", learn_until_full)
    with pytest.raises(StoreError, match="the disk is full"):
        importer.learn(nullcontext(lambda _: None))
    assert importer.summary.learned == brain.stats().lines == kept


def test_a_commit_that_fails_between_batches_is_reported(brain, importer, monkeypatch):
    (failed, tell), looks = multiprocessing.Pipe(), iter([False])

    def fail(_):
        tell.send(None)
        raise StoreError("the disk is full")

    monkeypatch.setattr(Import, "should_commit", lambda _: next(looks, True))
    monkeypatch.setattr(Import, "commit", fail)
    steps = iter([lambda: None, failed.recv, lambda: None])
    with pytest.raises(StoreError, match="the disk is full"):
        importer.learn(nullcontext(lambda _: next(steps)()))
    assert importer.summary.learned == brain.stats().lines == 0

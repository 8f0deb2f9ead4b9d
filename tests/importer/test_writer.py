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


def test_the_summary_is_true_however_often_ctrl_c_is_pressed(brain, importer, monkeypatch):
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

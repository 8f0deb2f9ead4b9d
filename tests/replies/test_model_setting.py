"""What holds of the `model` setting without the neural extra. tests/neural has the rest."""

import sys

import pytest

from blether import BletherError, Brain


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "blether.markov.guides.language_model", raising=False)
    with pytest.raises(BletherError, match="needs the neural extra"):
        Brain(tmp_path / "brain.db", model="owner/name")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(BletherError, match=r"there is no folder .*nowhere"):
        Brain(tmp_path / "brain.db", model=str(tmp_path / "nowhere"))

import pytest

from tests.support import patience

pytest_plugins = ["tests.support.program", "tests.support.servers", "tests.support.databases", "tests.support.twitch"]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    for module, name in patience.WAITS:
        monkeypatch.setattr(module, name, patience.SECONDS)

from contextlib import ExitStack, closing

import pytest

from blether.chat import services, write_buffer
from blether.store.database import Database
from tests.support.chat import Chat


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A bot goes on without a write that is slow. No test is to depend on how slow this machine's are."""
    for module in (write_buffer, services):
        monkeypatch.setattr(module, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(write_buffer, "_STUCK_SECONDS", 60)


@pytest.fixture
def patience():
    """How long a write waits for the lock."""
    return 60


@pytest.fixture
def start(tmp_path, patience):
    """Starts a bot with some settings. A second one on the same database is a restart, or a neighbour."""
    with ExitStack() as stack:
        sqlite = stack.enter_context(Database(str(tmp_path / "chat.db"), patience))
        yield lambda database=sqlite, **settings: stack.enter_context(closing(Chat(database, **settings)))


@pytest.fixture
def chat(start):
    return start()

from contextlib import ExitStack, closing

import pytest

from blether.store.database import Database
from tests.support.chat import Chat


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

from contextlib import ExitStack, closing

import pytest

from blether.store.database import Database
from tests.support.chat import Chat


@pytest.fixture
def start(tmp_path):
    """Starts a bot with some settings. A second one on the same database is a restart, or a neighbour."""
    with ExitStack() as stack:
        sqlite = stack.enter_context(Database(str(tmp_path / "chat.db"), patience=0.2))
        yield lambda database=sqlite, **settings: stack.enter_context(closing(Chat(database, **settings)))


@pytest.fixture
def chat(start):
    return start()

import logging
from contextlib import ExitStack

import pytest

from tests.network.rigs import Live


@pytest.fixture(autouse=True)
def _everything_logged(caplog):
    caplog.set_level(logging.DEBUG)


@pytest.fixture
def connect():
    """Start a live client, which is stopped with the test."""
    with ExitStack() as clients:
        yield lambda port, **options: clients.enter_context(Live(port, **options))

import time
from collections import Counter
from types import SimpleNamespace

import pytest

from blether.logs.files import find_logs
from blether.logs.options import Options
from blether.logs.reader import read


@pytest.fixture(autouse=True)
def one_hour_east(monkeypatch):
    """A zone that is not UTC, so that local time cannot pass for it."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-1")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def load(tmp_path):
    """Save text or bytes as a file, unless it is there already, and read it."""

    def load(content, name="chat.log", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        [log] = find_logs([str(path)], "#chat")
        skipped = Counter()
        format, messages = read(log, Options(**options), skipped)
        messages = list(messages)
        return SimpleNamespace(
            log=log,
            format=format,
            skipped=skipped,
            messages=messages,
            said=[(m.speaker.nick, m.text, m.action) for m in messages],
            texts=[m.text for m in messages],
            times=[m.time and time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(m.time)) for m in messages],
        )

    return load

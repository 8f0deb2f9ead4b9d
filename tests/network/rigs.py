"""Two ways to drive the network side: a session with no socket and a clock of its own, and a whole live client."""

import asyncio
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

from blether.config.settings import Network
from blether.network.client import Client
from blether.network.irc_session import Dialect
from blether.network.joins import Joins
from blether.network.log import RedactingLog
from blether.network.outbox import Outgoing
from blether.network.session import Context
from tests.support.irc import TIMEOUT

EPOCH = 1_800_000_000  # the wall clock when a Wire starts
ME = ":blether!bot@home"
ALICE = ":alice!a@alice.example"
IRCV3 = "account-notify account-tag batch chghost extended-join message-tags multi-prefix server-time"


def stamp(seconds):
    """A time tag, for so many seconds after a Wire started."""
    return "time=" + datetime.fromtimestamp(EPOCH + seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class Wire:
    """A session that has just connected. The test plays the server."""

    def __init__(self, channels=("#chat",), dialect=Dialect, **settings):
        self.settings = Network.model_validate({"host": "irc.test", "send_interval": 0, **settings})
        self.now = 0.0
        self.heard, self.invites, self.sent, self.deletions, self.renames = [], [], [], [], []
        log = RedactingLog(self.settings)
        self.joins = Joins(log)
        self.joins.want(channels if isinstance(channels, dict) else dict.fromkeys(channels))
        self.context = Context(
            on_message=lambda *heard: self.heard.append(heard),
            on_invite=lambda *invite: self.invites.append(invite),
            on_deletion=lambda *deletion: self.deletions.append(deletion),
            on_nick=lambda speaker, old_nick: self.renames.append((old_nick, speaker.nick)),
            log=log,
            joins=self.joins,
            rng=Random(1),
            clock=lambda: EPOCH + self.now,
        )
        self.dialect = dialect(self.settings, self.context)
        self.reconnect()

    def reconnect(self):
        self.session = self.dialect.session(self.settings, self.sent.append, self.now)
        self.session.start()

    def feed(self, *lines):
        """Receive lines in one read, and return what is sent in answer."""
        start = len(self.sent)
        for line in lines:
            self.session.receive(line if isinstance(line, bytes) else line.encode(), self.now)
        self.session.tick(self.now)
        return self.sent[start:]

    def wait(self, seconds, *, silent=False):
        """Let time pass, and return what is sent, each with its time."""
        sent = []
        for _ in range(round(seconds * 2)):
            self.now += 0.5
            sent += [(self.now, line) for line in (self.feed() if silent else self.feed(":irc.test PONG :idle"))]
        return sent

    def welcome(self, capabilities="", features="", nick="blether"):
        if capabilities:
            self.feed(f":irc.test CAP * LS :{capabilities}", f":irc.test CAP * ACK :{capabilities}")
        greeting = [f"001 {nick} :Welcome", f"005 {nick} {features} :are supported", f"376 {nick} :End of MOTD"]
        return self.feed(*(f":irc.test {line}" for line in greeting))

    def enter(self, names="alice", channel="#chat"):
        self.feed(f"{ME} JOIN {channel}", f":irc.test 353 blether = {channel} :blether {names}")
        self.feed(f":irc.test 315 blether {channel} :End of WHO")

    def say(self, target, text, **options):
        start = len(self.sent)
        self.session.send(Outgoing(target, text, **options), self.now)
        return self.sent[start:]

    def speaker(self, source=ALICE, target="#chat", tags=""):
        """Who the chat layer is told that a line came from."""
        self.heard.clear()
        self.feed(f"{tags} {source} PRIVMSG {target} :hello".lstrip())
        [(_, message)] = self.heard
        return message.speaker

    def members(self, channel="#chat"):
        return self.session.roster.channels[channel]

    @property
    def texts(self):
        return [message.text for _, message in self.heard]


def seated(capabilities="", features="", names="alice", **settings):
    """A Wire that is registered and in #chat."""
    wire = Wire(**settings)
    wire.welcome(capabilities, features)
    wire.enter(names)
    return wire


def until(condition):
    """Wait for a condition to give something true, and return that."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)
    return result


class Hasty(Random):
    """Jitter that takes nearly all of a wait away."""

    def uniform(self, a, b):
        return 0.05


class Live:
    """A context manager: a client that runs in a thread of its own."""

    def __init__(self, port, channels=("#chat",), rng=None, **settings):
        defaults = {"host": "127.0.0.1", "port": port, "tls": False, "send_interval": 0}
        self.settings = Network.model_validate(defaults | settings)
        self.heard, self.invites = [], []
        self.on_message = lambda *heard: self.heard.append(heard)
        self.client = Client(
            self.settings,
            lambda *heard: self.on_message(*heard),
            lambda *invite: self.invites.append(invite),
            rng or Hasty(),
        )
        self.client.set_channels(channels if isinstance(channels, dict) else dict.fromkeys(channels))

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        self._task = self.loop.create_task(self.client.run())
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.loop.close()

    def _run(self):
        with suppress(asyncio.CancelledError):
            self.loop.run_until_complete(self._task)

    def stop(self):
        self.loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(TIMEOUT)
        assert self._task.cancelled()

    def call(self, function):
        """Call a function with the client, on its loop."""

        async def on_loop():
            return function(self.client)

        return asyncio.run_coroutine_threadsafe(on_loop(), self.loop).result(TIMEOUT)

    def until(self, condition):
        return until(lambda: self.call(condition))

    def until_in(self, channel="#chat"):
        self.until(lambda client: channel in client.joined)
        return self

    def say(self, target, text, **options):
        self.call(lambda client: client.send(target, text, **options))

    def hear(self, text):
        """Wait for a message, and return it."""
        return until(lambda: [message for _, message in list(self.heard) if message.text == text])[-1]

    @property
    def texts(self):
        return [message.text for _, message in self.heard]

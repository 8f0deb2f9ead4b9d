"""The client for one network: it connects, runs a Session on the socket, and reconnects."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping, Set
from contextlib import suppress
from operator import attrgetter
from random import Random

from ..config.settings import Network
from ..errors import describe_bug
from ..message import Deletion, Message, Speaker
from .connection import Connection
from .irc_session import Dialect
from .joins import Joins
from .log import RedactingLog, logger
from .outbox import Outgoing
from .retry import Backoff, Lost, Refused
from .session import Context, Session

_STEADY_SECONDS = 60  # the back-off is reset after a connection that lasted this long plus the `timeout` setting
_REFUSED_SECONDS = 60  # the least wait after a Refused error, before jitter shortens it by up to half
_QUIT_SECONDS = 3
_QUIET_SECONDS = 0.25

_connection_settings = attrgetter(
    "host", "port", "tls", "ca_file", "certificate", "certificate_key", "password", "login", "encoding", "twitch"
)


class Client:
    """Implements the `Link` protocol for the chat layer. Its methods and callbacks all run on the event loop."""

    def __init__(
        self,
        settings: Network,
        on_message: Callable[[str | None, Message], None],
        on_invite: Callable[[str, Speaker], None],
        rng: Random,
        clock: Callable[[], float] = time.time,
        keep_up: Callable[[], Awaitable[None]] | None = None,
        on_kick: Callable[[str], None] = lambda _: None,
        on_deletion: Callable[[str, Deletion], None] = lambda *_: None,
        on_nick: Callable[[Speaker, str], None] = lambda *_: None,
        on_playback: Callable[[str | None, Message], None] = lambda *_: None,
    ) -> None:
        """`keep_up` is awaited before each read, so that the receiver can apply back-pressure."""
        self._settings, self._keep_up = settings, keep_up
        self._log = RedactingLog(settings)
        self._context = Context(
            on_message, on_invite, self._log, Joins(self._log), rng, clock,
            on_kick=on_kick, on_deletion=on_deletion, on_nick=on_nick, on_playback=on_playback,
        )  # fmt: skip
        self._dialect = _dialect(settings, self._context)
        self._session = self._new_session()
        self._connection: Connection | None = None
        self._reconnecting: asyncio.Task[None] | None = None
        self._reported: set[str] = set()
        self._had_accounts = False  # kept across connections, or the network would seem to lack accounts in an outage

    @property
    def connected(self) -> bool:
        """Whether the bot is on the network, and logged in if a log-in is configured."""
        return self._session.ready

    @property
    def joined(self) -> Collection[str]:
        return list(self._session.channels) if self.connected else []

    @property
    def queued(self) -> int:
        return len(self._session.outbox)

    @property
    def dropped(self) -> Counter[str]:
        """Counts of the incoming messages that were not passed to `on_message`, by reason."""
        return self._context.dropped

    @property
    def nick(self) -> str:
        return self._session.own_nick

    @property
    def has_accounts(self) -> bool:
        return self._had_accounts or self._session.has_accounts

    @property
    def has_private_messages(self) -> bool:
        return self._session.has_private_messages

    def fold(self, name: str) -> str:
        return self._session.features.fold(name)

    def members(self, channel: str) -> Mapping[str, Speaker]:
        return self._session.channels.get(self.fold(channel), {})

    def stay(self, nick: str) -> int:
        return self._session.stay(nick)

    def hindrance(self, channel: str) -> str | None:
        if self.fold(channel) not in self._session.channels:
            return "I am not in the channel"
        return self._session.hindrance(self.fold(channel), time.monotonic())

    def max_text_bytes(self, target: str, action: bool) -> int:
        return self._session.max_text_bytes(target, action)

    def send(
        self,
        target: str,
        text: str,
        *,
        action: bool = False,
        urgent: bool = False,
        reply_to: str | int | None = None,
        sources: tuple[int, ...] = (),
        delay: float = 0,
    ) -> None:
        self._session.send(Outgoing(target, text, action, urgent, reply_to, sources, delay), time.monotonic())
        self._wake()

    def drop_queued(self, target: str, sources: Set[int] | None = None) -> None:
        self._session.outbox.drop_ordinary(
            self.fold(target), lambda message: sources is None or not sources.isdisjoint(message.sources)
        )

    def pause_queued(self, target: str) -> Callable[[], None]:
        paused, key = self._session.outbox.paused, self.fold(target)
        paused[key] += 1

        def resume() -> None:
            paused[key] -= 1
            self._wake()

        return resume

    def rejoin(self, channel: str) -> None:
        self._context.joins.rejoin(channel)
        self._wake()

    def set_channels(self, channels: Mapping[str, str | None]) -> None:
        self._context.joins.want(channels)
        self._context.redactable.keep_channels(self._context.joins.is_wanted)
        self._session.part_unwanted()
        self._wake()

    def reconfigure(self, settings: Network) -> None:
        before, self._settings = self._settings, settings
        self._log.hide_passwords(settings)
        other_twitch_account = settings.twitch and before.nick != settings.nick
        changed = other_twitch_account or _connection_settings(before) != _connection_settings(settings)
        if changed:
            self._dialect = _dialect(settings, self._context)
        if changed and self._reconnecting:
            self._log.info("reconnecting with the new settings")
            self._reconnecting.cancel()
        else:
            self._session.reconfigure(settings)
            self._wake()

    async def run(self) -> None:
        """Stay on the network until cancelled."""
        task = asyncio.current_task()
        while task and not task.cancelling():
            self._reconnecting = asyncio.create_task(self._keep_connected())
            with suppress(asyncio.CancelledError):  # reconfigure cancels only the inner task
                await self._reconnecting
        raise asyncio.CancelledError

    async def _keep_connected(self) -> None:
        backoff = Backoff(1, 300)
        while True:
            began = time.monotonic()
            try:
                await self._run_connection()
            except Lost as error:
                if time.monotonic() - began >= _STEADY_SECONDS + self._settings.timeout:
                    backoff.reset()
                wait = max(backoff.next_wait(), _REFUSED_SECONDS if isinstance(error, Refused) else 0)
                wait *= self._context.rng.uniform(0.5, 1)
                self._log.warning(f"{error}. Trying again in {wait:.1f} s")
                await asyncio.sleep(wait)

    async def _run_connection(self) -> None:
        """Connect, and handle lines until the connection is lost."""
        password = await self._dialect.password()
        self._session = self._new_session()
        connection = self._connection = Connection(self._settings, self._session.start)
        watching = asyncio.create_task(self._dialect.watch_login())
        try:
            await connection.open(password)
            while not watching.done():
                if self._keep_up:
                    await self._keep_up()
                self._receive(await connection.read(self._tick()))
            raise watching.result()
        except asyncio.CancelledError:
            await self._quit(connection)
            raise
        finally:
            watching.cancel()
            connection.close()
            self._connection, self._session = None, self._new_session()

    async def _quit(self, connection: Connection) -> None:
        """Send QUIT, and keep reading until the server hangs up or falls quiet, so that no incoming line is lost."""
        connection.send_raw("QUIT :Goodbye")
        self._connection = None
        deadline = time.monotonic() + _QUIT_SECONDS
        quiet_at = time.monotonic() + _QUIET_SECONDS
        with suppress(Lost):
            while (timeout := quiet_at - time.monotonic()) > 0:
                if lines := await connection.read(timeout):
                    self._receive(lines)
                    quiet_at = min(time.monotonic() + _QUIET_SECONDS, deadline)
            self._receive(connection.take())

    def _receive(self, lines: list[bytes]) -> None:
        now = time.monotonic()
        for line in lines:
            try:
                self._session.receive(line, now)
            except Lost:
                raise
            except Exception as error:
                self._report(error, "a line was skipped")
        self._had_accounts = self.has_accounts

    def _tick(self) -> float:
        try:
            return self._session.tick(time.monotonic())
        except Lost:
            raise
        except Exception as error:
            self._report(error, "the connection was dropped")
            raise Lost("a fault in the bot ended the connection") from None

    def _report(self, error: Exception, outcome: str) -> None:
        """Log a bug, once for each distinct traceback."""
        fault = describe_bug(error)
        if fault not in self._reported:
            self._reported.add(fault)
            logger.error("%s: %s because of a bug; please report it\n%s", self._settings.name, outcome, fault)

    def _new_session(self) -> Session:
        return self._dialect.session(self._settings, self._write, time.monotonic())

    def _write(self, line: str) -> None:
        if self._connection:
            self._connection.send_raw(line)

    def _wake(self) -> None:
        if self._connection:
            self._connection.wake()


def _dialect(settings: Network, context: Context) -> Dialect:
    if not settings.twitch:
        return Dialect(settings, context)
    from .twitch.dialect import TwitchDialect  # imported late, because the HTTP library is slow to load

    return TwitchDialect(settings, context)

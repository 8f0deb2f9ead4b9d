"""What differs between kinds of network, for as long as the client's connection settings stay the same."""

import asyncio
from collections.abc import Callable

from ..config.settings import Network
from .errors import Lost
from .irc_session import IrcSession
from .session import Context, Session


class Dialect:
    """IRC proper."""

    def __init__(self, settings: Network, context: Context) -> None:
        self._settings, self._context = settings, context

    def session(self, settings: Network, write: Callable[[str], None], now: float) -> Session:
        return IrcSession(settings, self._context, write, now)

    async def password(self) -> str | None:
        """What follows PASS on the next connection. Raises Lost."""
        password = self._settings.password
        return f":{password.get_secret_value()}" if password else None  # it may hold a space

    async def watch_login(self) -> Lost:
        """Wait until the log-in no longer holds, and say why. On IRC it is the session that sees that."""
        return await asyncio.Future[Lost]()

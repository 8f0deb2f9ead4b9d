"""Connecting to Twitch. The password is a token, which is validated at each connection and every hour."""

import asyncio
from collections.abc import Callable

from ...config.settings import Network
from ..irc_session import Dialect
from ..retry import Lost, Refused
from ..session import Context, Session
from .auth import Auth
from .limits import Limits
from .session import TwitchSession

_VALIDATE_SECONDS = 3300  # Twitch requires a token to be validated at least once an hour
_RETRY_SECONDS = 120


class TwitchDialect(Dialect):
    def __init__(self, settings: Network, context: Context) -> None:
        super().__init__(settings, context)
        self._auth = Auth(settings)
        self._limits = Limits()
        self._token = ""

    def session(self, settings: Network, write: Callable[[str], None], now: float) -> Session:
        return TwitchSession(settings, self._context, write, now, self._limits)

    async def password(self) -> str:
        await self._validate()
        return f"oauth:{self._token}"

    async def watch_login(self) -> Lost:
        validated = True
        try:
            while True:
                await asyncio.sleep(_VALIDATE_SECONDS if validated else _RETRY_SECONDS)
                validated = await self._validate()
        except Refused as error:
            return error

    async def _validate(self) -> bool:
        """Get a valid token and return True. If the token service is down, keep the last token and return False."""
        try:
            # The thread keeps running if this task is cancelled, so refreshed tokens are still saved.
            self._token = await asyncio.to_thread(self._auth.valid_token)
        except Lost as error:
            if isinstance(error, Refused) or not self._token:
                raise
            self._context.log.warning(f"{error}; keeping the present token")
            return False
        self._context.log.hide([self._token])
        return True

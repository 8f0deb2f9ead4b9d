"""Logging for one network. Entries quote the server, so passwords and terminal escapes are taken out of them."""

import logging
from collections.abc import Iterable

from ..config.settings import Network

_MAX_LENGTH = 500

logger = logging.getLogger("blether.network")


class RedactingLog:
    def __init__(self, settings: Network) -> None:
        self._name = settings.name
        self._secrets: set[str] = set()
        self.hide_passwords(settings)

    def hide(self, secrets: Iterable[str | None]) -> None:
        self._secrets.update(filter(None, secrets))

    def hide_passwords(self, settings: Network) -> None:
        passwords = (settings.password, settings.login and settings.login.password)
        self.hide(password.get_secret_value() for password in passwords if password)

    def info(self, text: str) -> None:
        self.write(logging.INFO, text)

    def warning(self, text: str) -> None:
        self.write(logging.WARNING, text)

    def write(self, level: int, text: str) -> None:
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        harmless = "".join(char if char.isprintable() else "?" for char in text[:_MAX_LENGTH])
        logger.log(level, "%s: %s", self._name, harmless)

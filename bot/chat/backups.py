"""Keeping to the `backups` setting while the bot runs."""

import asyncio
import logging
import time

from ..brain import backups
from ..errors import StoreError
from .services import Services

_LOOK_SECONDS = 60
_RETRY_SECONDS = 15 * 60  # an attempt may write the whole database before it fails

log = logging.getLogger("blether.chat")


async def keep_backing_up(services: Services) -> None:
    settings, due = None, 0.0
    while True:
        if services.backups and (services.backups != settings or time.monotonic() >= due):
            settings, pause = services.backups, _LOOK_SECONDS
            try:
                if path := await asyncio.to_thread(backups.rotate, services.database, settings, services.clock()):
                    log.info("backed up to %s", path)
            except StoreError as error:
                log.error("could not back up, and will try again: %s", error)
                pause = _RETRY_SECONDS
            due = time.monotonic() + min(pause, settings.interval.total_seconds() / 4)
        await asyncio.sleep(1)

"""The running bot: wiring, start, reload and stop."""

import asyncio
import gc
import logging
import signal
import time
from collections.abc import Callable, Collection, Set
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from .admin.brains import empty_speaks_from
from .admin.renaming import reconcile
from .chat import chores
from .chat.network_bot import NetworkBot
from .chat.services import Services
from .config.settings import Config, Network
from .directives import Redirect
from .errors import ConfigError, StoreError
from .network.client import Client
from .store.database import Database
from .wording import counted

_WRITE_SECONDS = 5  # A write waits this long for the database's lock, then fails and is tried again later.

log = logging.getLogger("blether")


class RunningNetwork(NamedTuple):
    client: Client
    bot: NetworkBot
    task: asyncio.Task[None]


class App:
    def __init__(
        self,
        config: Config,
        load: Callable[[], Config],
        rng: Random,
        file: Path,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`file` is the config's path, and `load` reads the config again for a reload."""
        self._file = file
        self._config, self._load, self._rng, self._clock = config, load, rng, clock
        self.networks: dict[str, RunningNetwork] = {}
        self._renamed: set[Redirect] = set()
        self._stopping = asyncio.Event()
        self._reloading = asyncio.Lock()

    def stop(self) -> None:
        self._stopping.set()

    async def serve(self) -> None:
        """Run until SIGINT or SIGTERM, and reload on SIGHUP."""
        gc.freeze()  # Otherwise each full garbage collection would walk every module, and stall a reply.
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self.stop)
        loop.add_signal_handler(signal.SIGHUP, lambda: self._tasks.create_task(self.reload()))
        await self.run()

    async def run(self) -> None:
        with ExitStack() as stack:
            database = stack.enter_context(Database(self._config.database, _WRITE_SECONDS))
            self.services = stack.enter_context(closing(Services(database, self._rng, self._clock)))
            buffer = self.services.buffer
            buffer.on_gone = self.stop
            if self._config.metrics:
                from .monitor import Monitor

                clients = lambda: {name: each.client for name, each in self.networks.items()}  # noqa: E731
                monitor = stack.enter_context(Monitor(self._config.metrics, buffer, clients))
                self.services.on_reply = monitor.time_reply
            try:
                async with asyncio.TaskGroup() as self._tasks:
                    await self._live(self.services)
            except ExceptionGroup as group:
                if isinstance(refusal := group.exceptions[0], ConfigError):
                    raise refusal from None
                raise
        if buffer.backlog or buffer.unsaved_directives:
            lines, changes = counted(buffer.backlog, "line"), counted(buffer.unsaved_directives, "change")
            raise StoreError(
                f"{lines} and {changes} to opt-outs, blocks and the like could not be stored: {buffer.fault}"
            )
        if buffer.gone:
            raise StoreError(buffer.fault)
        log.info("stopped, having learned %s and skipped %d", counted(buffer.learned, "line"), buffer.skipped.total())

    async def reload(self) -> bool:
        async with self._reloading:
            try:
                config = await asyncio.to_thread(self._load)
                for key in ("database", "metrics"):
                    if getattr(config, key) != getattr(self._config, key):
                        raise ConfigError(f"a change to `{key}` needs a restart")
                if not await self._reconcile(config):
                    return False
            except ConfigError as error:
                log.error("the config was refused, and the old one stays:\n%s", error)
                return False
            if not self._stopping.is_set():
                self._apply(config)
                log.info("reloaded the config")
            return True

    async def _live(self, services: Services) -> None:
        buffer = services.buffer
        self._tasks.create_task(buffer.run())
        # Read the opt-outs before connecting, so that no line is heard without them.
        while not (await self._reconcile(self._config) and await buffer.flush()) and not self._stopping.is_set():
            await asyncio.sleep(1)
        services.directives.on_change, buffer.on_erasure = self._follow_directives, self._drop_text
        buffer.on_deletion = self._drop_lines
        self._apply(self._config)
        tasks = [
            self._tasks.create_task(chores.keep_expiring(services, lambda: self._config.networks)),
            self._tasks.create_task(chores.keep_scrubbing(services)),
            self._tasks.create_task(chores.keep_backing_up(services)),
        ]
        await self._stopping.wait()

        for task in tasks:
            task.cancel()
        await asyncio.gather(*map(_leave, self.networks.values()))
        await buffer.flush()
        if not buffer.gone:
            await chores.try_scrubbing(services)
        buffer.stop()

    async def _reconcile(self, config: Config) -> bool:
        """Apply the config's renames to the database, on the writer's thread so that no flush overlaps with them."""
        buffer = self.services.buffer
        try:
            job = buffer.writer.submit(reconcile, self.services.database, config, self._file)
            notes = await asyncio.wrap_future(job)
            empty = await self.services.quick.run(empty_speaks_from, self.services.database, config)
        except StoreError as error:
            log.error("the config cannot be taken up until the database can be written: %s", error)
            return False
        for note in notes:
            log.warning("%s", note)
        for name in empty:
            log.warning("`speaks_from` names %s, which has no lines; `blether brains` lists those that do", name)
        self._config = config
        await buffer.flush()
        return True

    def _apply(self, config: Config) -> None:
        self._config, self.services.backups = config, config.backups
        log.setLevel(config.log_level.upper())
        wanted = {network.name: network for network in config.networks}
        self._renamed = self._renames()
        for redirect in self._renamed:
            network, old, new = redirect.network, redirect.old_name, redirect.new_name
            log.error("%s: staying away from %s, which was renamed; put %s in the config and reload", network, old, new)
            if not redirect.channel:
                wanted.pop(network, None)
        for name in self.networks.keys() - wanted:
            self._tasks.create_task(_leave(self.networks.pop(name)))
        for name, settings in wanted.items():
            if running := self.networks.get(name):
                running.client.reconfigure(settings)
                running.bot.configure(settings)
            else:
                self.networks[name] = self._start(settings)

    def _start(self, settings: Network) -> RunningNetwork:
        client = Client(
            settings,
            lambda channel, message: bot.hear(channel, message),
            lambda channel, speaker: bot.invited(channel, speaker),
            self._rng,
            self._clock,
            self.services.buffer.keep_up,
            on_kick=lambda channel: bot.kicked(channel),
            on_nick=lambda speaker, old_nick: bot.renamed(speaker, old_nick),
            on_playback=lambda channel, message: bot.played_back(channel, message),
            on_deletion=lambda channel, deletion: bot.deleted(channel, deletion),
        )
        bot: NetworkBot = NetworkBot(settings, client, self.services, self.reload)
        return RunningNetwork(client, bot, self._tasks.create_task(client.run()))

    def _renames(self) -> set[Redirect]:
        """Return a `Redirect` for each renamed network or channel that the config still lists by its old name."""
        return {
            redirect
            for network in self._config.networks
            for redirect in self.services.directives[network.name].of(Redirect)
            if not redirect.channel or network.listed(redirect.channel)
        }

    def _follow_directives(self) -> None:
        if self._renames() != self._renamed and not self._stopping.is_set():
            self._apply(self._config)
        for running in self.networks.values():
            running.bot.follow_directives()

    def _drop_text(self, brains: Collection[str]) -> None:
        for running in self.networks.values():
            running.bot.drop_text(brains)

    def _drop_lines(self, lines: Set[int]) -> None:
        for running in self.networks.values():
            running.bot.drop_lines(lines)


async def _leave(running: RunningNetwork) -> None:
    running.task.cancel()
    await asyncio.wait([running.task])
    await running.bot.responder.finish()

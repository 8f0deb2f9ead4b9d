"""The running bot: wiring, start, reload and stop."""

import asyncio
import gc
import logging
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta
from random import Random
from typing import NamedTuple

from .chat import upkeep
from .chat.host import Host
from .chat.memory import Memory
from .chat.room import Services
from .config.settings import Config, Network
from .errors import ConfigError, StoreError
from .network.client import Client
from .store.database import Database
from .store.sources import networks
from .wording import counted

_WRITE_SECONDS = 5  # a write waits this long for its turn, and is then tried again

log = logging.getLogger("blether")


class Presence(NamedTuple):
    client: Client
    host: Host
    task: asyncio.Task[None]


class App:
    def __init__(
        self, config: Config, load: Callable[[], Config], rng: Random, clock: Callable[[], float] = time.time
    ) -> None:
        """`load` reads the config anew."""
        self._config, self._load, self._rng, self._clock = config, load, rng, clock
        self.networks: dict[str, Presence] = {}
        self._stopping = asyncio.Event()
        self._reloading = asyncio.Lock()

    def stop(self) -> None:
        self._stopping.set()

    async def serve(self) -> None:
        """Run, under the control of signals."""
        gc.freeze()  # or each full collection would walk every module, and stall a reply
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self.stop)
        loop.add_signal_handler(signal.SIGHUP, lambda: self._tasks.create_task(self.reload()))
        await self.run()

    async def run(self) -> None:
        with ExitStack() as stack:
            database = stack.enter_context(Database(self._config.database, _WRITE_SECONDS))
            memory = Memory(database, self._clock)
            stack.callback(memory.close)
            self._services = Services(memory, self._rng, self._clock)
            if self._config.metrics:
                from .monitor import Monitor

                clients = lambda: {name: each.client for name, each in self.networks.items()}  # noqa: E731
                monitor = stack.enter_context(Monitor(self._config.metrics, memory, clients))
                self._services = self._services._replace(on_reply=monitor.time_reply)
            async with asyncio.TaskGroup() as self._tasks:
                await self._live(memory)
        if memory.backlog or memory.unsaved_marks:
            lines, changes = counted(memory.backlog, "line"), counted(memory.unsaved_marks, "change")
            raise StoreError(
                f"{lines} and {changes} to opt-outs, blocks and the like could not be stored: {memory.fault}"
            )
        log.info("stopped, having learned %s and skipped %d", counted(memory.learned, "line"), memory.skipped.total())

    async def reload(self) -> bool:
        async with self._reloading:
            try:
                config = await asyncio.to_thread(self._load)
                for key in ("database", "metrics"):
                    if getattr(config, key) != getattr(self._config, key):
                        raise ConfigError(f"a change to `{key}` needs a restart")
            except ConfigError as error:
                log.error("the config was refused, and the old one stays:\n%s", error)
                return False
            await self._warn_of_renaming(config)
            if not self._stopping.is_set():
                self._apply(config)
                log.info("reloaded the config")
            return True

    async def _live(self, memory: Memory) -> None:
        self._tasks.create_task(memory.run())
        # Opt-outs are read before any network is, so that no line is heard without them.
        while not await memory.sync() and not self._stopping.is_set():
            pass
        memory.on_marks, memory.on_erasure = self._follow_marks, self._drop_text
        await self._warn_of_renaming(self._config)
        self._apply(self._config)
        chores = [
            self._tasks.create_task(upkeep.keep_expiring(memory, self._retentions, self._clock)),
            self._tasks.create_task(upkeep.keep_scrubbing(memory)),
        ]
        await self._stopping.wait()

        for chore in chores:
            chore.cancel()
        await asyncio.gather(*map(_leave, self.networks.values()))
        await memory.sync()
        await upkeep.scrub(memory)
        memory.stop()

    async def _warn_of_renaming(self, config: Config) -> None:
        named = {network.name for network in config.networks}
        with suppress(StoreError):  # which the memory reports
            known = await self._services.memory.read(networks)
            if (new := named - known) and (missing := known - named):
                log.warning(
                    "the database knows nothing of %s, but has lines or opt-outs from %s. If that is the same network, "
                    "set its `name` back: until then, those people's opt-outs and forget commands do not apply",
                    ", ".join(sorted(new)),
                    ", ".join(sorted(missing)),
                )

    def _apply(self, config: Config) -> None:
        self._config = config
        log.setLevel(config.log_level.upper())
        wanted = {network.name: network for network in config.networks}
        for name in self.networks.keys() - wanted:
            self._tasks.create_task(_leave(self.networks.pop(name)))
        for name, settings in wanted.items():
            if presence := self.networks.get(name):
                presence.client.reconfigure(settings)
                presence.host.configure(settings)
            else:
                self.networks[name] = self._arrive(settings)

    def _arrive(self, settings: Network) -> Presence:
        client = Client(
            settings,
            lambda channel, message: host.hear(channel, message),
            lambda channel, speaker: host.invited(channel, speaker),
            self._rng,
            self._clock,
            self._services.memory.keep_up,
        )
        host: Host = Host(settings, client, self._services, self.reload)
        return Presence(client, host, self._tasks.create_task(client.run()))

    def _follow_marks(self) -> None:
        for presence in self.networks.values():
            presence.host.follow_marks()

    def _drop_text(self) -> None:
        for presence in self.networks.values():
            presence.host.drop_text()

    def _retentions(self) -> dict[str, timedelta]:
        return {brain: span for each in self.networks.values() for brain, span in each.host.retentions.items()}


async def _leave(presence: Presence) -> None:
    presence.task.cancel()
    await asyncio.wait([presence.task])
    await presence.host.answers.finish()

"""The demo: the real bot runs on a local IRC server, and the user at the terminal chats with it in a channel."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ..app import App
from ..brain import Brain
from ..chat.addressing import without_name
from ..config.paths import Origin
from ..config.settings import Config
from ..errors import BletherError
from ..importer import Importer
from ..logs.files import find_logs
from ..logs.options import Options
from ..markov.guides.pretrained import SEARCH_SECONDS
from ..message import Message, fold_name
from ..network.client import Client
from ..network.loopback import loopback_server

CHANNEL, BOT, YOU = "#demo", "blether", "guest"

_STARTER = Path(__file__).with_name("starter.txt")
_PATIENCE_SECONDS = 20
_ANSWER_SECONDS = 3


class Guest:
    """The user's IRC client. Use it on the main thread; it runs the bot and the event loop on a background thread."""

    def __init__(self, config: Config, rng: Random, show: Callable[[Message], None]) -> None:
        self.port = config.networks[0].port
        self._config, self._rng, self._show = config, rng, show
        self._joined, self._answered = threading.Event(), threading.Event()

    def say(self, text: str) -> None:
        """Send a line to the channel. If it is a command or addresses the bot, wait briefly for the answer."""
        self._answered.clear()
        spoken, action = text.removeprefix("/me "), text.startswith("/me ")
        self._loop.call_soon_threadsafe(lambda: self._client.send(CHANNEL, spoken, action=action))
        if text.startswith("!") or without_name(spoken, BOT, fold_name) is not None:
            self._answered.wait(_ANSWER_SECONDS + (SEARCH_SECONDS if self._config.model else 0))

    @contextmanager
    def connected(self) -> Iterator[None]:
        self._loop = asyncio.new_event_loop()
        self._app = App(self._config, lambda: self._config, self._rng, Path(self._config.database))
        with ThreadPoolExecutor(1) as background:
            running = background.submit(self._run)
            try:
                if not self._joined.wait(_PATIENCE_SECONDS):
                    raise BletherError("the demo's server did not start")
                yield
            finally:
                self._loop.call_soon_threadsafe(self._app.stop)
                running.result()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            self._loop.create_task(self._join())
            runner.run(self._app.run())

    async def _join(self) -> None:
        settings = self._config.networks[0].model_copy(update={"nick": YOU})
        self._client = Client(settings, self._hear, lambda *_: None, Random())
        self._client.set_channels({CHANNEL: None})
        staying = asyncio.create_task(self._client.run())
        while BOT not in self._client.members(CHANNEL):
            await asyncio.sleep(0.02)
        self._joined.set()
        await staying

    def _hear(self, _: str | None, message: Message) -> None:
        self._show(message)
        if message.speaker.nick == BOT:
            self._answered.set()


@contextmanager
def demo_channel(rng: Random, show: Callable[[Message], None], model: str | None = None) -> Iterator[Guest]:
    with TemporaryDirectory(prefix="blether-demo-") as folder, loopback_server() as port:
        network = {"name": "demo", "host": "127.0.0.1", "port": port, "tls": False, "channels": [CHANNEL], "owner": YOU}
        network |= {"nick": BOT, "send_interval": 0, "cooldown": 0, "admins": [f"{YOU}!*@localhost"]}
        settings = {"database": f"{folder}/brain.db", "log_level": "warning", "networks": [network]}
        with Brain(f"{folder}/brain.db", f"demo/{CHANNEL}", model=model) as brain:  # opening it loads the model
            Importer(brain, find_logs([str(_STARTER)], CHANNEL), Options()).learn(nullcontext(lambda _: None))
        config = Config.model_validate(settings | {"model": model}, context=Origin(Path()))
        guest = Guest(config, rng, show)
        with guest.connected():
            yield guest

"""A tiny IRC server on this machine, for the demo."""

import logging
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from irc.server import IRCClient, IRCServer

_POLL_SECONDS = 0.02


class _Client(IRCClient):  # type: ignore[misc]
    def _handle_one(self) -> None:
        """Replace the library's method, which busy-loops because its select() also waits for a writable socket."""
        try:
            while self.send_queue:
                self._send(self.send_queue.pop(0))
            if self.server.closing:
                raise self.Disconnect
            if select.select([self.request], [], [], _POLL_SECONDS)[0]:
                with self.server.lock:
                    self._handle_incoming()
        except (OSError, UnicodeError) as error:
            raise self.Disconnect from error

    def setup(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

    def handle_quit(self, params: str) -> None:
        raise self.Disconnect  # `finish` then tells the other clients

    def finish(self) -> None:
        with self.server.lock:
            super().finish()


class _Server(IRCServer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Client)
        self.lock = threading.Lock()  # the library shares its channels between threads with no lock
        self.closing = False

    def handle_error(self, request: object, client_address: object) -> None:
        """Print no traceback. A client that causes an error is just disconnected."""


@contextmanager
def loopback_server() -> Iterator[int]:
    """Serve on 127.0.0.1 in the background, and yield the port."""
    logging.getLogger("irc.server").disabled = True  # it logs chat text, and warns of every command that it lacks
    with _Server() as server:
        threading.Thread(target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.closing = True
            server.shutdown()

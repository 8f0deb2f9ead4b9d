"""The Prometheus endpoint and the health check. No chat text or nick appears in either."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from .chat.write_buffer import WriteBuffer
from .config.settings import Metrics
from .errors import ConfigError
from .network.client import Client

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
_ANSWER_SECONDS = 5


class Monitor(Collector):
    def __init__(self, settings: Metrics, buffer: WriteBuffer, clients: Callable[[], Mapping[str, Client]]) -> None:
        self._settings, self._buffer, self._clients = settings, buffer, clients
        self._loop = asyncio.get_running_loop()
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        replies = Histogram("blether_reply_seconds", "Time to make a reply", buckets=_BUCKETS, registry=self._registry)
        self.time_reply = replies.observe

    def __enter__(self) -> Self:
        page = self._page

        class Handler(BaseHTTPRequestHandler):
            timeout = _ANSWER_SECONDS

            def do_GET(self) -> None:
                status, body = page(self.path.partition("?")[0])
                self.send_response(status)
                self.send_header("Content-Type", CONTENT_TYPE_LATEST)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                """Do not log requests."""

        class Server(ThreadingHTTPServer):
            address_family = socket.AF_INET6 if ":" in self._settings.host else socket.AF_INET

        host, port = self._settings.host, self._settings.port
        try:
            self._server = Server((host, port), Handler)
        except OSError as error:
            raise ConfigError(f"metrics: cannot listen on {host} port {port}: {error.strerror}") from None
        threading.Thread(target=self._server.serve_forever, args=(0.2,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def collect(self) -> Iterator[Metric]:
        buffer, clients = self._buffer, self._clients()
        yield CounterMetricFamily("blether_lines_learned", "Lines stored", buffer.learned)
        skipped = CounterMetricFamily("blether_lines_skipped", "Lines heard and not stored", labels=["reason"])
        for reason, count in sum((client.dropped for client in clients.values()), buffer.skipped).items():
            skipped.add_metric([str(reason)], count)
        yield skipped
        yield GaugeMetricFamily("blether_backlog_lines", "Lines waiting for the database", buffer.backlog)
        yield GaugeMetricFamily("blether_database_up", "Whether the database can be written", not buffer.fault)
        gauges: dict[tuple[str, str], Callable[[Client], float]] = {
            ("connected", "Whether the bot is on the network"): lambda client: client.connected,
            ("channels", "Channels that the bot is in"): lambda client: len(client.joined),
            ("queued_lines", "Lines waiting to be sent"): lambda client: client.queued,
        }
        for (name, meaning), read in gauges.items():
            gauge = GaugeMetricFamily(f"blether_{name}", meaning, labels=["network"])
            for network, client in clients.items():
                gauge.add_metric([network], read(client))
            yield gauge

    def _page(self, path: str) -> tuple[HTTPStatus, bytes]:
        """Render a page on the event loop, which owns the counters. A stuck loop therefore fails the health check."""
        try:
            return asyncio.run_coroutine_threadsafe(self._render(path), self._loop).result(_ANSWER_SECONDS)
        except TimeoutError:
            return HTTPStatus.SERVICE_UNAVAILABLE, b"the bot is not responding\n"

    async def _render(self, path: str) -> tuple[HTTPStatus, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, generate_latest(self._registry)
        if path != "/health":
            return HTTPStatus.NOT_FOUND, b"see /metrics and /health\n"
        if self._buffer.fault:
            return HTTPStatus.SERVICE_UNAVAILABLE, b"the database cannot be written\n"
        if not any(client.connected for client in self._clients().values()):
            return HTTPStatus.SERVICE_UNAVAILABLE, b"the bot is on no network\n"
        return HTTPStatus.OK, b"ok\n"

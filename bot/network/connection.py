"""The socket. This is the `irc` library's connection, changed to return raw lines and never to log them."""

import asyncio
import ssl
from collections.abc import Callable

from irc.client_aio import AioConnection, AioReactor
from irc.connection import AioFactory

from ..config.settings import Network
from .line import encode
from .retry import Lost, Refused
from .roster import real_name

_BATCH = 8192  # how many bytes of input are handled before other tasks get a turn
_MAX_LINE = 16_384  # longer lines are dropped; the tags alone may take 8,191 bytes
_MAX_UNSENT = 4 << 20
_HANDSHAKE_SECONDS = 15
_TLS_ADVICE = "check that port and tls go together"


class Connection(AioConnection):  # type: ignore[misc]
    def __init__(self, settings: Network, on_connect: Callable[[], None]) -> None:
        super().__init__(AioReactor(on_connect=lambda *_: on_connect(), loop=asyncio.get_running_loop()))
        self._settings = settings
        self._unread = bytearray()
        self._woken = asyncio.Event()
        self._unfinished = b""
        self._closed = self._heard = False
        self.transport: asyncio.Transport | None = None

    async def open(self, password: str | None) -> None:
        """Connect, call `on_connect`, and then send PASS, NICK and USER."""
        settings = self._settings
        context = await asyncio.to_thread(_tls_context, settings) if settings.tls else None
        timeout = context and min(settings.timeout / 2, _HANDSHAKE_SECONDS)  # a port without TLS never answers
        factory = AioFactory(ssl=context, ssl_handshake_timeout=timeout, happy_eyeballs_delay=0.25)
        place = f"{settings.host} port {settings.port}"
        try:
            async with asyncio.timeout(settings.timeout):
                await self.connect(
                    settings.host, settings.port, settings.nick, password, "blether", real_name(settings.owner), factory
                )
        except ssl.SSLCertVerificationError as error:
            advice = "check host, or set ca_file if the network has its own authority"
            raise Lost(f"cannot trust the certificate of {place} ({error.verify_message}); {advice}") from None
        except (ssl.SSLError, ConnectionResetError, ConnectionAbortedError) as error:
            raise Lost(f"no TLS with {place} ({str(error) or 'it hung up'}); {_TLS_ADVICE}") from None
        except (OSError, UnicodeError) as error:
            raise Lost(f"cannot reach {place} ({str(error) or 'timed out'}); check host and port") from None

    async def read(self, timeout: float) -> list[bytes]:
        """Wait for lines until `timeout` seconds pass or `wake` is called. Raise Lost once closed and fully read."""
        if self._unread or self._closed:
            await asyncio.sleep(0)
        else:
            await self._wait(timeout)
        if self._closed and not self._unread:
            raise Lost("the connection was closed" + ("" if self._heard else f" with no reply; {_TLS_ADVICE}"))
        return self.take(_BATCH)

    def take(self, size: int | None = None) -> list[bytes]:
        """Consume up to `size` buffered bytes, or all of them if `size` is None, and return the complete lines."""
        *lines, unfinished = (self._unfinished + self._unread[:size]).split(b"\n")
        del self._unread[:size]
        self._unfinished = unfinished[: _MAX_LINE + 1]  # one extra byte marks the line as too long
        self._heard |= bool(lines)
        return [line.rstrip(b"\r") for line in lines if 1 < len(line) <= _MAX_LINE]

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        if self.transport:
            self.transport.abort()

    async def _wait(self, timeout: float) -> None:
        if self.transport:
            self.transport.resume_reading()
        timer = asyncio.get_running_loop().call_later(timeout, self.wake)
        try:
            await self._woken.wait()
        finally:
            timer.cancel()
            self._woken.clear()

    # The `irc` library calls the methods below.

    def process_data(self, new_data: bytes) -> None:
        self._unread += new_data
        if len(self._unread) > _BATCH and self.transport:
            self.transport.pause_reading()
        self.wake()

    def send_raw(self, string: str) -> None:
        if not self.transport or self._closed or self.transport.is_closing():
            return
        self.transport.write(encode(string, self._settings.encoding))
        if self.transport.get_write_buffer_size() > _MAX_UNSENT:
            self.close()

    def disconnect(self, message: str = "") -> None:
        self._closed = True
        self.wake()


def _tls_context(settings: Network) -> ssl.SSLContext:
    """Read the certificates. This is done for each connection, so that a renewed certificate is picked up."""
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except OSError as error:
        raise Refused(f"cannot use ca_file {settings.ca_file} ({error}); it must be a PEM file") from None
    if settings.certificate:
        try:
            # The empty password keeps OpenSSL from prompting on the terminal if the key is encrypted.
            context.load_cert_chain(settings.certificate, settings.certificate_key, password="")
        except OSError as error:
            advice = "it must be a PEM file, with an unencrypted key in it or in certificate_key"
            raise Refused(f"cannot use certificate {settings.certificate} ({error}); {advice}") from None
    return context

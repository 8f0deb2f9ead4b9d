"""A small blocking IRC user. It shares no code with the bot, so that it can judge it."""

import re
import socket
import time
from base64 import b64encode

TIMEOUT = 10


class Peer:
    """One end of a connection that carries lines. It answers PING while it waits."""

    def __init__(self, sock):
        self.socket = sock
        self.seen = []  # every line read so far
        self._buffer = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.socket.close()

    def send(self, *lines):
        self.socket.settimeout(TIMEOUT)
        for line in lines:
            self.socket.sendall((line if isinstance(line, bytes) else line.encode()) + b"\r\n")

    def lines(self, seconds):
        """Yield lines as they come, until the time is up or the other end hangs up."""
        deadline = time.monotonic() + seconds
        while True:
            while b"\n" not in self._buffer:
                self.socket.settimeout(max(deadline - time.monotonic(), 0.001))
                try:
                    data = self.socket.recv(65536)
                except (TimeoutError, ConnectionError):
                    return
                if not data:
                    return
                self._buffer += data
            raw, self._buffer = self._buffer.split(b"\n", 1)
            line = raw.removesuffix(b"\r").decode(errors="surrogateescape")
            self.seen.append(line)
            if line.startswith("PING "):
                self.send(f"PONG {line[5:]}")
            yield line

    def expect(self, pattern, timeout=TIMEOUT):
        """Read up to the first line that a regular expression is found in, and return the match."""
        for line in self.lines(timeout):
            if match := re.search(pattern, line):
                return match
        raise AssertionError(f"no line matched {pattern!r}; the last were {self.seen[-8:]}")


class User(Peer):
    """Connected and registered on creation. `sasl` is an account and its password; `tls` is an SSLContext."""

    def __init__(self, port, nick, *, sasl=None, tls=None, real_name="A person", host="127.0.0.1"):
        sock = socket.create_connection((host, port), TIMEOUT)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        super().__init__(tls.wrap_socket(sock, server_hostname=host) if tls else sock)
        self.nick = nick
        if sasl:
            self.send("CAP REQ :sasl")
        self.send(f"NICK {nick}", f"USER {nick[:9]} 0 * :{real_name}")
        if sasl:
            self._authenticate(*sasl)
        self.expect(r"^\S+ (376|422) ")

    def _authenticate(self, account, password):
        self.send("AUTHENTICATE PLAIN")
        self.expect(r"AUTHENTICATE :?\+")
        self.send(b"AUTHENTICATE " + b64encode(f"\0{account}\0{password}".encode()))
        self.expect(" 903 ")
        self.send("CAP END")

    def register(self, password):
        """Make a NickServ account named as the nick, and be logged in to it."""
        self.say("NickServ", f"REGISTER {password} {self.nick}@example.org")
        self.expect(" 900 ")

    def join(self, channel, key=""):
        """Join, and return the nicks there, without their status marks."""
        start = len(self.seen)
        self.send(f"JOIN {channel} {key}".strip())
        self.expect(rf"(?i) 366 \S+ {re.escape(channel)} ")
        listings = [line.split(" :", 1)[1] for line in self.seen[start:] if " 353 " in line]
        return {name.lstrip("~&@%+") for listing in listings for name in listing.split()}

    def meet(self, nick, channel, timeout=TIMEOUT):
        """Join, and wait until `nick` is there too."""
        if nick not in self.join(channel):
            self.expect(rf"(?i)^:{re.escape(nick)}!\S+ JOIN :?{re.escape(channel)}$", timeout)

    def say(self, target, text):
        self.send(f"PRIVMSG {target} :{text}")

    def hear(self, nick, timeout=TIMEOUT):
        """The text of the next message from `nick`, in a channel or in private."""
        return self.expect(rf"^:{re.escape(nick)}!\S+ PRIVMSG \S+ :(.*)", timeout)[1]

    def sync(self):
        """Wait until the server has handled all that was sent."""
        self.send("PING :sync")
        self.expect(" PONG ")

    def quit(self):
        """Leave, and wait until the nick is free."""
        self.send("QUIT")
        list(self.lines(TIMEOUT))
        self.close()

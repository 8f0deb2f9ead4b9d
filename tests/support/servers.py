"""Fixtures that run real IRC servers on loopback, each test with its own."""

import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from string import Template

import pytest

from tests.support.irc import TIMEOUT, Peer, User

TEMPLATES = Path(__file__).with_name("servers")
START_SECONDS = 20


def require(program, *folders):
    """The path of a program. Without it the test is skipped, except in CI, where none may be."""
    path = shutil.which(
        program, path=os.pathsep.join([*map(str, folders), *os.get_exec_path(), "/usr/sbin", "/usr/local/sbin"])
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def make_certificate(folder, name):
    """Write NAME.crt, self-signed for 127.0.0.1, and NAME.key; return both paths."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [require("openssl"), *options.split(), *subject, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    key.chmod(0o644)
    return certificate, key


class Server:
    """A context manager: started on entry, and gone with its files and its users on exit."""

    host = "127.0.0.1"

    def __init__(self):
        self._processes = []
        self._cleanup = ExitStack()

    def __enter__(self):
        with ExitStack() as self._cleanup:
            # Not pytest's tmp_path: run as root, ngIRCd turns into `nobody`, who could not read that.
            self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="blether-")))
            self.folder.chmod(0o755)
            self.port, self.tls_port, self.link_port = (self._reserve_port() for _ in range(3))
            self._cleanup.callback(self.stop)
            self._configure()
            self.start()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    @property
    def ca_file(self):
        return self.folder / "server.crt"

    def user(self, nick, **options):
        """A connected `User`, closed with the server."""
        return self._cleanup.enter_context(User(self.port, nick, host=self.host, **options))

    def tls_user(self, nick, certificate=None, key=None):
        context = ssl.create_default_context(cafile=self.ca_file)
        if certificate:
            context.load_cert_chain(certificate, key)
        return self._cleanup.enter_context(User(self.tls_port, nick, tls=context))

    def stop(self):
        """Kill the server, with no goodbye to its clients."""
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def freeze(self):
        for process in self._processes:
            process.send_signal(signal.SIGSTOP)

    def thaw(self):
        for process in self._processes:
            process.send_signal(signal.SIGCONT)

    def _reserve_port(self):
        """A port that stays bound but not listening: a server may take it, but no parallel test is given it."""
        holder = self._cleanup.enter_context(socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        holder.bind((self.host, 0))
        port = holder.getsockname()[1]
        if os.uname().sysname != "Linux":  # only Linux lets the server bind beside it
            holder.close()
        return port

    def _fill(self, template, **more):
        values = {"dir": self.folder, "port": self.port, "tls_port": self.tls_port, "link_port": self.link_port}
        return Template((TEMPLATES / f"{template}.conf.in").read_text()).substitute(values, ping=120, **more)

    def _write(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o644)

    def _spawn(self, *command, user=None):
        with (self.folder / "output.log").open("ab") as output:
            self._processes.append(
                subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, user=user)
            )

    def _await_capability(self, capability):
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and all(process.poll() is None for process in self._processes):
            with suppress(OSError), Peer(socket.create_connection((self.host, self.port), 1)) as probe:
                probe.send("CAP LS 302")
                if any(capability in line for line in _capability_lines(probe)):
                    return
            time.sleep(0.02)
        pytest.fail(f"the server did not start:\n{(self.folder / 'output.log').read_text(errors='replace')}")


def _capability_lines(probe):
    for line in probe.lines(2):
        yield line
        if " LS :" in line:
            return


class Ngircd(Server):
    """`flood_limits` keeps ngIRCd's default penalties, which are otherwise off."""

    def __init__(self, *, tls=False, flood_limits=False, host=Server.host, password=None):
        super().__init__()
        self.host = host
        self._program = require("ngircd")
        self._tls, self._flood_limits, self._password = tls, flood_limits, password

    def _configure(self):
        config = self._fill("ngircd").replace(Server.host, self.host)
        if self._flood_limits:
            config = config.replace("MaxPenaltyTime = 0\n", "")
        if self._password:
            config += f"[Global]\nPassword = {self._password}\n"
        if self._tls:
            make_certificate(self.folder, "server")
            config += self._fill("ngircd-tls")
        self._write("ngircd.conf", config)

    def start(self):
        self._spawn(self._program, "-n", "-f", self.folder / "ngircd.conf")
        self._await_capability("multi-prefix")


class Inspircd(Server):
    """InspIRCd, linked to Atheme for NickServ and SASL."""

    def __init__(self):
        super().__init__()
        self._program, self._services = require("inspircd"), require("atheme-services")

    def _configure(self):
        make_certificate(self.folder, "server")
        for name in ("inspircd", "atheme"):
            self._write(f"{name}.conf", self._fill(name))

    def start(self):
        folder = self.folder
        as_root = ["--runasroot"] if os.geteuid() == 0 else []
        self._spawn(self._program, "--nofork", "--nopid", "--config", folder / "inspircd.conf", *as_root)
        self._await_capability("server-time")
        files = ["-c", folder / "atheme.conf", "-D", folder, "-l", folder / "atheme.log", "-p", folder / "atheme.pid"]
        self._spawn(self._services, "-n", *files)
        self._await_capability("PLAIN")


class Znc(Server):
    """A bouncer with one user, who is on the server given."""

    password = "bot/test:hunter2"

    def __init__(self, upstream):
        super().__init__()
        self._program, self._upstream = require("znc"), upstream

    def _configure(self):
        (self.folder / "configs").mkdir()
        self._write("configs/znc.conf", self._fill("znc", upstream_port=self._upstream.port))

    def start(self):
        user = "nobody" if os.geteuid() == 0 else None  # as root, ZNC first sleeps for 30 s
        for path in (self.folder, *self.folder.rglob("*")) if user else ():
            shutil.chown(path, user)
        self._spawn(self._program, "--foreground", "--datadir", self.folder, user=user)
        self._await_capability("server-time")


class Scripted:
    """A port where the test plays the server, for what no real one can be made to do."""

    def __init__(self):
        self._cleanup = ExitStack()
        self._listener = self._cleanup.enter_context(socket.create_server((Server.host, 0)))
        self._listener.settimeout(TIMEOUT)
        self.port = self._listener.getsockname()[1]

    def close(self):
        self._cleanup.close()

    def accept(self):
        """The next client, as a `Peer`."""
        return self._cleanup.enter_context(Peer(self._listener.accept()[0]))

    def admit(self, channel="#chat"):
        """The next client, once it is registered and in a channel."""
        peer = self.accept()
        nick = peer.expect(r"^NICK (\S+)")[1]
        peer.send(f":irc.test 001 {nick} :Welcome", f":irc.test 376 {nick} :End of MOTD")
        peer.expect(f"^JOIN {channel}")
        peer.send(f":{nick}!bot@home JOIN {channel}")
        return peer


@pytest.fixture
def scripted():
    with closing(Scripted()) as server:
        yield server


@pytest.fixture
def ngircd():
    with Ngircd() as server:
        yield server


@pytest.fixture
def ngircd_tls():
    """Plain on `.port`, and TLS on `.tls_port` with the certificate in `.ca_file`."""
    with Ngircd(tls=True) as server:
        yield server


@pytest.fixture
def ngircd_flood_limits():
    with Ngircd(flood_limits=True) as server:
        yield server


@pytest.fixture
def inspircd():
    """Plain on `.port`, and TLS on `.tls_port` with the certificate in `.ca_file`."""
    with Inspircd() as server:
        yield server

"""Capability negotiation and logging in. If a configured log-in fails, the connection is ended."""

import re
from base64 import b64encode
from collections.abc import Callable

from ..config.settings import Network
from ..message import strip_formatting
from .line import Line
from .log import RedactingLog
from .retry import Lost, Refused

_WANTED = frozenset(
    {
        "account-notify",
        "account-tag",
        "batch",
        "chghost",
        "draft/message-redaction",
        "draft/multiline",
        "echo-message",
        "extended-join",
        "message-tags",
        "multi-prefix",
        "server-time",
    }
)
_SASL_CHUNK = 400
_ACCEPTED = re.compile(
    # OFTC misspells "successfully" with one c.
    r"you( are|'re) (now|already|suc+essfully) (identified|logged in|recognized)|password accepted",
    re.I,
)
_REJECTED = re.compile(
    r"(invalid|incorrect) password|password incorrect|(identify|authentication) failed"
    r"|(?<!your nickname )(is not|isn't) (a )?registered",  # "Your nickname is not registered" is just a greeting
    re.I,
)


class Login:
    def __init__(self, settings: Network, write: Callable[[str], None], log: RedactingLog) -> None:
        login = settings.login
        self.capabilities: set[str] = set()
        self.done = login is None
        self._method = login.method if login else None
        self._mechanism = {"plain": "PLAIN", "external": "EXTERNAL"}.get(self._method or "")  # None without SASL
        self._account = (login and login.account) or settings.nick
        self._password = login.password.get_secret_value() if login and login.password else ""
        self._write = write
        self._log = log
        self._offered: set[str] = set()
        self._negotiating = True
        self._identifying = False
        self._has_certificate = bool(settings.certificate)

    def start(self) -> None:
        self._write("CAP LS 302")

    def reset(self) -> None:
        """Prepare to identify to NickServ again, after a bouncer has reconnected."""
        if self._method == "nickserv":
            self.done = self._identifying = False

    def identify(self, nick: str, network: str) -> None:
        """Send the password to NickServ once, if `login.method` is nickserv."""
        if self._method != "nickserv" or self.done or self._identifying:
            return
        self._identifying = True
        # The short form, IDENTIFY <password>, works with all services, except on Ergo if the client has a certificate:
        # Ergo then reads the single argument as an account name.
        if nick == self._account and not self._has_certificate:
            arguments = [self._password]
        else:
            arguments = [self._password, self._account] if network == "OFTC" else [self._account, self._password]
        self._write(f"PRIVMSG NickServ :IDENTIFY {' '.join(arguments)}")

    def handle(self, line: Line) -> None:
        match line.command, line.params:
            case "cap", [_, verb, *more, names]:
                self._negotiate(verb.upper(), {name.partition("=")[0] for name in names.split()}, last=not more)
            case "loggedout", _ if self._method and self.done:
                raise Lost("the server logged the bot out")
            case _ if self.done:
                pass
            case _ if self._mechanism:
                self._follow_sasl(line)
            case _:
                self._follow_nickserv(line)

    def _negotiate(self, verb: str, names: set[str], last: bool) -> None:
        if verb in ("LS", "NEW"):
            self._offered |= names & {*_WANTED, "sasl"}
            if last:
                self._request()
        elif verb == "DEL":
            self.capabilities -= names
        elif verb in ("ACK", "NAK"):
            if verb == "ACK":
                self.capabilities |= names & _WANTED
            if self.done or not self._mechanism:
                self._end_negotiation()
            elif "sasl" in names and verb == "ACK":
                self._write(f"AUTHENTICATE {self._mechanism}")
            elif "sasl" in names:
                raise _no_sasl()

    def _request(self) -> None:
        offered, self._offered = self._offered, set()
        if "message-tags" not in offered | self.capabilities:
            offered -= {"echo-message", "draft/message-redaction"}  # both are useless without msgid tags
        if extras := offered - {"sasl"}:
            self._write(f"CAP REQ :{' '.join(sorted(extras))}")
        if self._mechanism and not self.done:
            if "sasl" not in offered:
                raise _no_sasl()
            self._write("CAP REQ :sasl")  # sent separately, because a server grants all of a CAP REQ or none of it
        elif not extras:
            self._end_negotiation()

    def _end_negotiation(self) -> None:
        if self._negotiating:
            self._negotiating = False
            self._write("CAP END")

    def _follow_sasl(self, line: Line) -> None:
        match line.command, line.params:
            case "authenticate", ["+"]:
                self._send_credentials()
            case "saslsuccess", _:
                self._succeed()
                self._end_negotiation()
            case "saslmechs", [_, offered, *_] if self._mechanism not in offered.upper().split(","):
                raise Refused(f"the server offers SASL {offered}, and not {self._mechanism}; change login.method")
            case "saslfail" | "sasltoolong" | "saslaborted" | "nicklocked", [*_, reason]:
                raise self._failure(reason)
            case "welcome", _:
                raise _no_sasl()

    def _send_credentials(self) -> None:
        plain = f"\0{self._account}\0{self._password}" if self._method == "plain" else ""
        payload = b64encode(plain.encode()).decode()
        # A chunk under 400 bytes ends the payload. If the last chunk is full, an empty chunk must follow.
        chunks = [payload[start : start + _SASL_CHUNK] for start in range(0, len(payload) + 1, _SASL_CHUNK)]
        self._log.hide(chunks)
        for chunk in chunks:
            self._write(f"AUTHENTICATE {chunk or '+'}")

    def _follow_nickserv(self, line: Line) -> None:
        match line.command, line.params:
            case "loggedin", _:
                self._succeed()
            case "notice", [_, text] if line.nick.lower() == "nickserv":
                text = strip_formatting(text)
                if _ACCEPTED.search(text):
                    self._succeed()
                elif _REJECTED.search(text):
                    raise self._failure(text)
            case "nosuchnick" | "440", [_, nick, *_] if nick.lower() == "nickserv":
                raise Lost("NickServ is not there, so the bot cannot log in; services may be down")

    def _succeed(self) -> None:
        self.done = True
        self._log.info("logged in")

    def _failure(self, reason: str) -> Refused:
        check = "that the certificate is added to it" if self._method == "external" else "login.password"
        return Refused(f"the log-in as {self._account} failed ({reason}); check login.account and {check}")


def _no_sasl() -> Lost:
    return Lost("the server offers no SASL; unless its services are just down, set login.method to nickserv")

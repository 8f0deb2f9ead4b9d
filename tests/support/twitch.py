"""Stand-ins for Twitch on loopback: its token service, and the lines of its chat server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

import pytest

CLIENT_ID = "abc123"
_ids = count()


class TokenService:
    """Refresh tokens work once, and a device code is approved at the second poll."""

    def __init__(self):
        self.requests = []  # endpoints
        self.access, self.refresh = set(), set()  # the live tokens
        self.login, self.scopes, self.client_secret = "blether", ["chat:read", "chat:edit"], None
        self.polls = ["authorization_pending"]
        self.outage = None  # an HTTP status
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
                status, body = service._answer(self.command, self.path, form, self.headers.get("Authorization", ""))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps({"status": status, "message": body} if status != 200 else body).encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/oauth2"

    def issue(self):
        number = next(_ids)
        self.access.add(access := f"access{number}secret")
        self.refresh.add(refresh := f"refresh{number}secret")
        return {"access_token": access, "refresh_token": refresh, "expires_in": 14_000, "token_type": "bearer"}

    def _answer(self, method, path, form, authorization):
        self.requests.append(path.removeprefix("/oauth2/"))
        match method, self.requests[-1], form:
            case _ if self.outage:
                return self.outage, "down"
            case "GET", "validate", _ if authorization.removeprefix("OAuth ") in self.access:
                return 200, {"client_id": CLIENT_ID, "login": self.login, "user_id": "1", "scopes": self.scopes}
            case "GET", "validate", _:
                return 401, "invalid access token"
            case _ if form.get("client_id") != CLIENT_ID:
                return 400, "invalid client"
            case "POST", "device", {"scopes": "chat:read chat:edit"}:
                codes = {"device_code": "device", "user_code": "ABCDEFGH", "verification_uri": f"{self.url}/activate"}
                return 200, codes | {"interval": 0, "expires_in": 1800}
            case "POST", "token", {"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": _}:
                return (400, self.polls.pop(0)) if self.polls else (200, self.issue())
            case _ if form.get("client_secret") != self.client_secret:
                return 400, "missing client secret"
            case "POST", "token", {"grant_type": "refresh_token", "refresh_token": token} if token in self.refresh:
                self.refresh.remove(token)
                return 200, self.issue()
        return 400, "Invalid refresh token"


@pytest.fixture
def token_service():
    service = TokenService()
    with service.server:
        threading.Thread(target=service.server.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        service.server.shutdown()


def source(nick):
    return f":{nick}!{nick}@{nick}.tmi.twitch.tv"


def tagged(tags):
    return "@" + ";".join(f"{key.replace('_', '-')}={value}" for key, value in tags.items())


def chat(nick, text, channel="#chat", **tags):
    """A viewer's line. Its tags are written with _ for -."""
    usual = {"badges": "", "id": f"id-{next(_ids)}", "mod": 0, "room_id": 501, "user_id": user_id(nick)}
    return f"{tagged(usual | tags)} {source(nick)} PRIVMSG {channel} :{text}"


def user_id(nick):
    return str(int.from_bytes(nick.encode()) % 999_999_937)


def event(command, text="", channel="#chat", **tags):
    """A line from the server itself."""
    return f"{tagged({'room_id': 501} | tags)} :tmi.twitch.tv {command} {channel}" + (text and f" :{text}")


def admit(server, channel="#chat"):
    """The next client of a `Scripted` server, once it is in a channel. Its token is in `.token`."""
    peer = server.accept()
    peer.expect("^CAP REQ :twitch.tv/commands twitch.tv/tags$")
    peer.token = peer.expect("^PASS oauth:(.*)")[1]
    nick = peer.expect(r"^NICK (\S+)")[1]
    peer.send(":tmi.twitch.tv CAP * ACK :twitch.tv/commands twitch.tv/tags", f":tmi.twitch.tv 001 {nick} :Welcome")
    peer.expect(f"^JOIN {channel}")
    peer.send(f"{source(nick)} JOIN {channel}")
    return peer

"""A blocking client for Twitch's OAuth service: device flow, validation and refresh. Errors never quote a token."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import urllib3

from ...config.settings import Network
from ...message import strip_formatting
from ..retry import Lost, Refused
from .tokens import TokenFile, Tokens

_SCOPES = "chat:read chat:edit"
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_TIMEOUT = 20
_SLOW_DOWN_SECONDS = 5  # RFC 8628, section 3.5


class Auth:
    def __init__(self, settings: Network) -> None:
        assert settings.twitch
        self._twitch, self._nick = settings.twitch, settings.nick
        self.file = TokenFile(settings.twitch.token_file)

    def log_in(self, show: Callable[[str, str], None]) -> None:
        """Call `show` with a link and a code, wait until the user has approved the log-in, and store the tokens."""
        with self.file.locked():
            pass  # fail now if the folder is missing, and not after the approval
        request = {"client_id": self._twitch.client_id or "", "scopes": _SCOPES}
        status, device = self._call("device", request)
        if status != HTTPStatus.OK:
            raise Refused(f"Twitch refused to start a log-in ({_reason(device)}); check twitch.client_id")
        try:
            request |= {"device_code": device["device_code"], "grant_type": _DEVICE_GRANT}
            link, code = (strip_formatting(device[key]) for key in ("verification_uri", "user_code"))
            interval, lifetime = float(device.get("interval", 5)), float(device["expires_in"])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._unexpected() from None
        show(link, code)
        tokens = self._await_approval(request, interval, time.monotonic() + lifetime)
        if not self._is_valid(tokens.access_token):
            raise self._unexpected()
        with self.file.locked():
            self.file.replace(lambda: tokens)

    def valid_token(self) -> str:
        """An access token that Twitch accepts now. Raises Refused if there is none, and Lost if the service is down."""
        if ready := self._twitch.token:
            token = ready.get_secret_value().removeprefix("oauth:")
            if not self._is_valid(token):
                raise Refused("twitch.token is wrong or has expired; give a new one, or use `blether login`")
            return token
        with self.file.locked():
            tokens = self.file.load()
            if tokens is None:
                raise Refused(f"there are no Twitch tokens in {self.file.path}; run `blether login`")
            if self._is_valid(tokens.access_token):
                return tokens.access_token
            token = self.file.replace(lambda: self._refresh(tokens)).access_token
        if not self._is_valid(token):
            raise self._unexpected()
        return token

    def _await_approval(self, request: dict[str, str], interval: float, deadline: float) -> Tokens:
        while time.monotonic() < deadline:
            time.sleep(interval)
            status, answer = self._call("token", request)
            if status == HTTPStatus.OK:
                return self._tokens(answer)
            if _reason(answer) == "slow_down":
                interval += _SLOW_DOWN_SECONDS
            elif _reason(answer) != "authorization_pending":
                raise Refused(f"the log-in was not approved ({_reason(answer)}); run `blether login` again")
        raise Refused("the code has expired; run `blether login` again")

    def _refresh(self, tokens: Tokens) -> Tokens:
        form = {"grant_type": "refresh_token", "refresh_token": tokens.refresh_token}
        form["client_id"] = self._twitch.client_id or ""
        if secret := self._twitch.client_secret:
            form["client_secret"] = secret.get_secret_value()
        status, answer = self._call("token", form)
        if status != HTTPStatus.OK:
            reason = _reason(answer, tokens.refresh_token, form.get("client_secret", ""))
            advice = "check twitch.client_secret" if "secret" in reason else "run `blether login` again"
            raise Refused(f"Twitch would not renew the token ({reason}); {advice}")
        return self._tokens(answer)

    def _is_valid(self, token: str) -> bool:
        """Whether Twitch accepts a token. Raises Refused if the token lacks a scope or is for another account."""
        status, answer = self._call("validate", headers={"Authorization": f"OAuth {token}"})
        if status == HTTPStatus.UNAUTHORIZED:
            return False
        if status != HTTPStatus.OK:
            raise self._unexpected()
        if missing := [scope for scope in _SCOPES.split() if scope not in (answer.get("scopes") or ())]:
            raise Refused(f"the token lacks the scope {' and '.join(missing)}; it must be a user token for chat")
        if (owner := strip_formatting(str(answer.get("login")))) != self._nick:
            raise Refused(f"the token is for {owner}, but nick is {self._nick}; log in as the bot, or change nick")
        return True

    def _call(
        self, endpoint: str, form: dict[str, str] | None = None, headers: dict[str, str] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """POST the form if there is one, or else GET. Retries and redirects are off, as they would resend a token."""
        url = f"{self._twitch.auth_url}/{endpoint}"
        try:
            with urllib3.PoolManager(timeout=_TIMEOUT, retries=False) as http:
                if form:
                    response = http.request("POST", url, fields=form, encode_multipart=False)
                else:
                    response = http.request("GET", url, headers=headers)
        except urllib3.exceptions.HTTPError as error:
            raise Lost(f"cannot reach {self._twitch.auth_url} ({error.__cause__ or type(error).__name__})") from None
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise Lost(f"{self._twitch.auth_url} is out of service (HTTP {response.status})")
        try:
            return response.status, dict(response.json())
        except (ValueError, TypeError):
            raise self._unexpected() from None

    def _tokens(self, answer: dict[str, Any]) -> Tokens:
        if tokens := Tokens.from_json(answer):
            return tokens
        raise self._unexpected()

    def _unexpected(self) -> Lost:
        return Lost(f"{self._twitch.auth_url} did not answer as Twitch's token service does")


def _reason(answer: dict[str, Any], *secrets: str) -> str:
    """Return the error message in a JSON response, with `secrets` replaced by asterisks."""
    reason = str(answer.get("message") or answer.get("error") or "no reason given")
    for secret in filter(None, secrets):
        reason = reason.replace(secret, "***")
    return strip_formatting(reason)[:200]

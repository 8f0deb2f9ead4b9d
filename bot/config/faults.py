"""Describes what is wrong with a config file and where, in words meant for the person who runs the bot."""

import re
from typing import NamedTuple

from pydantic_core import ErrorDetails

from .settings import Backups, Channel, Config, Login, Metrics, Network, Section, Source, Twitch
from .values import suggestion

Keys = tuple[str | int, ...]  # the path to a value in the config, such as ("networks", 0, "port")

_SECTIONS: dict[str, tuple[type[Section], str]] = {
    "": (Config, "at the top of the file"),
    "networks": (Network, "on a network"),
    "channels": (Channel, "on a channel"),
    "login": (Login, "under `login`"),
    "twitch": (Twitch, "under `twitch`"),
    "speaks_from": (Source, "on an entry of `speaks_from`"),
    "backups": (Backups, "under `backups`"),
    "metrics": (Metrics, "under `metrics`"),
}
_OTHER_NAMES = {
    "server": "host",
    "address": "host",
    "servers": "networks",
    "ssl": "tls",
    "sasl": "login",
    "nickserv": "login",
    "nickname": "nick",
    "username": "account",
    "db": "database",
    "order": "context",
}
_MESSAGES = {
    "missing": "is required",
    "bool": "must be true or false",
    "int": "must be a whole number",
    "float": "must be a plain number, such as 2 or 0.5",
    "finite": "must be a finite number",
    "string": "must be one piece of text; put it in quotes if it holds `: ` or starts with [ or {",
    "path": "must be a file's path",
    "time": "must be a duration, such as 90d",
    "model": "must hold settings, each written `key: value` and indented below it",
}


class Fault(NamedTuple):
    keys: Keys
    message: str
    line: int | None = None  # the line number; if None, the loader looks it up from `keys`

    def __str__(self) -> str:
        key = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys).lstrip(".")
        return f"{key}: {self.message}" if key else self.message


def explain(error: ErrorDetails) -> Fault:
    """Reword a pydantic error as a Fault."""
    keys, kind = error["loc"], error["type"]
    if kind == "extra_forbidden":
        return Fault(keys, _unknown(keys))
    if error["input"] is None:
        return Fault(keys, "has no value; give it one, or remove the line")
    message = _MESSAGES.get(kind.partition("_")[0])
    message = message or error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    if kind == "literal_error":
        message += suggestion(str(error["input"]), re.findall(r"'(\w+)'", message))
    return Fault(keys, message)


def _unknown(keys: Keys) -> str:
    *_, parent, key = "", *(key for key in keys if isinstance(key, str))
    known = _SECTIONS[parent][0].model_fields
    if homes := [place for section, place in _SECTIONS.values() if key in section.model_fields]:
        return f"does not belong here, but {' or '.join(homes)}; check its indentation"
    return "unknown setting" + (suggestion(_OTHER_NAMES.get(key, key), known) or f"; use {', '.join(known)}")

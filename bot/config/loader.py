"""Loads settings from a file or from command-line options, reporting all faults at once, and writes a starter file."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import ConfigError
from .conflicts import conflicts
from .document import MAX_DEPTH, MAX_VALUES, Document, TooLargeError
from .faults import Fault, Keys, explain
from .paths import Origin
from .settings import PLAIN_PORT, Config
from .syntax import parse
from .values import is_loopback

MAX_BYTES = 256 * 1024

_OPTIONS = {"host": "server", "name": "server", "channels": "channel"}


def load(path: Path, *, offline: bool = False) -> Config:
    """Load the settings from a YAML file, or raise a ConfigError that lists every fault.

    `offline` is for commands that do not connect. IRC passwords and channel keys are then replaced by a placeholder,
    and certificates need not exist.
    """
    root, faults = parse(_read(path))
    if root is None:
        raise _error(path, faults or [Fault((), "is empty; remove it, and `blether init` writes one to start from")])
    origin = Origin(path.absolute().parent, offline)
    try:
        document = Document(root, origin)
    except TooLargeError:
        limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
        raise ConfigError(f"{path}: has more than {limits} once its aliases are expanded") from None
    config, invalid = _validate(document.data, origin)
    # A value that could not be read also fails validation. Report only the first of those two faults.
    unread = {fault.keys for fault in document.faults if fault.line is None}
    broken_lines = {fault.line for fault in faults}
    for fault in document.faults + [fault for fault in invalid if fault.keys not in unread]:
        if (line := fault.line or document.line(fault.keys)) not in broken_lines:
            faults.append(fault._replace(line=line))
    if faults or config is None:
        raise _error(path, faults)
    return config


def from_options(
    server: str, channels: Sequence[str], nick: str | None, port: int | None, tls: bool | None, owner: str | None
) -> Config:
    """Build settings for one server (HOST, HOST:PORT or [IPV6]:PORT), with the database in the working directory."""
    host = server
    if address := re.fullmatch(r"(\[.*\]|[^:]*):([0-9]{1,9})", server):
        if port not in (None, int(address[2])):
            raise ConfigError("--server and --port name different ports; give one")
        host, port = address[1], int(address[2])
    if tls is None:
        tls = not (port == PLAIN_PORT and is_loopback(host.strip("[]")))
    given = {"host": host, "port": port, "tls": tls, "nick": nick, "owner": owner, "channels": list(channels)}
    network = {key: value for key, value in given.items() if value is not None}
    config, faults = _validate({"networks": [network]}, Origin(Path.cwd()))
    if faults or config is None:
        raise ConfigError("\n".join(f"--{_OPTIONS.get(str(f.keys[2]), f.keys[2])}: {f.message}" for f in faults))
    return config


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ConfigError(f"{path}: is too large for a config; the limit is {MAX_BYTES // 1024} KB")
        return content.decode(json.detect_encoding(content))  # YAML allows the encodings that JSON does
    except FileNotFoundError:
        raise ConfigError(f"{path}: no such file; `blether init` writes a starter config") from None
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{path}:{line}: is not UTF-8 text; save the file as UTF-8") from None


def _validate(data: object, origin: Origin) -> tuple[Config | None, list[Fault]]:
    """Return the settings and their faults. Invalid values are removed from `data`, so that the rest can be checked."""
    faults: list[Fault] = []
    while True:
        try:
            config = Config.model_validate(data, context=origin)
        except ValidationError as error:
            faults = faults or [explain(each) for each in error.errors()]
            holders = [found for each in error.errors() if (found := _holder(data, each["loc"]))]
            if not holders:
                return None, faults
            for section, key in holders:
                section.pop(key, None)
        else:
            reported = {fault.keys for fault in faults}
            return config, faults + [fault for fault in conflicts(config, origin.offline) if fault.keys not in reported]


def _holder(data: Any, keys: Keys) -> tuple[dict[str, object], str] | None:
    """Follow `keys` into `data` as far as they exist, and return the last (mapping, key) pair that was found."""
    found = None
    for key in keys:
        if isinstance(key, int):
            data = data[key] if isinstance(data, list) else data  # a single value may be written in place of a list
        elif isinstance(data, dict) and key in data:
            found, data = (data, key), data[key]
        else:
            break
    return found


def _error(path: Path, faults: list[Fault]) -> ConfigError:
    ordered = sorted(faults, key=lambda fault: fault.line or 0)
    return ConfigError("\n".join(f"{path}:{fault.line or 1}: {fault}" for fault in ordered))


_STARTER = """\
# Change the host, nick, owner and channels, then run `blether check` and `blether run`.
# config.example.yaml, in blether's source, explains every setting.
database: brain.db
networks:
  - name: main              # brains and opt-outs are filed under this name: choose it once
    host: irc.example.org   # reached with TLS on port 6697, unless you set `tls` or `port`
    nick: blether
    owner: ""               # your nick: tells people who answers for the bot
    channels: ["#chat"]     # keep the quotes, and ask the channel's operators first
    # admins: ["account:yourname"]
    # login:
    #   account: blether
    #   password: ${IRC_PASSWORD}
"""


def refuse_placeholder(path: Path) -> None:
    """Raise ConfigError if the placeholder `host` line of the starter or example config has not been edited."""
    for number, line in enumerate(_read(path).splitlines(), 1):
        if re.match(r"[ -]*host: irc\.example\.org +#", line):
            raise ConfigError(f"{path}:{number}: host: is only a placeholder; name your IRC server")


def write_starter(path: Path) -> None:
    """Write a new file that only its owner can read, since passwords may be added to it."""
    try:
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(_STARTER)
    except FileExistsError:
        raise ConfigError(f"{path} exists already and was left as it is; edit it, or name another with -c") from None
    except OSError as error:
        raise ConfigError(f"{path}: cannot be written: {error.strerror}") from None

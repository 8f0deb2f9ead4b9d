"""The config that `blether init` writes."""

import os
from pathlib import Path

from ..errors import ConfigError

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


def write_starter(path: Path) -> None:
    """Write a new file that only its owner can read, since passwords may be added to it."""
    try:
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(_STARTER)
    except FileExistsError:
        raise ConfigError(f"{path} exists already and was left as it is; edit it, or name another with -c") from None
    except OSError as error:
        raise ConfigError(f"{path}: cannot be written: {error.strerror}") from None

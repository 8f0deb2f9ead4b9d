"""What an operator can set, with the defaults. Nothing here reads a file."""

from datetime import timedelta
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, SecretStr

from bot.message import fold_name


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Behaviour(Section):
    """Set at the top of the file, on a network or on a channel; the nearest wins, and lists add up."""

    prefix: str = "!"
    language: str = "english"
    context: int = 3
    min_words: int = 4
    max_words: int = 24
    chattiness: float = 0
    cooldown: float = 3
    channel_cooldown: float | None = None
    learn: bool = True
    links: bool = False
    imitation: Literal["consent", "open", "off"] = "consent"
    retention: timedelta | None = None
    ignore: tuple[str, ...] = ()
    block: tuple[str, ...] = ()
    bridges: tuple[str, ...] = ()


class Channel(Behaviour):
    name: str
    key: SecretStr | None = None
    brain: str = ""


class Login(Section):
    method: Literal["plain", "external", "nickserv"] = "plain"
    account: str | None = None
    password: SecretStr | None = None


class Network(Behaviour):
    name: str
    host: str
    port: int = 6697
    tls: bool = True
    ca_file: Path | None = None
    certificate: Path | None = None
    certificate_key: Path | None = None
    password: SecretStr | None = None
    login: Login | None = None
    allow_cleartext_password: bool = False
    encoding: str = "utf-8"
    nick: str = "blether"
    owner: str = ""
    admins: tuple[str, ...] = ()
    channels: tuple[Channel, ...] = ()
    send_interval: float = 2
    timeout: float = 120

    def channel(self, name: str) -> Channel:
        """A channel's settings, with all that it inherits filled in. One that is not listed has the network's."""
        listed = next((c for c in self.channels if fold_name(c.name) == fold_name(name)), Channel(name=name))
        inherited = {key: getattr(self, key) for key in Behaviour.model_fields if key not in listed.model_fields_set}
        return listed.model_copy(update={**inherited, "brain": listed.brain or f"{self.name}/{fold_name(name)}"})


class Metrics(Section):
    host: str = "127.0.0.1"
    port: int = 9477


class Config(Behaviour):
    database: str = "brain.db"
    networks: tuple[Network, ...]
    metrics: Metrics | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

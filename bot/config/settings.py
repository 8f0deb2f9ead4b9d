"""What an operator can set, with the defaults and how they are inherited. Rules between settings are in `conflicts`."""

from datetime import timedelta
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from ..message import fold_name
from . import values
from .paths import Database, File, Model, OwnFile
from .values import Several

TLS_PORT = 6697
PLAIN_PORT = 6667
MAX_TEMPERATURE = 3
TWITCH_HOST = "irc.chat.twitch.tv"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True)

    def _fill(self, **derived: object) -> Self:
        """Set derived values on a frozen section during validation, without adding them to `model_fields_set`."""
        vars(self).update(derived)
        return self


class Source(Section):
    """An extra brain (a named set of learned lines) that a channel generates replies from, but does not add to.

    `weight` is relative to the channel's own brain, which has the weight 1.
    """

    brain: values.Name
    weight: float = Field(default=1, ge=0, le=1000, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        if isinstance(value, str) and ", " in value:
            raise ValueError("must be one brain; list several as [one, two]")
        return {"brain": value} if isinstance(value, str) else value


class Behaviour(Section):
    """Settings that can be given at the top of the file, on a network or on a channel.

    The most specific level wins, except that lists from all levels are combined.
    """

    prefix: values.Prefix = "!"
    name_first: bool = False
    language: values.Language = "english"
    model: Model | None = None
    temperature: float = Field(default=1, ge=0, le=MAX_TEMPERATURE, allow_inf_nan=False)
    context: int = Field(default=3, ge=1, le=5)
    min_words: values.WordCount = 1
    max_words: values.WordCount = 24
    chattiness: values.Chance = 0
    max_chattiness: values.Chance = 0.1
    unasked_minutes: values.Minutes = 0
    cooldown: values.Seconds = 3
    channel_cooldown: values.Seconds | None = None
    learn: bool = True
    links: bool = False
    profanity: bool = False
    careful: bool = True
    crisis_reply: values.Line | None = None
    imitation: Literal["consent", "open", "off"] = "consent"
    retention: values.Retention = None
    ignore: Several[values.Person] = ()
    block: Several[values.Word] = ()
    bridges: Several[values.Person] = ()
    speaks_from: Several[Source] = ()

    @property
    def effective_channel_cooldown(self) -> float:
        """Seconds between answers in one channel: `channel_cooldown`, or else a third of `cooldown`."""
        return self.cooldown / 3 if self.channel_cooldown is None else self.channel_cooldown

    def _under(self, parent: "Behaviour") -> Self:
        """Return a copy that inherits unset values from `parent` and includes its lists. This is idempotent."""
        inherited: dict[str, object] = {}
        for key in Behaviour.model_fields:
            value = getattr(parent, key)
            if isinstance(value, tuple):
                inherited[key] = tuple(dict.fromkeys(value + getattr(self, key)))
            elif key not in self.model_fields_set:
                inherited[key] = value
        return self.model_copy()._fill(**inherited)


class Channel(Behaviour):
    name: values.ChannelName
    key: values.ChannelKey | None = None
    brain: values.Name = ""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


class Login(Section):
    method: Literal["plain", "external", "nickserv"] = "plain"
    account: values.Word | None = None
    password: values.Password | None = None


class Twitch(Section):
    client_id: values.Token | None = None
    client_secret: values.SecretToken | None = None
    token: values.SecretToken | None = None
    token_file: OwnFile = Field(default=Path("twitch-tokens.json"), validate_default=True)
    auth_url: values.ServiceUrl = "https://id.twitch.tv/oauth2"


class Network(Behaviour):
    name: values.Name = ""
    host: values.Host
    port: values.Port = TLS_PORT
    tls: bool = True
    ca_file: File | None = None
    certificate: File | None = None
    certificate_key: File | None = None
    password: values.Password | None = None
    login: Login | None = None
    twitch: Twitch | None = None
    allow_cleartext_password: bool = False
    encoding: values.Encoding = "utf-8"
    nick: values.Nick = "blether"
    owner: values.Owner = ""
    admins: Several[values.Admin] = ()
    channels: Several[Channel] = ()
    send_interval: values.Seconds = 2
    timeout: values.Seconds = Field(default=120, gt=0)

    def listed(self, name: str) -> Channel | None:
        folded = fold_name(name)
        return next((channel for channel in self.channels if fold_name(channel.name) == folded), None)

    def channel(self, name: str) -> Channel:
        """Return a channel's settings, inherited values included. An unlisted channel gets the network's settings."""
        # model_construct skips validation, because a server may allow channel names that the config does not.
        return self._resolve(self.listed(name) or Channel.model_construct(name=name))

    def _resolve(self, channel: Channel) -> Channel:
        return channel._under(self)._fill(brain=channel.brain or f"{self.name}/{fold_name(channel.name)}")

    def _resolve_channels(self) -> Self:
        return self._fill(channels=tuple(map(self._resolve, self.channels)))

    @model_validator(mode="before")
    @classmethod
    def _for_twitch(cls, value: object) -> object:
        if isinstance(value, dict) and "twitch" in value:
            return {"host": TWITCH_HOST, **value, "twitch": value["twitch"] or {}}
        return value

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.twitch:
            self._fill(nick=self.nick.lower())
        if not self.tls and "port" not in self.model_fields_set:
            self._fill(port=PLAIN_PORT)
        return self._fill(name=self.name or self.host.lower())._resolve_channels()


class Metrics(Section):
    host: values.Host = "127.0.0.1"
    port: values.Port = 9477


class Backups(Section):
    folder: OwnFile
    interval: values.Interval = timedelta(days=1)
    keep: int = Field(default=7, ge=1, le=1000)

    @property
    def lifetime(self) -> timedelta:
        return self.interval * self.keep


class Config(Behaviour):
    database: Database = Field(default="brain.db", validate_default=True, repr=False)  # a URL may hold a password
    networks: Several[Network]
    metrics: Metrics | None = None
    backups: Backups | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    def models(self) -> set[str]:
        """Return every language model in use. A network's model counts too: channels joined from chat inherit it."""
        return {each.model for network in self.networks for each in (network, *network.channels) if each.model}

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("backups", mode="before")
    @classmethod
    def _with_a_folder(cls, value: object, info: ValidationInfo) -> object:
        if str(value).lower() == "false":
            return None
        if info.context and not isinstance(value, dict):  # an empty `backups:` must not silently mean no backups
            raise ValueError("needs at least a folder, as in {folder: backups}")
        return value

    @field_validator("metrics", mode="before")
    @classmethod
    def _as_switch(cls, value: object, info: ValidationInfo) -> object:
        if value is None and info.context:  # in a file, an empty `metrics:` could mean on or off
            raise ValueError("has no value")
        return {"true": {}, "false": None}.get(str(value).lower(), value)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        return self._fill(networks=tuple(network._under(self)._resolve_channels() for network in self.networks))

"""Finds settings that are each valid alone but conflict with each other."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from ..message import fold_name
from .faults import Fault, Keys
from .settings import Behaviour, Channel, Config, Network
from .values import is_loopback


def conflicts(config: Config, offline: bool) -> Iterator[Fault]:
    if not config.networks:
        yield Fault(("networks",), "must list at least one network")
    if config.metrics and not offline and not find_spec("prometheus_client"):
        yield Fault(("metrics",), "needs the prometheus-client package: install blether with its `metrics` extra")
    yield from _lengths((), config)
    yield from _repeats(("networks",), [network.name for network in config.networks], "give each its own `name`")
    yield from _token_files(config)
    brains: dict[str, Channel] = {}
    for index, network in enumerate(config.networks):
        at: Keys = ("networks", index)
        yield from _lengths(at, network)
        yield from _tls(at, network)
        yield from _login(at, network)
        yield from _twitch(at, network)
        yield from _unsendable(at, network)
        yield from _repeats((*at, "channels"), [channel.name for channel in network.channels], "list it once")
        for position, channel in enumerate(network.channels):
            yield from _lengths((*at, "channels", position), channel)
            first = brains.setdefault(channel.brain, channel)
            if first.retention != channel.retention:
                message = f"must be the same as for {first.name}, which shares this channel's brain"
                yield Fault((*at, "channels", position, "retention"), message)


def _lengths(at: Keys, level: Behaviour) -> Iterator[Fault]:
    written = level.model_fields_set & {"min_words", "max_words"}
    if written and level.min_words > level.max_words:
        yield Fault((*at, min(written)), f"min_words ({level.min_words}) is above max_words ({level.max_words})")


def _repeats(at: Keys, names: list[str], advice: str) -> Iterator[Fault]:
    firsts: dict[str, int] = {}
    for index, name in enumerate(names):
        if firsts.setdefault(fold_name(name), index) != index:
            yield Fault((*at, index, "name"), f"{name} is there already; {advice}")


def _tls(at: Keys, network: Network) -> Iterator[Fault]:
    if network.certificate_key and not network.certificate:
        yield Fault((*at, "certificate"), "is required with `certificate_key`")
    has_password = network.password or network.twitch or (network.login and network.login.password)
    if has_password and not (network.tls or is_loopback(network.host) or network.allow_cleartext_password):
        message = "the password would be sent in clear text; use `tls: true`, or set `allow_cleartext_password: true`"
        yield Fault((*at, "tls"), message)


def _login(at: Keys, network: Network) -> Iterator[Fault]:
    login = network.login
    if login is None:
        return
    if login.method == "external":
        if not network.certificate:
            yield Fault((*at, "certificate"), "is required for login method external")
        if not network.tls:
            yield Fault((*at, "tls"), "must be true for login method external")
    elif login.password is None:
        yield Fault((*at, "login", "password"), f"is required for login method {login.method}")
    elif login.method == "nickserv" and " " in login.password.get_secret_value():
        yield Fault((*at, "login", "password"), "NickServ cannot take a password with a space; use method plain")


def _twitch(at: Keys, network: Network) -> Iterator[Fault]:
    if network.twitch is None:
        return
    if not (network.twitch.client_id or network.twitch.token):
        yield Fault((*at, "twitch"), "needs `client_id`, for `blether login`, or a ready `token`")
    for key in ("password", "login"):
        if getattr(network, key):
            yield Fault((*at, key), "is not used on Twitch; remove it, and see `twitch.token`")
    if network.encoding != "utf-8":
        yield Fault((*at, "encoding"), "must be utf-8 on Twitch")
    for index, channel in enumerate(network.channels):
        if not re.fullmatch(r"#\w{1,25}", channel.name, re.ASCII):
            yield Fault((*at, "channels", index), 'a Twitch channel is # and the name in its address: "#somestreamer"')


def _token_files(config: Config) -> Iterator[Fault]:
    nicks: dict[Path, str] = {}
    for index, network in enumerate(config.networks):
        twitch = network.twitch
        if twitch and not twitch.token and nicks.setdefault(twitch.token_file, network.nick) != network.nick:
            yield Fault(("networks", index, "twitch"), "each Twitch account needs a `token_file` of its own")


def _unsendable(at: Keys, network: Network) -> Iterator[Fault]:
    texts: dict[Keys, str] = {("nick",): network.nick, ("owner",): network.owner}
    if network.password:
        texts["password",] = network.password.get_secret_value()
    for index, channel in enumerate(network.channels):
        texts["channels", index] = channel.name + (channel.key.get_secret_value() if channel.key else "")
    for keys, text in texts.items():
        try:
            text.encode(network.encoding)
        except UnicodeError:
            yield Fault((*at, *keys), f"has a character that the encoding {network.encoding} lacks")

"""Noticing that a config calls a network or a channel by a new name, so that its opt-outs and blocks are not lost.

What each config said is kept in the database. A plain rename is carried over. An unclear one is held: nothing is
learned or said there until the operator settles it. What belongs to another bot's config is left alone.
"""

import json
import socket
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ..config.settings import Channel, Config, Network
from ..config.values import is_loopback
from ..errors import BletherError
from ..message import fold_name
from ..store import directives, opt_outs, renaming, sources
from ..store.database import Connection, Database
from .directives import Directive, Kind
from .renaming import carry

_BOOKKEEPING = (Kind.CONFIG, Kind.HELD, Kind.RENAMED, Kind.PARTED, Kind.KICKED)


class _Record(NamedTuple):
    """What one config file last said of one network."""

    file: str
    name: str
    host: str
    port: int
    bouncer_user: str
    nick: str
    brains: dict[str, str]  # by folded channel, including those that it used to list

    @classmethod
    def of(cls, file: str, network: Network) -> Self:
        user, colon, _ = (network.password.get_secret_value() if network.password else "").partition(":")
        brains = {fold_name(channel.name): channel.brain for channel in network.channels}
        bouncer_user = user if colon and "/" in user else ""
        return cls(file, network.name, network.host.lower(), network.port, bouncer_user, network.nick, brains)

    @classmethod
    def parse(cls, directive: Directive) -> Self:
        return cls(directive.subject, *json.loads(directive.value))

    def is_same_server(self, other: "_Record") -> bool:
        same_host = self.host == other.host or (is_loopback(self.host) and is_loopback(other.host))
        return same_host and (self.port, self.bouncer_user) == (other.port, other.bouncer_user)

    def is_same_domain(self, other: "_Record") -> bool:
        *_, name, ending = ["", *self.host.split(".")]
        is_domain = len(name) > 3 and ending.isalpha()  # not co.uk, and not an address
        return is_domain and f".{other.host}".endswith(f".{name}.{ending}") and self.bouncer_user == other.bouncer_user

    def is_twin(self, other: "_Record") -> bool:
        return self.is_same_server(other) and self.nick == other.nick

    def is_same_bot(self, now: "_Record") -> bool:
        """By its file, or by server and nick if that file is gone."""
        here = Path(self.file.removeprefix(f"{socket.gethostname()}:"))
        return self.file == now.file or (self.is_twin(now) and not here.exists())


def reconcile(database: Database, config: Config, file: Path, unrelated: str | None = None) -> list[str]:
    """Bring the database in line with a config, and say what was carried over or is held.

    `unrelated` names a held network or `NETWORK/#channel` that is no renamed one after all.
    """
    # Containers on different hosts may have the same path.
    identity = str(file.resolve()) if database.path else f"{socket.gethostname()}:{file.resolve()}"
    with database.reading() as connection:
        if unrelated is None and _is_recorded(connection, [_Record.of(identity, each) for each in config.networks]):
            return []
    with database.writing() as connection:
        held = {_name(each): each for each in directives.load(connection, kind=Kind.HELD)}
        if unrelated is not None and unrelated not in held:
            raise BletherError(f"{unrelated} is not held; these are: {', '.join(held) or 'none'}")
        return [
            note
            for network in config.networks
            for note in _Reconciler(connection, config, network, _Record.of(identity, network), unrelated).run()
        ]


def may_be_renamed(database: Database, config: Config) -> bool:
    """A quick look, for commands that write nothing otherwise: a channel has no lines, and lines have no channel."""
    with database.reading() as connection:
        stored = {place[1:] for place in sources.places(connection)}
    listed = {(network.name, fold_name(each.name)) for network in config.networks for each in network.channels}
    return bool(stored - listed and listed - stored)


def _is_recorded(connection: Connection, records: Sequence[_Record]) -> bool:
    stored = {(d.network, d.subject): _Record.parse(d) for d in directives.load(connection, kind=Kind.CONFIG)}
    return not directives.load(connection, kind=Kind.HELD) and all(
        (old := stored.get((now.name, now.file))) and old == now._replace(brains=old.brains | now.brains)
        for now in records
    )


def _name(held: Directive) -> str:
    return f"{held.network}/{held.channel}".removesuffix("/")


class _Reconciler:
    """For one network of a config."""

    def __init__(
        self, connection: Connection, config: Config, network: Network, now: _Record, unrelated: str | None
    ) -> None:
        self._connection, self._config, self._network, self._now = connection, config, network, now
        self._unrelated = unrelated
        self._holds: list[Directive] = []

    def run(self) -> Iterator[str]:
        name = self._network.name
        if not self._records(name) and not self._places(name) and name != self._unrelated:
            yield from self._new_network()
        if self._load(network=name, channel="", kind=Kind.RENAMED):
            return  # the operator has renamed it, and has yet to edit the config
        if not self._holds:
            self._take_back()
            yield from self._channels()
        self._replace(self._load(network=name, kind=Kind.HELD), self._holds)
        yield from (each.value for each in self._holds)

    def _new_network(self) -> Iterator[str]:
        now, plain, unclear = self._now, list[str](), list[str]()
        for old in sorted(sources.networks(self._connection) - {each.name for each in self._config.networks}):
            records = list(self._records(old).values())
            mine = [each for each in records if each.is_same_bot(now)]
            channels = {c for each in mine for c in each.brains} | {p.channel for p in self._places(old)}
            if not records:  # from before configs were kept, or from the library
                channels |= {each.channel for each in self._load(network=old) if each.kind != Kind.HELD}
            shares_channel = not channels.isdisjoint(now.brains)
            if any(each.name == now.name for each in mine):
                return
            if any(each.is_same_server(now) or (each.is_same_domain(now) and shares_channel) for each in mine):
                (plain if mine == records else unclear).append(old)
            elif not records and old == now.host:
                plain.append(old)
            elif (mine or not records) and shares_channel:
                unclear.append(old)
            elif any(each.is_twin(now) for each in records):  # a copy of a config that may still be in use
                asked = [each for each in self._load(network=old) if each.kind in opt_outs.KINDS]
                self._replace([], [each._replace(network=now.name) for each in asked if each.kind != Kind.ERASURE])
        if len(plain) == 1:
            carry(self._connection, self._config, plain[0], "", now.name)
            yield f"{now.name} is the network that was called {plain[0]}; all that was stored is carried over"
        elif plain or unclear:
            self._hold("", plain or unclear)

    def _take_back(self) -> None:
        """After a hold that ended with the old name back in the config, keep what people asked for meanwhile."""
        records = self._records(self._network.name).values()
        if records and all(each.is_same_bot(self._now) for each in records):
            for held in self._load(channel="", kind=Kind.HELD, subject=self._network.name):
                if all(each.name != held.network for each in self._config.networks):
                    self._replace([held], [])
                    renaming.rename_network(self._connection, held.network, self._network.name)

    def _channels(self) -> Iterator[str]:
        name, now = self._network.name, self._now
        records = self._records(name)
        mine = {directive: record for directive, record in records.items() if record.is_same_bot(now)}
        known = {channel: brain for record in mine.values() for channel, brain in record.brains.items()}
        theirs = {
            channel for directive, record in records.items() if directive not in mine for channel in record.brains
        }
        fed = {place.channel: place.brain for place in self._places(name)}
        stored = fed.keys() | {each.channel for each in self._load(network=name) if each.kind not in _BOOKKEEPING}
        current = now.brains.keys() | {each.channel for each in self._load(network=name, kind=Kind.JOINED)}
        gone = {c: brain for c, brain in (known if records else fed).items() if c in stored and c not in current}
        for channel in self._network.channels:
            folded = fold_name(channel.name)
            olds = sorted(old for old, brain in gone.items() if brain == channel.brain)
            if not olds or folded in known or folded in fed or f"{name}/{folded}" == self._unrelated:
                continue
            is_ours = mine and olds[0] not in theirs and not self._load(network=name, channel=folded, kind=Kind.HELD)
            if len(olds) == 1 and is_ours and self._has_brain_alone(channel):
                carry(self._connection, self._config, name, olds[0], channel.name)
                del known[olds[0]]
                yield f"{name}: {channel.name} has the brain of {olds[0]}; all that was stored is carried over"
            else:
                self._hold(folded, olds)
        held = {each.channel for each in self._holds}
        brains = (known if mine else gone) | {
            channel: brain for channel, brain in now.brains.items() if channel not in held
        }
        record = json.dumps(now._replace(brains=brains)[1:], sort_keys=True)
        self._replace(list(mine), [Directive(name, "", Kind.CONFIG, now.file, record)])

    def _has_brain_alone(self, channel: Channel) -> bool:
        return sum(each.brain == channel.brain for each in self._network.channels) == 1

    def _hold(self, channel: str, olds: Sequence[str]) -> None:
        held = Directive(self._network.name, channel, Kind.HELD, olds[0])
        names = f"channel '{held.network}/{olds[0]}' '{channel}'" if channel else f"network {olds[0]} {held.network}"
        advice = (
            f"{_name(held)} may be {' or '.join(olds)} under a new name, so nothing is learned or said there. "
            f"If it is, run `blether rename --{names}`; if not, `blether unrelated '{_name(held)}'`"
        )
        self._holds.append(held._replace(value=advice))

    def _records(self, network: str) -> dict[Directive, _Record]:
        return {each: _Record.parse(each) for each in self._load(network=network, kind=Kind.CONFIG)}

    def _places(self, network: str) -> list[sources.Place]:
        return [place for place in sources.places(self._connection) if place.network == network]

    def _load(self, **where: str) -> list[Directive]:
        return directives.load(self._connection, **where)

    def _replace(self, old: Sequence[Directive], new: Sequence[Directive]) -> None:
        if set(old) != set(new):
            directives.change(self._connection, add=new, remove=old)

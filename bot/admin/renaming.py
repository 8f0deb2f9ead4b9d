"""Renaming a network or a channel, on request or after a config edit, so that its opt-outs and blocks are not lost.

The database records what each config file last said, and follows a clear rename by itself. If a change only might be a
rename, the config is refused until the operator runs `rename` or `unrelated`. Other bots' data is left alone.
"""

import socket
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..config.settings import Config, Network
from ..config.values import is_loopback
from ..directives import Configured, Joined, Kicked, Parted, PendingErasure, Privacy, Redirect, Unrelated
from ..errors import BletherError, ConfigError
from ..message import fold_name
from ..store import directives, renaming, sources
from ..store.database import Connection, Database


def rename_network(database: Database, config: Config, old: str, new: str) -> dict[str, str]:
    """Rename a network, and return the new names of the brains that were named after it."""
    if old == new or {old, new} <= {network.name for network in config.networks}:
        raise _both(old, new)
    with database.writing() as connection:
        if old not in (known := sources.networks(connection)):
            if Redirect(old, new) in directives.load_kind(connection, Redirect):
                return {}  # It has been renamed already, perhaps automatically.
            raise _unknown(f"a network {old}", known)
        return _carry(connection, config, old, "", new)


def rename_channel(database: Database, config: Config, network: str | None, old: str, new: str) -> dict[str, str]:
    """Rename a channel. `network` may be None if only one network has a channel of that name."""
    with database.writing() as connection:
        known = {place[1:] for place in sources.places(connection)}
        known |= {(d.network, d.channel) for d in directives.load(connection) if not isinstance(d, Redirect)}
        homes = sorted(home for home, channel in known if channel == fold_name(old) and network in (None, home))
        if not homes:
            done = directives.load_kind(connection, Redirect, channel=fold_name(old))
            if any(fold_name(each.new_name) == fold_name(new) for each in done):
                return {}
            raise _unknown(f"a channel {old}", (f"{home}/{channel}" for home, channel in known if channel))
        if len(homes) > 1:
            raise BletherError(f"{old} is on several networks; give one of: {', '.join(f'{h}/{old}' for h in homes)}")
        listed = any(each.name == homes[0] and each.listed(old) and each.listed(new) for each in config.networks)
        if listed or fold_name(old) == fold_name(new):
            raise _both(old, new)
        return _carry(connection, config, homes[0], fold_name(old), new)


def _carry(connection: Connection, config: Config, network: str, channel: str, new: str) -> dict[str, str]:
    """Rename a channel, or the network if `channel` is empty. A brain named by a `brain` setting keeps its name."""
    named = {c.brain for each in config.networks for c in each.channels if "brain" in c.model_fields_set}
    return renaming.rename(connection, Redirect(network, new, channel=channel), named)


def _both(old: str, new: str) -> BletherError:
    return BletherError(f"{old} and {new} are the same name, or the config lists both; nothing was renamed")


def _unknown(what: str, known: Iterable[str]) -> BletherError:
    return BletherError(f"nothing is stored from {what}; there are: {', '.join(sorted(known)) or 'none'}")


class UnclearRename(ConfigError):
    def __init__(self, advice: Mapping[Unrelated, str]) -> None:
        """`advice` has a message for each name that may be a rename, keyed by the record that would declare it new."""
        super().__init__("\n".join(advice.values()))
        self.doubts = list(advice)


def reconcile(database: Database, config: Config, file: Path, *, dry_run: bool = False) -> list[str]:
    """Apply the config's renames to the database, and return a note for each. If any is unclear, change nothing."""
    # On PostgreSQL, add the host name, since containers on different hosts may have the same config path.
    identity = str(file.resolve()) if database.path else f"{socket.gethostname()}:{file.resolve()}"
    current = [_describe(identity, network) for network in config.networks]
    with database.reading() as connection:
        stored = directives.load_kind(connection, Configured)
    if all(any(_with_brains(now, dict(old.brains + now.brains)) == old for old in stored) for now in current):
        return []
    with database.writing() as connection:
        reconciler = _Reconciler(connection, config)
        for now in current:
            reconciler.follow(now)
        if reconciler.advice:
            raise UnclearRename(reconciler.advice)
        if dry_run:
            connection.rollback()
    return reconciler.notes


def declare_unrelated(database: Database, config: Config, file: Path, name: str) -> None:
    """Record that a network or a `NETWORK/#channel` is new, although it looks like an old name that was changed."""
    doubts = {}
    try:
        reconcile(database, config, file, dry_run=True)
    except UnclearRename as error:
        doubts = {_label(each): each for each in error.doubts}
    if name not in doubts:
        raise BletherError(f"{name} is not taken for a rename; these are: {', '.join(doubts) or 'none'}")
    with database.writing() as connection:
        directives.change(connection, add=[doubts[name]])


def may_be_renamed(database: Database, config: Config) -> bool:
    """A cheap test for a rename: some configured channel has no lines, and some stored channel is not configured."""
    with database.reading() as connection:
        stored = {place[1:] for place in sources.places(connection)}
    listed = {(network.name, fold_name(each.name)) for network in config.networks for each in network.channels}
    return bool(stored - listed and listed - stored)


class _Reconciler:
    def __init__(self, connection: Connection, config: Config) -> None:
        self._connection, self._config = connection, config
        self._unrelated = directives.load_kind(connection, Unrelated)
        self.notes: list[str] = []
        self.advice: dict[Unrelated, str] = {}

    def follow(self, now: Configured) -> None:
        """Look for renames in one network of the config, and record what the config says about it."""
        name = stored_name = now.network
        if not self._records(name) and not self._fed(name) and Unrelated(name) not in self._unrelated:
            stored_name = self._follow_network(now) or name
        # Skip the channels if the network's rename is unclear, or if the config still has its old, redirected name.
        if Unrelated(name) not in self.advice and not directives.load_kind(
            self._connection, Redirect, network=name, channel=""
        ):
            self._follow_channels(now, stored_name)

    def _follow_network(self, now: Configured) -> str | None:
        """Find the old name of a network with no stored data. If it is clear, rename it and return the old name."""
        clear, unclear = list[str](), list[str]()
        for old in sorted(sources.networks(self._connection) - {each.name for each in self._config.networks}):
            records, stored = self._records(old), directives.load(self._connection, network=old)
            mine = [each for each in records if _is_same_bot(each, now)]
            channels = {channel for each in mine for channel, _ in each.brains} | self._fed(old).keys()
            if not records:  # No config is on record, as when only the library has used the database.
                channels |= {each.channel for each in stored}
            shares_channel = not channels.isdisjoint(dict(now.brains))
            if any(each.name == now.name for each in mine):
                return None
            if any(_is_same_server(each, now) or (_is_same_domain(each, now) and shares_channel) for each in mine):
                (clear if mine == records else unclear).append(old)
            elif not records and old == now.host:
                clear.append(old)
            elif (mine or not records) and shares_channel:
                unclear.append(old)
            elif any(_is_twin(each, now) for each in records):
                # Another config file has the same server and nick and may still be in use, so only copy its opt-outs.
                copied = [each for each in stored if isinstance(each, Privacy) and not isinstance(each, PendingErasure)]
                directives.change(self._connection, add=[replace(each, network=now.name) for each in copied])
        if len(clear) == 1:
            _carry(self._connection, self._config, clear[0], "", now.name)
            self.notes.append(
                f"{now.name} is the network that was called {clear[0]}; all that was stored is carried over"
            )
            return clear[0]
        if olds := clear or unclear:
            self._refuse(Unrelated(now.name), olds, f"--network {olds[0]} {now.name}")
        return None

    def _follow_channels(self, now: Configured, stored_name: str) -> None:
        """Detect renamed channels: a new channel that uses the same brain as a channel that is no longer listed."""
        name, listed, records, fed = now.name, dict(now.brains), self._records(now.name), self._fed(now.name)
        mine = [each for each in records if _is_same_bot(each, now)]
        known = {channel: brain for each in mine for channel, brain in each.brains}
        theirs = {channel for each in records if each not in mine for channel, _ in each.brains}
        asked = directives.load(self._connection, network=name)
        stored = fed.keys() | {d.channel for d in asked if not isinstance(d, Redirect | Parted | Kicked | Unrelated)}
        current = listed.keys() | {each.channel for each in asked if isinstance(each, Joined)}
        gone = {c: brain for c, brain in (known if records else fed).items() if c in stored and c not in current}
        for channel, brain in now.brains:
            olds, doubt = sorted(old for old in gone if gone[old] == brain), Unrelated(name, channel=channel)
            if not olds or channel in known or channel in fed or doubt in self._unrelated:
                continue
            if len(olds) == 1 and mine and olds[0] not in theirs and list(listed.values()).count(brain) == 1:
                _carry(self._connection, self._config, name, olds[0], channel)
                del known[olds[0]]
                self.notes.append(f"{name}: {channel} has the brain of {olds[0]}; all that was stored is carried over")
            else:
                self._refuse(doubt, olds, f"--channel '{stored_name}/{olds[0]}' '{channel}'")
        record = _with_brains(now, (known if mine else gone) | listed)
        settled = [d for d in self._unrelated if d.network == name and d.channel in ("", *listed)]
        directives.change(self._connection, add=[record], remove=[*mine, *settled])

    def _refuse(self, doubt: Unrelated, olds: Sequence[str], options: str) -> None:
        self.advice[doubt] = (
            f"{_label(doubt)} may be {' or '.join(olds)} under a new name, and would lose its opt-outs and blocks. "
            f"If it is, run `blether rename {options}`; if not, run `blether unrelated '{_label(doubt)}'`"
        )

    def _records(self, network: str) -> list[Configured]:
        return directives.load_kind(self._connection, Configured, network=network)

    def _fed(self, network: str) -> dict[str, str]:
        """Map each channel of a network that lines were learned from to the name of its brain."""
        return {place.channel: place.brain for place in sources.places(self._connection) if place.network == network}


def _describe(file: str, network: Network) -> Configured:
    user, colon, _ = (network.password.get_secret_value() if network.password else "").partition(":")
    bouncer_user = user if colon and "/" in user else ""
    brains = tuple((fold_name(channel.name), channel.brain) for channel in network.channels)
    return Configured(
        network.name, file, network.name, network.host.lower(), network.port, bouncer_user, network.nick, brains
    )


def _with_brains(record: Configured, brains: Mapping[str, str]) -> Configured:
    return replace(record, brains=tuple(sorted(brains.items())))


def _label(doubt: Unrelated) -> str:
    return f"{doubt.network}/{doubt.channel}".removesuffix("/")


def _is_same_server(old: Configured, now: Configured) -> bool:
    same_host = old.host == now.host or (is_loopback(old.host) and is_loopback(now.host))
    return same_host and (old.port, old.bouncer_user) == (now.port, now.bouncer_user)


def _is_same_domain(old: Configured, now: Configured) -> bool:
    *_, name, ending = ["", *old.host.split(".")]
    is_domain = len(name) > 3 and ending.isalpha()  # not co.uk, and not an IP address
    return is_domain and f".{now.host}".endswith(f".{name}.{ending}") and old.bouncer_user == now.bouncer_user


def _is_twin(old: Configured, now: Configured) -> bool:
    return _is_same_server(old, now) and old.nick == now.nick


def _is_same_bot(old: Configured, now: Configured) -> bool:
    """Whether the config file is the same, or the old file is gone and the server and nick are the same."""
    old_file = Path(old.file.removeprefix(f"{socket.gethostname()}:"))
    return old.file == now.file or (_is_twin(old, now) and not old_file.exists())

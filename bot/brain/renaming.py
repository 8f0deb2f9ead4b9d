"""Giving a network or a channel a new name, in one transaction, before or after the config has it.

A notice is left under the old name. A bot whose config still has that name stays away, since it would find no opt-outs
or blocks there.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from ..config.settings import Config
from ..errors import BletherError
from ..message import fold_name
from ..store import brains, directives, renaming, sources
from ..store.database import Connection, Database
from .directives import Directive, Kind


def rename_network(database: Database, config: Config, old: str, new: str) -> dict[str, str]:
    """Gives the new names of the brains that were named after it."""
    if old == new or {old, new} <= {network.name for network in config.networks}:
        raise _both(old, new)
    with database.writing() as connection:
        if old not in (known := sources.networks(connection)):
            if directives.load(connection, network=old, channel="", kind=Kind.RENAMED, value=new):
                return {}  # done already, perhaps on sight of the config
            raise _unknown(f"a network {old}", known)
        return carry(connection, config, old, "", new)


def rename_channel(database: Database, config: Config, network: str | None, old: str, new: str) -> dict[str, str]:
    """`network` may be left out where only one has such a channel."""
    with database.writing() as connection:
        known = {place[1:] for place in sources.places(connection)}
        known |= {each[:2] for each in directives.load(connection) if each.kind != Kind.RENAMED}
        homes = sorted(home for home, channel in known if channel == fold_name(old) and network in (None, home))
        if not homes:
            done = directives.load(connection, channel=fold_name(old), kind=Kind.RENAMED)
            if any(fold_name(each.value) == fold_name(new) for each in done):
                return {}
            raise _unknown(f"a channel {old}", (f"{home}/{channel}" for home, channel in known if channel))
        if len(homes) > 1:
            raise BletherError(f"{old} is on several networks; give one of: {', '.join(f'{h}/{old}' for h in homes)}")
        listed = any(each.name == homes[0] and each.listed(old) and each.listed(new) for each in config.networks)
        if listed or fold_name(old) == fold_name(new):
            raise _both(old, new)
        return carry(connection, config, homes[0], fold_name(old), new)


def carry(connection: Connection, config: Config, network: str, channel: str, new: str) -> dict[str, str]:
    """Rename a folded channel, or with none the network. That settles any hold on the new name."""
    notice = Directive(network, channel, Kind.RENAMED, value=new)
    where = {"network": network} if channel else {"channel": ""}
    _post(connection, notice, directives.load(connection, kind=Kind.RENAMED, **where))
    where = {"network": network, "channel": fold_name(new)} if channel else {"network": new, "channel": ""}
    directives.change(connection, remove=directives.load(connection, kind=Kind.HELD, **where))
    return _carry(connection, notice, _named_brains(config))


def repeat_renames(done: Connection, copy: Connection) -> None:
    """Give an older copy of a database the names that it has now. A channel's notice moves with its network."""
    notices = set(directives.load(done, kind=Kind.RENAMED)) - set(directives.load(copy, kind=Kind.RENAMED))
    for notice in sorted(notices, key=lambda notice: (notice.channel, notice)):
        directives.change(copy, add=[notice])
        _carry(copy, notice, renaming.brain_names(done))


@contextmanager
def forwarding(connection: Connection, networks: Iterable[str]) -> Iterator[None]:
    """Around a write by a bot that may not have seen a notice yet: what it stores under an old name moves on."""
    notices = [each for name in networks for each in directives.load(connection, network=name, kind=Kind.RENAMED)]
    staying = renaming.brain_names(connection) if notices else []
    yield
    for notice in notices:
        if renaming.is_in_use(connection, notice):
            _carry(connection, notice, staying)


def _post(connection: Connection, notice: Directive, earlier: Iterable[Directive]) -> None:
    """Put up a notice. Those that led to the old name now lead to the new, which itself is in use again."""
    fold = fold_name if notice.channel else str
    old, new = notice.channel or notice.network, fold(notice.value)
    stale = {each: each.channel or each.network for each in earlier if bool(each.channel) == bool(notice.channel)}
    stale = {each: name for each, name in stale.items() if name in (old, new) or fold(each.value) == old}
    forwarded = [each._replace(value=notice.value) for each, name in stale.items() if name not in (old, new)]
    directives.change(connection, add=[notice, *forwarded], remove=stale)


def _carry(connection: Connection, notice: Directive, staying: Collection[str]) -> dict[str, str]:
    network, channel, new = notice.network, notice.channel, notice.value
    names = [name for name in renaming.brain_names(connection) if name not in staying]
    if channel:
        renaming.rename_channel(connection, network, channel, new)
        moved = {name: f"{network}/{fold_name(new)}" for name in names if name == f"{network}/{channel}"}
    else:
        renaming.rename_network(connection, network, new)
        defaults = tuple(f"{network}/{sign}" for sign in "#&+!")
        moved = {name: new + name.removeprefix(network) for name in names if name.startswith(defaults)}
    for origin, destination in moved.items():
        brains.merge(connection, origin, destination)
    return moved


def _named_brains(config: Config) -> set[str]:
    """Those that a channel has by its `brain` setting. They keep their names, whatever those look like."""
    return {c.brain for network in config.networks for c in network.channels if "brain" in c.model_fields_set}


def _both(old: str, new: str) -> BletherError:
    return BletherError(f"{old} and {new} are the same name, or the config lists both; nothing was renamed")


def _unknown(what: str, known: Iterable[str]) -> BletherError:
    return BletherError(f"nothing is stored from {what}; there are: {', '.join(sorted(known)) or 'none'}")

"""Naming people by nick, by `nick!user@host` mask or by `account:NAME`."""

import fnmatch
import re
from collections.abc import Callable, Iterable

from ..errors import BletherError
from ..message import Speaker, fold_name, nick_stem
from ..store import speakers
from ..store.database import Connection, Database
from ..store.forgetting import Selection, choose
from ..store.sources import networks

ACCOUNT = "account:"


class People:
    def __init__(
        self, patterns: Iterable[str], fold: Callable[[str], str] = fold_name, *, variants: bool = False
    ) -> None:
        """With `variants`, a plain nick also matches every nick with the same `nick_stem` that is not logged in."""
        self.patterns = tuple(patterns)
        # Hosts are not stored, so only these patterns can match a stored speaker.
        self.of_stored = [each for each in self.patterns if "!" not in each.removesuffix("!*@*")]
        self._fold = fold
        folded = [fold(pattern) for pattern in self.patterns]
        self._accounts = {pattern.removeprefix(ACCOUNT) for pattern in folded if pattern.startswith(ACCOUNT)}
        self._stems = {nick_stem(each) for each in folded if variants and not re.search("[!*?:]", each)}
        masks = [pattern if "!" in pattern else f"{pattern}!*" for pattern in folded if not pattern.startswith(ACCOUNT)]
        # Only * and ? are wildcards in a mask: a bracket is part of a nick.
        self._masks = re.compile("|".join(fnmatch.translate(mask.replace("[", "[[]")) for mask in masks) or "(?!)")

    def __contains__(self, speaker: Speaker) -> bool:
        if not self.patterns or not speaker.nick:
            return False
        if speaker.account and self._fold(speaker.account) in self._accounts:
            return True
        if not speaker.account and nick_stem(speaker.nick) in self._stems:
            return True
        return self._masks.match(self._fold(speaker.mask or f"{speaker.nick}!@")) is not None

    def stored(self, connection: Connection, network: str) -> set[int]:
        """Return the ids of the stored speakers that the patterns match."""
        if not self.of_stored:
            return set()
        variants = [each for each in speakers.with_stems(connection, network, self._stems) if not each.account]
        return {each.id for each in speakers.matching(connection, network, self.of_stored) + variants}


def plain_name(typed: str) -> str:
    """Strip from a typed name any status prefix such as `@`, and the punctuation that tab completion adds.

    Also remove the zero-width space that the bot puts in nicks to avoid highlights, in case the name was copied.
    """
    return typed.replace("\u200b", "").lstrip("@+%&<").rstrip(":,>")


def find_person(connection: Connection, network: str, name: str) -> list[int]:
    """Return the ids of the speakers that an operator means by a name: that nick, or that account under any nick."""
    name = plain_name(name)
    return [known.id for known in speakers.matching(connection, network, [name, ACCOUNT + name]) if known.nick]


def locate(
    database: Database, name: str | None, brain: str | None, network: str | None
) -> tuple[str | None, list[int] | None]:
    """Return the network and speaker ids that `--nick` and `--network` select. A nick on two networks is an error."""
    with database.reading() as connection:
        known = sorted(networks(connection))
        if network and network not in known:
            raise BletherError(f"nothing is stored from a network {network}; there are: {', '.join(known)}")
        if name is None:
            return network, [each.id for each in speakers.matching(connection, network, ["*"])] if network else None
        found = {each: find_person(connection, each, name) for each in ([network] if network else known)}
        found = {each: ids for each, ids in found.items() if ids and choose(connection, Selection(brain, speakers=ids))}
    if len(found) > 1:
        raise BletherError(f"{name} has spoken on several networks; give --network as one of: {', '.join(found)}")
    return next(iter(found.items()), (network, []))

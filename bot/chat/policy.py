"""What holds in one channel: its settings, with what people have asked for in chat laid over them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.config.settings import Channel, Network
from bot.message import fold_name
from bot.store import marks, speakers

if TYPE_CHECKING:
    from bot.store.database import Connection


def hidden_speakers(connection: Connection, network: Network, channel: Channel) -> set[int]:
    """The speakers whose stored lines are not used, because they are ignored now."""
    ignored = marks.load(connection, network=network.name, channel=fold_name(channel.name), kind=marks.Kind.IGNORE)
    patterns = [*channel.ignore, *(mark.subject for mark in ignored)]
    return {known.id for known in speakers.matching(connection, network.name, patterns)}

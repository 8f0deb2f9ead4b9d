"""A brain's lines, in the order that they were learned."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, select

from ..message import Message, Speaker
from .bulk import among, stream
from .sources import find_brain
from .tables import lines, sources, speakers


def messages(
    connection: Connection, brain: str, only: Collection[int] | None = None, after: int = 0, most: int | None = None
) -> Iterator[tuple[Message, dict[str, str]]]:
    """Each line with where it came from; `only` narrows them to some speakers, and `after` to later ids."""
    query = (
        select(lines.c.id, speakers.c.nick, speakers.c.account, *lines.c["text", "action", "time", "clock", "source"])
        .add_columns(lines.c.reply_to, lines.c.to_bot)
        .join(speakers, speakers.c.id == lines.c.speaker)
        .where(lines.c.brain == find_brain(connection, brain), lines.c.id > after)
        .limit(most)
    )
    if only is not None:
        query = query.where(among(lines.c.speaker, "only")).params(only=list(only))
    origins = {
        row.id: {"network": row.network, "channel": row.channel, "source": "live" if row.live else f"import {row.id}"}
        for row in connection.execute(select(sources))
    }
    for number, nick, account, text, action, time, clock, source, reply_to, to_bot in stream(
        connection, query, lines.c.id
    ):
        speaker = Speaker(nick, account or None)
        yield (
            Message(speaker, text, action=action, time=time, clock=clock, id=number, reply_to=reply_to, to_bot=to_bot),
            origins[source],
        )

"""Storing which line a line answers. Messages name each other by ids of their own, which become line ids here."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from sqlalchemy import Connection, func, select, update

from ..message import Message
from .bulk import among, given
from .tables import lines

LineIds = dict[str | int | None, int]  # by the ids of one stream's latest messages, oldest first

LIVE_REACH, FILE_REACH = 2000, 50_000  # how many lines back an answer may reach

# Answers beside their messages. With the "+ 0", SQLite starts from the answer.
asked = lines.alias()
exchange = lines.join(asked, asked.c.id == lines.c.reply_to + 0)

_STORED = select(lines.c.id).where(among(lines.c.id, "ids"))
_links = given("links", "id", "reply_to", "to_bot")
_RELINK = (
    update(lines)
    .where(lines.c.id == _links.c.id)
    .values(reply_to=func.nullif(_links.c.reply_to, 0), to_bot=lines.c.to_bot | (_links.c.to_bot == 1))
)
_UNLINK = update(lines).where(among(lines.c.reply_to, "ids")).values(reply_to=None)


def resolve(
    connection: Connection, line_ids: LineIds, messages: Sequence[Message], numbers: Sequence[int], first_new: int
) -> list[int | None]:
    """The line that each message answers, given the line that each is. That is always an earlier one."""
    line_ids.update(zip([message.id for message in messages], numbers, strict=True))
    line_ids.pop(None, None)
    answered = [line_ids.get(message.reply_to, 0) for message in messages]
    old = {line for line in answered if 0 < line < first_new}
    gone = old.difference(connection.scalars(_STORED, {"ids": list(old)})) if old else old
    return [line if 0 < line < own and line not in gone else None for line, own in zip(answered, numbers, strict=True)]


def latest(line_ids: LineIds, reach: int) -> LineIds:
    """A copy, without the oldest."""
    return dict(islice(line_ids.items(), max(0, len(line_ids) - reach), None))


def relink(connection: Connection, links: Iterable[tuple[int, int | None, bool]]) -> None:
    """Give stored lines the line that each answers, and say which were said to the bot."""
    if rows := [(line, reply_to or 0, int(to_bot)) for line, reply_to, to_bot in links]:
        connection.execute(_RELINK, {"links": rows})


def unlink(connection: Connection, erased: Collection[int]) -> None:
    connection.execute(_UNLINK, {"ids": list(erased)})

"""Reading one channel's history from the database of The Lounge or of a Quassel core."""

import json
from collections.abc import Callable, Iterator
from sqlite3 import Connection
from typing import Any

from ...message import Message
from ..channels import choose
from ..fields import BAD_FIELD, identifier, one_line, person, seconds
from ..options import EVENT, NOT_UNDERSTOOD, NOTICE, PRIVATE, Options

_PAGE = 200  # rows

_LOUNGE_CHANNELS = "SELECT DISTINCT network, channel FROM messages WHERE substr(channel, 1, 1) IN ('#', '&', '!', '+')"
# The Lounge's indexes are not in rowid order, so with them SQLite would sort the channel's rows again for every page.
_LOUNGE_ROWS = """SELECT rowid, time, type, msg, {msgid} FROM messages NOT INDEXED
    WHERE network = ? AND channel = ? AND rowid > ? ORDER BY rowid LIMIT ?"""

_CHANNEL_BUFFER = 0x02
_PLAIN, _NOTICE, _ACTION = 0x01, 0x02, 0x04  # types of message
_REDIRECTED, _STATUS_MESSAGE = 0x04, 0x10  # flags
_QUASSEL_CHANNELS = f"""SELECT bufferid, buffer.userid, networkname, buffername
    FROM buffer LEFT JOIN network USING (networkid) WHERE buffertype = {_CHANNEL_BUFFER}"""
_QUASSEL_ROWS = """SELECT messageid, time, type, flags, sender, message FROM backlog LEFT JOIN sender USING (senderid)
    WHERE bufferid = ? AND messageid > ? ORDER BY messageid LIMIT ?"""


def thelounge(connection: Connection, options: Options) -> Iterator[Message | str]:
    """Read The Lounge's database, which names each network only by a random id."""
    channels = {f"{network}/{name}": (network, name) for network, name in connection.execute(_LOUNGE_CHANNELS)}
    # Since version 4.6, a message's id is in a column instead of in its JSON.
    has_column = connection.execute("SELECT 1 FROM pragma_table_info('messages') WHERE name = 'msgid'").fetchone()
    query = _LOUNGE_ROWS.format(msgid="msgid" if has_column else "NULL")
    return _read(connection, query, channels[choose(channels, options)], _from_thelounge)


def _from_thelounge(time: int, kind: str, fields: str, msgid: str | None) -> Message | str:
    if kind not in ("message", "action"):
        return NOTICE if kind == "notice" else EVENT
    match json.loads(fields):
        case {"statusmsgGroup": str()}:
            return PRIVATE
        case {"from": {"nick": str(nick)}, "text": str(text)} as said:
            links = identifier(msgid or said.get("msgid")), identifier(said.get("replyTo"))
            return Message(person(nick), one_line(text), kind == "action", seconds(time), None, False, *links)
    return NOT_UNDERSTOOD


def quassel(connection: Connection, options: Options) -> Iterator[Message | str]:
    """Read a Quassel core's database, in which each user has their own copy of a channel."""
    buffers = connection.execute(_QUASSEL_CHANNELS).fetchall()
    users = {user for _, user, _, _ in buffers}
    names = dict(connection.execute("SELECT userid, username || '/' FROM quasseluser")) if len(users) > 1 else {}
    channels = {f"{names.get(user, '')}{network}/{name}": (buffer,) for buffer, user, network, name in buffers}
    return _read(connection, _QUASSEL_ROWS, channels[choose(channels, options)], _from_quassel)


def _from_quassel(time: int, kind: int, flags: int, sender: str, text: str) -> Message | str:
    if kind not in (_PLAIN, _ACTION):
        return NOTICE if kind == _NOTICE else EVENT
    if flags & (_STATUS_MESSAGE | _REDIRECTED):
        return PRIVATE
    nick, _, host = one_line(sender).partition("!")
    speaker = person(nick)._replace(mask=f"{nick}!{host}" if host else "")
    return Message(speaker, one_line(text or ""), kind == _ACTION, seconds(time))


def _read(
    connection: Connection, query: str, channel: tuple[Any, ...], convert: Callable[..., Message | str]
) -> Iterator[Message | str]:
    """Convert the rows a page at a time, so that a running client is never kept from writing for long."""
    last = -1
    while rows := connection.execute(query, (*channel, last, _PAGE)).fetchall():
        last = rows[-1][0]
        for row in rows:
            try:
                yield convert(*row[1:])
            except (*BAD_FIELD, AttributeError):
                yield NOT_UNDERSTOOD

"""The tables. `lines` is the truth: `words`, `bigrams` and `totals` can be rebuilt from it.

Ids are given out by the one writer at a time, not by the database, so rows can be copied between databases as they are.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, SmallInteger, Table, Text, false
from sqlalchemy.types import TypeEngine

metadata = MetaData()

# Byte order on both databases, so that a range of words is the words with one prefix.
Word = Text().with_variant(Text(collation="C"), "postgresql")


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _required(name: str, kind: TypeEngine[Any] | type[TypeEngine[Any]]) -> Column[Any]:
    return Column(name, kind, nullable=False)


# One row.
state = Table(
    "state",
    metadata,
    _id(),
    _required("last_line", Integer),  # line ids are never used twice
    _required("revision", Integer),  # rises whenever a directive changes or a line is erased
    _required("unscrubbed", Boolean),  # erased text may still lie in the file
)

brains = Table(
    "brains",
    metadata,
    _id(),
    _required("name", Text),
    Column("last_erasure", Integer),  # the revision at which it last had a line erased or hidden
    Index("brains_by_name", "name", unique=True),
)

# One import, or one run of the bot in one channel.
sources = Table(
    "sources",
    metadata,
    _id(),
    _required("brain", Integer),
    _required("network", Text),
    _required("channel", Text),
    _required("live", Boolean),
    _required("name", Text),
    _required("started", BigInteger),
    _required("run", Text),
    Column("retention", BigInteger),  # in seconds, as last set for the channel
    Index("sources_by_run", "run", "network", "channel"),
)

speakers = Table(
    "speakers",
    metadata,
    _id(),
    _required("network", Text),
    _required("nick", Text),
    _required("folded", Word),
    _required("account", Text),  # folded, and empty where there is none
    _required("stay", BigInteger),  # the stay of a speaker with no account, or 0 once it has been merged
    _required("since", BigInteger),  # the nick's latest cutoff when the lines were said
    Column("first_nick", Text, nullable=False, server_default=""),  # ties together the nicks of one client
    Index("speakers_by_nick", "folded"),
)

lines = Table(
    "lines",
    metadata,
    _id(),
    _required("brain", Integer),
    _required("speaker", Integer),
    _required("source", Integer),
    Column("time", BigInteger),
    Column("clock", SmallInteger),
    _required("action", Boolean),
    _required("digest", Integer),  # finds the line again when a log is imported twice
    _required("text", Text),
    Column("reply_to", Integer),  # the earlier line of the same brain that it answers
    Column("to_bot", Boolean, nullable=False, server_default=false()),
    Index("lines_by_speaker", "speaker", "digest"),
)
_answers = lines.c.reply_to.is_not(None)
Index("lines_by_reply", lines.c.reply_to, sqlite_where=_answers, postgresql_where=_answers)

# The other sources that brought a line, whose copies a merge of brains has deleted.
other_sources = Table(
    "other_sources",
    metadata,
    Column("line", Integer, primary_key=True),
    Column("source", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# `count` is the number of bigrams that the word opens. Each brain has the edge as a word, counted once a line.
words = Table(
    "words",
    metadata,
    _id(),
    _required("brain", Integer),
    _required("word", Word),
    _required("count", Integer),
    Index("words_by_word", "brain", "word", unique=True),
)

# One row for each occurrence. `second` is piece number `position` of its line, counted from 0, or the closing edge.
bigrams = Table(
    "bigrams",
    metadata,
    Column("first", Integer, primary_key=True),
    Column("second", Integer, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("position", SmallInteger, primary_key=True),
    sqlite_with_rowid=False,
)

# Running totals of `lines` and `words`; see counts.py. A total of zero has no row.
totals = Table(
    "totals",
    metadata,
    Column("brain", Integer, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    _required("count", BigInteger),
    sqlite_with_rowid=False,
)

# What people and operators have asked for: opt-outs, blocks and the like.
directives = Table(
    "directives",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("fields", Text, primary_key=True),  # the record's other fields, as a JSON object with sorted keys
)

# Checksums of what the bot has said, to recognise it when somebody repeats it.
reply_checksums = Table(
    "reply_checksums",
    metadata,
    _id(),
    _required("checksum", BigInteger),
)

# Short checksums of erased lines, so that importing their log again does not bring them back.
erased = Table(
    "erased",
    metadata,
    _required("brain", Integer),
    _required("nick_digest", Integer),
    _required("digest", Integer),
    Column("time", BigInteger),
    Column("clock", SmallInteger),
    Column("erasure", Integer),  # the erasure that can restore the line, or NULL if it is final
    Index("erased_by_digest", "digest"),
)

# The record of erasures. It holds no text.
erasures = Table(
    "erasures",
    metadata,
    _id(),
    _required("time", BigInteger),
    _required("kind", Text),
    _required("who", Text),
    _required("via", Text),
    _required("brains", Text),  # their names at the time, one a line
    _required("lines", Integer),
)

"""The tables. `words`, `bigrams` and `totals` are derived from `lines`, and can be rebuilt from it.

Our code assigns the ids, not the database, so rows can be copied between databases unchanged. Writers take turns.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, SmallInteger, Table, Text, false
from sqlalchemy.types import TypeEngine

metadata = MetaData()

# Words sort in byte order on both databases, so that a range query finds all the words with a given prefix.
Word = Text().with_variant(Text(collation="C"), "postgresql")


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _required(name: str, kind: TypeEngine[Any] | type[TypeEngine[Any]]) -> Column[Any]:
    return Column(name, kind, nullable=False)


# This table has exactly one row.
state = Table(
    "state",
    metadata,
    _id(),
    _required("last_line", Integer),  # the highest line id so far, kept so that no id is used twice
    _required("revision", Integer),  # a counter that rises whenever a directive changes or a line is erased
    _required("unscrubbed", Boolean),  # whether erased text may still be in the SQLite file
)

brains = Table(
    "brains",
    metadata,
    _id(),
    _required("name", Text),
    Column("last_erasure", Integer),  # the value of `state.revision` when a line here was last erased or hidden
    Index("brains_by_name", "name", unique=True),
)

# A source of lines is either one import, or one run of the bot in one channel.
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
    Column("retention", BigInteger),  # how many seconds the channel's lines are kept, as last configured
    Index("sources_by_run", "run", "network", "channel"),
)

speakers = Table(
    "speakers",
    metadata,
    _id(),
    _required("network", Text),
    _required("nick", Text),
    _required("folded", Word),
    _required("account", Text),  # case-folded; empty if the speaker was not logged in
    _required("stay", BigInteger),  # the id of one visit, from join to leave; 0 if logged in, or once merged
    _required("since", BigInteger),  # grows when the nick's lines are hidden, to tell later lines from hidden lines
    Column("first_nick", Text, nullable=False, server_default=""),  # the client's nick before any nick change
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
    _required("digest", Integer),  # a checksum of the text, to find duplicates when a log is imported twice
    _required("text", Text),
    Column("reply_to", Integer),  # the id of the earlier line, in the same brain, that this line answers
    Column("to_bot", Boolean, nullable=False, server_default=false()),
    Index("lines_by_speaker", "speaker", "digest"),
    Index("lines_by_time", "brain", "time"),
)
_answers = lines.c.reply_to.is_not(None)
Index("lines_by_reply", lines.c.reply_to, sqlite_where=_answers, postgresql_where=_answers)

# When two merged brains had the same line, one copy is deleted. This table records the deleted copy's source.
other_sources = Table(
    "other_sources",
    metadata,
    Column("line", Integer, primary_key=True),
    Column("source", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# `count` is the number of bigrams that start with the word. The empty word (`EDGE`) marks the start and end of a line,
# so its count is the brain's number of lines.
words = Table(
    "words",
    metadata,
    _id(),
    _required("brain", Integer),
    _required("word", Word),
    _required("count", Integer),
    Index("words_by_word", "brain", "word", unique=True),
)

# There is a row for each occurrence of a pair of words. `position` is the index of `second` in its line, from 0.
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

# A directive is a lasting request by a person or an operator, such as an opt-out or a blocked phrase.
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
    Column("erasure", Integer),  # the id in `erasures`, by which an import can restore the line; NULL if it never can
    Index("erased_by_digest", "digest"),
)

# This table logs who erased how many lines, and when. It holds none of the erased text.
erasures = Table(
    "erasures",
    metadata,
    _id(),
    _required("time", BigInteger),
    _required("kind", Text),
    _required("who", Text),
    _required("via", Text),
    _required("brains", Text),  # the names that the affected brains had at the time, separated by newlines
    _required("lines", Integer),
)

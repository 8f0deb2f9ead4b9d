"""The first format."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _table(name: str, /, *optional: sa.Column[Any], key: tuple[str, ...] = ("id",), **required: Any) -> sa.Table:
    columns = [sa.Column(column, kind, nullable=False, autoincrement=False) for column, kind in required.items()]
    constraints = [sa.PrimaryKeyConstraint(*key)] if key else []
    return op.create_table(name, *columns, *optional, *constraints, sqlite_with_rowid=name != "bigrams")


def _when() -> tuple[sa.Column[int], sa.Column[int]]:
    return sa.Column("time", sa.BigInteger), sa.Column("clock", sa.SmallInteger)


def upgrade() -> None:
    number, big, text, flag = sa.Integer, sa.BigInteger, sa.Text, sa.Boolean
    word = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

    state = _table("state", id=number, last_line=number, revision=number, unscrubbed=flag)
    op.bulk_insert(state, [{"id": 1, "last_line": 0, "revision": 0, "unscrubbed": False}])
    _table("brains", id=number, name=text)
    _table("sources", id=number, brain=number, network=text, channel=text, live=flag, name=text, started=big, run=text)
    _table("speakers", id=number, network=text, nick=text, folded=word, account=text)
    _table(
        "lines", *_when(), id=number, brain=number, speaker=number, source=number, action=flag, digest=number, text=text
    )
    _table("words", id=number, brain=number, word=word, count=number)
    _table(
        "bigrams",
        key=("first", "second", "line", "position"),
        first=number,
        second=number,
        line=number,
        position=sa.SmallInteger,
    )
    _table(
        "marks",
        key=("network", "channel", "kind", "subject", "value"),
        network=text,
        channel=text,
        kind=text,
        subject=text,
        value=text,
    )
    _table("said", id=number, checksum=big)
    _table("erased", *_when(), key=(), brain=number, nick_digest=number, digest=number)

    op.create_index("brains_by_name", "brains", ["name"], unique=True)
    op.create_index("sources_by_run", "sources", ["run", "network", "channel"])
    op.create_index("speakers_by_nick", "speakers", ["folded"])
    op.create_index("lines_by_speaker", "lines", ["speaker", "digest"])
    op.create_index("words_by_word", "words", ["brain", "word"], unique=True)
    op.create_index("erased_by_digest", "erased", ["digest"])

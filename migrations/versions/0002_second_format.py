"""The second format."""

from datetime import datetime
from zlib import crc32

import sqlalchemy as sa
from alembic import op

from blether.markov.links import Linker  # type: ignore[import-not-found]  # mypy knows the package as `bot`
from blether.message import Message, Speaker, nick_stem  # type: ignore[import-not-found]

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.rename_table("marks", "directives")
    op.rename_table("said", "reply_checksums")
    op.add_column("brains", sa.Column("last_erasure", sa.Integer))
    _add_links()
    _add_consent()
    _add_erasures()
    _add_totals()


def _add_links() -> None:
    """Names that opened a line were cut off, so only order, speakers and the other names show who answered whom."""
    op.add_column("lines", sa.Column("reply_to", sa.Integer))
    op.add_column("lines", sa.Column("to_bot", sa.Boolean, nullable=False, server_default=sa.false()))
    connection, linker, last, current = op.get_bind(), Linker(), (0, 0), 0
    connection.execute(sa.text("CREATE INDEX lines_by_source ON lines (source, id)"))
    page = sa.text(
        "SELECT source, lines.id, nick, text, time FROM lines JOIN speakers ON speakers.id = speaker"
        " WHERE (source, lines.id) > (:source, :id) ORDER BY source, lines.id LIMIT 20000"
    )
    while rows := connection.execute(page, {"source": last[0], "id": last[1]}).all():
        links, last = [], rows[-1][:2]
        for source, number, nick, text, time in rows:
            if source != current:
                linker, current = Linker(few=3), source  # a busy channel's lines now look as if nobody named anybody
            if answered := linker.link(Message(Speaker(nick), text, time=time, id=number))[1]:
                links.append({"id": number, "answered": answered})
        if links:
            connection.execute(sa.text("UPDATE lines SET reply_to = :answered WHERE id = :id"), links)
    op.drop_index("lines_by_source")
    answers = sa.text("reply_to IS NOT NULL")
    op.create_index("lines_by_reply", "lines", ["reply_to"], sqlite_where=answers, postgresql_where=answers)


def _add_erasures() -> None:
    """Only operators' erasures left checksums. Each brain's become one erasure, so that they can be restored too."""
    op.create_table(
        "erasures",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("time", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "who", "via", "brains")),
        sa.Column("lines", sa.Integer, nullable=False),
    )
    op.add_column("erased", sa.Column("erasure", sa.Integer))
    op.execute("UPDATE erased SET erasure = brain")
    now = int(datetime.now().timestamp())
    op.execute(
        f"INSERT INTO erasures SELECT brains.id, {now}, 'forget', '', 'before the upgrade', name, count(*)"
        " FROM erased JOIN brains ON brains.id = brain GROUP BY brains.id, name"
    )


def _add_consent() -> None:
    for name in ("stay", "since"):
        op.add_column("speakers", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("sources", sa.Column("retention", sa.BigInteger))
    connection, now = op.get_bind(), str(int(datetime.now().timestamp()))
    erased = set(connection.scalars(sa.text("SELECT DISTINCT nick_digest FROM erased")))
    speakers = connection.execute(sa.text("SELECT network, folded FROM speakers"))
    with_lines = {(network, nick_stem(nick)) for network, nick in speakers}
    opt_outs = connection.execute(sa.text("SELECT network, subject, value FROM directives WHERE kind = 'opt-out'"))
    new = set()
    for network, nick, account in opt_outs.all():
        # Who set it was not stored. Checksums of the nick show that an operator may have: then both must lift it.
        if not account and crc32(nick.encode()) % 2**23 in erased:
            new.add((network, "opt-out-by-operator", nick, ""))
        # `!forgetme` left no checksums, only an opt-out with no lines.
        if (network, nick_stem(nick)) not in with_lines:
            new.add((network, "forgotten", nick, now))
    add = sa.text("INSERT INTO directives VALUES (:network, '', :kind, :nick, :value)")
    for network, kind, nick, value in new:
        connection.execute(add, {"network": network, "kind": kind, "nick": nick, "value": value})


def _add_totals() -> None:
    op.create_table(
        "totals",
        sa.Column("brain", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "key")),
        sa.Column("count", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    for query in (
        "'source', CAST(source AS TEXT), count(*) FROM lines GROUP BY 1, 3",
        "'person', coalesce(nullif(account, ''), folded), count(*) FROM lines JOIN speakers ON speakers.id = speaker"
        " WHERE account > '' OR folded > '' GROUP BY 1, 3",
        "'whole', 'people', count(*) FROM totals WHERE kind = 'person' GROUP BY 1",
        "'whole', 'words', count(*) FROM words WHERE word > '' GROUP BY 1",
        "'whole', 'once', count(*) FROM words WHERE word > '' AND count = 1 GROUP BY 1",
        "'whole', 'uses', sum(count) FROM words WHERE word > '' GROUP BY 1",
    ):
        op.execute(f"INSERT INTO totals SELECT brain, {query}")

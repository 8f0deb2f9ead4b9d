"""The second format. It has its own copy of the rules that it applies, so that they never change."""

from collections import deque
from datetime import datetime
from zlib import crc32

import sqlalchemy as sa
from alembic import op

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
    connection, linker, last, current = op.get_bind(), _Linker(), (0, 0), 0
    connection.execute(sa.text("CREATE INDEX lines_by_source ON lines (source, id)"))
    page = sa.text(
        "SELECT source, lines.id, nick, text, time FROM lines JOIN speakers ON speakers.id = speaker"
        " WHERE (source, lines.id) > (:source, :id) ORDER BY source, lines.id LIMIT 20000"
    )
    while rows := connection.execute(page, {"source": last[0], "id": last[1]}).all():
        links, last = [], rows[-1][:2]
        for source, number, nick, text, time in rows:
            if source != current:
                linker, current = _Linker(), source
            if answered := linker.link(number, nick, text, time):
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
    with_lines = {(network, _stem(nick)) for network, nick in speakers}
    opt_outs = connection.execute(sa.text("SELECT network, subject, value FROM directives WHERE kind = 'opt-out'"))
    new = set()
    for network, nick, account in opt_outs.all():
        # Who set it was not stored. Checksums of the nick show that an operator may have: then both must lift it.
        if not account and crc32(nick.encode()) % 2**23 in erased:
            new.add((network, "opt-out-by-operator", nick, ""))
        # `!forgetme` left no checksums, only an opt-out with no lines.
        if (network, _stem(nick)) not in with_lines:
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


def _fold(name: str) -> str:
    return name.lower().translate(str.maketrans("[]\\~", "{}|^"))


def _stem(nick: str) -> str:
    return _fold(nick).rstrip("_`^") or _fold(nick)


class _Linker:
    """Works out which line each line of one source answers, from who is named in it and whose turn it is."""

    _NEVER = (-40, 0)

    def __init__(self) -> None:
        self._count, self._last_naming = 0, -8
        # Each line is noted as its number within the source, and its id.
        self._last: dict[tuple[str, str], tuple[int, int]] = {}  # by speaker and addressee
        self._called: dict[str, tuple[int, int]] = {}  # by addressee
        self._spoke: dict[str, int] = {}
        self._answered: dict[str, int] = {}
        self._speakers: deque[str] = deque(maxlen=8)
        self._previous: tuple[tuple[int, int], str, int | None] = (self._NEVER, "", None)

    def link(self, line: int, nick: str, text: str, time: int | None) -> int | None:
        self._count += 1
        if not (speaker := _fold(nick)):
            return None
        if not self._count % 1000:
            self._prune()
        named = self._named_in(text, speaker)
        answered = self._last_to(speaker, named) if named else self._whose_turn(speaker, time)
        if answered is not None:
            is_first = self._answered.get(speaker) != answered
            self._answered[speaker], answered = answered, answered if is_first else None
        turn = self._last[speaker, named] = self._count, line
        self._spoke[speaker] = self._count
        if named:
            self._called[named], self._last_naming = turn, self._count
        self._speakers.append(speaker)
        self._previous = turn, named, time
        return answered

    def _named_in(self, text: str, speaker: str) -> str:
        for word in (text.partition(" ")[0], text.rpartition(" ")[2]):
            name = _fold(word.strip("@,.:;!?()，：！？"))
            if name in self._spoke and name != speaker and self._count - self._spoke[name] <= 40:
                return name
        return ""

    def _last_to(self, speaker: str, named: str) -> int | None:
        number, line = max(self._last.get((named, to), self._NEVER) for to in (speaker, ""))
        return line if self._count - number <= 40 else None

    def _whose_turn(self, speaker: str, time: int | None) -> int | None:
        number, line = self._called.get(speaker, self._NEVER)
        if self._count - number <= 12 and number > self._spoke.get(speaker, 0):
            return line
        (number, line), to, then = self._previous
        if to or number <= 0 or self._speakers[-1] == speaker:
            return None
        in_time = time is None or then is None or 0 <= time - then <= 600
        most_speakers = 3 if self._count - self._last_naming > 8 else 2
        return line if in_time and len({*self._speakers, speaker}) <= most_speakers else None

    def _prune(self) -> None:
        since = self._count - 40
        self._spoke = {nick: number for nick, number in self._spoke.items() if number >= since}
        self._last = {pair: turn for pair, turn in self._last.items() if turn[0] >= since}
        self._called = {nick: call for nick, call in self._called.items() if call[0] >= since}
        self._answered = {nick: line for nick, line in self._answered.items() if nick in self._spoke}

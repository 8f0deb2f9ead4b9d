"""The third format: directives have named fields, and nothing is left that only an older release wrote."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Row = sa.Row[str, str, str, str, str]  # network, channel, kind, subject and value


def upgrade() -> None:
    _name_directive_fields()
    op.add_column("speakers", sa.Column("first_nick", sa.Text, nullable=False, server_default=""))
    keys = (sa.Column(name, sa.Integer, primary_key=True) for name in ("line", "source"))
    op.create_table("other_sources", *keys, sqlite_with_rowid=False)
    # The first format did not record which of an operator's commands erased a line. All are restored in the same way.
    op.execute("UPDATE erasures SET kind = 'forget nick' WHERE kind = 'forget'")
    # A restore used to record the final erasures that it repeated.
    op.execute("UPDATE erasures SET kind = 'forgetme' WHERE kind = 'erased again'")


def _name_directive_fields() -> None:
    old: list[Row] = list(
        op.get_bind().execute(sa.text("SELECT network, channel, kind, subject, value FROM directives"))
    )
    # A network was held while it might be the network in `subject` under a new name. Opt-outs from then apply to both.
    earlier_name = {row.network: row.subject for row in old if row.kind == "held" and not row.channel}
    rows = {
        (network, row.channel, kind, json.dumps(fields, sort_keys=True, ensure_ascii=False))
        for row in old
        for kind, fields in _convert(row)
        for network in (row.network, earlier_name.get(row.network) if kind in ("opt-out", "alias", "hidden") else None)
        if network is not None
    }
    op.drop_table("directives")
    names = ("network", "channel", "kind", "fields")
    table = op.create_table("directives", *(sa.Column(name, sa.Text, primary_key=True) for name in names))
    op.bulk_insert(table, [dict(zip(names, row, strict=True)) for row in sorted(rows)])


def _convert(row: Row) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the kind and the fields of each directive that an old row becomes. A `held` row becomes none."""
    network, _, kind, subject, value = row
    match kind:
        case "opt-out" | "opt-out-by-operator":
            yield "opt-out", {"nick": subject, "account": value, "by_operator": kind != "opt-out"}
        case "alias":
            yield kind, {"nick": subject, "original": value}
        case "spoke":
            yield "line-count", {"nick": subject, "lines": int(value)}
        case "hidden" | "forgotten":
            yield "hidden", {"nick": subject, "before": int(value), "permanent": kind == "forgotten"}
        case "erasure":
            yield kind, {"nick": subject, "before": int(value)}
        case "imitable" if value.startswith("stay "):
            yield kind, {"nick": subject, "account": "", "stay": int(value.removeprefix("stay "))}
        case "imitable" if value:
            yield kind, {"nick": subject, "account": value, "stay": 0}
        case "imitable":
            yield from ((kind, {"nick": subject, "account": "", "stay": stay}) for stay in _stays(network, subject))
        case "ignore":
            yield kind, {"pattern": subject, "name": value}
        case "block":
            yield kind, {"phrase": subject}
        case "quiet":
            yield kind, {"since": float(subject or 0), "until": float(value)}
        case "setting":
            yield kind, {"name": subject, "value": float(value)}
        case "joined":
            yield kind, {"name": subject, "key": value}
        case "kicked":
            yield kind, {"nick": subject}
        case "renamed":
            yield kind, {"new_name": value}
        case "config":
            *values, brains = json.loads(value)
            fields = dict(zip(("name", "host", "port", "bouncer_user", "nick"), values, strict=True))
            yield kind, {**fields, "file": subject, "brains": sorted(brains.items())}
        case "not-learning" | "parted" | "left":
            yield kind, {}


def _stays(network: str, nick: str) -> list[int]:
    """Put all of a nick's stored lines into stays, and return the stays.

    In the first format, a bare nick could consent to imitation. That counted only on a network with no accounts.
    """
    connection, values = op.get_bind(), {"network": network, "nick": nick}
    if connection.scalar(sa.text("SELECT count(*) FROM speakers WHERE network = :network AND account > ''"), values):
        return []
    theirs = "network = :network AND folded = :nick"
    connection.execute(sa.text(f"UPDATE speakers SET stay = -id WHERE {theirs} AND stay = 0"), values)
    return list(connection.scalars(sa.text(f"SELECT stay FROM speakers WHERE {theirs}"), values))

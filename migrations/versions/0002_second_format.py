"""The second format."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.rename_table("marks", "directives")
    op.rename_table("said", "reply_checksums")
    op.add_column("brains", sa.Column("last_erasure", sa.Integer))

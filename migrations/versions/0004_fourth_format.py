"""The fourth format: a brain's lines can be read by time, whatever order they were imported in."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("lines_by_time", "lines", ["brain", "time"])

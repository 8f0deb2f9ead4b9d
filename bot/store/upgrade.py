"""Reading a database's format (its schema version), and upgrading it."""

from importlib.resources import files

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select

from ..errors import StoreError
from .tables import metadata, state

_MIGRATIONS = files("blether.migrations")

# Alembic's version table gets its own name, so that another program's Alembic database is not mistaken for ours.
VERSION_TABLE = "blether_version"

# The schema versions are read from the migrations' file names, because importing Alembic adds 0.2 s to every start.
FORMATS = sorted(file.name[:4] for file in (_MIGRATIONS / "versions").iterdir() if file.name[:4].isdigit())

_version = Table(VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True))  # as Alembic has it
_FORMAT = select(_version)


def format_of(connection: Connection, name: str) -> str | None:
    """Return the schema version, or None for an empty database. Raise StoreError for a foreign or newer schema."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    found: str | None = connection.scalar(_FORMAT) if VERSION_TABLE in tables else None
    if found is None:
        raise StoreError(f"{name} is not a blether database, and was left untouched; set `database` to another")
    if found not in FORMATS:
        raise StoreError(f"{name} is from a newer release (format {found}), and was left untouched; upgrade blether")
    return found


def require_current(connection: Connection, name: str) -> None:
    """Raise StoreError if a newer release has upgraded the database since this process opened it."""
    if connection.scalar(_FORMAT) != FORMATS[-1]:
        raise StoreError(f"{name} has been upgraded by a newer release; upgrade blether and start it again")


def migrate(connection: Connection) -> None:
    (run_migrations if inspect(connection).get_table_names() else _create)(connection)


def run_migrations(connection: Connection, target: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, target)


def _create(connection: Connection) -> None:
    """Create the tables directly, as the migrations would. This avoids importing Alembic, which is slow."""
    metadata.create_all(connection, checkfirst=False)
    _version.create(connection)
    connection.execute(insert(_version).values(version_num=FORMATS[-1]))
    connection.execute(insert(state).values(id=1, last_line=0, revision=0, unscrubbed=False))

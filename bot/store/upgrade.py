"""Reading a database's format (its schema version), and upgrading it.

A bot cannot write to a database of a newer format, and would lose all that it hears. Every release keeps a connection
open while it runs, so a database is upgraded only when no other program is connected.
"""

from importlib.resources import files

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select
from sqlalchemy.exc import OperationalError

from ..errors import StoreError
from .tables import metadata, state

_MIGRATIONS = files("blether.migrations")

# Alembic's version table gets its own name, so that another program's Alembic database is not mistaken for ours.
VERSION_TABLE = "blether_version"

# The schema versions are read from the migrations' file names, because importing Alembic adds 0.2 s to every start.
FORMATS = sorted(file.name[:4] for file in (_MIGRATIONS / "versions").iterdir() if file.name[:4].isdigit())

_version = Table(VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True))  # as Alembic has it
_FORMAT = select(_version)

# A role that cannot write, such as a monitor's, is not a bot's.
_OTHER_WRITERS = """
    SELECT string_agg(pid || ' of user ' || usename, ', ') FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND has_table_privilege(usesysid, 'state', 'UPDATE')
"""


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


def lock_alone(connection: Connection, take_turn: str) -> str | None:
    """Begin a write transaction, and name any other programs that are connected. Close the connection afterwards."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(take_turn)
        others = connection.exec_driver_sql(_OTHER_WRITERS).scalar()
        return others and f"server process {others}"
    try:
        # In this mode, even an idle connection to a file with a write-ahead log prevents the lock.
        for statement in ("PRAGMA busy_timeout = 0", "PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE"):
            connection.exec_driver_sql(statement)
    except OperationalError as error:
        if "locked" not in str(error.orig):
            raise
        return "another program"
    return None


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

"""Knowing a database's format, and bringing it up to date."""

from importlib.resources import files

from sqlalchemy import Connection, Text, column, inspect, select, table

from ..errors import StoreError

_MIGRATIONS = files("blether.migrations")

# A name of our own tells our databases from those of other programs that use Alembic.
VERSION_TABLE = "blether_version"

# Read from the files' names, because importing Alembic would add 0.2 s to every start.
FORMATS = sorted(file.name[:4] for file in (_MIGRATIONS / "versions").iterdir() if file.name[:4].isdigit())

_FORMAT = select(column("version_num", Text)).select_from(table(VERSION_TABLE))


def format_of(connection: Connection, name: str) -> str | None:
    """None for an empty database; an error for one that must be left alone."""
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
    """A newer release may upgrade a shared database while this one has it open."""
    if connection.scalar(_FORMAT) != FORMATS[-1]:
        raise StoreError(f"{name} has been upgraded by a newer release; upgrade blether and start it again")


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")

"""Looking after the database as a whole."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import BletherError, DatabaseLost, StoreError
from ..wording import counted
from .options import as_setting, config_option, config_path, load_config, open_database

if TYPE_CHECKING:
    from ..store.restoring import Replaced


@click.command()
@config_option
@click.option("--rebuild", "rebuilding", is_flag=True, help="First make the words and bigrams again from the lines.")
def verify(config: str | None, rebuilding: bool) -> None:
    """Check that the words and bigrams agree with the lines.

    The exit status is 1 if they do not. The bot may be running.
    """
    from ..store import brains

    with open_database(load_config(config)) as database:
        if rebuilding:
            brains.rebuild(database)
        report = brains.verify(database)
    if report.faults:
        raise StoreError(f"{database.name}: {', and '.join(report.faults)}; run `blether verify --rebuild`")
    click.echo(f"{database.name} is sound: {report.lines:,} lines, {report.words:,} words, {report.bigrams:,} bigrams.")


@click.command()
@config_option
@click.argument("file", type=click.Path(path_type=Path))
def backup(config: str | None, file: Path) -> None:
    """Copy the database to a new SQLite file.

    The bot may be running. Only you can read FILE.
    """
    from ..store import copying

    with open_database(load_config(config)) as database:
        copying.back_up(database, file)
    click.echo(f"Backed up {database.name} to {click.format_filename(file)}.")


@click.command()
@config_option
@click.argument("file", metavar="BACKUP", type=click.Path(exists=True, dir_okay=False))
def restore(config: str | None, file: str) -> None:
    """Put a backup in the database's place.

    Stop the bot first. The lines come from BACKUP, and the directives and erasures of both databases are kept. The old
    file is kept beside the new file.
    """
    from ..admin import backups
    from ..store.copying import open_backup
    from ..store.database import sqlite_path

    if not (path := sqlite_path(load_config(config).database)):
        raise BletherError("on PostgreSQL, restore into an empty database with `blether move --from BACKUP URL`")
    with open_backup(file) as copy:
        replaced = _read_replaced(config)
        lines, kept = backups.restore(copy, path, replaced, time.time())
    click.echo(f"Restored {counted(lines, 'line')} from {copy.name} to {path}.")
    _report_kept(replaced)
    if kept:
        click.echo(f"The old database is now {kept}. Delete it when you are sure: forgetting will not reach it.")


@click.command()
@config_option
@click.option("--from", "origin", metavar="URL_OR_PATH", help="What to copy, such as a backup.  [default: `database`]")
@click.argument("destination", metavar="URL_OR_PATH")
def move(config: str | None, origin: str | None, destination: str) -> None:
    """Copy everything into an empty database.

    Stop the bot first. The old database is left as it is.
    """
    from ..store import copying, forgetting
    from ..store.database import Database

    source, target = load_config(config).database if origin is None else _location(origin), _location(destination)
    with copying.open_backup(source) as old, Database(target) as new:
        replaced = None if origin is None else _read_replaced(config, target)
        lines = copying.move(old, new, replaced)
        forgetting.scrub(new)
        click.echo(f"Copied {lines:,} lines and all else from {old.name} to {new.name}.")
    _report_kept(replaced)
    click.echo("Set `database` to the new one. Delete the old one when you are sure: forgetting will not reach it.")


def _read_replaced(config: str | None, destination: str | None = None) -> "Replaced | None":
    """Read the configured database's directives and erasures, which a restore keeps. Warn if it is lost."""
    from ..store.copying import open_backup
    from ..store.restoring import read_replaced

    try:
        if not config_path(config).exists() or (location := load_config(config).database) == destination:
            raise DatabaseLost("the database that it replaces is not at hand")
        with open_backup(location) as database:
            return read_replaced(database)
    except DatabaseLost as error:
        lost = "opt-outs, blocks, other directives and erasures"
        click.echo(f"blether: {lost} from after this copy was made are not in it: {error}", err=True)
        return None
    except StoreError as error:
        raise StoreError(f"nothing was restored, because the latest opt-outs would be lost: {error}") from None


def _report_kept(replaced: "Replaced | None") -> None:
    if replaced:
        click.echo("Kept the directives and erasures of the database that it replaces.")
        click.echo("Any that were lifted since the backup are in force again: look at `blether directives`.")


def _location(argument: str) -> str:
    from ..config import paths

    return as_setting(paths.Database, argument, "URL_OR_PATH")

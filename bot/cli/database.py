"""Looking after the database as a whole."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import BletherError, StoreError
from ..wording import counted
from .options import as_setting, config_option, load_config, open_database

if TYPE_CHECKING:
    from ..store.database import Database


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
@click.option("--from", "origin", metavar="URL_OR_PATH", help="What to copy, such as a backup.  [default: `database`]")
@click.argument("destination", metavar="URL_OR_PATH")
def move(config: str | None, origin: str | None, destination: str) -> None:
    """Copy everything into an empty database.

    Stop the bot first. The old database is left as it is.
    """
    from ..store import copying
    from ..store.database import Database

    source, target = load_config(config).database if origin is None else _location(origin), _location(destination)
    with copying.open_backup(source) as old, Database(target) as new:
        lines = copying.move(old, new)
        click.echo(f"Copied {lines:,} lines and all else from {old.name} to {new.name}.")
        if origin is not None:
            _keep_consent(config, new, (source, target))
    click.echo("Set `database` to the new one. Delete the old one when you are sure: forgetting will not reach it.")


def _keep_consent(config: str | None, restored: "Database", copies: tuple[str, str]) -> None:
    from ..admin.backups import carry_consent
    from ..store.database import Database

    try:
        if (location := load_config(config).database) == copies[0]:
            return
        if location == copies[1]:
            raise StoreError("the database that it replaces is not at hand")
        with Database(location, create=False) as current:
            opt_outs, withdrawals, lines = carry_consent(current, restored)
    except BletherError as error:
        lost = "opt-outs, withdrawals of consent and forgets"
        click.echo(f"blether: {lost} from after this copy was made are not in it: {error}", err=True)
        return
    kept = f"{counted(opt_outs, 'later opt-out')} and {counted(withdrawals, 'withdrawal')} of consent to imitation"
    click.echo(f"Kept {kept}, and erased {counted(lines, 'line')} again.")


def _location(argument: str) -> str:
    from ..config import paths

    return as_setting(paths.Database, argument, "URL_OR_PATH")

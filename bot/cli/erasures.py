"""The record of erasures, and what commands that erase have in common."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from ..errors import BletherError
from ..wording import timestamp
from .display import print_records
from .options import config_option, json_option, load_config, open_database

if TYPE_CHECKING:
    from ..brain.erasures import Cause, ErasureKind

yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.command()
@json_option
@config_option
def erasures(as_json: bool, config: str | None) -> None:
    """List who erased how many lines, and when.

    To mend a wrong `forget`, give its number to `import --restore`.
    """
    from ..brain.erasures import history

    with open_database(load_config(config)) as database:
        found = history(database)
    rows = [
        (e.number, timestamp(e.time), e.kind, e.who or None, e.via or None, e.brains.splitlines(), e.lines)
        for e in found
    ]
    print_records(("number", "time", "kind", "who", "via", "brains", "lines"), rows, as_json)
    if not rows and not as_json:
        click.echo("Nothing has been erased.")


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise BletherError(f"{question} Nothing was changed; give --yes to go ahead")
    click.confirm(question, abort=True, err=True)


def by_this_user(kind: ErasureKind) -> Cause:
    import getpass

    from ..brain.erasures import Cause

    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = f"uid {os.getuid()}"
    return Cause(kind, user, "command line")

"""The commands `import`, `imports` and `export`."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import BletherError
from ..logs.options import DATE_ORDERS, FORMATS, NOT_UNDERSTOOD, UNDECODABLE, Options
from ..wording import counted, timestamp
from .forget import by_this_user, confirm, yes_option
from .options import (
    channel_option,
    config_option,
    follow_renames,
    json_option,
    load_config,
    network_option,
    open_brain,
    open_database,
    pick,
)
from .terminal import print_records, print_table

if TYPE_CHECKING:
    from ..importer import Summary
    from ..logs.source import LogFile

_NUMBER = click.IntRange(1, 2**31 - 1)
_TALKERS = 5
_REFUSALS = 10
_NAMED = 3


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--preview", is_flag=True, help="Store nothing; print each line as JSON, with why it would be skipped.")
@click.option("--format", type=click.Choice(FORMATS), metavar="NAME", help=f"Do not guess: {', '.join(FORMATS)}.")
@click.option("--pattern", metavar="REGEX", help="A line's shape, with groups named nick, text, time and action.")
@click.option("--encoding", default="utf-8", show_default=True, metavar="NAME", help="The files' text encoding.")
@click.option("--date-order", type=click.Choice(DATE_ORDERS), help="How to read a date such as 03/04/21.")
@click.option("--from", "from_channel", metavar="[NETWORK/]#NAME", help="The channel to take, if a file has several.")
@click.option("--restore", type=_NUMBER, metavar="NUMBER", help="Take only the lines that this erasure took.")
@channel_option
@config_option
def import_(
    files: tuple[str, ...], preview: bool, restore: int | None, channel: str | None, config: str | None, **options: Any
) -> None:
    """Learn from logs, exports, other bots' brains or text: files, folders, or - for standard input.

    A line's date comes from its timestamp, else from a header such as `--- Day changed`, else from the path. Unless
    other dates show otherwise, 01.02.03 has the day first and 01/02/03 has the year last. Month names may be English,
    German, French, Spanish, Italian, Dutch or Portuguese.

    --preview prints `nick`, `text`, `action` and `skipped` for each message, and leaves out events and notices.
    A line of over 1,000,000 characters or a damaged archive ends its file, and the lines before it are kept.
    """
    gc.set_threshold(100_000)  # An import makes many objects and no cycles, so frequent collections waste time.
    from tempfile import TemporaryDirectory

    from ..brain import Brain
    from ..importer import Importer
    from ..logs.files import find_logs
    from ..logs.reader import check
    from ..store.database import Database

    settings = load_config(config)
    reading = Options(**options)
    check(reading)
    with ExitStack() as stack:
        location = settings.database
        if preview and "://" not in location and not Path(location).exists():
            location = f"{stack.enter_context(TemporaryDirectory())}/empty.db"
        database = stack.enter_context(Database(location))
        if not preview:
            follow_renames(database, settings, config)
        brain = Brain(database, pick(database, settings, channel, one_network=True))
        passed_over: list[str] = []
        logs = find_logs(files, brain.policy.settings.name, passed_over)
        if passed_over:
            click.echo(f"Not logs, so left out: {_some(passed_over)}", err=preview)
        importer = Importer(brain, logs, reading, restore)
        if preview:
            for message, skipped in importer.preview():
                line = {"nick": message.speaker.nick, "text": message.text, "action": message.action}
                print(json.dumps({**line, "skipped": skipped}, ensure_ascii=False))
            _note_unread(importer.summary)
        else:
            stack.callback(_summarise, importer.summary, brain.name)
            importer.learn(_progress(logs))
    if refusals := importer.summary.refusals:
        more = [f"and {len(refusals) - _REFUSALS} more files"] if refusals[_REFUSALS:] else []
        raise BletherError("\n".join(refusals[:_REFUSALS] + more))


@contextmanager
def _progress(logs: Sequence[LogFile]) -> Iterator[Callable[[LogFile], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    read: dict[int, int] = {}
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Importing", total=sum(log.size or 0 for log in logs) or None)

        def advance(log: LogFile) -> None:
            bar.advance(task, log.position - read.get(id(log), 0))
            read[id(log)] = log.position

        yield advance


def _summarise(summary: Summary, brain: str) -> None:
    if not summary.formats:
        return
    formats = [name if summary.formats.total() == 1 else f"{name} ({n:,})" for name, n in summary.formats.most_common()]
    click.echo(f"Format: {', '.join(formats)}")
    click.echo(f"Learned {counted(summary.learned, 'line')} into {brain}, and skipped {summary.skipped.total():,}.")
    if summary.opt_outs:
        click.echo(f"Took over {counted(summary.opt_outs, 'opt-out')} from the export.")
    if skipped := (+summary.skipped).most_common():
        click.echo()
        print_table(["skipped", "lines"], skipped)
    if talkers := [entry for entry in summary.talkers.most_common(_TALKERS + 1) if entry[0]][:_TALKERS]:
        click.echo()
        print_table(["most talkative", "lines"], talkers)
    for note in _notes(summary):
        click.echo(f"\n{note}")


def _note_unread(summary: Summary) -> None:
    if count := summary.skipped[NOT_UNDERSTOOD]:
        click.echo(f"Not shown: {counted(count, 'line')} whose shape is not understood.", err=True)
    for note in _notes(summary):
        click.echo(note, err=True)


def _notes(summary: Summary) -> Iterator[str]:
    from ..store.learning import ERASED

    if count := summary.skipped[ERASED]:
        yield (
            f"Left out, because of an erasure: {counted(count, 'line')}. "
            "If an operator erased them by mistake, give --restore the erasure's number from `blether erasures`."
        )
    if summary.bridges:
        yield (
            f"Taken for a bridge: {_some([nick for nick, _ in summary.bridges.most_common()])}. "
            f"{counted(summary.bridges.total(), 'relayed line')} went under the names of those who wrote them. "
            "List a bridge under `bridges` for live chat too, or under `ignore` to leave its lines out."
        )
    if count := summary.skipped[UNDECODABLE]:
        yield (
            f"{counted(count, 'line')} did not decode. If the whole file is in another encoding, such as cp1252 or "
            "iso2022_jp, import it again with --encoding. If it mixes two encodings, that would garble the other lines."
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")


@click.command()
@click.option("--undo", type=_NUMBER, metavar="NUMBER", help="Erase the lines of one import, whichever brain holds it.")
@yes_option
@json_option
@channel_option
@config_option
def imports(undo: int | None, yes: bool, as_json: bool, channel: str | None, config: str | None) -> None:
    """List the imports that a brain holds, or undo one."""
    if undo:
        _undo(undo, yes, channel, config)
        return
    with open_brain(config, channel) as brain:
        found = brain.imports()
    headers = ("number", "time", "channel", "lines", "files")
    rows = [(i.number, timestamp(i.started), i.channel, i.lines, i.name) for i in found]
    print_records(headers, rows, as_json)
    if not rows and not as_json:
        click.echo(f"{brain.name} holds no imports.")


def _undo(number: int, yes: bool, channel: str | None, config: str | None) -> None:
    """Imports are numbered across all brains, so `channel` is needed only to restrict the search to one brain."""
    from ..admin.brains import lines_of_import, undo_import
    from ..store.forgetting import ErasureKind

    settings = load_config(config)
    with open_database(settings) as database:
        follow_renames(database, settings, config)
        brain = pick(database, settings, channel).place.brain if channel else None
        lines = lines_of_import(database, number, brain)
        confirm(f"Erase the {counted(len(lines), 'line')} of import {number}?", yes)
        erased = undo_import(database, number, lines, by_this_user(ErasureKind.UNDO))
    click.echo(f"Erased the {counted(erased, 'line')} of import {number}.")


@click.command()
@click.option("--nick", help="Only this person's lines: that nick's, and those of the account of that name.")
@network_option
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="A new file that only you can read."
)
@click.option("--from", "backup", type=click.Path(exists=True, dir_okay=False), help="Read a backup instead.")
@channel_option
@config_option
def export(
    nick: str | None,
    network: str | None,
    output: Path | None,
    backup: str | None,
    channel: str | None,
    config: str | None,
) -> None:
    """Print a brain's lines as JSON Lines, which `import` reads back."""
    from ..admin import brains
    from ..admin.exporting import ExportedOptOuts
    from ..consent.people import locate
    from ..logs.export import dump

    with open_brain(config, channel, location=backup) as brain:
        if backup:
            brains.size(brain.database, brain.name)  # If the backup lacks this brain, the error lists its brains.
        _, only = locate(brain.database, nick, brain.name, network)
        opt_outs = ExportedOptOuts(brain, network, whole=nick is None)
        if only == []:
            click.echo("No such line is stored.", err=True)
        with _private_output(output) as write:
            for message, origin in brain.messages(only):
                write(dump(message, {**origin, **opt_outs.take(origin["network"])}) + "\n")
        if left := opt_outs.left_out():
            click.echo(
                f"blether: too few lines to carry {counted(left, 'opt-out')}; `blether move` copies all", err=True
            )


@contextmanager
def _private_output(path: Path | None) -> Iterator[Callable[[str], object]]:
    import os
    import stat

    from ..store.database import create_private

    if path is None or path == Path("-"):
        if sys.stdout is None:
            raise BletherError("standard output is closed; name a file with --output")
        # If the shell has redirected the output to a file, make that file private too.
        with suppress(OSError):
            if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
                os.fchmod(sys.stdout.fileno(), 0o600)
        yield sys.stdout.write
        return
    create_private(path)
    try:
        with path.open("w", encoding="utf-8") as file:
            yield file.write
    except BaseException:
        path.unlink()  # A partial export could be mistaken for a complete one.
        raise

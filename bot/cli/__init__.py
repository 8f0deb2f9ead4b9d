"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import gc
import io
import os
import sys

import click

from ..errors import BletherError
from . import brains, database, forget, inspect, logs, serve, talk
from .options import config_option
from .terminal import ClosedInput


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@config_option
@click.version_option(package_name="blether")
def blether(config: str | None) -> None:
    """An IRC chatbot that learns a Markov chain from willing people, and can forget."""


for module in (serve, logs, talk, brains, forget, inspect, database):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            blether.add_command(command)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # blether's matrices are too small to gain from threads
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BufferedReader(ClosedInput()))
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        blether(prog_name="blether")
    except (BletherError, OSError) as error:
        click.echo(f"blether: {error}", err=True)
        sys.exit(1)
    except UnicodeEncodeError:
        sys.exit("blether: an argument is not valid UTF-8; check the terminal's encoding")
    finally:
        gc.freeze()  # This skips the final garbage collection, which takes a tenth of a second.

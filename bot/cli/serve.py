"""Setting the bot up, and running it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import BletherError, StoreError
from .options import config_option, config_path, load_config, seed_option

if TYPE_CHECKING:
    from ..config.settings import Config

_HEALTH_SECONDS = 8


@click.command()
@click.option("--server", metavar="HOST[:PORT]", help="Run with no config file, and keep the brain in ./brain.db.")
@click.option("--channel", "channels", multiple=True, metavar="'#NAME'", help="With --server; may be repeated.")
@click.option("--nick", help="With --server.  [default: blether]")
@click.option("--owner", metavar="NICK", help="With --server: who answers for the bot.")
@click.option("--port", type=int, help="With --server.  [default: 6697, or 6667 without TLS]")
@click.option(
    "--tls/--no-tls", default=None, help="With --server.  [default: TLS, except for port 6667 on this machine]"
)
@config_option
def run(
    server: str | None,
    channels: tuple[str, ...],
    nick: str | None,
    owner: str | None,
    port: int | None,
    tls: bool | None,
    config: str | None,
) -> None:
    """Connect, and stay until stopped. SIGHUP reloads the config."""
    import signal

    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # SIGHUP would kill the bot until its reload handler is set

    import asyncio
    import logging
    from functools import partial
    from random import Random

    from ..app import App
    from ..config import loader

    if server and (config or not channels):
        raise click.UsageError("--server needs --channel '#name', with the quotes, and takes no config file")
    if not server and (channels or (nick, owner, port, tls) != (None,) * 4):
        raise click.UsageError("these options go with --server; without it, all is set in the config file")
    if server:
        load = partial(loader.from_options, server, channels, nick, port, tls, owner)
    else:
        load = partial(loader.load, config_path(config))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    app = App(_with_models(load()), lambda: _with_models(load()), Random(), config_path(config))
    asyncio.run(app.serve())


def _with_models(settings: "Config") -> "Config":
    """Load the config's language models now, so that a missing model is reported at once and not at the first reply."""
    from ..markov.guides import pretrained

    for name in settings.models():
        pretrained.load(name)
    return settings


@click.command()
@click.option(
    "--model", metavar="NAME", help="A language model to steer the replies: its name on the hub, or a folder."
)
@seed_option
def demo(model: str | None, seed: int | None) -> None:
    """Try the bot in a channel on this machine. It needs no config and leaves nothing behind."""
    import signal
    import sys
    from random import Random

    from ..demo import BOT, CHANNEL, YOU, demo_channel
    from ..message import Message, strip_formatting
    from .terminal import typed_lines

    def show(message: Message) -> None:
        click.echo(
            f"* {message.speaker.nick} {message.text}" if message.action else f"<{message.speaker.nick}> {message.text}"
        )

    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)  # end as on Ctrl-C, which tidies up
    with demo_channel(Random(seed), show, model) as guest:
        click.echo(
            f"You are in {CHANNEL} with {BOT}. Your own client can join too: 127.0.0.1 port {guest.port}, no TLS.\n"
            f"Try `{BOT}: who ate my lunch?`, `!say chutney` or `!help`. It learns what you type. Ctrl-D ends.",
            err=True,
        )
        for line in typed_lines(f"<{YOU}> "):
            if line == "/quit":
                break
            if not sys.stdin.isatty():
                click.echo(f"<{YOU}> {strip_formatting(line)}")
            guest.say(line)


@click.command()
@config_option
def init(config: str | None) -> None:
    """Write a starter config."""
    from ..config.loader import write_starter

    path = config_path(config)
    write_starter(path)
    click.echo(f"Wrote {path}. Set its host, owner and channels, then run `blether check` and `blether run`.")


@click.command()
@config_option
def check(config: str | None) -> None:
    """Check the config, and list all its faults.

    It changes nothing in the database and connects to no IRC server, but downloads a `model` that is new.
    """
    from ..config.loader import load, refuse_placeholder
    from ..store.database import require_sqlite

    path = config_path(config)
    settings = _with_models(load(path))
    refuse_placeholder(path)
    if "://" not in settings.database or settings.database.startswith("sqlite"):
        require_sqlite()
    _check_names(settings, path)
    click.echo(f"{path} is valid.")
    for network in settings.networks:
        channels = ", ".join(channel.name for channel in network.channels) or "no channels"
        security = "with TLS" if network.tls else "without TLS"
        click.echo(f"{network.name}: {network.nick} on {network.host} port {network.port} {security}, in {channels}")
        if network.twitch and not network.twitch.token and not network.twitch.token_file.exists():
            click.echo(f"{network.name}: not logged in to Twitch yet; run `blether login`")


def _check_names(settings: "Config", path: Path) -> None:
    """Refuse a config that may have renamed a network or a channel, or that still has a name from before a rename."""
    from ..admin.renaming import reconcile
    from ..policy import Policy
    from ..store.copying import open_backup
    from ..store.database import Database

    if "://" not in settings.database and not Path(settings.database).exists():
        return
    try:
        with Database(settings.database, as_is=True) as stored:
            if stored.is_older and not stored.path:  # Of an older SQLite file, `open_backup` reads a copy.
                raise StoreError(f"{stored.name} is from an older release; `blether run` will upgrade it, and compare")
        with open_backup(settings.database) as database:
            reconcile(database, settings, path, dry_run=True)
            for network in settings.networks:
                for channel in network.channels or [network.channel("")]:
                    Policy.load(database, network, channel)
    except StoreError as error:
        click.echo(f"blether: the config's names were not compared with the database: {error}", err=True)


@click.command()
@click.option("--network", "name", metavar="NAME", help="Which one, if several are on Twitch.")
@config_option
def login(name: str | None, config: str | None) -> None:
    """Log the bot in to Twitch, by a link and a code."""
    from ..network.twitch.auth import Auth

    networks = {each.name: each for each in load_config(config).networks if each.twitch and not each.twitch.token}
    if not networks:
        raise BletherError("this is for a network whose `twitch` section has a `client_id` and no `token`")
    if name not in networks and (name or len(networks) > 1):
        raise BletherError(f"give --network as one of: {', '.join(networks)}")
    network = networks[name or next(iter(networks))]
    auth = Auth(network)
    auth.log_in(lambda link, code: click.echo(f"Signed in to Twitch as {network.nick}, open {link} and enter {code}"))
    click.echo(f"Logged in. The tokens are in {auth.file.path}; start the bot with `blether run`.")


@click.command()
@config_option
def health(config: str | None) -> None:
    """Ask the running bot whether it is well, and exit with 1 if not. With no `metrics`, try just the database."""
    from http.client import HTTPConnection, HTTPException

    settings = load_config(config)
    if not settings.metrics:
        from ..store.database import Database

        Database(settings.database, as_is=True).close()
        click.echo("The database opens. Turn `metrics` on to have the running bot checked too.")
        return
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.metrics.host, settings.metrics.host)
    connection = HTTPConnection(host, settings.metrics.port, _HEALTH_SECONDS)
    try:
        connection.request("GET", "/health")
        response = connection.getresponse()
        verdict = response.read(200).decode(errors="replace").strip()
    except (OSError, HTTPException) as error:
        raise BletherError(f"no bot answers on {host} port {settings.metrics.port}: {error}") from None
    if response.status != 200:
        raise BletherError(verdict)
    click.echo(verdict)

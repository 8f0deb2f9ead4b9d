"""Commands for those who run the bot."""

import re
from functools import partial

from ...brain.directives import Directive, Kind
from ...config.values import CHANNEL_KEY, CHANNEL_NAME
from ...message import fold_name
from ..responder import Refusal
from .context import Command, CommandContext, Rank, Scope

_JOIN = re.compile(rf"({CHANNEL_NAME})(?:\s+({CHANNEL_KEY}))?")


def _join(context: CommandContext) -> str:
    if not (match := _JOIN.fullmatch(context.words)):
        raise context.misuse()
    name, key = match.groups("")
    directives = context.policy.directives
    before = directives.of(Kind.JOINED, name)
    joined = [Directive(context.policy.place.network, fold_name(name), Kind.JOINED, name, key)]
    if not key and (before or context.policy.network.listed(name)):
        joined = list(before)  # with the key that it has
    away = [each for kind in (Kind.PARTED, Kind.KICKED, Kind.RENAMED) for each in directives.of(kind, name)]
    context.change(add=joined, remove=[*before, *away])
    context.link.rejoin(name)
    return f"Joining {name}."


def _part(context: CommandContext) -> str:
    name = context.words or context.policy.settings.name
    if not name:
        raise context.misuse()
    joined = context.policy.directives.of(Kind.JOINED, name)
    configured = context.policy.network.listed(name)
    if not joined and not configured:
        raise Refusal("That is not one of my channels.")
    parted = [Directive(context.policy.place.network, fold_name(name), Kind.PARTED if configured else Kind.LEFT)]
    context.change(add=parted, remove=joined)
    return f"I have left {name}, and will stay out until I am told to join."


async def _reload(context: CommandContext) -> str:
    # The faults go to the log only: they name files and settings.
    return (
        "The config is reloaded."
        if await context.reload()
        else "The config was refused, and the old one stays. See my log."
    )


_command = partial(Command, scope=Scope.NETWORK, rank=Rank.ADMIN, urgent=True)
COMMANDS = (
    _command("join", "#CHANNEL [KEY]", "join a channel, and come back to it after a restart", at_once=_join),
    _command("part", "[#CHANNEL]", "leave a channel, and stay out of it", at_once=_part),
    _command("reload", "", "read the config again", later=_reload),
)

"""Commands for those who run the bot."""

import re
from functools import partial

from ...config.values import CHANNEL_KEY, CHANNEL_NAME
from ...consent.people import plain_name
from ...directives import Joined, Kicked, Left, Parted, PendingErasure, Redirect
from ...message import fold_name
from ...wording import timestamp
from ..responder import Refusal
from .context import Command, CommandContext, Rank, Scope

_LISTED = 10
_JOIN = re.compile(rf"({CHANNEL_NAME})(?:\s+({CHANNEL_KEY}))?")


def _join(context: CommandContext) -> str:
    if not (match := _JOIN.fullmatch(context.words)):
        raise context.misuse()
    name, key = match.groups("")
    directives = context.policy.directives
    before = directives.of(Joined, name)
    joined = [Joined(context.network, name, key, channel=fold_name(name))]
    if not key and (before or context.policy.network.listed(name)):
        joined = list(before)  # Keep the key that is stored.
    away = [each for kind in (Parted, Kicked, Redirect) for each in directives.of(kind, name)]
    context.change(add=joined, remove=[*before, *away])
    context.link.rejoin(name)
    return f"Joining {name}."


def _part(context: CommandContext) -> str:
    name = context.words or context.policy.settings.name
    if not name:
        raise context.misuse()
    joined = context.policy.directives.of(Joined, name)
    configured = context.policy.network.listed(name)
    if not joined and not configured:
        raise Refusal("That is not one of my channels.")
    parted = [(Parted if configured else Left)(context.network, channel=fold_name(name))]
    context.change(add=parted, remove=joined)
    return f"I have left {name}, and will stay out until I am told to join."


def _erasures(context: CommandContext) -> str:
    waiting = sorted(context.policy.directives.of(PendingErasure), key=lambda each: each.due)
    match context.words.split():
        case []:
            listed = ", ".join(f"{each.nick} ({timestamp(each.due)[:10]})" for each in waiting[:_LISTED])
            more = f", and {len(waiting) - _LISTED} more" if waiting[_LISTED:] else ""
            return f"Waiting to be erased: {listed}{more}" if waiting else "No erasure is waiting."
        case ["cancel", nick]:
            nick = fold_name(plain_name(nick))
            if not (cancelled := [each for each in waiting if fold_name(each.nick) == nick]):
                raise Refusal("No erasure is waiting under that nick.")
            context.change(remove=cancelled)
            return "Cancelled. The nick is still opted out, which keeps those lines hidden."
    raise context.misuse()


async def _reload(context: CommandContext) -> str:
    # The config's errors go only to the log, because they name files and settings.
    return (
        "The config is reloaded."
        if await context.reload()
        else "The config was refused, and the old one stays. See my log."
    )


_command = partial(Command, scope=Scope.NETWORK, rank=Rank.ADMIN, urgent=True)
COMMANDS = (
    _command("join", "#CHANNEL [KEY]", "join a channel, and come back to it after a restart", at_once=_join),
    _command("part", "[#CHANNEL]", "leave a channel, and stay out of it", at_once=_part),
    _command("erasures", "[cancel NICK]", "list the erasures that wait, or cancel one", at_once=_erasures),
    _command("reload", "", "read the config again", later=_reload),
)

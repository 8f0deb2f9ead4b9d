"""Commands for those who run the bot."""

import re

from ...config.values import CHANNEL_KEY, CHANNEL_NAME
from ...message import fold_name
from ...store.marks import Kind, Mark
from .call import Answer, Call, Command, Rank, Refusal, Scope

_JOIN = re.compile(rf"({CHANNEL_NAME})(?:\s+({CHANNEL_KEY}))?")


def _join(call: Call) -> Answer:
    if not (match := _JOIN.fullmatch(call.words)):
        raise call.misuse()
    name, key = match.groups("")
    register = call.policy.register
    before = register.of(Kind.JOINED, name)
    joined = [Mark(call.policy.place.network, fold_name(name), Kind.JOINED, name, key)]
    if not key and (before or call.policy.network.listed(name)):
        joined = list(before)  # with the key that it has
    answer = call.change(f"Joining {name}.", add=joined, remove=[*before, *register.of(Kind.PARTED, name)])
    call.link.rejoin(name)
    return answer


def _part(call: Call) -> Answer:
    name = call.words or call.policy.settings.name
    if not name:
        raise call.misuse()
    joined = call.policy.register.of(Kind.JOINED, name)
    configured = call.policy.network.listed(name)
    if not joined and not configured:
        raise Refusal("That is not one of my channels.")
    parted = [Mark(call.policy.place.network, fold_name(name), Kind.PARTED if configured else Kind.LEFT)]
    return call.change(f"I have left {name}, and will stay out until I am told to join.", add=parted, remove=joined)


async def _reload(call: Call) -> str:
    # The faults go to the log only: they name files and settings.
    return (
        "The config is reloaded."
        if await call.reload()
        else "The config was refused, and the old one stays. See my log."
    )


COMMANDS = tuple(
    Command(name, arguments, purpose, handler, Scope.NETWORK, Rank.ADMIN, urgent=True)
    for name, arguments, purpose, handler in (
        ("join", "#CHANNEL [KEY]", "join a channel, and come back to it after a restart", _join),
        ("part", "[#CHANNEL]", "leave a channel, and stay out of it", _part),
        ("reload", "", "read the config again", _reload),
    )
)

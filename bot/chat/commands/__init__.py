"""The chat commands, and finding a command in a line: after the prefix, or said to the bot in plain words."""

import re

from ...filters.grave import fixed_reply
from . import admin, erasing, moderation, privacy, status, talk
from .context import Command, CommandContext, Rank, Scope

Request = tuple[Command, str]  # a command, and the words that follow its name


async def _help(context: CommandContext) -> str:
    if command := find_command(context.words.removeprefix(context.prefix)):
        return f"Usage: {command.usage(context.prefix)} - {command.purpose}"
    if context.words:  # "help me, ..." may be a plea, and not a request for a command.
        unknown = f"I have no such command; {context.prefix}help lists them."
        return fixed_reply(context.words, context.policy.settings) or unknown
    names = {rank: " ".join(context.prefix + c.name for c in COMMANDS if c.rank is rank) for rank in Rank}
    return (
        f"I'm a Markov chain bot: say my name and I answer. Commands: {names[Rank.ANYONE]} | "
        f"Operators: {names[Rank.OPERATOR]} | Admins: {names[Rank.ADMIN]} | More: {context.prefix}help COMMAND"
    )


COMMANDS = (
    *talk.COMMANDS,
    *privacy.COMMANDS,
    Command("help", "[COMMAND]", "list the commands, or explain one", _help, scope=Scope.NETWORK),
    *status.COMMANDS,
    *erasing.COMMANDS,
    *moderation.COMMANDS,
    *admin.COMMANDS,
)
_BY_NAME = {command.name: command for command in COMMANDS}


def find_command(name: str) -> Command | None:
    return _BY_NAME.get(name.lower())


def parse(text: str, *, only_spoken: bool = False) -> Request | None:
    """Find the command in a text whose prefix is removed. `only_spoken` accepts only phrases such as "shut up"."""
    if not (spoken := as_command(text)) and only_spoken:
        return None
    name, _, words = (spoken or text).partition(" ")
    command = find_command(name)
    return (command, words.strip()) if command else None


_SHUT_UP = "(?:shut ?up|be quiet|quiet|shush|hush|stfu|stop talking)"
_SAYINGS = {
    "opt[-_ ]?(out|in)": r"opt\1",
    "forget[-_ ]?me( confirm)?": r"forgetme\1",
    "help|commands": "help",
    "(stats|status|privacy)": r"\1",
    _SHUT_UP: "quiet 30m",
    rf"{_SHUT_UP}(?: for)? (\d+ ?[a-z]+|off)": r"quiet \1",
}
_PATTERNS = {
    re.compile(f"(?:please,? )?(?:{saying})(?:,? please)?", re.IGNORECASE): command
    for saying, command in _SAYINGS.items()
}


def as_command(text: str) -> str | None:
    """Translate a phrase into a command without its prefix, such as "shut up" into "quiet 30m", or return None."""
    text = " ".join(text.split()).rstrip(".!? ")
    for pattern, command in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            return match.expand(command)
    return None

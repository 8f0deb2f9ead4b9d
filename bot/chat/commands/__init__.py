"""The chat commands, as records."""

from bot.chat.commands import admin, erasing, moderation, privacy, talk
from bot.chat.commands.call import Call, Command, Rank, Scope


async def _help(call: Call) -> str:
    if command := find_command(call.words.removeprefix(call.prefix)):
        return f"Usage: {command.usage(call.prefix)} - {command.purpose}"
    names = {rank: " ".join(call.prefix + c.name for c in COMMANDS if c.rank is rank) for rank in Rank}
    return (
        f"I'm a Markov chain bot: say my name and I answer. Commands: {names[Rank.ANYONE]} | "
        f"Operators: {names[Rank.OPERATOR]} | Admins: {names[Rank.ADMIN]} | More: {call.prefix}help COMMAND"
    )


COMMANDS = (
    *talk.COMMANDS,
    *privacy.COMMANDS,
    Command("help", "[COMMAND]", "list the commands, or explain one", _help, Scope.NETWORK),
    *erasing.COMMANDS,
    *moderation.COMMANDS,
    *admin.COMMANDS,
)
_BY_NAME = {command.name: command for command in COMMANDS}


def find_command(name: str) -> Command | None:
    return _BY_NAME.get(name.lower())

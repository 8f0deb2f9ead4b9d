"""`forget`: erasing other people's lines. A channel operator's reach ends at the lines said in that channel."""

from collections.abc import Sequence
from functools import partial

from ...store.forgetting import Selection, choose
from ...wording import counted
from ..memory import Memory
from ..people import find_person
from .call import CONFIRM_SECONDS, Call, Command, Rank, Refusal, Scope

UNASKED = 20  # lines that are erased without a confirmation


async def _forget(call: Call) -> str | None:
    if call.words.lower() == "confirm":
        if confirmed := call.confirmations.take(call):
            return await confirmed()
        raise Refusal("There is nothing waiting for you to confirm.")
    call.confirmations.take(call)  # a confirmation is always for the latest question
    place = call.policy.place
    reach = None if call.rank is Rank.ADMIN else (place.network, place.channel)
    await call.settle()
    selection = (await _selection(call))._replace(brain=place.brain, channel=reach)
    lines = await call.memory.read(lambda connection: choose(connection, selection), slow=True)
    if len(lines) <= UNASKED:
        return await _erase(call.memory, lines)
    call.confirmations.ask(call, partial(_erase, call.memory, lines))  # not the call, which holds the phrase
    return (
        f"That would erase {len(lines):,} lines for good. "
        f"To go ahead, say {call.prefix}forget confirm within {CONFIRM_SECONDS // 60} minutes."
    )


async def _selection(call: Call) -> Selection:
    match call.words.lower().split(maxsplit=1):
        case ["that"]:
            async with call.room.turn:
                return Selection(lines=call.room.last_reply.lines if call.room.last_reply else ())
        case ["nick", name] if " " not in name:
            network = call.policy.place.network
            return Selection(speakers=await call.memory.read(lambda connection: find_person(connection, network, name)))
        case ["phrase", phrase]:
            return Selection(phrase=phrase)
        case ["last", span]:
            as_typed = call.words[-len(span) :]  # 3M is refused, since it need not mean 3m
            return Selection(since=call.services.clock() - call.seconds(as_typed))
    raise call.misuse()


async def _erase(memory: Memory, lines: Sequence[int]) -> str:
    erased = await memory.erase(lines, for_good=True)
    return f"I have erased {counted(erased, 'line')}." if erased else "I found no such lines, so I erased nothing."


COMMANDS = (
    Command(
        "forget",
        "nick NICK | phrase WORDS | last 10m | that | confirm",
        "erase a person's lines, those with a phrase, the latest ones, or those behind my last reply",
        _forget,
        Scope.CHANNEL,
        Rank.OPERATOR,
        urgent=True,
    ),
)

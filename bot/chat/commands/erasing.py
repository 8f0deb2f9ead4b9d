"""`!forget` erases other people's lines. A channel operator can erase only the lines said in that channel."""

from ...markov.reply.values import Reply
from ...store.forgetting import Selection, kind_of
from ...wording import counted
from ..responder import Refusal
from .context import CONFIRM_SECONDS, Command, CommandContext, Question, Rank, Scope

CONFIRM_ABOVE = 20  # Up to this many lines are erased without asking for confirmation.


async def _forget(context: CommandContext) -> str | None:
    asked = context.confirmations.take(context)  # Any `!forget` cancels the erasure that was awaiting confirmation.
    if context.words.lower() == "confirm":
        if asked is None:
            raise Refusal("There is nothing waiting for you to confirm.")
        return await _erase(context, asked)
    place = context.policy.place
    reach = None if context.rank is Rank.ADMIN else (place.network, place.channel)
    await context.settle()
    selection = (await _selection(context))._replace(channel=reach)
    lines = await context.services.slow.run(context.brain.select, selection)
    question = Question(lines, kind_of(selection))
    if len(lines) <= CONFIRM_ABOVE:
        return await _erase(context, question)
    context.confirmations.ask(context, question)
    return (
        f"That would erase {len(lines):,} lines. "
        f"To go ahead, say {context.prefix}forget confirm within {CONFIRM_SECONDS // 60} minutes."
    )


async def _selection(context: CommandContext) -> Selection:
    match context.words.lower().split(maxsplit=1):
        case ["that"]:
            reply = await context.channel.latest_reply() or Reply("")
            made_of = await context.services.quick.run(context.brain.trace, reply.lines)
            if others := set(made_of.brains) - {context.brain.name}:
                raise Refusal(f"That came from {min(others)}, which I only read here. {context.prefix}block covers it.")
            if reply.lines and not reply.distinctive:
                raise Refusal(
                    "That was made only of common pairs of words, so no line is to blame and I erased nothing. "
                    f"{context.prefix}forget phrase WORDS and {context.prefix}block WORDS reach further."
                )
            return Selection(lines=reply.distinctive)
        case ["nick", name] if " " not in name:
            return Selection(speakers=await context.services.quick.run(context.brain.find_speakers, name))
        case ["phrase", phrase]:
            return Selection(phrase=phrase)
        case ["last", span]:
            as_typed = context.words[-len(span) :]  # Keep the case, so that `3M` is refused and not read as `3m`.
            return Selection(since=context.services.clock() - context.seconds(as_typed))
    raise context.misuse()


async def _erase(context: CommandContext, question: Question) -> str:
    erased = await context.services.erase(question.lines, context.cause(question.kind), [context.brain.name])
    return f"I have erased {counted(erased, 'line')}." if erased else "I found no such lines, so I erased nothing."


COMMANDS = (
    Command(
        "forget",
        "nick NICK | phrase WORDS | last 10m | that | confirm",
        "erase a person's lines, those with a phrase, the latest ones, or those behind my last reply",
        later=_forget,
        scope=Scope.CHANNEL,
        rank=Rank.OPERATOR,
        urgent=True,
    ),
)

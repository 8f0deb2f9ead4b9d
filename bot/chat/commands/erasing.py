"""`!forget` erases other people's lines. A channel operator can erase only the lines said in that channel."""

from ...markov.reply.values import Reply
from ...store.forgetting import Chosen, ErasureKind, Selection
from ...wording import counted
from ..responder import Answer, Private, Refusal
from .context import CONFIRM_SECONDS, Command, CommandContext, Rank, Scope

CONFIRM_ABOVE = 20  # Up to this many lines are erased without asking for confirmation.
_PREVIEW_LINES = 5  # A longer preview might not fit in the send queue.


async def _forget(context: CommandContext) -> Answer:
    asked = context.confirmations.take(context)  # Any `!forget` cancels the erasure that was awaiting confirmation.
    if context.words.lower() == "confirm":
        if asked is None:
            raise Refusal("There is nothing waiting for you to confirm.")
        return await _erase(context, asked)
    await context.settle()
    selection, nick = await _selection(context)
    if context.rank is not Rank.ADMIN:
        selection = selection._replace(channel=(context.network, context.policy.place.channel))
    chosen = await context.services.slow.run(context.brain.select, selection, nick)
    if chosen.kind is ErasureKind.REPLY:
        return await _preview(context, chosen)
    if len(chosen.lines) <= CONFIRM_ABOVE:
        return await _erase(context, chosen)
    return f"That would erase {len(chosen.lines):,} lines. {_ask(context, chosen, context.in_private)}"


async def _preview(context: CommandContext, chosen: Chosen) -> Answer:
    """Show the lines behind a reply, which the operator did not pick. Only the lines that are shown can be erased."""
    texts = await context.services.quick.run(context.brain.preview, chosen.lines)
    chosen = chosen._replace(lines=list(texts)[:_PREVIEW_LINES])
    if not texts:
        return await _erase(context, chosen)
    rest = f" of {len(texts)}; ask again afterwards for the rest" if len(texts) > _PREVIEW_LINES else ""
    heading = f"That would erase {counted(len(chosen.lines), 'line')}{rest}."
    if not context.link.has_private_messages:
        return f"{heading} I can't show lines in private here. {_ask(context, chosen, in_private=False)}"
    # The number keeps a line from passing for a command or for the bot's own words.
    shown = (f'{number}. "{texts[line]}"' for number, line in enumerate(chosen.lines, 1))
    return Private([heading, *shown, _ask(context, chosen, in_private=True)])


def _ask(context: CommandContext, chosen: Chosen, in_private: bool) -> str:
    context.confirmations.ask(context, chosen)
    where = f" in {context.channel.name}, or forget {context.channel.name} confirm here," if in_private else ""
    return f"To go ahead, say {context.prefix}forget confirm{where} within {CONFIRM_SECONDS // 60} minutes."


async def _selection(context: CommandContext) -> tuple[Selection, str | None]:
    """Return the conditions that were typed, and the nick if there is one."""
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
            return Selection(lines=reply.distinctive), None
        case ["nick", name] if " " not in name:
            return Selection(), name
        case ["phrase", phrase]:
            return Selection(phrase=phrase), None
        case ["last", span]:
            as_typed = context.words[-len(span) :]  # Keep the case, so that `3M` is refused and not read as `3m`.
            return Selection(since=context.services.clock() - context.seconds(as_typed)), None
    raise context.misuse()


async def _erase(context: CommandContext, chosen: Chosen) -> str:
    # Scrubbing would hold up the bot's writes, so it is left to a scheduled job.
    job = context.services.slow.run(context.brain.erase, chosen.lines, context.cause(chosen.kind), scrub=False)
    erased = await context.services.erasing(job, [context.brain.name] if chosen.lines else [])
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

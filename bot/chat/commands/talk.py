"""Commands that speak from the brain, or about it."""

from itertools import islice

from ... import consent
from ...brain.replying import EMPTY_BRAIN
from ...consent.people import plain_name
from ...markov.tokens import EDGE, END, words
from ...message import fold_name
from ...store.transitions import OTHERS
from ...wording import counted
from ..responder import Answer, Refusal, Remix
from .context import Command, CommandContext

_FOLLOWERS = 8
_CONSIDERED = 50  # how many next words are filtered, which happens on the event loop
_CONTEXT = 5
_LONGEST_WORD = 24


async def _say(context: CommandContext) -> Answer:
    reply = await context.channel.reply(context.speaker, context.words, insist=True)
    return Remix(reply) if reply else await context.channel.excuse()


async def _imitate(context: CommandContext) -> Answer:
    if context.policy.settings.imitation == "off":
        raise Refusal("Imitation is turned off here.")
    if not context.words:
        raise context.misuse()
    nick, *prompt = context.words.split(maxsplit=1)
    nick = context.speaker.nick if nick.lower() == "me" else plain_name(nick)
    await context.services.buffer.catch_up()
    only = await _imitable_speakers(context, nick)
    if not only and context.link.fold(nick) == context.link.fold(context.speaker.nick):
        raise Refusal(
            "I have no lines that I can tell are yours. With no account, that is what you say from joining on."
        )
    if not only:
        raise Refusal(
            f"I have no lines of theirs that I may imitate. A person can allow it with {context.prefix}imitation on."
        )
    label = f"[imitating {nick}] "
    reply = await context.channel.reply(context.speaker, "".join(prompt), insist=True, only=only, label=label)
    return Remix(reply, label=label) if reply else "I have too little to go on to imitate them without quoting them."


async def _imitable_speakers(context: CommandContext, nick: str) -> list[int]:
    directives, run = context.policy.directives, context.services.quick.run
    if is_self := context.link.fold(nick) == context.link.fold(context.speaker.nick):
        found = await run(consent.identities, context.services.database, context.network, context.speaker)
    else:
        found = await run(consent.named, context.services.database, context.network, [nick])
    if context.policy.blocks(nick) or any(directives.opt_outs.covers(known.nick, known.account) for known in found):
        return []
    own, others = consent.proven(found, context.speaker, context.link) if is_self else ([], found)
    if is_self:
        context.check_name()
    is_open = context.policy.settings.imitation == "open"
    return [each.id for each in own] + [
        s.id for s in others if is_open or consent.is_imitable(directives, s, context.link)
    ]


async def _why(context: CommandContext) -> str:
    reply = await context.channel.latest_reply()
    if not reply:
        raise Refusal("I have not said anything from my brain here lately.")
    output = context.channel.output_filter(None)
    made_of = await context.services.quick.run(context.brain.trace, reply.lines)
    if made_of.lines < len(reply.lines):
        return "What my last reply drew on has been forgotten."
    hidden = await context.services.quick.run(context.brain.hidden_names)
    named = await context.services.quick.run(consent.named, context.services.database, context.network, reply.keywords)
    names = {fold_name(each.nick) for each in named} | output.shunned(hidden.everywhere)
    keywords = [word for word in reply.keywords if names.isdisjoint((word, fold_name(word))) and output.tolerates(word)]
    grown = f"grew from the keywords {', '.join(keywords[:_FOLLOWERS])}" if keywords else "had no keywords to show"
    years = made_of.years
    when = "with no date" if not years else f"from {years[0]}" if len(years) == 1 else f"from {years[0]} to {years[-1]}"
    source = f" of {', '.join(made_of.brains)}" if set(made_of.brains) - {context.brain.name} else ""
    authors = f" by {counted(made_of.people, 'person', 'people')}" if made_of.people else ""
    return f"My last reply {grown}, and drew on {counted(made_of.lines, 'line')}{source}{authors}, {when}."


async def _next(context: CommandContext) -> str:
    before = words(context.words)[-_CONTEXT:]
    if not before:
        raise context.misuse()
    output = context.channel.output_filter(context.speaker)
    await context.services.buffer.catch_up()
    table = await context.services.count(context.brain.shared_transitions, before)
    names = await context.services.quick.run(context.brain.hidden_names)
    shunned = output.shunned(names.everywhere)
    total = sum(count for _, count in table)
    sayable = (
        f"{END if word == EDGE else word} {count / total:.0%} ({count:,})"
        for word, count in table[:_CONSIDERED]
        if word != OTHERS
        and len(word) <= _LONGEST_WORD
        and word not in shunned
        and output.tolerates(f"{context.words} {word}")
    )
    listed = names.anonymise(", ".join(islice(sayable, _FOLLOWERS)))
    return (
        f"Next comes: {listed}"
        if listed and output.tolerates(listed)
        else "I know nothing that two people have said after that."
    )


async def _stats(context: CommandContext) -> str:
    await context.services.buffer.catch_up()
    found = await context.services.count(context.brain.stats)
    if not found.lines and len(context.policy.weights) > 1:
        return f"I have learned nothing here yet, and speak from other brains: see {context.prefix}status."
    if not found.lines:
        return EMPTY_BRAIN
    live = sum(origin.lines for origin in found.origins if origin.live)
    return (
        f"I know {counted(found.lines, 'line')} ({live:,} heard, {found.lines - live:,} imported) "
        f"by {counted(found.speakers, 'person', 'people')}: {counted(found.bigrams, 'bigram')} "
        f"of {counted(found.words, 'word')}, {found.seen_once:.0%} of them seen only once."
    )


COMMANDS = (
    Command("say", "[WORDS]", "say something, with those words if I know them", _say),
    Command("imitate", "NICK [WORDS]", "speak from one person's lines: yours, or those of one who allows it", _imitate),
    Command("why", "", "tell how my last reply was made", _why, follow_up=True),
    Command("next", "WORDS", "show what has followed those words, and how often", _next),
    Command("stats", "", "describe this channel's brain", _stats),
)

"""Commands that generate text from the learned lines, or report on those lines."""

from itertools import islice

from ... import consent
from ...brain.replying import EMPTY_BRAIN, UNHEARD
from ...consent.people import plain_name
from ...directives import Imitable
from ...markov.tokens import EDGE, END, words
from ...message import Speaker, fold_name
from ...store.transitions import OTHERS
from ...wording import counted
from ..responder import Answer, Refusal, Remix
from .context import Command, CommandContext

_FOLLOWERS = 8
_CONSIDERED = 50  # `!next` checks only this many candidate words, because the check runs on the event loop.
_CONTEXT = 5
_LONGEST_WORD = 24


def _refuse_if_grave(context: CommandContext, text: str) -> None:
    if fixed := context.brain.notice(text, context.speaker.nick, context.services.monotonic()):
        raise Refusal(context.channel.note_fixed(fixed))


async def _say(context: CommandContext) -> Answer:
    _refuse_if_grave(context, context.words)
    reply = await context.channel.reply(context.speaker, context.words, insist=True)
    if not reply:
        return await context.channel.excuse()
    if context.brain.leaves_out(context.words, reply.text):
        return Remix(reply, label=f"{UNHEARD} Anyway: ")
    return Remix(reply)


async def _imitate(context: CommandContext) -> Answer:
    if context.policy.settings.imitation == "off":
        raise Refusal("Imitation is turned off here.")
    if not context.words:
        raise context.misuse()
    nick, *prompt = context.words.split(maxsplit=1)
    _refuse_if_grave(context, "".join(prompt))
    nick = context.speaker.nick if nick.lower() == "me" else plain_name(nick)
    await context.services.buffer.catch_up()
    only = await _imitable_speakers(context, nick)
    label = f"[imitating {nick}] "
    reply = await context.channel.reply(context.speaker, "".join(prompt), insist=True, only=only, label=label)
    if not reply:
        raise Refusal("I have too little to go on to imitate them without quoting them. They need to say more here.")
    return Remix(reply, label=label)


async def _imitable_speakers(context: CommandContext, nick: str) -> list[int]:
    """Return the ids of the speakers to imitate for `nick`, or raise a `Refusal` that says why not and what to do."""
    policy, link, run, prefix = context.policy, context.link, context.services.quick.run, context.prefix
    if is_self := link.fold(nick) == link.fold(context.speaker.nick):
        context.check_name()
        found = await run(consent.identities, context.services.database, context.network, context.speaker)
    else:
        found = await run(consent.named, context.services.database, context.network, [nick])
    people = [Speaker(nick), *(Speaker(each.nick, each.account or None) for each in found)]
    if not context.channel.output_filter(None).is_clean(nick):
        raise Refusal("That name is a word that I may not say here.")
    if any(policy.directives.opt_outs.covers(each.nick, each.account) for each in people):
        raise Refusal(f"I imitate nobody who has opted out. Only they can change that, with {prefix}optin.")
    if all(each in policy.ignored for each in people):
        raise Refusal(f"I am ignoring them here. An operator can try {prefix}unignore.")
    if not found:
        raise Refusal("I have no lines under that name. I need to hear them talk first.")
    own, others = consent.proven(found, context.speaker, link) if is_self else ([], found)
    is_open = policy.settings.imitation == "open"
    if usable := own + [each for each in others if is_open or consent.is_imitable(policy.directives, each, link)]:
        return [each.id for each in usable]
    consents = (each for each in policy.directives.of(Imitable) if each.nick == fold_name(nick))
    if not is_self and not any(each.account or each.stay == link.stay(nick) for each in consents):
        raise Refusal(f"They have not allowed that. They can, with {prefix}imitation on.")
    raise Refusal(
        f"I have no lines that I can tell are {'yours' if is_self else 'theirs'}: a nick is no proof, so only what is "
        "said under an account or since joining counts. More talk will help, or my operator can set `imitation: open`."
    )


async def _why(context: CommandContext) -> str:
    reply = await context.channel.latest_reply()
    if not reply:
        raise Refusal("I have not said anything from my brain here lately.")
    if not reply.lines:
        return "My last reply was a fixed line, since I do not improvise on grave subjects."
    output = context.channel.output_filter(None)
    made_of = await context.services.quick.run(context.brain.trace, reply.lines)
    if made_of.lines < len(reply.lines):
        return "What my last reply drew on has been forgotten."
    hidden = await context.services.quick.run(context.brain.hidden_names)
    named = await context.services.quick.run(consent.named, context.services.database, context.network, reply.keywords)
    names = {fold_name(each.nick) for each in named} | output.shunned(hidden.everywhere)
    keywords = [word for word in reply.keywords if names.isdisjoint((word, fold_name(word))) and output.tolerates(word)]
    listed = ", ".join(keywords[:_FOLLOWERS])
    grown = f"grew from the keyword{'s' * (len(keywords) > 1)} {listed}" if keywords else "had no keywords to show"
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
    table = await context.services.count(context.brain.shared_transitions, before, context.speaker)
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
        and output.is_harmless(f"{context.words} {word}")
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

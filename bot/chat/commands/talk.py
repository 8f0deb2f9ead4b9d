"""Commands that speak from the brain, or about it."""

from itertools import islice

from ...markov.tokens import EDGE, END, words
from ...message import fold_name
from ...store import speakers, stats
from ...store.database import Connection
from ...store.transitions import transitions
from ...wording import counted
from .. import consent
from ..people import ACCOUNT, plain_name
from ..voice import EMPTY_BRAIN
from .call import Answer, Call, Command, Refusal

_FOLLOWERS = 8
_CONTEXT = 5
_LONGEST_WORD = 24


def _say(call: Call) -> Answer:
    return call.room.reply(call.speaker, call.words, insist=True)


async def _imitate(call: Call) -> str | None:
    if call.policy.settings.imitation == "off":
        raise Refusal("Imitation is turned off here.")
    if not call.words:
        raise call.misuse()
    nick, *prompt = call.words.split(maxsplit=1)
    nick = call.speaker.nick if nick.lower() == "me" else plain_name(nick)
    await call.memory.catch_up()
    only = await _imitable_speakers(call, nick)
    if not only:
        raise Refusal(
            f"I have no lines of theirs that I may imitate. A person can allow it with {call.prefix}imitation on."
        )
    label = f"[imitating {nick}] "
    excuse = await call.room.reply(call.speaker, "".join(prompt), insist=True, only=only, label=label)
    return excuse and "I have not heard enough from them here to imitate them."


async def _imitable_speakers(call: Call, nick: str) -> list[int]:
    network, register = call.policy.place.network, call.policy.register
    is_self = call.link.fold(nick) == call.link.fold(call.speaker.nick)

    def look_up(connection: Connection) -> list[speakers.Known]:
        if is_self:
            return consent.identities(connection, network, call.speaker)
        named = speakers.with_nicks(connection, network, filter(None, [nick]))
        return named + speakers.matching(connection, network, [ACCOUNT + nick])

    found = await call.memory.read(look_up)
    if call.policy.blocks(nick) or any(register.opt_outs.covers(known.nick, known.account) for known in found):
        return []
    if is_self:
        call.check_name()
        own, namesakes = consent.proven(found, call.speaker, call.link)
        return own + namesakes
    is_open = call.policy.settings.imitation == "open"
    return [known.id for known in found if is_open or consent.is_imitable(register, known)]


async def _why(call: Call) -> str:
    async with call.room.turn:
        reply = call.room.last_reply
    if not reply:
        raise Refusal("I have not said anything from my brain here lately.")
    network, gate = call.policy.place.network, call.room.gate(None)
    made_of = await call.memory.read(lambda connection: stats.trace(connection, reply.lines))
    if made_of.lines < len(reply.lines):
        return "What my last reply drew on has been forgotten."
    named = await call.memory.read(lambda connection: speakers.with_nicks(connection, network, reply.keywords))
    nicks = {fold_name(known.nick) for known in named}
    keywords = [k for k in reply.keywords if fold_name(k) not in nicks and k not in gate.shunned and gate.tolerates(k)]
    grown = f"grew from the keywords {', '.join(keywords[:_FOLLOWERS])}" if keywords else "had no keywords to show"
    years = made_of.years
    when = "with no date" if not years else f"from {years[0]}" if len(years) == 1 else f"from {years[0]} to {years[-1]}"
    return (
        f"My last reply {grown}, and drew on {counted(made_of.lines, 'line')} "
        f"by {counted(made_of.people, 'person', 'people')}, {when}."
    )


async def _next(call: Call) -> str:
    context = words(call.words)[-_CONTEXT:]
    if not context:
        raise call.misuse()
    policy, gate = call.policy, call.room.gate(call.speaker)
    await call.memory.catch_up()
    table = await call.memory.read(
        lambda connection: transitions(connection, policy.place.brain, context, policy.hidden_speakers(connection)),
        slow=True,
    )
    total = sum(count for _, count in table)
    sayable = (
        f"{END if word == EDGE else word} {count / total:.0%} ({count:,})"
        for word, count in table
        if len(word) <= _LONGEST_WORD and word not in gate.shunned and gate.tolerates(f"{call.words} {word}")
    )
    listed = gate.anonymise(", ".join(islice(sayable, _FOLLOWERS)))
    return f"Next comes: {listed}" if listed and gate.tolerates(listed) else "I know nothing to follow that."


async def _stats(call: Call) -> str:
    await call.memory.catch_up()
    found = await call.memory.read(lambda connection: stats.describe(connection, call.policy.place.brain), slow=True)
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
    Command("why", "", "tell how my last reply was made", _why),
    Command("next", "WORDS", "show what has followed those words, and how often", _next),
    Command("stats", "", "describe this channel's brain", _stats),
)

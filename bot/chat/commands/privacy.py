"""Commands with which anybody controls their own lines. They apply to the whole network, and ignore cooldowns."""

import logging
from contextlib import suppress
from functools import partial

from ... import consent
from ...directives import OptOut, PendingErasure
from ...errors import StoreError
from ...store.forgetting import ErasureKind, Selection, find_lines
from ...wording import counted, span
from ..responder import Answer, Refusal
from .context import CONFIRM_SECONDS, Command, CommandContext, Scope

log = logging.getLogger("blether.chat")


async def _privacy(context: CommandContext) -> str:
    owner, retention, p = context.policy.network.owner, context.policy.settings.retention, context.prefix
    backups = context.services.backups
    outlived = f" Erased lines stay in my backups for up to {span(backups.lifetime)}." if backups else ""
    return (
        f"I'm a bot run by {owner or 'an operator who has left no name'}. I store channel lines with nick, account and "
        f"time, {f'for {span(retention)}' if retention else 'until they are erased'}, and remix them into "
        f"replies; never private messages. {p}optout stops that for you, "
        f"{p}forgetme also erases your lines, {p}optin starts again.{outlived}"
    )


def _opt_out(context: CommandContext) -> None:
    context.change(remove=consent.imitation_consents(context.policy.directives, context.speaker))
    context.nicks.add(context.speaker, consent.opt_out(context.policy.directives, context.network, context.speaker))


async def _finish_opting_out(context: CommandContext) -> Answer:
    with suppress(StoreError):  # The opt-out holds anyway, and `saved` reports that it is not stored yet.
        await context.settle()
        await _cover_past_nicks(context)
    return await context.saved(
        "You are opted out: I won't learn from you, speak from your lines or say your name. "
        f"{context.prefix}forgetme erases what I have."
    )


def _opt_in(context: CommandContext) -> str:
    context.check_name()
    speaker, current = context.speaker, context.policy.directives
    hidden, lifted = consent.opt_in(current, context.network, speaker, context.services.clock())
    staying = [each for each in current.opt_outs.covering(speaker.nick, speaker.account) if each not in lifted]
    if any(consent.is_imposed(current, each) for each in staying):
        raise Refusal("My operator has opted out a nick that I take for you. Only they or its account can lift that.")
    if any(map(consent.has_account, staying)):
        raise Refusal("Somebody who was logged in opted out this nick or a similar one. Only they can lift that.")
    nicks = (each.nick for each in lifted if isinstance(each, OptOut) and not (each.account or each.by_operator))
    if any(context.link.stay(nick) not in (0, speaker.stay) for nick in nicks):
        raise Refusal("That would also opt in a nick that somebody else here has.")
    context.change(remove=lifted)
    context.nicks.add(speaker, hidden)
    if staying:
        return "I still won't learn from you, since a similar nick is opted out. Only that nick can opt itself in."
    done = "You are opted in: I'll learn from what you say from now on."
    return f"{done} Earlier lines under your nick stay hidden, since a nick is no proof." if hidden else done


def _confirm_and_opt_out(context: CommandContext) -> None:
    context.check_name()
    if context.words.lower() != "confirm" or context.confirmations.take(context) is None:
        context.confirmations.ask(context)
        raise Refusal(
            "This erases all that I have stored from you on this network, and opts you out. "
            f"To go ahead, say {context.prefix}forgetme confirm within {CONFIRM_SECONDS // 60} minutes."
        )
    _opt_out(context)


async def _erase_own_lines(context: CommandContext) -> Answer:
    await context.settle()
    await _cover_past_nicks(context)
    await context.settle()
    found = await context.services.privacy.run(
        consent.identities, context.services.database, context.network, context.speaker
    )
    own, namesakes = consent.proven(found, context.speaker, context.link)
    certain, doubtful = [
        await context.services.privacy.run(
            find_lines, context.services.database, Selection(speakers=[s.id for s in some])
        )
        for some in (own, namesakes)
    ]
    # A repeated `!forgetme` must not postpone an erasure that is already scheduled.
    current, now = context.services.directives[context.network], context.services.clock()
    waiting = current.of(PendingErasure)
    nicks = {s.nick for s in namesakes if not any(s.nick == each.nick and s.since < each.before for each in waiting)}
    context.change(add=[PendingErasure(context.network, nick, consent.cutoff(current, nick, now)) for nick in nicks])
    erased = await context.services.erase(certain, context.cause(ErasureKind.OWN), [context.policy.place.brain])
    done = f"I have erased {counted(erased, 'line')} of yours, and you are opted out."
    if doubtful:
        log.info("%s: an erasure waits for seven days; the erasures command lists it", context.network)
        done += (
            f" A nick is no proof, so I have hidden {counted(len(doubtful), 'other line')} under yours,"
            " and will erase them after seven days unless an admin cancels that."
        )
    if context.link.has_accounts and not context.speaker.account:
        done += " For lines that you said under an account, log in and ask again."
    return await context.saved(done)


async def _cover_past_nicks(context: CommandContext) -> None:
    """Extend an opt-out to the nicks used by this account or during this visit, since imported logs have only nicks."""
    speaker = context.speaker
    found = await context.services.privacy.run(consent.identities, context.services.database, context.network, speaker)
    nicks = (each.nick for each in found if each.account or (each.stay and each.stay == speaker.stay))
    context.change(
        add=consent.follow(context.services.directives[context.network], context.network, speaker, also=nicks)
    )


def _imitation(context: CommandContext) -> str:
    context.check_name()
    if context.switch():
        if not (context.speaker.account or context.speaker.stay):
            raise Refusal("I can't tell which lines are yours, so I can't open any to imitation.")
        context.nicks.add(
            context.speaker, consent.allow_imitation(context.policy.directives, context.network, context.speaker)
        )
        limit = (
            "" if context.speaker.account else ", from what you say before you next leave: a nick is no proof of more"
        )
        return f"Others may now have me imitate you{limit}."
    done = "Only you can have me imitate you now."
    if context.policy.settings.imitation == "open":
        done = f"Noted, but here imitation is open to all. {context.prefix}optout does stop it."
    context.change(remove=consent.imitation_consents(context.policy.directives, context.speaker))
    return done


_command = partial(Command, scope=Scope.NETWORK, urgent=True)
COMMANDS = (
    _command("privacy", "", "tell what I store, who runs me, and how to get out", later=_privacy),
    _command("optout", "", "stop me from learning from you and from saying your name", _finish_opting_out, _opt_out),
    _command("optin", "", "let me learn from you again", at_once=_opt_in),
    _command(
        "forgetme", "[confirm]", "erase all that you have said, and opt you out", _erase_own_lines, _confirm_and_opt_out
    ),
    _command("imitation", "on|off", "let others have me imitate you, or not", at_once=_imitation),
)

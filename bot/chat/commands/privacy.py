"""What anyone can ask about their own lines. These hold for the whole network, and no cooldown swallows them."""

from contextlib import suppress
from functools import partial

from ...brain import Selection, consent
from ...brain.directives import Kind
from ...brain.erasures import ErasureKind
from ...errors import StoreError
from ...wording import counted, span
from ..responder import Answer, Refusal
from .context import CONFIRM_SECONDS, Command, CommandContext, Scope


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
    directives, speaker = context.policy.directives, context.speaker
    context.change(
        add=consent.missing(directives, context.policy.place.network, Kind.OPT_OUT, speaker),
        remove=consent.revocable(directives, Kind.IMITABLE, speaker),
    )


async def _finish_opting_out(context: CommandContext) -> Answer:
    with suppress(StoreError):  # it holds all the same, and `saved` says that it is not stored yet
        await context.settle()
        await _cover_past_nicks(context)
    return await context.saved(
        f"You are opted out: I won't learn from you or say your name. {context.prefix}forgetme erases what I have."
    )


def _opt_in(context: CommandContext) -> str:
    context.check_name()
    speaker = context.speaker
    context.change(remove=consent.revocable(context.policy.directives, Kind.OPT_OUT, speaker))
    if context.services.directives[context.policy.place.network].opt_outs.covers(speaker.nick, speaker.account):
        raise Refusal("This nick was opted out by somebody who was logged in. Only that account can opt it in.")
    return "You are opted in: I'll learn from what you say from now on."


def _confirm_and_opt_out(context: CommandContext) -> None:
    context.check_name()
    if context.words.lower() != "confirm" or context.confirmations.take(context) is None:
        context.confirmations.ask(context)
        raise Refusal(
            "This erases all that I have stored from you on this network, and opts you out. "
            f"To go ahead, say {context.prefix}forgetme confirm within {CONFIRM_SECONDS // 60} minutes."
        )
    _opt_out(context)


async def _erase_own_lines(context: CommandContext) -> str:
    await context.settle()
    await _cover_past_nicks(context)
    await context.settle()
    found = await context.services.quick.run(consent.identities, context.brain, context.speaker)
    own, namesakes = consent.proven(found, context.speaker, context.link)
    # Anyone can take a nick, so it does not answer for imported lines where there are accounts to go by.
    certain, heard, imported = [
        await context.services.slow.run(context.brain.select, Selection(speakers=speakers, live=live), all_brains=True)
        for speakers, live in ((own, None), (namesakes, True), (namesakes, False))
    ]
    erased = await context.services.erase(context.brain, certain + heard, context.cause(ErasureKind.OWN))
    done = f"I have erased {counted(erased, 'line')} of yours, and you are opted out."
    if imported:
        done += (
            f" I still have {counted(len(imported), 'imported line')} under your nick:"
            " log in to the account of that name and ask again, or ask an admin."
        )
    elif context.link.has_accounts and not context.speaker.account:
        done += " For lines that you said under an account, log in and ask again."
    return done


async def _cover_past_nicks(context: CommandContext) -> None:
    """Logs know no accounts, so an opt-out has to name the nicks that the account has spoken under."""
    network, speaker = context.policy.place.network, context.speaker
    found = await context.services.quick.run(consent.identities, context.brain, speaker)
    if (directives := context.services.directives[network]).opt_outs.covers(speaker.nick, speaker.account):
        nicks = (each.nick for each in found if each.account)
        context.change(add=consent.missing(directives, network, Kind.OPT_OUT, speaker, nicks))


def _imitation(context: CommandContext) -> str:
    context.check_name()
    if context.switch():
        policy = context.policy
        context.change(add=consent.missing(policy.directives, policy.place.network, Kind.IMITABLE, context.speaker))
        return "Others may now have me imitate you."
    done = "Only you can have me imitate you now."
    if context.policy.settings.imitation == "open":
        done = f"Noted, but here imitation is open to all. {context.prefix}optout does stop it."
    context.change(remove=consent.revocable(context.policy.directives, Kind.IMITABLE, context.speaker))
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

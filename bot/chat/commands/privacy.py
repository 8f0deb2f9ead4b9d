"""What anyone can ask about their own lines. These hold for the whole network, and no cooldown swallows them."""

from contextlib import suppress

from ...errors import StoreError
from ...store.forgetting import Selection, choose
from ...store.marks import Kind
from ...store.speakers import Known
from ...wording import counted
from .. import consent
from .call import CONFIRM_SECONDS, Answer, Call, Command, Refusal, Scope


async def _privacy(call: Call) -> str:
    owner, retention, p = call.policy.network.owner, call.policy.settings.retention, call.prefix
    hours = round(retention.total_seconds() / 3600) if retention else 0
    span = counted(hours // 24, "day") if hours >= 48 else counted(max(hours, 1), "hour")
    return (
        f"I'm a bot run by {owner or 'an operator who has left no name'}. I store channel lines with nick, account and "
        f"time, {f'for {span}' if retention else 'until they are erased'}, and remix them into replies; never private "
        f"messages. {p}optout stops that for you, {p}forgetme also erases your lines, {p}optin starts again."
    )


def _opt_out(call: Call) -> Answer:
    _set_opt_out(call)
    return _finish_opting_out(call)


async def _finish_opting_out(call: Call) -> str:
    with suppress(StoreError):  # it holds all the same, and `saved` says that it is not stored yet
        await call.settle()
        await _cover_past_nicks(call)
    return await call.saved(
        f"You are opted out: I won't learn from you or say your name. {call.prefix}forgetme erases what I have."
    )


def _opt_in(call: Call) -> Answer:
    call.check_name()
    register = call.policy.register
    call.memory.mark(remove=consent.revocable(register, Kind.OPT_OUT, call.speaker))
    if call.memory.register(call.policy.place.network).opt_outs.covers(call.speaker.nick, call.speaker.account):
        raise Refusal("This nick was opted out by somebody who was logged in. Only that account can opt it in.")
    return call.saved("You are opted in: I'll learn from what you say from now on.")


def _forget_me(call: Call) -> Answer:
    call.check_name()
    if call.words.lower() == "confirm" and (confirmed := call.confirmations.take(call)):
        return confirmed()
    call.confirmations.ask(call, lambda: _begin_erasing(call))
    return call.answer(
        "This erases all that I have stored from you on this network, and opts you out. "
        f"To go ahead, say {call.prefix}forgetme confirm within {CONFIRM_SECONDS // 60} minutes."
    )


def _begin_erasing(call: Call) -> Answer:
    _set_opt_out(call)
    return _erase_own_lines(call)


async def _erase_own_lines(call: Call) -> str:
    await call.settle()
    own, namesakes = consent.proven(await _cover_past_nicks(call), call.speaker, call.link)
    await call.settle()
    # Anyone can take a nick, so it does not answer for imported lines where there are accounts to go by.
    selections = (
        Selection(speakers=own),
        Selection(speakers=namesakes, live=True),
        Selection(speakers=namesakes, live=False),
    )
    certain, heard, imported = await call.memory.read(lambda c: [choose(c, each) for each in selections], slow=True)
    done = f"I have erased {counted(await call.memory.erase(certain + heard), 'line')} of yours, and you are opted out."
    if imported:
        done += (
            f" I still have {counted(len(imported), 'imported line')} under your nick:"
            " log in to the account of that name and ask again, or ask an admin."
        )
    elif call.link.has_accounts and not call.speaker.account:
        done += " For lines that you said under an account, log in and ask again."
    return done


def _set_opt_out(call: Call) -> None:
    network, register = call.policy.place.network, call.memory.register(call.policy.place.network)
    call.memory.mark(
        add=consent.wish(register, Kind.OPT_OUT, network, call.speaker),
        remove=consent.revocable(register, Kind.IMITABLE, call.speaker),
    )


async def _cover_past_nicks(call: Call) -> list[Known]:
    """Logs know no accounts, so an opt-out has to name the nicks that the account has spoken under."""
    network = call.policy.place.network
    found = await call.memory.read(lambda connection: consent.identities(connection, network, call.speaker))
    if (register := call.memory.register(network)).opt_outs.covers(call.speaker.nick, call.speaker.account):
        nicks = (known.nick for known in found if known.account)
        call.memory.mark(add=consent.wish(register, Kind.OPT_OUT, network, call.speaker, nicks))
    return found


def _imitation(call: Call) -> Answer:
    call.check_name()
    if call.switch():
        marks = consent.wish(call.policy.register, Kind.IMITABLE, call.policy.place.network, call.speaker)
        return call.change("Others may now have me imitate you.", add=marks)
    done = "Only you can have me imitate you now."
    if call.policy.settings.imitation == "open":
        done = f"Noted, but here imitation is open to all. {call.prefix}optout does stop it."
    return call.change(done, remove=consent.revocable(call.policy.register, Kind.IMITABLE, call.speaker))


COMMANDS = tuple(
    Command(name, arguments, purpose, handler, Scope.NETWORK, urgent=True)
    for name, arguments, purpose, handler in (
        ("privacy", "", "tell what I store, who runs me, and how to get out", _privacy),
        ("optout", "", "stop me from learning from you and from saying your name", _opt_out),
        ("optin", "", "let me learn from you again", _opt_in),
        ("forgetme", "[confirm]", "erase all that you have said, and opt you out", _forget_me),
        ("imitation", "on|off", "let others have me imitate you, or not", _imitation),
    )
)

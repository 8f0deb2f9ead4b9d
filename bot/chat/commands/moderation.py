"""Commands that change how the bot behaves in one channel. They hold across restarts."""

import re
from collections.abc import Sequence

from ...config.values import PERSON
from ...markov.tokens import skeleton, words
from ...message import fold_name
from ...store.marks import Kind, Mark
from ..people import ACCOUNT, People, plain_name
from .call import Answer, Call, Command, Rank, Refusal, Scope

MAX_MARKS = 500  # of one kind in one channel

_IN_THE_CONFIG = "That is set in my config, which only my operator can change."


def _block(call: Call) -> Answer:
    mark = call.policy.mark(Kind.BLOCK, _phrase(call))
    call.link.drop_queued(call.room.name)
    return _add(call, [mark], "Blocked: I won't learn or say that, whenever I heard it.")


def _unblock(call: Call) -> Answer:
    mark = call.policy.mark(Kind.BLOCK, _phrase(call))
    if mark not in call.policy.marks(Kind.BLOCK):
        configured = mark.subject in map(skeleton, call.policy.settings.block)
        raise Refusal(_IN_THE_CONFIG if configured else "That is not blocked.")
    return call.change("Unblocked.", remove=[mark])


def _phrase(call: Call) -> str:
    if not (phrase := " ".join(words(skeleton(call.words)))):
        raise call.misuse()
    return phrase


def _ignore(call: Call) -> Answer:
    name = _person(call)
    named = People([name])
    present = [member for member in call.link.members(call.room.name).values() if member in named]
    # Stored lines have a nick and an account but no host, and an account outlasts a change of nick.
    also = [ACCOUNT + member.account if member.account else member.nick for member in present]
    marks = [call.policy.mark(Kind.IGNORE, fold_name(subject), name) for subject in (name, *also)]
    call.link.drop_queued(call.room.name)
    return _add(call, marks, "I'll ignore them here, and leave what they have said out of my replies.")


def _unignore(call: Call) -> Answer:
    name = _person(call)
    marks = [mark for mark in call.policy.marks(Kind.IGNORE) if name in (mark.subject, mark.value)]
    if not marks:
        configured = name in map(fold_name, call.policy.settings.ignore)
        raise Refusal(_IN_THE_CONFIG if configured else "I am not ignoring them under that name.")
    return call.change("I'll listen to them again.", remove=marks)


def _person(call: Call) -> str:
    if not re.fullmatch(PERSON, name := fold_name(plain_name(call.words))):
        raise call.misuse()
    return name


def _add(call: Call, marks: Sequence[Mark], done: str) -> Answer:
    if len(call.policy.marks(Kind(marks[0].kind))) + len(marks) > MAX_MARKS:
        raise Refusal(f"That list is limited to {MAX_MARKS} entries; take some off first.")
    return call.change(done, add=marks)


def _quiet(call: Call) -> Answer:
    before = call.policy.marks(Kind.QUIET)
    if call.words.lower() == "off":
        return call.change("I can talk again.", remove=before)
    until = call.services.clock() + call.seconds(call.words)
    call.link.drop_queued(call.room.name)
    done = f"I'll keep quiet for {call.words}, or until {call.prefix}quiet off."
    return call.change(done, add=[call.policy.mark(Kind.QUIET, value=f"{until:.1f}")], remove=before)


def _learning(call: Call) -> Answer:
    mark = call.policy.mark(Kind.NOT_LEARNING)
    if not call.switch():
        return call.change("Learning is off in this channel.", add=[mark])
    if not call.policy.settings.learn:
        raise Refusal(_IN_THE_CONFIG)
    return call.change("Learning is on in this channel.", remove=[mark])


COMMANDS = tuple(
    Command(name, arguments, purpose, handler, Scope.CHANNEL, Rank.OPERATOR, urgent=True)
    for name, arguments, purpose, handler in (
        ("block", "WORDS", "never learn or say a word or phrase here", _block),
        ("unblock", "WORDS", "lift a block", _unblock),
        ("ignore", "NICK|MASK|account:NAME", "neither learn from somebody, answer them nor use their lines", _ignore),
        ("unignore", "NICK|MASK|account:NAME", "stop ignoring somebody", _unignore),
        ("quiet", "30m|off", "stop talking here for a while", _quiet),
        ("learning", "on|off", "learn from this channel, or not", _learning),
    )
)

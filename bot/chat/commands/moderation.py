"""Commands that change how the bot behaves in one channel. The changes survive a restart."""

import re
from collections.abc import Iterable, Sequence

from ...config.values import PERSON
from ...consent.people import ACCOUNT, People, plain_name
from ...directives import Block, Directive, Ignore, NotLearning, Quiet
from ...markov.phrases import normalise_phrase
from ...message import fold_name
from ..responder import Private, Refusal
from .context import Command, CommandContext, Rank, Scope

MAX_DIRECTIVES = 500  # of one kind in one channel

_BLOCK_WORDS = 32  # Blocked phrases are limited in length, because every line is searched for each of them.
_LIST_LINES = 6  # A longer list would not fit in the send queue.
_IN_THE_CONFIG = "That is set in my config, which only my operator can change."


def _block(context: CommandContext) -> str | Private:
    if context.words.lower() == "list":
        return _list(
            context, "Blocked", [each.phrase for each in context.policy.of(Block)], context.policy.settings.block
        )
    directive = _typed_block(context)
    if len(directive.phrase.split()) > _BLOCK_WORDS:
        raise Refusal(f"A block has at most {_BLOCK_WORDS} words. Block a part of it, which covers the whole.")
    return _add(context, [directive], "Blocked: I won't learn or say that, whenever I heard it.")


def _unblock(context: CommandContext) -> str:
    directive = _typed_block(context)
    if directive not in context.policy.of(Block):
        configured = directive.phrase in map(normalise_phrase, context.policy.settings.block)
        raise Refusal(_IN_THE_CONFIG if configured else "That is not blocked.")
    context.change(remove=[directive])
    return "Unblocked."


def _typed_block(context: CommandContext) -> Block:
    if not (phrase := normalise_phrase(_unquoted(context.words))):
        raise context.misuse()
    return Block(context.network, phrase, channel=context.policy.place.channel)


def _ignore(context: CommandContext) -> str | Private:
    if context.words.lower() == "list":
        return _list(
            context, "Ignored", [each.name for each in context.policy.of(Ignore)], context.policy.settings.ignore
        )
    name = _person(context)
    named = People([name])
    present = [member for member in context.link.members(context.channel.name).values() if member in named]
    # Stored lines have a nick and an account but no host, and an account outlasts a change of nick.
    also = [ACCOUNT + member.account if member.account else member.nick for member in present]
    channel = context.policy.place.channel
    directives = [Ignore(context.network, fold_name(each), name, channel=channel) for each in (name, *also)]
    return _add(context, directives, "I'll ignore them here, and leave what they have said out of my replies.")


def _unignore(context: CommandContext) -> str:
    name = _person(context)
    directives = [directive for directive in context.policy.of(Ignore) if name in (directive.pattern, directive.name)]
    if not directives:
        configured = name in map(fold_name, context.policy.settings.ignore)
        raise Refusal(_IN_THE_CONFIG if configured else "I am not ignoring them under that name.")
    context.change(remove=directives)
    return "I'll listen to them again."


def _person(context: CommandContext) -> str:
    if not re.fullmatch(PERSON, name := fold_name(plain_name(_unquoted(context.words)))):
        raise context.misuse()
    return name


def _unquoted(typed: str) -> str:
    """Remove the quotes from `"list"`, which is how to name the word itself instead of asking for the list."""
    return "list" if typed.lower() == '"list"' else typed


def _list(context: CommandContext, title: str, from_chat: Iterable[str], configured: Sequence[str]) -> str | Private:
    """Send the blocked words or ignored people in private, since the channel should not see them."""
    if not context.link.has_private_messages:
        return (
            f"{title} here: {len(set(from_chat))} from chat and {len(configured)} in my config. I can't send the list"
            f" in private. Whoever runs me can see those from chat with: blether directives {context.command.name}"
        )
    entries = [*sorted(set(from_chat)), *(f"{each} (config)" for each in configured)] or ["nothing"]
    size = context.link.max_text_bytes(context.speaker.nick, action=True)  # leaves room for a leading "…"
    lines = [f"{title} in {context.channel.name}: {entries[0]}"]
    for shown, entry in enumerate(entries[1:], 1):
        if len(f"{lines[-1]} | {entry}".encode()) <= size:
            lines[-1] += f" | {entry}"
        elif len(lines) < _LIST_LINES:
            lines.append(entry)
        else:
            return Private([*lines, f"And {len(entries) - shown} more. Whoever runs me has all in: blether directives"])
    return Private(lines)


def _add(context: CommandContext, directives: Sequence[Directive], done: str) -> str:
    if len(context.policy.of(type(directives[0]))) + len(directives) > MAX_DIRECTIVES:
        raise Refusal(f"That list is limited to {MAX_DIRECTIVES} entries; take some off first.")
    context.change(add=directives)
    return done


def _quiet(context: CommandContext) -> str:
    before = context.policy.of(Quiet)
    if context.words.lower() == "off":
        context.change(remove=before)
        return "I can talk again."
    now = context.services.clock()
    until = now + context.seconds(context.words)
    done = f"I'll keep quiet for {context.words}, or until {context.prefix}quiet off."
    context.change(add=[Quiet(context.network, now, until, channel=context.policy.place.channel)], remove=before)
    return done


def _learning(context: CommandContext) -> str:
    directive = NotLearning(context.network, channel=context.policy.place.channel)
    if not context.switch():
        context.change(add=[directive])
        return "Learning is off in this channel."
    if not context.policy.settings.learn:
        raise Refusal(_IN_THE_CONFIG)
    context.change(remove=[directive])
    return "Learning is on in this channel."


COMMANDS = tuple(
    Command(name, arguments, purpose, at_once=handler, scope=Scope.CHANNEL, rank=Rank.OPERATOR, urgent=True)
    for name, arguments, purpose, handler in (
        ("block", "WORDS|list", "never learn or say a word or phrase here, or get the list", _block),
        ("unblock", "WORDS", "lift a block", _unblock),
        (
            "ignore",
            "NICK|MASK|account:NAME|list",
            "neither hear somebody nor use their lines, or get the list",
            _ignore,
        ),
        ("unignore", "NICK|MASK|account:NAME", "stop ignoring somebody", _unignore),
        ("quiet", "30m|off", "stop talking here for a while", _quiet),
        ("learning", "on|off", "learn from this channel, or not", _learning),
    )
)

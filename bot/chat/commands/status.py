"""`status` shows the bot's state in a channel, and `set` changes the settings that its operators may change."""

import re
from datetime import timedelta

from ...directives import NotLearning, Setting
from ...filters.input import Reason
from ...policy import TUNABLE, limits
from ...wording import span
from ..responder import Answer, Private, Refusal
from .context import Command, CommandContext, Rank, Scope

_NUMBER = re.compile(r"([0-9]{1,6}|[0-9]{0,6}[.,][0-9]{1,6}) ?(%?)")


async def _status(context: CommandContext) -> Answer:
    channel, settings = context.channel, context.policy.settings
    if context.in_private and context.rank is Rank.ANYONE and not channel.member(context.speaker.nick):
        raise Refusal("I tell that only to those who are in the channel.")
    hindrance = context.link.hindrance(channel.name)
    others = ", ".join(name for name in context.policy.weights if name != context.brain.name)
    pause = f", at most every {settings.unasked_minutes:g} min" if settings.unasked_minutes else ""
    text = (
        f"{_learning(context)}. {_talking(context, hindrance)}. "
        f"Chattiness {settings.chattiness:g}{pause}; "
        f"replies of {settings.min_words} to {settings.max_words} words; cooldown {settings.cooldown:g} s."
        f"{f' I also speak from {others}.' if others else ''}"
    )
    return Private([f"In {channel.name}: {text}"]) if hindrance and context.link.has_private_messages else text


def _learning(context: CommandContext) -> str:
    if not context.policy.settings.learn:
        return "Not learning: my config says so"
    if context.policy.of(NotLearning):
        return f"Not learning: an operator turned that off, until {context.prefix}learning on"
    if (reason := context.brain.input_filter.refusal(context.speaker)) is Reason.UNWILLING:
        return f"Learning, but not from you: you or somebody I take for you opted out; see {context.prefix}optin"
    if reason:
        return f"Learning, but not from you ({reason})"
    if context.services.buffer.fault:
        return "Learning is held back: my database is not answering, so lines wait for it"
    return "Learning"


def _talking(context: CommandContext, hindrance: str | None) -> str:
    if seconds := context.channel.quiet_for():
        return f"Quiet: an operator asked for that, for {span(timedelta(seconds=seconds))} more"
    if hindrance:
        return f"Held back: {hindrance}"
    return "Talking, but not to you: you are ignored" if context.speaker in context.policy.ignored else "Talking"


def _set(context: CommandContext) -> str:
    name, _, typed = " ".join(context.words.lower().split()).partition(" ")
    if name not in TUNABLE or not typed:
        raise context.misuse()
    policy = context.policy
    before = [each for each in policy.of(Setting) if each.name == name]
    if typed == "default":
        context.change(remove=before)
        return f"{name} is {getattr(policy.configured, name):g} again, as in my config."
    value, (least, most) = _number(typed, whole=name.endswith("_words")), limits(policy.configured, name)
    least = policy.settings.min_words if name == "max_words" else least
    most = policy.settings.max_words if name == "min_words" else most
    if value is None or not least <= value <= most:
        raise Refusal(f"Here {name} can be from {least:g} to {most:g}, or default.")
    context.change(add=[Setting(context.network, name, value, channel=policy.place.channel)], remove=before)
    return f"{name} is {value:g} now."


def _number(typed: str, *, whole: bool) -> float | None:
    if not (match := _NUMBER.fullmatch(typed)) or (whole and not typed.isdigit()):
        return None
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1)


COMMANDS = (
    Command(
        "status",
        "",
        "tell whether I am learning, quiet or held back here, and why",
        later=_status,
        scope=Scope.CHANNEL,
        urgent=True,
    ),
    Command(
        "set",
        "chattiness|temperature|min_words|max_words NUMBER|default",
        "change how often I join in here (0 to 1), how silly I am (0 to 3), or the length of my replies",
        at_once=_set,
        scope=Scope.CHANNEL,
        rank=Rank.OPERATOR,
        urgent=True,
    ),
)

"""The settings that a channel's operators may change from chat, within what the config allows."""

from collections.abc import Iterable

from ..config.settings import MAX_TEMPERATURE, Channel
from .directives import Directive

TUNABLE = ("chattiness", "max_words", "min_words", "temperature")


def limits(configured: Channel, name: str) -> tuple[float, float]:
    if name == "chattiness":
        return 0, max(configured.chattiness, configured.max_chattiness)
    if name == "temperature":
        return 0, MAX_TEMPERATURE
    return configured.min_words, configured.max_words


def tuned(configured: Channel, directives: Iterable[Directive]) -> Channel:
    """The config may have become stricter since a value was set, and then has the last word."""
    values: dict[str, float] = {}
    for each in directives:
        least, most = limits(configured, each.subject)
        value = min(max(float(each.value), least), most)
        values[each.subject] = int(value) if each.subject.endswith("_words") else value
    if "min_words" in values:
        values["min_words"] = min(values["min_words"], values.get("max_words", configured.max_words))
    if values.get("chattiness") == 0:
        values["unasked_minutes"] = 0  # which with no chattiness would mean speaking whenever the wait is over
    return configured.model_copy(update=values) if values else configured

"""Commands as people say them to the bot, with no prefix. Only a whole line counts: `help me move house` is talk."""

import re

_SHUT_UP = "(?:shut ?up|be quiet|quiet|shush|hush|stfu|stop talking)"
_SAYINGS = {
    "opt[-_ ]?(out|in)": r"opt\1",
    "forget[-_ ]?me( confirm)?": r"forgetme\1",
    "help|commands": "help",
    "(stats|status|privacy)": r"\1",
    _SHUT_UP: "quiet 30m",
    rf"{_SHUT_UP}(?: for)? (\d+ ?[a-z]+|off)": r"quiet \1",
}
_PATTERNS = {
    re.compile(f"(?:please,? )?(?:{saying})(?:,? please)?", re.IGNORECASE): command
    for saying, command in _SAYINGS.items()
}


def as_command(text: str) -> str | None:
    """The command that a line means, as it would be typed after the prefix."""
    text = " ".join(text.split()).rstrip(".!? ")
    for pattern, command in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            return match.expand(command)
    return None

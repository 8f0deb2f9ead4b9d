"""`${NAME}` and `${file:PATH}` in a value, which keep secrets out of the config file."""

import os
import re
from urllib.parse import quote

from .paths import Origin

_MAX_FILE_CHARACTERS = 4096
_REFERENCE = re.compile(r"\$\$\{|\$\{([^{}]*)\}")
_ESCAPE = "for a literal ${ write $${"


def expand(text: str, origin: Origin) -> str:
    """Text with its references replaced, or a ValueError. What they hold is not expanded again."""
    scheme_end, credentials_end = text.find("://"), text.rfind("@")

    def replace(match: re.Match[str]) -> str:
        if match[1] is None:
            return "${"
        value = _file(match[1], origin) if match[1].startswith("file:") else _variable(match[1])
        # In a URL, a password's @, / or % would be read as syntax.
        return quote(value, safe="") if 0 < scheme_end < match.start() < credentials_end else value

    return _REFERENCE.sub(replace, text)


def _variable(name: str) -> str:
    if not name.isidentifier():
        raise ValueError("a reference is ${NAME} or ${file:PATH}; " + _ESCAPE)
    if value := os.environ.get(name):
        return value
    # Only a name that looks like a variable's is shown: any other may be a piece of a literal password.
    shown = name if name.isupper() or "_" in name else "that it names"
    raise ValueError(f"the environment variable {shown} is {'empty' if value == '' else 'not set'} ({_ESCAPE})")


def _file(reference: str, origin: Origin) -> str:
    path = origin.locate(reference.removeprefix("file:").strip())
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_FILE_CHARACTERS + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text") from None
    if not text.strip() or len(text) > _MAX_FILE_CHARACTERS:
        raise ValueError(f"{path} must hold the value alone, in 1 to {_MAX_FILE_CHARACTERS} characters")
    return text.rstrip("\n")
